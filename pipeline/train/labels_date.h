// Dates as people and spreadsheets write them: 2026-03-14, 3/14/26, 14.03.2026, 14-Mar-26.
#ifndef PIPELINE_TRAIN_LABELS_DATE_H
#define PIPELINE_TRAIN_LABELS_DATE_H

#include "base/error.h"

enum { CR_DAY_FIRST = 1, CR_MONTH_FIRST = 2 };

// The order that `text` proves its writer to use, or 0.
int cr_date_text_order(const char *text);
// Gives yyyymmdd. A date that reads both ways fails unless `order` is one of the two.
bool cr_date_text_parse(const char *text, int order, int *date, cr_error *error);

#endif
