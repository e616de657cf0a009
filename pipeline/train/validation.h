// Judges a model on examples that it is not trained on.
#ifndef PIPELINE_TRAIN_VALIDATION_H
#define PIPELINE_TRAIN_VALIDATION_H

#include "pipeline/synth/synth.h"
#include "pipeline/train/scores.h"

typedef struct {
    cr_field_scores fields[CHECKREAD_FIELD_KINDS];
    // Lower is better: doubt about what is right counts, and confidence in what is wrong far more.
    double error;
    // Generated checks stand for all the checks that the user's examples do not show.
    int other_checks, other_accepted, other_wrong;
    float threshold; // as these examples calibrate it
} cr_verdict;

// Reads at the model's threshold. The verdict's own is higher if that let too many misreads
// through, and lower only where there are enough checks to prove the misread rate.
cr_verdict cr_validate(const cr_model *model, const cr_example *const *examples, int count,
                       int threads, cr_arena *arena);
// Fills in the verdict's figures on `count` other checks.
void cr_validate_others(const cr_model *model, const synth_assets *assets, int count, int threads,
                        cr_verdict *verdict);
// Whether `after` reads the other checks clearly worse.
bool cr_has_forgotten(const cr_verdict *before, const cr_verdict *after);

#endif
