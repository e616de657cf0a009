// Sorts a dataset into what is trained on and what is held back.
#ifndef PIPELINE_TRAIN_SPLIT_H
#define PIPELINE_TRAIN_SPLIT_H

#include "pipeline/stages/model.h"
#include "pipeline/train/dataset.h"

typedef struct {
    int count;
    const cr_example **examples;
} cr_part;

typedef struct {
    cr_part training, validation; // the second in random order, so that a prefix is a sample
    int unused;                   // marked "test", or with no label
    uint32_t checksum; // of the names and labels, to tell that a resumed run has the same
} cr_split;

// Gives each example that has no label the amount on which its figures and words surely agree.
// Returns how many got one.
int cr_self_label(cr_dataset *dataset, const cr_model *model, int threads);

// Follows the `split` column if any row says "val". Otherwise one writer's rows stay together.
cr_split cr_split_dataset(const cr_dataset *dataset, cr_arena *arena);

#endif
