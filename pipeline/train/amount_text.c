// Strips the currency and the fillers from both ends, then splits the rest into groups of digits.
// The last group is the cents unless it has three digits; the others must be grouped in the Western
// or the Indian way, by one separator that differs from the decimal mark.
#include "pipeline/train/amount_text.h"

#include "base/common.h"

#include <string.h>

enum { MOST_GROUPS = 10, MOST_WHOLE_DIGITS = 15, THOUSAND_DIGITS = 3 };

#define NO_BREAK_SPACE "\xc2\xa0"
#define NARROW_SPACE "\xe2\x80\xaf"
#define THIN_SPACE "\xe2\x80\x89"

// Longer ones first, where one starts another.
static const char *const ORNAMENTS[] = {
    " ",      "\t",  NO_BREAK_SPACE, NARROW_SPACE, THIN_SPACE, "*",   "US$", "CA$",
    "C$",     "$",   "USD",          "CAD",        "INR",      "EUR", "GBP", "dollars",
    "rupees", "Rs.", "Rs",           "₹",          "€",        "£",   "only"};
static const char *const END_MARKS[] = {"/-", "/=", ".--", ",--", ".-", ",-", "=", "."};
static const char *const GAPS[] = {" ", NO_BREAK_SPACE, NARROW_SPACE, THIN_SPACE, "'", "’"};

typedef struct {
    char before; // '.', ',', '=', ' ' for any gap, or 0 at the start
    const char *digits;
    int count;
} group;

typedef struct {
    group groups[MOST_GROUPS];
    int count;
} number;

static bool skip_any(const char **text, const char *const *words, int count) {
    for (int i = 0; i < count; i++) {
        if (strncasecmp(*text, words[i], strlen(words[i])) == 0) {
            *text += strlen(words[i]);
            return true;
        }
    }
    return false;
}

static const char *past_ornaments(const char *text) {
    while (skip_any(&text, ORNAMENTS, CR_COUNT(ORNAMENTS))) {
    }
    return text;
}

static bool split(const char *text, number *parts) {
    text = past_ornaments(text + (*text == '+'));
    parts->count = 0;
    for (char before = 0; parts->count < MOST_GROUPS;) {
        int count = (int)strspn(text, "0123456789");
        parts->groups[parts->count++] = (group){before, text, count};
        text += count;
        const char *next = text;
        if (*next && strchr(".,=", *next)) {
            before = *next++;
        } else {
            before = skip_any(&next, GAPS, CR_COUNT(GAPS)) ? ' ' : 0;
        }
        if (!before || *next < '0' || *next > '9') {
            break;
        }
        text = next;
    }
    text = past_ornaments(text);
    skip_any(&text, END_MARKS, CR_COUNT(END_MARKS));
    return !*past_ornaments(text) && parts->groups[parts->count - 1].count > 0;
}

static bool is_grouped_well(const group *groups, int count) {
    if (count == 1) {
        return true;
    }
    bool good = groups[0].count >= 1 && groups[0].count <= THOUSAND_DIGITS &&
                groups[0].digits[0] != '0' && groups[count - 1].count == THOUSAND_DIGITS &&
                groups[1].before != '=';
    for (int i = 1; i < count - 1; i++) {
        good = good && groups[i].before == groups[count - 1].before &&
               groups[i].count == groups[1].count &&
               (groups[i].count == 2 || groups[i].count == THOUSAND_DIGITS);
    }
    return good;
}

static bool can_be_whole(const number *parts) {
    return is_grouped_well(parts->groups, parts->count);
}

static bool can_have_fraction(const number *parts) {
    int last = parts->count - 1;
    return last >= 1 && parts->groups[last].before != ' ' && is_grouped_well(parts->groups, last) &&
           parts->groups[last].before != parts->groups[last - 1].before;
}

char cr_amount_text_mark(const char *text) {
    number parts;
    if (!split(text, &parts) || parts.count < 2 ||
        can_be_whole(&parts) == can_have_fraction(&parts)) {
        return 0;
    }
    char last = parts.groups[parts.count - 1].before;
    if (last != '.' && last != ',') {
        return 0;
    }
    return can_have_fraction(&parts) == (last == '.') ? '.' : ',';
}

// A spreadsheet may leave zeros behind the cents, or the noise of binary fractions: 12.300000000001
// and 12.299999999999. Returns -1 for anything else that is no whole number of cents.
static int cents_in(group fraction) {
    enum { NOISE_DIGITS = 4 };
    int cents =
        10 * (fraction.digits[0] - '0') + (fraction.count > 1 ? fraction.digits[1] - '0' : 0);
    if (fraction.count <= 2) {
        return cents;
    }
    int zeros = (int)strspn(fraction.digits + 2, "0");
    if (zeros == fraction.count - 2 || zeros >= NOISE_DIGITS) {
        return cents;
    }
    return strspn(fraction.digits + 2, "9") >= NOISE_DIGITS ? cents + 1 : -1;
}

bool cr_amount_text_parse(const char *text, char decimal_mark, int64_t *cents, cr_error *error) {
    number parts;
    if (!split(text, &parts) || (!can_be_whole(&parts) && !can_have_fraction(&parts))) {
        return cr_fail(error, "\"%s\" is not an amount such as 1234.56", text);
    }
    group last = parts.groups[parts.count - 1];
    bool has_fraction = can_have_fraction(&parts);
    if (has_fraction && can_be_whole(&parts)) {
        if (!decimal_mark) {
            return cr_fail(error,
                           "\"%s\" is ambiguous, as '%c' may mark thousands or decimals: write it "
                           "with its cents",
                           text, last.before);
        }
        has_fraction = last.before == decimal_mark;
    }
    int fraction = has_fraction ? cents_in(last) : 0;
    if (fraction < 0) {
        return cr_fail(error, "\"%s\" is not a whole number of cents", text);
    }
    int64_t whole = 0;
    int digits = 0;
    for (int i = 0; i < parts.count - has_fraction; i++) {
        for (int k = 0; k < parts.groups[i].count; k++) {
            whole = 10 * whole + (parts.groups[i].digits[k] - '0');
            digits += whole > 0;
            if (digits > MOST_WHOLE_DIGITS) {
                return cr_fail(error, "\"%s\" is too large an amount", text);
            }
        }
    }
    *cents = 100 * whole + fraction;
    return true;
}
