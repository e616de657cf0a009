#include "pipeline/train/labels_date.h"

#include "base/common.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { PARTS = 3, FIRST_YEAR = 1900, LAST_YEAR = 2199, CENTURY_PIVOT = 69 }; // as in POSIX

static const char *const MONTHS[] = {"january",   "february", "march",    "april",
                                     "may",       "june",     "july",     "august",
                                     "september", "october",  "november", "december"};
static const char *const WEEKDAYS[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday"};
static const char *const ORDINALS[] = {"st", "nd", "rd", "th"};

typedef struct {
    int value;
    int digits; // 0 for a month's name
} part;

// From 1, or 0. The first three letters are enough.
static int find_word(const char *word, size_t size, const char *const *words, int count) {
    for (int i = 0; i < count; i++) {
        if ((size >= 3 || size == strlen(words[i])) && strncasecmp(word, words[i], size) == 0) {
            return i + 1;
        }
    }
    return 0;
}

static bool is_nothing_or_time(const char *text) {
    size_t gap = strspn(text, " T,.");
    return !text[gap] || (gap > 0 && text[gap + strspn(text + gap, DIGITS)] == ':');
}

static bool split(const char *text, part parts[PARTS]) {
    if (strspn(text, DIGITS) == 8 && !text[8]) {
        int number = (int)strtol(text, nullptr, 10);
        parts[0] = (part){number / 10000, 4};
        parts[1] = (part){number / 100 % 100, 2};
        parts[2] = (part){number % 100, 2};
        return true;
    }
    for (int count = 0; count < PARTS;) {
        text += strspn(text, " -/.,");
        size_t digits = strspn(text, DIGITS);
        size_t letters = strspn(text, LETTERS);
        int month = find_word(text, letters, MONTHS, CR_COUNT(MONTHS));
        if (digits >= 1 && digits <= 4) {
            parts[count++] = (part){(int)strtol(text, nullptr, 10), (int)digits};
        } else if (month) {
            parts[count++] = (part){month, 0};
        } else if (!find_word(text, letters, WEEKDAYS, CR_COUNT(WEEKDAYS)) &&
                   !find_word(text, letters, ORDINALS, CR_COUNT(ORDINALS))) {
            return false;
        }
        text += digits + letters;
    }
    return is_nothing_or_time(text);
}

// yyyymmdd, or 0 if there is no such day.
static int date_of(part year, part month, part day) {
    static const int DAYS[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int full = year.value;
    if (year.digits == 2) {
        full += full < CENTURY_PIVOT ? 2000 : 1900;
    }
    if (full < FIRST_YEAR || full > LAST_YEAR || month.value < 1 || month.value > 12 ||
        day.digits == 0) {
        return 0;
    }
    bool leap = full % 4 == 0 && (full % 100 != 0 || full % 400 == 0);
    bool exists = day.value >= 1 && day.value <= DAYS[month.value - 1] + (leap && month.value == 2);
    return exists ? 10000 * full + 100 * month.value + day.value : 0;
}

typedef struct {
    int day_first, month_first; // 0 where that reading fails
    bool telling;               // of the writer's order
} readings;

static readings read_both_ways(const char *text) {
    part parts[PARTS];
    if (!split(text, parts)) {
        return (readings){};
    }
    if (parts[0].digits == 4) {
        int date = date_of(parts[0], parts[1], parts[2]);
        return (readings){date, date, false};
    }
    return (readings){date_of(parts[2], parts[1], parts[0]), date_of(parts[2], parts[0], parts[1]),
                      parts[0].digits && parts[1].digits};
}

int cr_date_text_order(const char *text) {
    readings both = read_both_ways(text);
    if (!both.telling || !both.day_first == !both.month_first) {
        return 0;
    }
    return both.day_first ? CR_DAY_FIRST : CR_MONTH_FIRST;
}

bool cr_date_text_parse(const char *text, int order, int *date, cr_error *error) {
    readings both = read_both_ways(text);
    if (!both.day_first && !both.month_first) {
        return cr_fail(error, "\"%s\" is not a date such as 2026-03-14", text);
    }
    bool ambiguous = both.day_first && both.month_first && both.day_first != both.month_first;
    if (ambiguous && order != CR_DAY_FIRST && order != CR_MONTH_FIRST) {
        return cr_fail(error,
                       "\"%s\" is ambiguous, as the day or the month may come first: write dates "
                       "like 2026-03-14",
                       text);
    }
    bool day_first = ambiguous ? order == CR_DAY_FIRST : both.day_first != 0;
    *date = day_first ? both.day_first : both.month_first;
    return true;
}
