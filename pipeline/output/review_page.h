// The page on which a clerk keys the doubtful checks. It is written as the batch goes, and its
// script sorts the items.
#ifndef PIPELINE_OUTPUT_REVIEW_PAGE_H
#define PIPELINE_OUTPUT_REVIEW_PAGE_H

#include "pipeline/output/format.h"

void cr_review_begin(FILE *out, checkread_field_kind field);
// `picture` may be nullptr. False if memory runs out.
bool cr_review_item(FILE *out, const cr_outcome *outcome, const checkread_picture *picture);
// Without this the page warns that the batch did not finish.
void cr_review_end(FILE *out);

#endif
