// Amounts, and the ways to write them in figures. Every form has one reading.
#include "base/random.h"
#include "pipeline/stages/kinds.h"
#include "pipeline/synth/forms/phrase.h"
#include "pipeline/synth/forms/wording.h"

#include <inttypes.h>
#include <stdint.h>
#include <string.h>

static const int64_t MAX_CENTS = 99999999999;

static int64_t power_of_ten(int exponent) {
    return exponent > 0 ? 10 * power_of_ten(exponent - 1) : 1;
}

static int64_t pick_whole(int digits, cr_random *random) {
    int significant = cr_chance(random, 0.42F) ? 1 + SYNTH_WEIGHTED(random, 3, 4, 3) : digits;
    float zeros = cr_chance(random, 0.2F) ? 0.5F : 0;
    int64_t whole = 0;
    for (int i = 0; i < digits; i++) {
        int digit = i == 0 ? 1 + cr_below(random, 9) : cr_below(random, 10);
        if (cr_chance(random, 0.08F)) {
            digit = 1; // leading ones and the teens
        }
        if (i > 0 && (i >= significant || cr_chance(random, zeros))) {
            digit = 0;
        }
        whole = whole * 10 + digit;
    }
    return whole;
}

int64_t synth_pick_amount(cr_page_kind locale, cr_random *random) {
    bool india = locale == CR_PAGE_INDIA;
    int digits = india ? SYNTH_WEIGHTED(random, 0, 1, 3, 9, 18, 22, 23, 16, 5, 3)
                       : SYNTH_WEIGHTED(random, 1, 4, 24, 33, 23, 9, 4, 2, 1);
    int64_t whole = pick_whole(digits, random);
    float odd_cents = (india ? 0.1F : 0.66F) * (whole % 10 == 0 ? 0.45F : 1);
    if (whole > 0 && !cr_chance(random, odd_cents)) {
        return whole * 100;
    }
    return whole * 100 +
           (cr_chance(random, 0.15F) ? 25 * (1 + cr_below(random, 3)) : 1 + cr_below(random, 99));
}

static int64_t slip(int64_t cents, cr_random *random) {
    int64_t whole = cents / 100;
    int64_t part = cents % 100;
    int digits = 1;
    while (power_of_ten(digits) <= whole) {
        digits++;
    }
    int64_t place = power_of_ten(cr_below(random, digits));
    int64_t digit = whole / place % 10;
    int64_t last_two = whole / place % 100;
    switch (SYNTH_WEIGHTED(random, 4, 1, 2, 3, 2, 2)) {
    case 0:
        return cents + (cr_below(random, 10) - digit) * place * 100;
    case 1: // a word left out
        return cents - digit * place * 100;
    case 2: // sixteen for sixty, or the digits swapped
        if (last_two >= 30 && digit == 0) {
            return cents + (10 + last_two / 10 - last_two) * place * 100;
        }
        return cents +
               ((last_two / 10 == 1 ? 0 : last_two / 10) + digit * 10 - last_two) * place * 100;
    case 3:
        place = cr_chance(random, 0.5F) ? 1 : 10;
        return cr_chance(random, 0.25F)
                   ? whole * 100
                   : cents + (cr_below(random, 10) - part / place % 10) * place;
    case 4:
        return whole * 1000 + part;
    default:
        return whole / 10 * 100 + part;
    }
}

int64_t synth_near_miss(int64_t cents, cr_random *random) {
    for (;;) {
        int64_t other = slip(cents, random);
        if (other != cents && other > 0 && other <= MAX_CENTS) {
            return other;
        }
    }
}

typedef enum { GROUP_NONE, GROUP_THREES, GROUP_INDIAN, GROUP_LAST, GROUP_LAKH } grouping;

static void add_grouped(synth_phrase *phrase, const char *digits, grouping style, char mark) {
    int count = (int)strlen(digits);
    for (int i = 0; i < count; i++) {
        int after = count - 1 - i;
        bool marked = (style == GROUP_THREES && after % 3 == 0) ||
                      (style == GROUP_INDIAN && after >= 3 && after % 2 == 1) ||
                      (style == GROUP_LAST && after == 3) || (style == GROUP_LAKH && after == 5);
        phrase_add(phrase, "%c", digits[i]);
        if (marked && after > 0) {
            phrase_add(phrase, "%c", mark);
        }
    }
}

static void add_whole(synth_phrase *phrase, int64_t whole, grouping style) {
    synth_phrase digits = {};
    phrase_add(&digits, "%" PRId64, whole);
    add_grouped(phrase, digits.text, style, ',');
}

static void add_raised_cents(synth_phrase *phrase, int part, cr_random *random) {
    phrase_expand(phrase, "[;;;.;.]{", random);
    if (part == 0 && cr_chance(random, 0.3F)) {
        phrase_expand(phrase, "[xx;xx;xx;no][|100;|100;/100;|;]}", random);
        return;
    }
    phrase_add(phrase, "%02d", part);
    phrase_expand(phrase, "[;;;|;|;|;|100;|100;|100;/100;/100]}", random);
}

static void add_written_cents(synth_phrase *phrase, int64_t cents, cr_random *random) {
    int part = (int)(cents % 100);
    int form = SYNTH_WEIGHTED(random, 42, 44, 4, part == 0 ? 24 : 0);
    if (form == 0 && cents >= 100) {
        add_raised_cents(phrase, part, random);
    } else if (form == 2 && cents >= 100) {
        phrase_add(phrase, " %02d/100", part);
    } else if (form == 3) {
        phrase_expand(phrase, "[;;;;;-;.-;.-;.;.xx; xx/100; no/100;/-]", random);
    } else {
        phrase_add(phrase, ".%02d", part);
    }
}

static void add_indian(synth_phrase *phrase, int64_t cents, bool typed, cr_random *random) {
    if (cr_chance(random, 0.1F)) {
        phrase_expand(phrase, typed ? "[Rs.;Rs. ;^;^ ]" : "[Rs.;Rs. ;Rs ;^;^;=]", random);
    }
    bool starred = typed && cr_chance(random, 0.55F);
    phrase_expand(phrase, starred ? "[*;**;**;***;*****]" : "", random);
    add_whole(phrase, cents / 100, (grouping)SYNTH_WEIGHTED(random, 24, 10, 56, 7, 3));
    if (cents % 100 != 0 || cr_chance(random, typed ? 0.75F : 0.13F)) {
        phrase_expand(phrase, typed ? "." : "[.;.;=]", random);
        phrase_add(phrase, "%02d", (int)(cents % 100));
        phrase_expand(phrase, starred ? "[;*;**]" : "[;;;;/-]", random);
    } else {
        phrase_expand(phrase, "[/-;/-;/-;/-;/-;/-;/-;/-; /-;/=;/;;;[-;=;/--]]", random);
    }
}

synth_phrase synth_say_figures(int64_t cents, synth_voice voice, cr_random *random) {
    synth_phrase phrase = {};
    if (voice.locale == CR_PAGE_INDIA) {
        add_indian(&phrase, cents, voice.typed, random);
        return phrase;
    }
    if (voice.typed) {
        phrase_expand(&phrase, "[;;;;;;$;$;**;**;$**;***$;[;$]***[;*;**;****];*]", random);
    } else if (cr_chance(random, 0.08F)) {
        phrase_expand(&phrase, "[$;$;$;$;*;**]", random);
    }
    if (cents >= 100 || cr_chance(random, 0.7F)) {
        bool commas = cr_chance(random, voice.typed ? 0.85F : 0.6F);
        add_whole(&phrase, cents / 100, commas ? GROUP_THREES : GROUP_NONE);
    }
    if (voice.typed) {
        phrase_add(&phrase, ".%02d", (int)(cents % 100));
        phrase_expand(&phrase, cr_chance(random, 0.15F) ? "[*;**;***]" : "", random);
    } else {
        add_written_cents(&phrase, cents, random);
        phrase_add(&phrase, "%s", cr_chance(random, 0.03F) ? "_" : "");
    }
    return phrase;
}

synth_phrase synth_say_digits(cr_random *random) {
    int count = 1 + SYNTH_WEIGHTED(random, 2, 4, 10, 17, 22, 21, 13, 5, 3, 3);
    synth_phrase digits = {};
    phrase_add(&digits, "%0*" PRId64, count,
               pick_whole(count - (cr_chance(random, 0.06F) ? 1 : 0), random));
    synth_phrase phrase = phrase_from(cr_chance(random, 0.1F) ? "[$;$;#;=;-;*]" : "", random);
    char mark = cr_chance(random, 0.8F) ? '.' : ',';
    add_grouped(&phrase, digits.text, (grouping)SYNTH_WEIGHTED(random, 45, 50, 0, 5), mark);
    if (cr_chance(random, 0.55F)) {
        phrase_expand(&phrase, "[.-;.-;.-;.-;=;=;.=;.=;-;-;[#;/-];.;.;[,-;.--;..];_;._]", random);
    }
    return phrase;
}
