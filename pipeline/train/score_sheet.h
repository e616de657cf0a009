// What `eval` reports, in whichever format: the figures, what they cannot prove, and the mistakes.
#ifndef PIPELINE_TRAIN_SCORE_SHEET_H
#define PIPELINE_TRAIN_SCORE_SHEET_H

#include "pipeline/train/scores.h"

enum { CR_MAX_FIGURES = 24, CR_MAX_REMARKS = 2, CR_REMARK_BYTES = 240, CR_MAX_MISTAKES = 40 };

typedef struct {
    checkread_field_kind kind;
    const char *key; // for programs; nullptr where the field's name is enough
    const char *words;
    cr_share share;
    long count, total;
} cr_figure;

typedef struct {
    int example;
    checkread_field_kind kind;
    cr_mark mark;
} cr_mistake;

typedef struct {
    int examples, failed;
    cr_field_scores fields[CHECKREAD_FIELD_KINDS];
    int figure_count; // a share of nothing is left out
    cr_figure figures[CR_MAX_FIGURES];
    cr_curve curve;
    int remark_count;
    char remarks[CR_MAX_REMARKS][CR_REMARK_BYTES];
    // Accepted amounts first, then other accepted fields, then the most confident.
    int mistake_count;
    cr_mistake mistakes[CR_MAX_MISTAKES + 1];
} cr_score_sheet;

cr_score_sheet *cr_score_sheet_of(const cr_outcome *outcomes, int count, cr_arena *arena);

// A field's name in a labels file, where the whole check's is "amount".
const char *cr_scored_name(checkread_field_kind kind);

#endif
