#include "base/random.h"
#include "pipeline/output/format.h"
#include "pipeline/output/html.h"
#include "pipeline/output/wording.h"
#include "tests/unit/unit.h"

#include <csv.h>
#include <stdlib.h>

static char written[16384];

static FILE *start_writing(void) {
    return fmemopen(written, sizeof written, "w");
}

static const char *write_item(const cr_writer *writer, const char *source,
                              const checkread_item *item, bool with_head) {
    FILE *out = start_writing();
    if (with_head) {
        writer->head(out, CHECKREAD_WHOLE_CHECK);
    }
    ck_assert(writer->item(out, &(cr_outcome){source, item, CHECKREAD_WHOLE_CHECK}));
    fclose(out);
    return written;
}

START_TEST(money_is_grouped_as_its_country_does) {
    cr_money_text money[] = {cr_money_plain(5), cr_money_grouped(99999, CHECKREAD_LOCALE_US),
                             cr_money_grouped(123456789, CHECKREAD_LOCALE_US),
                             cr_money_grouped(1270000000, CHECKREAD_LOCALE_IN)};
    ck_assert_str_eq(money[0].text, "0.05");
    ck_assert_str_eq(money[1].text, "999.99");
    ck_assert_str_eq(money[2].text, "1,234,567.89");
    ck_assert_str_eq(money[3].text, "1,27,00,000.00");
}
END_TEST

START_TEST(json_tells_a_blank_field_from_one_with_no_value) {
    checkread_item item = {.item = 1, .page = 1, .reasons = CHECKREAD_REASON_COURTESY_UNREADABLE};
    item.fields[CHECKREAD_COURTESY] = (checkread_field){
        .present = true, .confidence = 0.9999999, .box = {1, 2, 3, 4}, .text = "1,2,3"};
    write_item(&CR_WRITER_JSON, "a.tif", &item, true);
    ck_assert_ptr_nonnull(strstr(
        written, "\"reasons\": [\"courtesy_unreadable\"], \"flags\": [], \"amount\": null, "
                 "\"courtesy\": {\"value\": null, \"text\": \"1,2,3\", \"confidence\": 0.999999, "
                 "\"accepted\": false, \"box\": [1, 2, 3, 4]}, \"legal\": null"));
}
END_TEST

START_TEST(csv_keeps_long_numbers_and_leading_zeros_from_a_spreadsheet) {
    checkread_item item = {
        .micr = {.routing = "011000015", .account = "123456789012", .serial = "1001"}};
    write_item(&CR_WRITER_CSV, "a.tif", &item, false);
    ck_assert_ptr_nonnull(strstr(written, ",\"'011000015\",\"'123456789012\",\"1001\","));
}
END_TEST

typedef struct {
    int rows, cells[2];
} table;

static void check_cell(void *cell, size_t size, void *context) {
    table *seen = context;
    ck_assert_int_lt(seen->rows, 2);
    seen->cells[seen->rows]++;
    const char *text = size ? cell : "";
    ck_assert_uint_eq(strspn(text + strspn(text, " "), "=+-@\t\r"), 0);
}

static void count_row(int, void *context) {
    ((table *)context)->rows++;
}

static void fill_with_awkward_bytes(cr_random *random, char *text) {
    static const char BYTES[] = "=+-@'\",; \t\r\n\033\\<a0\xC3\xA9\xE2\x82\xFF";
    int length = 1 + cr_below(random, 12);
    for (int i = 0; i < length; i++) {
        text[i] = BYTES[cr_below(random, sizeof BYTES - 1)];
    }
    text[length] = '\0';
}

START_TEST(any_bytes_give_one_sound_line_in_every_format) {
    cr_random random = {1};
    for (int round = 0; round < 1000; round++) {
        checkread_item item = {.decision = cr_below(&random, CHECKREAD_ERROR + 1),
                               .reasons = cr_below(&random, 2 * CHECKREAD_REASON_RECORD_DIFFERS),
                               .flags = cr_below(&random, 2 * CHECKREAD_FLAG_DUPLICATE)};
        char source[16];
        fill_with_awkward_bytes(&random, source);
        fill_with_awkward_bytes(&random, item.error.message);
        fill_with_awkward_bytes(&random, item.fields[CHECKREAD_PAYEE].text);
        item.fields[CHECKREAD_PAYEE].present = true;

        write_item(&CR_WRITER_TEXT, source, &item, false);
        ck_assert_uint_eq(strcspn(written, "\033\r\n"), strlen(written) - 1);

        json_t *parsed = json_loads(write_item(&CR_WRITER_JSON, source, &item, true), 0, nullptr);
        ck_assert(json_is_string(json_object_get(parsed, "source")));
        ck_assert_uint_eq(strcspn(written, "\n"), strlen(written) - 1);
        json_decref(parsed);

        write_item(&CR_WRITER_CSV, source, &item, true);
        struct csv_parser parser;
        table seen = {};
        csv_init(&parser, CSV_STRICT | CSV_APPEND_NULL);
        csv_parse(&parser, written, strlen(written), check_cell, count_row, &seen);
        csv_free(&parser);
        ck_assert_int_eq(seen.rows, 2);
        ck_assert_int_eq(seen.cells[1], seen.cells[0]);
    }
}
END_TEST

START_TEST(html_holds_text_and_bytes) {
    FILE *out = start_writing();
    cr_html_text(out, "<a b=\"'&\">");
    for (size_t size = 1; size <= 3; size++) {
        cr_html_data_uri(out, "x/y", (const uint8_t *)"\xFB\xFF\x01", size);
    }
    fclose(out);
    ck_assert_str_eq(written, "&#60;a b=&#34;&#39;&#38;&#34;&#62;"
                              "data:x/y;base64,+w==data:x/y;base64,+/8=data:x/y;base64,+/8B");
}
END_TEST

UNIT_MAIN(money_is_grouped_as_its_country_does, json_tells_a_blank_field_from_one_with_no_value,
          csv_keeps_long_numbers_and_leading_zeros_from_a_spreadsheet,
          any_bytes_give_one_sound_line_in_every_format, html_holds_text_and_bytes)
