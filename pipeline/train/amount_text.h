// Amounts of money as people type them: $1,234.5, 1.234,50, 2,70,000/-, Rs. 500=00.
#ifndef PIPELINE_TRAIN_AMOUNT_TEXT_H
#define PIPELINE_TRAIN_AMOUNT_TEXT_H

#include "base/error.h"

#include <stdint.h>

// `decimal_mark` is '.' or ',' where the writer's habit is known, and otherwise 0. It decides only
// a text such as "1,234" or "1.234", which fails as ambiguous without it. The text is UTF-8.
bool cr_amount_text_parse(const char *text, char decimal_mark, int64_t *cents, cr_error *error);

// The decimal mark that `text` proves its writer to use, or 0.
char cr_amount_text_mark(const char *text);

#endif
