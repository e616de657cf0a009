// Dates, in the order of each locale.
#include "base/random.h"
#include "pipeline/stages/kinds.h"
#include "pipeline/synth/forms/phrase.h"
#include "pipeline/synth/forms/wording.h"

#include <string.h>

static const char *const MONTHS[] = {"January",   "February", "March",    "April",
                                     "May",       "June",     "July",     "August",
                                     "September", "October",  "November", "December"};

int synth_pick_date(cr_random *random) {
    static const int DAYS[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int year =
        cr_chance(random, 0.85F) ? 2000 + cr_below(random, 36) : 1950 + cr_below(random, 100);
    int month = cr_below(random, 12);
    int day = 1 + cr_below(random, DAYS[month] + (month == 1 && year % 4 == 0));
    return year * 10000 + (month + 1) * 100 + day;
}

synth_date_order synth_pick_date_order(cr_page_kind locale, cr_random *random) {
    if (locale == CR_PAGE_CANADA) {
        return (synth_date_order)cr_below(random, 3);
    }
    return locale == CR_PAGE_INDIA ? SYNTH_DAY_FIRST : SYNTH_MONTH_FIRST;
}

static synth_phrase in_order(int date, synth_date_order order, const char *mark, int width,
                             bool short_year) {
    int year = date / 10000;
    int month = date / 100 % 100;
    int day = date % 100;
    synth_phrase phrase = {};
    if (order == SYNTH_YEAR_FIRST) {
        phrase_add(&phrase, "%d%s%0*d%s%0*d", year, mark, width, month, mark, width, day);
    } else {
        bool day_first = order == SYNTH_DAY_FIRST;
        phrase_add(&phrase, "%0*d%s%0*d%s%02d", width, day_first ? day : month, mark, width,
                   day_first ? month : day, mark, short_year ? year % 100 : year);
    }
    return phrase;
}

synth_phrase synth_say_date_digits(int date, synth_date_order order) {
    return in_order(date, order, "", 2, false);
}

static const char *ordinal(int day) {
    static const char *const ENDINGS[] = {"th", "st", "nd", "rd"};
    return ENDINGS[day / 10 != 1 && day % 10 < 4 ? day % 10 : 0];
}

static synth_phrase with_month_name(int date, bool day_first, bool typed, cr_random *random) {
    const char *name = MONTHS[date / 100 % 100 - 1];
    synth_phrase month = {};
    bool shortened = strlen(name) > 3 && cr_chance(random, 0.55F);
    int letters = name[0] == 'S' && cr_chance(random, 0.6F) ? 4 : 3;
    phrase_add(&month, "%.*s", shortened ? letters : 9, name);
    phrase_raise(&month, 0, cr_chance(random, 0.2F) ? PHRASE_UPPER : PHRASE_LOWER);
    synth_phrase phrase = {};
    int day = date % 100;
    int year = date / 10000;
    bool short_year = cr_chance(random, 0.12F);
    if (day_first && shortened && cr_chance(random, 0.3F)) {
        phrase_add(&phrase, "%02d-%s-%02d", day, month.text, short_year ? year % 100 : year);
        return phrase;
    }
    phrase_add(&month, "%s", shortened && cr_chance(random, 0.4F) ? "." : "");
    const char *ending = !typed && cr_chance(random, 0.2F) ? ordinal(day) : "";
    int width = ending[0] == '\0' && cr_chance(random, 0.2F) ? 2 : 1;
    if (day_first) {
        phrase_add(&phrase, "%0*d%s %s", width, day, ending, month.text);
    } else {
        phrase_add(&phrase, "%s %0*d%s", month.text, width, day, ending);
    }
    if (short_year) {
        phrase_expand(&phrase, "[, ; ';, ';/]", random);
    } else {
        phrase_expand(&phrase, day_first ? "[ ; ; ;, ]" : "[, ;, ;, ; ]", random);
    }
    phrase_add(&phrase, "%02d", short_year ? year % 100 : year);
    return phrase;
}

synth_phrase synth_say_date_year_apart(int date, cr_random *random) {
    synth_phrase phrase = {};
    int month = date / 100 % 100;
    if (cr_chance(random, 0.7F)) {
        phrase_add(&phrase, "%.*s ", cr_chance(random, 0.55F) ? 3 : 9, MONTHS[month - 1]);
    } else {
        phrase_add(&phrase, "%d%c", month, cr_chance(random, 0.6F) ? '/' : '-');
    }
    phrase_add(&phrase, "%d %d", date % 100, date / 10000);
    return phrase;
}

synth_phrase synth_say_date(int date, synth_voice voice, cr_random *random) {
    synth_date_order order = synth_pick_date_order(voice.locale, random);
    if (cr_chance(random, voice.locale == CR_PAGE_CANADA ? 0.45F : 0.24F)) {
        bool day_first = (order == SYNTH_DAY_FIRST) != cr_chance(random, 0.12F);
        return with_month_name(date, day_first, voice.typed, random);
    }
    if (voice.locale == CR_PAGE_US && cr_chance(random, 0.03F)) {
        order = SYNTH_YEAR_FIRST;
    }
    static const char *const MARKS[] = {"/", "-", "."};
    const char *mark = MARKS[SYNTH_WEIGHTED(random, 65, 27, 8)];
    int width = cr_chance(random, voice.typed || order == SYNTH_YEAR_FIRST ? 0.8F : 0.35F) ? 2 : 1;
    return in_order(date, order, mark, width, cr_chance(random, voice.typed ? 0.25F : 0.5F));
}
