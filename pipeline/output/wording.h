// Money, names and reasons as text.
#ifndef PIPELINE_OUTPUT_WORDING_H
#define PIPELINE_OUTPUT_WORDING_H

#include "pipeline/checkread.h"

#include <stdio.h>

typedef struct {
    char text[40];
} cr_money_text;

// "1234.56". `cents` is not negative.
cr_money_text cr_money_plain(int64_t cents);
// "1,234.56", or in India "2,70,000.00".
cr_money_text cr_money_grouped(int64_t cents, checkread_locale locale);
// "USD", or "" where the locale is unknown.
const char *cr_currency(checkread_locale locale);

// Writes valid UTF-8 that cannot steer a terminal or break a line: a control character, and a byte
// that is no UTF-8, becomes \xNN. Returns the columns taken.
int cr_write_printable(FILE *out, const char *text);
// The same, but control characters stay. The caller frees it; nullptr if memory runs out.
char *cr_valid_utf8(const char *text);

// The names of the set bits, as `name_of` gives them, with `separator` between.
void cr_write_names(FILE *out, unsigned bits, const char *(*name_of)(unsigned bit),
                    const char *separator);

// One bit of checkread_item.reasons or .flags, in a few words.
const char *cr_reason_words(unsigned reason);
const char *cr_flag_words(unsigned flag);

#endif
