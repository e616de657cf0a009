// Models for training: with the grammars of models/grammars, and ready for backward passes.
#ifndef PIPELINE_TRAIN_FRESH_MODEL_H
#define PIPELINE_TRAIN_FRESH_MODEL_H

#include "pipeline/stages/model.h"

// Compiles all CR_GRAMMAR_KINDS grammars, with their starting garbage weights, into `arena`.
bool cr_builtin_grammars(cr_grammar *grammars, cr_arena *arena, cr_error *error);

typedef enum {
    CR_FULL_SIZE,
    CR_SMALL_SIZE // a few channels wide: learns little, but in seconds
} cr_model_size;

// Random weights in the present architecture.
cr_model *cr_model_fresh(cr_model_size size, uint64_t seed, cr_error *error);
cr_model *cr_model_open_for_training(const nn_archive *archive, cr_error *error);

#endif
