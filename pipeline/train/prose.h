// A letter n-gram as a grammar, which steers free text toward the spelling of names and words.
#ifndef PIPELINE_TRAIN_PROSE_H
#define PIPELINE_TRAIN_PROSE_H

#include "pipeline/stages/model.h"
#include "pipeline/train/dataset.h"

// Counts the generator's names and words, and the examples' text labels, into the model's `prose`.
void cr_count_prose(cr_model *model, const cr_example *const *examples, int count, cr_arena *arena);

#endif
