// What MICR lines say. The numbers are random, so they name no real account but by chance.
#include "base/random.h"
#include "pipeline/stages/kinds.h"
#include "pipeline/synth/forms/phrase.h"
#include "pipeline/synth/forms/wording.h"

#include <inttypes.h>
#include <stdint.h>

static void add_digits(synth_phrase *line, int count, cr_random *random) {
    int zeros = cr_chance(random, 0.3F) ? cr_below(random, count + 1) : 0;
    int digit = 0;
    for (int i = 0; i < count; i++) {
        if (i >= zeros && !cr_chance(random, 0.08F)) {
            digit = cr_below(random, 10);
        }
        phrase_add(line, "%d", digit);
    }
}

static void add_routing(synth_phrase *line, cr_random *random) {
    static const int WEIGHTS[] = {3, 7, 1};
    synth_phrase digits = phrase_from("[0%n;0%n;1[0;1;2];2%n;3[0;1;2]]", random);
    add_digits(&digits, 6, random);
    int sum = 0;
    for (int i = 0; i < 8; i++) {
        sum += WEIGHTS[i % 3] * (digits.text[i] - '0');
    }
    int check = cr_chance(random, 0.1F) ? cr_below(random, 10) : (10 - sum % 10) % 10;
    phrase_add(line, "T%s%dT", digits.text, check);
}

static void add_account(synth_phrase *line, int digits, cr_random *random) {
    const char *gap = cr_chance(random, 0.6F) ? "D" : " ";
    for (int gaps = SYNTH_WEIGHTED(random, 6, 2, 2); gaps > 0 && digits > 4; gaps--) {
        int group = 2 + cr_below(random, 3);
        add_digits(line, group, random);
        phrase_add(line, "%s", gap);
        digits -= group;
    }
    add_digits(line, digits, random);
    phrase_add(line, "U");
}

static void add_american(synth_phrase *line, bool business, int serial, cr_random *random) {
    if (business) {
        phrase_add(line, "U%0*dU ", 4 + SYNTH_WEIGHTED(random, 1, 1, 8, 1, 1, 0, 1), serial);
    }
    add_routing(line, random);
    phrase_expand(line, "[; ; ; ;  ]", random);
    int serial_place = business ? 2 : SYNTH_WEIGHTED(random, 75, 18, 7);
    if (serial_place == 1) {
        phrase_add(line, "%04d%s", serial, cr_chance(random, 0.5F) ? "U" : " ");
    } else if (cr_chance(random, 0.12F)) {
        phrase_add(line, "U");
    }
    add_account(line, 6 + cr_below(random, 7), random);
    if (serial_place == 0) {
        phrase_expand(line, "[; ; ;  ;   ]", random);
        phrase_add(line, "%0*d", cr_chance(random, 0.8F) ? 4 : 3, serial);
    }
}

synth_phrase synth_say_micr(cr_page_kind locale, bool business, int serial, int64_t cents,
                            cr_random *random) {
    synth_phrase line = {};
    if (locale == CR_PAGE_INDIA) {
        phrase_add(&line, "U%06dU ", serial);
        phrase_expand(&line, "%n[%2;00;%10][0%2;%3][0%2;%3]T ", random);
        if (cr_chance(random, 0.9F)) {
            add_digits(&line, cr_chance(random, 0.9F) ? 6 : 7, random);
            phrase_add(&line, "U ");
        } else {
            phrase_add(&line, "        ");
        }
        phrase_expand(&line, "[10;11;29;30;31;%2]", random);
    } else if (locale == CR_PAGE_CANADA) {
        phrase_add(&line, "U%0*dU T", business ? 6 : 3, serial);
        add_digits(&line, 5, random);
        phrase_expand(&line, "D[00%n;0%2;%3]T[; ; ;  ]", random);
        add_account(&line, 7 + cr_below(random, 5), random);
        phrase_expand(&line, cr_chance(random, 0.1F) ? " [45;%2]" : "", random);
    } else {
        add_american(&line, business, serial, random);
    }
    if (cents >= 0 && cents <= 9999999999) {
        phrase_add(&line, " A%0*" PRId64 "A", 10, cents);
    }
    return line;
}

synth_phrase synth_say_odd_micr(cr_random *random) {
    synth_phrase line = phrase_from("[;T;U;A]", random);
    for (int groups = 1 + cr_below(random, 5); groups > 0; groups--) {
        add_digits(&line, 1 + cr_below(random, 9), random);
        phrase_expand(&line, groups > 1 ? "[T;U;D;A; ;T ;U ;U T;D; A;  U;TU]" : "[;T;U;A]", random);
    }
    return line;
}
