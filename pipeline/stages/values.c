// Tokens are added up leniently, and count only if they are a proper spelling of the sum.
#include "pipeline/stages/values.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int64_t MAX_WHOLE = 99999999999;
enum { CENTURY_PIVOT = 50 }; // a two-digit year below this is 20xx

typedef struct {
    char token;
    int64_t size;
} scale;

static const scale WESTERN[] = {{'M', 1000000}, {'K', 1000}, {'H', 100}, {0}};
static const scale INDIAN[] = {{'C', 10000000}, {'L', 100000}, {'K', 1000}, {'H', 100}, {0}};
static const scale HUNDREDS[] = {{'H', 100}, {0}}; // "twelve hundred"
static const scale FIGURES[] = {{0}};

cr_value cr_money(int64_t cents) {
    cr_value value;
    snprintf(value.text, sizeof value.text, "%" PRId64 ".%02d", cents / 100, (int)(cents % 100));
    return value;
}

int64_t cr_cents(const char *money) {
    char *point;
    int64_t whole = strtoll(money, &point, 10);
    return whole > MAX_WHOLE ? -1 : 100 * whole + (*point ? strtol(point + 1, nullptr, 10) : 0);
}

cr_value cr_iso_date(int date) {
    cr_value value;
    snprintf(value.text, sizeof value.text, "%04d-%02d-%02d", date / 10000, date / 100 % 100,
             date % 100);
    return value;
}

static int number_at(const char *digits, int count) {
    int number = 0;
    for (int i = 0; i < count && digits[i]; i++) {
        number = 10 * number + digits[i] - '0';
    }
    return number;
}

int cr_date_number(const char *iso_date) {
    return strlen(iso_date) != 10
               ? 0
               : number_at(iso_date, 4) * 10000 + number_at(iso_date + 5, 2) * 100 +
                     number_at(iso_date + 8, 2);
}

static char *spell_number(int64_t number, const scale *scales, char *out) {
    int64_t left = number;
    for (const scale *unit = scales; unit->token; unit++) {
        if (left >= unit->size) {
            out = spell_number(left / unit->size, scales, out);
            *out++ = unit->token;
            left %= unit->size;
        }
    }
    *out = 0;
    return left || !number ? out + sprintf(out, "%" PRId64, left) : out;
}

static int spell_money(cr_grammar_kind kind, int64_t cents, cr_value *spellings) {
    const scale *const in_words[] = {WESTERN, INDIAN, cents < 1000000 ? HUNDREDS : nullptr,
                                     nullptr};
    const scale *const in_figures[] = {FIGURES, nullptr};
    int count = 0;
    for (const scale *const *way = kind == CR_GRAMMAR_LEGAL ? in_words : in_figures;
         *way && cents >= 0; way++) {
        cr_value whole = {""};
        if (kind == CR_GRAMMAR_LEGAL || cents >= 100) { // in figures, a lone zero is not written
            spell_number(cents / 100, *way, whole.text);
        }
        sprintf(spellings[count++].text, "%.200s.%02d", whole.text, (int)(cents % 100));
        if (cents % 100 == 0) {
            spellings[count++] = whole;
        }
    }
    return count;
}

// Adds up tokens before `end` around the largest scale among them; -1 if that grows too large.
static int64_t add_up(const char *tokens, const char *end) {
    static const scale ALL[] = {{'C', 10000000}, {'M', 1000000}, {'L', 100000},
                                {'K', 1000},     {'H', 100},     {0}};
    for (const scale *unit = ALL; unit->token; unit++) {
        const char *at = memchr(tokens, unit->token, (size_t)(end - tokens));
        if (at) {
            int64_t count = add_up(tokens, at), rest = add_up(at + 1, end);
            return count < 0 || rest < 0 || count > MAX_WHOLE / unit->size
                       ? -1
                       : count * unit->size + rest;
        }
    }
    int64_t number = 0;
    for (; tokens < end && number >= 0 && number <= MAX_WHOLE; tokens++) {
        number = 10 * number + *tokens - '0';
    }
    return number > MAX_WHOLE ? -1 : number;
}

static int spell_date(int date, cr_value *spellings) {
    int year = date / 10000, month = date / 100 % 100, day = date % 100, count = 0;
    sprintf(spellings[count++].text, "y%04d%02d%02d", year, month, day);
    sprintf(spellings[count++].text, "m%02d%02d%04d", month, day, year);
    sprintf(spellings[count++].text, "d%02d%02d%04d", day, month, year);
    if (year >= 1900 + CENTURY_PIVOT && year < 2000 + CENTURY_PIVOT) {
        sprintf(spellings[count++].text, "m%02d%02d%02d", month, day, year % 100);
        sprintf(spellings[count++].text, "d%02d%02d%02d", day, month, year % 100);
    }
    return count;
}

// 0 if there is no such day.
static int date_of(const char *tokens) {
    static const int DAYS[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (strlen(tokens) != 7 && strlen(tokens) != 9) {
        return 0;
    }
    char order = *tokens++;
    int year = number_at(tokens + (order == 'y' ? 0 : 4), 4);
    int month = number_at(tokens + (order == 'y' ? 4 : order == 'd' ? 2 : 0), 2);
    int day = number_at(tokens + (order == 'y' ? 6 : order == 'd' ? 0 : 2), 2);
    year += year >= 100 ? 0 : year < CENTURY_PIVOT ? 2000 : 1900;
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    bool exists =
        month >= 1 && month <= 12 && day >= 1 && day <= DAYS[month - 1] + (month == 2 && leap);
    return exists ? year * 10000 + month * 100 + day : 0;
}

static bool is_money(cr_grammar_kind kind) {
    return kind == CR_GRAMMAR_COURTESY || kind == CR_GRAMMAR_LEGAL;
}

static bool is_date(cr_grammar_kind kind) {
    return kind >= CR_GRAMMAR_DATE_US && kind <= CR_GRAMMAR_DATE_INDIA;
}

int cr_spellings_of(cr_grammar_kind kind, const char *value, cr_value spellings[CR_MAX_SPELLINGS]) {
    if (is_money(kind)) {
        return spell_money(kind, cr_cents(value), spellings);
    }
    if (is_date(kind)) {
        return spell_date(cr_date_number(value), spellings);
    }
    return snprintf(spellings->text, sizeof spellings->text, "%s", value) < CR_MAX_VALUE;
}

bool cr_value_of(cr_grammar_kind kind, const char *tokens, cr_value *value) {
    if (is_money(kind)) {
        const char *point = strchrnul(tokens, '.');
        int64_t whole = add_up(tokens, point);
        int64_t cents = 100 * whole + (*point ? number_at(point + 1, 2) : 0);
        *value = cr_money(cents);
        if (whole < 0 || cents <= 0) {
            return false;
        }
    } else if (is_date(kind)) {
        int date = date_of(tokens);
        *value = cr_iso_date(date);
        if (!date) {
            return false;
        }
    } else {
        snprintf(value->text, sizeof value->text, "%s", tokens);
    }
    cr_value spellings[CR_MAX_SPELLINGS];
    for (int i = cr_spellings_of(kind, value->text, spellings) - 1; i >= 0; i--) {
        if (*tokens && strcmp(spellings[i].text, tokens) == 0) {
            return true;
        }
    }
    return false;
}
