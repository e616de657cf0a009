// The part of the explain page that shows one look at a field.
#ifndef PIPELINE_OUTPUT_EXPLAIN_LOOK_H
#define PIPELINE_OUTPUT_EXPLAIN_LOOK_H

#include "pipeline/stages/field.h"

#include <stdio.h>

// The strip as the recognizer saw it, cut into characters with the grammar and without it.
void cr_explain_look(FILE *out, const cr_look *look, cr_arena *arena);

#endif
