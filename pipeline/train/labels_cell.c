#include "pipeline/train/labels_cell.h"

#include "pipeline/train/amount_text.h"
#include "pipeline/train/labels_date.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utf8proc.h>

typedef struct {
    const char *typed, *meant;
} spelling;

static const spelling SIGNED_WORDS[] = {{"yes", "yes"}, {"y", "yes"},       {"true", "yes"},
                                        {"1", "yes"},   {"signed", "yes"},  {"none", "no"},
                                        {"no", "no"},   {"n", "no"},        {"false", "no"},
                                        {"0", "no"},    {"unsigned", "no"}, {nullptr, nullptr}};
static const spelling SPLIT_WORDS[] = {
    {"train", "train"}, {"training", "train"}, {"val", "val"},
    {"valid", "val"},   {"dev", "val"},        {"validation", "val"},
    {"test", "test"},   {"testing", "test"},   {nullptr, nullptr}};
static const spelling MICR_SYMBOLS[] = {{"T", "T"}, {"A", "A"},        {"U", "U"}, {"D", "D"},
                                        {"⑆", "T"}, {"⑇", "A"},        {"⑈", "U"}, {"⑉", "D"},
                                        {" ", ""},  {nullptr, nullptr}};
static const spelling DIGIT_SEPARATORS[] = {{" ", ""}, {".", ""}, {",", ""},
                                            {"-", ""}, {"/", ""}, {nullptr, nullptr}};

static bool is_money(cr_label_kind kind) {
    return kind == CR_LABEL_AMOUNT || kind == CR_LABEL_COURTESY || kind == CR_LABEL_LEGAL;
}

void cr_label_habits_note(cr_label_habits *habits, cr_label_kind kind, const char *cell) {
    if (is_money(kind)) {
        char mark = cr_amount_text_mark(cell);
        habits->decimal_points |= mark == '.';
        habits->decimal_commas |= mark == ',';
    } else if (kind == CR_LABEL_DATE) {
        habits->date_orders |= cr_date_text_order(cell);
    }
}

[[gnu::format(printf, 2, 3)]] static char *printed(cr_error *error, const char *format, ...) {
    char *text = nullptr;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0) {
        text = nullptr;
        cr_fail(error, "out of memory");
    }
    va_end(arguments);
    return text;
}

static char *money_value(const char *cell, const cr_label_habits *habits, cr_error *error) {
    char mark = 0;
    if (habits->decimal_points != habits->decimal_commas) {
        mark = habits->decimal_points ? '.' : ',';
    } else if (strchr(cell, ',') && (cell[0] == '$' || strstr(cell, "/-"))) {
        mark = '.'; // behind a dollar sign or before India's end mark, a comma marks thousands
    }
    int64_t cents = 0;
    return cr_amount_text_parse(cell, mark, &cents, error)
               ? printed(error, "%lld.%02d", (long long)(cents / 100), (int)(cents % 100))
               : nullptr;
}

static char *date_value(const char *cell, const cr_label_habits *habits, cr_error *error) {
    int date = 0;
    return cr_date_text_parse(cell, habits->date_orders, &date, error)
               ? printed(error, "%04d-%02d-%02d", date / 10000, date / 100 % 100, date % 100)
               : nullptr;
}

static char *word_value(const char *cell, const spelling *words, const char *expected,
                        cr_error *error) {
    for (; words->typed; words++) {
        if (strcasecmp(cell, words->typed) == 0) {
            return printed(error, "%s", words->meant);
        }
    }
    cr_fail(error, "\"%s\" is not %s", cell, expected);
    return nullptr;
}

// Digits, and `symbols` as they are meant.
static char *code_value(const char *cell, const spelling *symbols, const char *expected,
                        cr_error *error) {
    char *value = printed(error, "%s", cell);
    if (!value) {
        return nullptr;
    }
    char *end = value;
    const char *rest = cell;
    while (*rest) {
        const spelling *symbol = symbols;
        while (symbol->typed && strncasecmp(rest, symbol->typed, strlen(symbol->typed)) != 0) {
            symbol++;
        }
        if (symbol->typed) {
            end = stpcpy(end, symbol->meant);
            rest += strlen(symbol->typed);
        } else if (*rest >= '0' && *rest <= '9') {
            *end++ = *rest++;
        } else {
            break;
        }
    }
    *end = '\0';
    if (*rest || end == value) {
        cr_fail(error, "\"%s\" is not %s", cell, expected);
        free(value);
        return nullptr;
    }
    return value;
}

// Composed (NFC), with one space for each run of blanks.
static char *text_value(const char *cell, cr_error *error) {
    char *value = (char *)utf8proc_NFC((const utf8proc_uint8_t *)cell);
    if (!value) {
        cr_fail(error, "out of memory");
        return nullptr;
    }
    char *end = value;
    for (const char *rest = value; *rest; rest++) {
        bool no_break_space = strncmp(rest, "\xc2\xa0", 2) == 0;
        rest += no_break_space;
        if (!no_break_space && (unsigned char)*rest > ' ') {
            *end++ = *rest;
        } else if (end > value && end[-1] != ' ') {
            *end++ = ' ';
        }
    }
    *end = '\0';
    return value;
}

char *cr_label_value(cr_label_kind kind, const char *cell, const cr_label_habits *habits,
                     cr_error *error) {
    if (utf8proc_decompose((const utf8proc_uint8_t *)cell, 0, nullptr, 0, UTF8PROC_NULLTERM) < 0) {
        cr_fail(error, "the text is not UTF-8: save the file as \"CSV UTF-8\"");
        return nullptr;
    }
    if (kind == CR_LABEL_SIGNED) {
        return word_value(cell, SIGNED_WORDS, "yes or no", error);
    }
    if (kind == CR_LABEL_SPLIT) {
        return word_value(cell, SPLIT_WORDS, "train, val or test", error);
    }
    if (kind != CR_LABEL_WRITER && strcasecmp(cell, "none") == 0) {
        return printed(error, "%s", "");
    }
    if (is_money(kind)) {
        return money_value(cell, habits, error);
    }
    if (kind == CR_LABEL_DATE) {
        return date_value(cell, habits, error);
    }
    if (kind == CR_LABEL_MICR) {
        return code_value(cell, MICR_SYMBOLS, "a MICR line of digits, T, A, U and D", error);
    }
    if (kind == CR_LABEL_DIGITS) {
        return code_value(cell, DIGIT_SEPARATORS, "a string of digits", error);
    }
    return text_value(cell, error);
}

static char *joined(const char *labels_path, const char *name, cr_error *error) {
    const char *slash = name[0] == '/' ? nullptr : strrchr(labels_path, '/');
    return printed(error, "%.*s%s", slash ? (int)(slash + 1 - labels_path) : 0, labels_path, name);
}

// A full Windows path means nothing here, so its longest ending that exists is taken.
static char *relocated(const char *labels_path, const char *name, const char *cell,
                       cr_error *error) {
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        if (slash[1] != '/' && slash[1]) {
            char *path = joined(labels_path, slash + 1, error);
            if (!path || access(path, F_OK) == 0) {
                return path;
            }
            free(path);
        }
    }
    cr_fail(error, "\"%s\" is a Windows path, and no ending of it is beside the labels file", cell);
    return nullptr;
}

char *cr_label_path(const char *labels_path, const char *cell, cr_error *error) {
    char name[PATH_MAX];
    if (snprintf(name, sizeof name, "%s", cell) >= (int)sizeof name) {
        cr_fail(error, "the name is too long");
        return nullptr;
    }
    char *path = joined(labels_path, cell, error);
    bool has_drive = cell[1] == ':' && (cell[2] == '\\' || cell[2] == '/');
    if (!path || (!has_drive && !strchr(cell, '\\')) || access(path, F_OK) == 0) {
        return path;
    }
    free(path);
    for (char *backslash = name; (backslash = strchr(backslash, '\\'));) {
        *backslash = '/';
    }
    return has_drive || cell[0] == '\\' ? relocated(labels_path, name, cell, error)
                                        : joined(labels_path, name, error);
}
