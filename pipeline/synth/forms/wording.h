// What people and printers put in a check's fields, as the text of a synth_request (see ink.h).
#ifndef PIPELINE_SYNTH_FORMS_WORDING_H
#define PIPELINE_SYNTH_FORMS_WORDING_H

#include "pipeline/synth/forms/phrase.h"

typedef struct {
    cr_page_kind locale; // CR_PAGE_US, CR_PAGE_CANADA or CR_PAGE_INDIA
    bool typed;
    bool hundredths_printed; // the form ends the words' line with /100, so the cents stand alone
} synth_voice;

// In cents: 1 to under 100 million dollars, or to under 100 crore rupees.
int64_t synth_pick_amount(cr_page_kind locale, cr_random *random);
// Another amount, off by one digit, one word, the cents or a factor of ten.
int64_t synth_near_miss(int64_t cents, cr_random *random);

synth_phrase synth_say_figures(int64_t cents, synth_voice voice, cr_random *random);
synth_phrase synth_say_words(int64_t cents, synth_voice voice, cr_random *random);
// 1 to 10 digits, with separators and an end mark.
synth_phrase synth_say_digits(cr_random *random);

typedef enum { SYNTH_MONTH_FIRST, SYNTH_DAY_FIRST, SYNTH_YEAR_FIRST } synth_date_order;

// As yyyymmdd, from 1950 to 2049.
int synth_pick_date(cr_random *random);
synth_date_order synth_pick_date_order(cr_page_kind locale, cr_random *random);
synth_phrase synth_say_date(int date, synth_voice voice, cr_random *random);
// Month and day, a space, and the year in full: for a form that has the century printed on it.
synth_phrase synth_say_date_year_apart(int date, cr_random *random);
// Eight digits, for a comb.
synth_phrase synth_say_date_digits(int date, synth_date_order order);

synth_phrase synth_say_person(cr_page_kind locale, cr_random *random);
synth_phrase synth_say_business(cr_page_kind locale, cr_random *random);
synth_phrase synth_say_payee(cr_page_kind locale, cr_random *random);
synth_phrase synth_say_bank(cr_page_kind locale, cr_random *random);
synth_phrase synth_say_street(cr_page_kind locale, cr_random *random);
synth_phrase synth_say_town(cr_page_kind locale, cr_random *random);
synth_phrase synth_say_memo(cr_page_kind locale, cr_random *random);

// English words, for text that is no field.
typedef struct synth_lexicon synth_lexicon;

// Reads the system's word list; nullptr, which stands for a short built-in list, if there is none.
synth_lexicon *synth_lexicon_open(void);
void synth_lexicon_free(synth_lexicon *lexicon);
// About `length` characters of words, names, numbers and punctuation.
synth_phrase synth_say_text(const synth_lexicon *lexicon, int length, cr_random *random);

// A MICR line in which a space is an empty cell. `cents` goes in an amount field, unless negative.
synth_phrase synth_say_micr(cr_page_kind locale, bool business, int serial, int64_t cents,
                            cr_random *random);
// A line that fits no bank's pattern.
synth_phrase synth_say_odd_micr(cr_random *random);

#endif
