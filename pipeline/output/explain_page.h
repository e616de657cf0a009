// One page that shows how an item was read: every box, look, reading and score.
#ifndef PIPELINE_OUTPUT_EXPLAIN_PAGE_H
#define PIPELINE_OUTPUT_EXPLAIN_PAGE_H

#include "pipeline/stages/check.h"

#include <stdio.h>

typedef struct {
    const char *source;
    checkread_item item;
    double threshold;
    const cr_check *check; // or, if that is nullptr, a crop of this kind:
    const cr_field *crop;
    checkread_field_kind kind;
} cr_explanation;

void cr_explain_page(FILE *out, const cr_explanation *explanation, cr_arena *arena);

#endif
