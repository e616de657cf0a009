#include "base/common.h"
#include "pipeline/train/amount_text.h"
#include "pipeline/train/labels.h"
#include "tests/unit/input_support.h"

#include <stdio.h>
#include <unistd.h>

static cr_labels parsed(const char *text) {
    cr_labels labels = {};
    cr_error error = {{0}};
    bool read = cr_labels_parse(&labels, "day/labels.csv", text, strlen(text), &error);
    ck_assert_msg(read, "%s", error.message);
    return labels;
}

START_TEST(amounts_are_read_as_typed) {
    static const struct {
        const char *text;
        int64_t cents; // -1: refused
    } CASES[] = {{"1234.56", 123456},
                 {"$1,234.5", 123450},
                 {"2,70,000/-", 27000000},
                 {"Rs. 500=00", 50000},
                 {"₹ 1,00,00,000 /-", 1000000000},
                 {"1.234,50 €", 123450},
                 {"1\xc2\xa0"
                  "234,5 $",
                  123450},
                 {"1'234.50", 123450},
                 {"**12.00**", 1200},
                 {".5", 50},
                 {"12.", 1200},
                 {"12,-", 1200},
                 {"1,234,567", 123456700},
                 {"1234.500", 123450},
                 {"12.299999999999999", 1230},
                 {"0.100000000000001", 10},
                 {"1,234", -1},
                 {"1.234", -1},
                 {"1234.567", -1},
                 {"1,23,4.00", -1},
                 {"1.234.56", -1},
                 {"12 34", -1},
                 {"-5", -1},
                 {"(5)", -1},
                 {"5-", -1},
                 {"1.2E+07", -1},
                 {"$", -1},
                 {"", -1},
                 {"99999999999999999999", -1}};
    for (int i = 0; i < CR_COUNT(CASES); i++) {
        int64_t cents = -1;
        bool read = cr_amount_text_parse(CASES[i].text, 0, &cents, nullptr);
        ck_assert_msg(read == (cents >= 0) && cents == CASES[i].cents, "%s", CASES[i].text);
    }
}

START_TEST(any_grouping_gives_the_amount_back) {
    cr_random random = {1};
    for (int trial = 0; trial < 2000; trial++) {
        int64_t cents = (int64_t)cr_log_uniform(&random, 1, 1e13F) + cr_below(&random, 100);
        char mark = ".,"[trial % 2];
        bool indian = cr_chance(&random, 0.5F);
        bool whole = cr_chance(&random, 0.3F);
        char digits[32];
        char text[64];
        char *end = text;
        int count = snprintf(digits, sizeof digits, "%lld", (long long)(cents / 100));
        for (int i = 0; i < count; i++) {
            int left = count - i - 1;
            *end++ = digits[i];
            if (left >= 3 && (indian ? left % 2 == 1 : left % 3 == 0)) {
                *end++ = mark == '.' ? ',' : '.';
            }
        }
        snprintf(end, 8, "%c%02d", whole ? 0 : mark, (int)(cents % 100));
        int64_t read = 0;
        ck_assert_msg(cr_amount_text_parse(text, mark, &read, nullptr), "%s", text);
        ck_assert_int_eq(read, whole ? cents / 100 * 100 : cents);
        ck_assert(cr_amount_text_mark(text) == mark || (whole && !cr_amount_text_mark(text)));
    }
}

START_TEST(saved_forms_give_the_clean_result) {
    static const char *const FILES[] = {
        "file,amount,date\na/1.tif,1234.50,2026-03-14\n2.tif,1000.00,2026-01-02\n",
        "\xef\xbb\xbf\"FILE\",Amount,Date\r\na\\1.tif,\"$1,234.5\",3/14/26\r\n"
        "2.tif,\"1,000\",1/2/26",
        "March; all, of it\n\nDate;Note;Amount (EUR);File name\n14.03.2026;x;1.234,5;a/1.tif\n;;;\n"
        "02.01.2026;;1.000;2.tif\n;;2.234,50;Total\n",
        "file\tamount\tdate\t\r a/1.tif \t1,234.50\t14-Mar-26\t\rfile\tamount\tdate\r"
        "2.tif\t1000\tFriday, January 2nd, 2026 0:00\rExported on Monday.\r",
        "sep=|\nfile|amount|date\na/1.tif|1234.5|20260314\n2.tif|1,000/-|2026/1/2T00:00:00\n"};
    for (int i = 0; i < CR_COUNT(FILES); i++) {
        cr_labels labels = parsed(FILES[i]);
        ck_assert_int_eq(labels.count, 2);
        ck_assert_str_eq(labels.rows[0].path, "day/a/1.tif");
        ck_assert_str_eq(labels.rows[0].values[CR_LABEL_AMOUNT], "1234.50");
        ck_assert_str_eq(labels.rows[0].values[CR_LABEL_DATE], "2026-03-14");
        ck_assert_str_eq(labels.rows[1].values[CR_LABEL_AMOUNT], "1000.00");
        ck_assert_str_eq(labels.rows[1].values[CR_LABEL_DATE], "2026-01-02");
        cr_labels_free(&labels);
    }
}

START_TEST(each_kind_has_one_form) {
    cr_labels labels = parsed("file,item,amount,Legal Text,payee,micr,signed,digits,split,text\n\n"
                              "/a,2.0,None,\"Two\nlakh\",Zoe\xcc\x88,⑆12⑆ 3u,TRUE,\"=\"\"0-1\"\"\","
                              "Validation,'=1\nb.tif\n");
    char **values = labels.rows[0].values;
    ck_assert_str_eq(labels.rows[0].path, "/a");
    ck_assert(labels.rows[0].item == 2 && labels.rows[1].item == 1);
    ck_assert(labels.rows[0].line == 3 && labels.rows[1].line == 5);
    ck_assert_str_eq(values[CR_LABEL_AMOUNT], "");
    ck_assert_str_eq(values[CR_LABEL_LEGAL_TEXT], "Two lakh");
    ck_assert_str_eq(values[CR_LABEL_PAYEE], "Zo\xc3\xab");
    ck_assert_str_eq(values[CR_LABEL_MICR], "T12T3U");
    ck_assert_str_eq(values[CR_LABEL_SIGNED], "yes");
    ck_assert_str_eq(values[CR_LABEL_DIGITS], "01");
    ck_assert_str_eq(values[CR_LABEL_SPLIT], "val");
    ck_assert_str_eq(values[CR_LABEL_TEXT], "=1");
    ck_assert(!values[CR_LABEL_DATE] && !labels.rows[1].values[CR_LABEL_AMOUNT]);
    cr_labels_free(&labels);
}

START_TEST(faults_give_their_line_and_cause) {
    static const char *const CASES[][2] = {
        {"", "l.csv: the file is empty"},
        {"name,sum\na,1\n", "no header row"},
        {"file,amount\n", "line 1: no rows"},
        {"file,amount,Amount\na,1,2\n", "line 1: there are two columns named amount"},
        {"file,amount\na,1\nb,$1,234.50\n", "line 3: the row has 3 cells"},
        {"file;amount\na;1,234\n", "line 2: amount: \"1,234\" is ambiguous"},
        {"file;amount\na;1.5\nb;1,5\nc;1.000\n", "line 4: amount: \"1.000\" is ambiguous"},
        {"file,amount\na,$1.000\n", "is ambiguous"},
        {"file,date\r\n\r\na,1/2/2026\r\n", "line 3: date: \"1/2/2026\" is ambiguous"},
        {"file,date\na,2026-02-29\n", "not a date"},
        {"file,digits\na,1.2E+11\n", "not a string of digits"},
        {"file,payee\na,Caf\xe9\n", "line 2: payee: the text is not UTF-8"},
        {"file,payee\na,\"Acme\nb,\"Best\"\n", "line 2: a quotation mark"},
        {"file,item,amount\na,0,1\n", "line 2: item"},
        {"file,amount\n,1\n", "line 2: the row names no file"},
        {"file,amount\nC:\\absent\\a.tif,1\n", "Windows path"}};
    cr_labels labels = parsed("file,amount\na,1\n");
    for (int i = 0; i < CR_COUNT(CASES); i++) {
        cr_error error;
        ck_assert(!cr_labels_parse(&labels, "l.csv", CASES[i][0], strlen(CASES[i][0]), &error));
        ASSERT_MENTIONS(error, CASES[i][1]);
        ck_assert_int_eq(labels.count, 1);
    }
    cr_error error;
    ck_assert(!cr_labels_parse(&labels, "l.csv", "f\0i\0l\0e\0", 8, &error));
    ASSERT_MENTIONS(error, "UTF-16");
    cr_labels_free(&labels);
}

START_TEST(a_file_appends_and_finds_windows_paths) {
    char path[] = P_tmpdir "/checkread-XXXXXX";
    int file = mkstemp(path);
    // The labels file stands in for an image beside itself.
    dprintf(file, "file,amount\nC:\\Users\\Scans\\%s,5\n", strrchr(path, '/') + 1);
    close(file);
    cr_labels labels = parsed("file,amount\na,1\n");
    cr_error error;
    ck_assert(cr_labels_read(&labels, path, &error));
    ck_assert_int_eq(labels.count, 2);
    ck_assert_str_eq(labels.rows[1].path, path);
    unlink(path);
    ck_assert(!cr_labels_read(&labels, path, &error));
    ASSERT_MENTIONS(error, "No such file");
    cr_labels_free(&labels);
}

UNIT_MAIN(amounts_are_read_as_typed, any_grouping_gives_the_amount_back,
          saved_forms_give_the_clean_result, each_kind_has_one_form,
          faults_give_their_line_and_cause, a_file_appends_and_finds_windows_paths)
