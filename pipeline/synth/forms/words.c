// Amounts in words, with the spellings, joints and fillers that people and check writers use.
#include "base/random.h"
#include "pipeline/stages/kinds.h"
#include "pipeline/synth/forms/phrase.h"
#include "pipeline/synth/forms/wording.h"

#include <stdint.h>
#include <string.h>

// One writer's habits, which hold for the whole line.
typedef struct {
    synth_phrase phrase;
    cr_random *random;
    synth_voice voice;
    float misspelling; // chance for each word that has a common one
    float plural;      // chance of `thousands` and the like
    bool hyphen, british_and, commas;
} speaker;

static const char *const SMALL[] = {"zero",    "one",     "two",       "three",    "four",
                                    "five",    "six",     "seven",     "eight",    "nine",
                                    "ten",     "eleven",  "twelve",    "thirteen", "fourteen",
                                    "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"};
static const char *const TENS[] = {"",      "",      "twenty",  "thirty", "forty",
                                   "fifty", "sixty", "seventy", "eighty", "ninety"};
static const char *const MISSPELT[][2] = {
    {"forty", "fourty"},  {"ninety", "ninty"},  {"nineteen", "ninteen"}, {"fourteen", "forteen"},
    {"twelve", "twelfe"}, {"eighty", "eigthy"}, {"hundred", "hundered"}, {"thousand", "thousend"}};

static void space(speaker *s) {
    size_t length = strlen(s->phrase.text);
    if (length > 0 && !strchr(" -*", s->phrase.text[length - 1])) {
        phrase_add(&s->phrase, " ");
    }
}

static void say(speaker *s, const char *pattern) {
    synth_phrase word = phrase_from(pattern, s->random);
    if (word.text[0] == '\0') {
        return;
    }
    space(s);
    for (size_t i = 0; i < sizeof MISSPELT / sizeof MISSPELT[0]; i++) {
        float chance = s->misspelling * (i < 3 ? 1 : 0.05F);
        if (strcmp(word.text, MISSPELT[i][0]) == 0 && cr_chance(s->random, chance)) {
            phrase_add(&s->phrase, "%s", MISSPELT[i][1]);
            return;
        }
    }
    phrase_add(&s->phrase, "%s", word.text);
}

static void say_below_hundred(speaker *s, int number) {
    if (number < 20) {
        say(s, SMALL[number]);
        return;
    }
    say(s, TENS[number / 10]);
    if (number % 10 != 0) {
        phrase_add(&s->phrase, "%s", s->hyphen ? "-" : "");
        say(s, SMALL[number % 10]);
    }
}

static void say_number(speaker *s, int64_t number, bool outermost) {
    typedef struct {
        int64_t value;
        const char *name;
    } scale;
    static const scale WESTERN[] = {
        {1000000, "million"}, {1000, "thousand"}, {100, "hundred"}, {0, ""}};
    static const scale INDIAN[] = {{10000000, "crore"},
                                   {100000, "[lakh;lakh;lakh;lakh;lakh;lac;lac;lack]"},
                                   {1000, "thousand"},
                                   {100, "hundred"},
                                   {0, ""}};
    bool india = s->voice.locale == CR_PAGE_INDIA;
    int64_t left = number;
    if (outermost && number > 1000 && number < 10000 && number / 100 % 10 != 0 && !s->voice.typed &&
        cr_chance(s->random, number < 2000 ? 0.35F : 0.12F)) {
        say_below_hundred(s, (int)(number / 100));
        say(s, "hundred");
        left %= 100;
    }
    for (const scale *unit = india ? INDIAN : WESTERN; unit->value > 0; unit++) {
        if (left < unit->value) {
            continue;
        }
        if (india && outermost && left < number && left % unit->value == 0 &&
            cr_chance(s->random, 0.12F)) {
            say(s, "[and;and;&]");
        }
        say_number(s, left / unit->value, false);
        say(s, unit->name);
        left %= unit->value;
        if (cr_chance(s->random, india && unit->value > 1000 ? 0.45F : s->plural)) {
            phrase_add(&s->phrase, "s");
        }
        phrase_add(&s->phrase, "%s", s->commas && left > 0 && unit->value > 100 ? "," : "");
    }
    if (left > 0 && left < number && s->british_and) {
        say(s, s->voice.typed ? "and" : "[and;and;and;and;&]");
    }
    if (left > 0 || number == 0) {
        say_below_hundred(s, (int)left);
    }
}

static void say_fraction(speaker *s, int part) {
    static const char *const ENDS[] = {"/100", "/100}", "|100}", "|}", "}"};
    int shape = s->voice.typed ? 0 : SYNTH_WEIGHTED(s->random, 44, 28, 26, 1, 1);
    space(s);
    phrase_add(&s->phrase, "%s", shape > 0 ? "{" : "");
    if (part != 0) {
        bool short_form = shape == 0 && cr_chance(s->random, 0.12F);
        phrase_add(&s->phrase, "%0*d", short_form ? 1 : 2, part);
    } else if (shape == 0) {
        phrase_expand(&s->phrase, "[00;00;00;00;00;00;no;no;NO;xx;XX;0;0]", s->random);
    } else {
        phrase_expand(&s->phrase, "[00;00;00;no;xx]", s->random);
    }
    phrase_add(&s->phrase, "%s", ENDS[shape]);
}

static void say_counted_cents(speaker *s, int part, bool in_words) {
    if (part == 0) {
        say(s, in_words ? "[no;zero]" : "[00;00;0;no]");
    } else if (in_words) {
        say_below_hundred(s, part);
    } else {
        space(s);
        phrase_add(&s->phrase, "%02d", part);
    }
    say(s, part == 1 ? "cent" : "cents");
}

static void say_joint(speaker *s) {
    say(s, s->voice.typed ? "[and;and;and;and;and;and;&]" : "[and;and;and;and;and;and;and;&;&;+;]");
}

// Returns whether the line may still end in a rule.
static bool say_dollar_ending(speaker *s, int part) {
    cr_random *random = s->random;
    bool ruled = !s->voice.typed && cr_chance(random, 0.17F);
    if (s->voice.hundredths_printed) {
        say(s, "[;;;dollars]");
        say(s, "[;;and]");
        say(s, "_");
        if (part == 0) {
            say(s, "[00;00;xx]");
        } else {
            phrase_add(&s->phrase, " %02d", part);
        }
        return false;
    }
    int form = SYNTH_WEIGHTED(random, 70, 7, 7, part == 0 ? 32 : 0);
    bool named = cr_chance(random, form == 0 ? 0.17F : form == 3 ? 0.5F : 0.85F);
    say(s, named ? (cr_chance(random, 0.05F) ? "dollar" : "dollars") : "");
    if (form == 3) {
        say(s, "[;;;;only;only;[even;exactly]]");
        return true;
    }
    if (form != 0) {
        say(s, "[and;and;and;and;&]");
        say_counted_cents(s, part, form == 1);
        say(s, cr_chance(random, 0.08F) ? "only" : "");
        return true;
    }
    bool rule_first = ruled && cr_chance(random, 0.4F);
    say(s, rule_first ? "_" : "");
    say_joint(s);
    say(s, ruled && !rule_first ? "_" : "");
    say_fraction(s, part);
    if (!ruled && cr_chance(random, s->voice.typed ? 0.3F : 0.06F)) {
        say(s, named ? "[cents;only]"
                     : "[dollars;dollars;dollars;dollars;only;[US dollars;U.S. dollars;USD]]");
    }
    return !ruled;
}

static void say_rupees(speaker *s, int64_t cents) {
    bool named_first = cr_chance(s->random, s->voice.typed ? 0.25F : 0.06F);
    say(s, named_first ? "[rupees;rupees;rupees;Rs.]" : "");
    say_number(s, cents / 100, true);
    bool named_last = !named_first && cr_chance(s->random, cents % 100 != 0 ? 0.6F : 0.25F);
    say(s, named_last ? "rupees" : "");
    if (cents % 100 != 0) {
        // With no `rupees` before them, only a leading `paise` tells where the paise begin.
        bool paise_first = cr_chance(s->random, named_last ? 0.3F : 0.6F);
        say(s, paise_first ? "and paise" : "and");
        say_below_hundred(s, (int)(cents % 100));
        say(s, paise_first ? "" : "[paise;paise;paise;paisa]");
    }
    if (cr_chance(s->random, 0.68F)) {
        say(s, "only");
        phrase_expand(&s->phrase, cr_chance(s->random, 0.15F) ? "[.;.;/-]" : "", s->random);
    }
}

// Small words often stay small in a line whose other words have capitals.
static void lower_word(synth_phrase *phrase, const char *word) {
    for (char *at = strstr(phrase->text, word); at; at = strstr(at + 1, word)) {
        for (size_t i = 0; word[i]; i++) {
            at[i] = (char)(at[i] >= 'A' && at[i] <= 'Z' ? at[i] - 'A' + 'a' : at[i]);
        }
    }
}

static void set_case(speaker *s) {
    phrase_case style = (phrase_case)(s->voice.typed ? SYNTH_WEIGHTED(s->random, 1, 8, 45, 46)
                                                     : SYNTH_WEIGHTED(s->random, 10, 38, 38, 14));
    for (char *at = s->phrase.text; style == PHRASE_SENTENCE && *at; at++) {
        if (at[0] == ' ' && at[1] >= 'a' && at[1] <= 'z' && cr_chance(s->random, 0.15F)) {
            at[1] = (char)(at[1] - 'a' + 'A');
        }
    }
    phrase_raise(&s->phrase, 0, style);
    if (style != PHRASE_UPPER && cr_chance(s->random, 0.85F)) {
        lower_word(&s->phrase, " And ");
    }
    static const char *const ALWAYS_SMALL[] = {"{XX", "{NO", "Xx", "{No"};
    for (size_t i = 0; i < sizeof ALWAYS_SMALL / sizeof ALWAYS_SMALL[0]; i++) {
        lower_word(&s->phrase, ALWAYS_SMALL[i]);
    }
}

synth_phrase synth_say_words(int64_t cents, synth_voice voice, cr_random *random) {
    bool india = voice.locale == CR_PAGE_INDIA;
    speaker s = {.random = random, .voice = voice};
    s.misspelling = voice.typed ? 0 : 0.25F;
    s.plural = voice.typed ? 0 : india ? 0.07F : 0.015F;
    s.hyphen = cr_chance(random, india ? 0.06F : voice.typed ? 0.6F : 0.35F);
    // `one hundred and five` beside counted cents or paise would have two readings.
    s.british_and = cr_chance(random, india ? 0.35F : 0.16F) && !(india && cents % 100 != 0);
    s.commas = cr_chance(random, 0.06F);
    if (voice.typed && cr_chance(random, 0.35F)) {
        phrase_expand(&s.phrase, "[*;**;***;****;*** ]", random);
    } else if (!voice.typed && cr_chance(random, 0.05F)) {
        say(&s, "[_;-]");
        phrase_add(&s.phrase, " ");
    }
    bool open_ended = strchr(s.phrase.text, '_') == nullptr;
    if (india) {
        say_rupees(&s, cents);
    } else if (cents < 100 && !voice.hundredths_printed && cr_chance(random, 0.6F)) {
        say(&s, "[only;]");
        say_counted_cents(&s, (int)cents, cr_chance(random, 0.8F));
    } else {
        if (cr_chance(random, voice.typed ? 0.18F : 0.02F)) {
            say(&s,
                voice.typed ? "[pay exactly;exactly;the sum of;pay;pay only]" : "[exactly;only]");
        }
        say_number(&s, cents / 100, true);
        open_ended = say_dollar_ending(&s, (int)(cents % 100)) && open_ended;
    }
    if (voice.typed && open_ended && cr_chance(random, india ? 0.3F : 0.6F)) {
        phrase_expand(&s.phrase, "[; ]**[;*;***;********;******************]", random);
    } else if (!voice.typed && open_ended && cr_chance(random, india ? 0.2F : 0.5F)) {
        say(&s, "_");
    }
    // One rule can fill the room, not two.
    char *first_rule = strchr(s.phrase.text, '_');
    if (first_rule != strrchr(s.phrase.text, '_')) {
        *first_rule = '-';
    }
    set_case(&s);
    return s.phrase;
}
