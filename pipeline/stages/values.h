// Between what a grammar writes and a field's value: "1234.56", "2026-03-14", or the text itself.
#ifndef PIPELINE_STAGES_VALUES_H
#define PIPELINE_STAGES_VALUES_H

#include "pipeline/stages/model.h"

enum { CR_MAX_VALUE = 256, CR_MAX_SPELLINGS = 8 };

typedef struct {
    char text[CR_MAX_VALUE];
} cr_value;

// False if the tokens make no value, as "thousand hundred" and February 30 do not.
bool cr_value_of(cr_grammar_kind kind, const char *tokens, cr_value *value);
// Every token string that has this value; returns how many.
int cr_spellings_of(cr_grammar_kind kind, const char *value, cr_value spellings[CR_MAX_SPELLINGS]);

cr_value cr_money(int64_t cents);
int64_t cr_cents(const char *money);
// Dates as yyyymmdd.
cr_value cr_iso_date(int date);
int cr_date_number(const char *iso_date);

#endif
