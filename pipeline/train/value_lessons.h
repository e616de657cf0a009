// Global training: one loss on what a check or crop says, with no boxes and no spelling. Its
// gradient reaches the grammars, the recognizer, the segment scores and the locator.
#ifndef PIPELINE_TRAIN_VALUE_LESSONS_H
#define PIPELINE_TRAIN_VALUE_LESSONS_H

#include "pipeline/stages/check.h"
#include "pipeline/train/pupil.h"

// A field that holds ink but no value.
extern const char CR_GARBAGE[];

typedef struct {
    // By field, with the amount under CHECKREAD_WHOLE_CHECK. nullptr is unknown, and "" is blank
    // or, for the amount, "must go to review".
    const char *values[CHECKREAD_FIELD_KINDS];
    const char *is_signed;   // "yes", "no" or nullptr
    checkread_locale locale; // AUTO if not known
    bool doubted;            // a person's label, which may be wrong
} cr_targets;

// Each returns the loss: infinite if no path yields a label, and NAN if a doubted label is so
// unlike the ink that it was left out. A doubted crop that is read well mostly teaches nothing.

// `check` is located, for training. The caller runs the locator's backward pass.
float cr_learn_check(cr_pupil *pupil, cr_check *check, const cr_targets *targets,
                     const cr_cut *change);
float cr_learn_crop(cr_pupil *pupil, const cr_image *image, const cr_cut *cut,
                    checkread_field_kind kind, const char *value, bool doubted);

#endif
