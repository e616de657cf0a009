// A batch's counts and accepted totals.
#ifndef PIPELINE_OUTPUT_SUMMARY_H
#define PIPELINE_OUTPUT_SUMMARY_H

#include "pipeline/checkread.h"

#include <stdio.h>

typedef struct {
    int64_t items, duplicates;
    int64_t by_decision[CHECKREAD_ERROR + 1];
    struct {
        int64_t checks, cents;
    } accepted[CHECKREAD_LOCALE_IN + 1];
} cr_summary;

void cr_summary_add(cr_summary *summary, const checkread_item *item);
void cr_summary_write(FILE *out, const cr_summary *summary);

#endif
