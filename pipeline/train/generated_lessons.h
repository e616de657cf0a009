// Lessons drawn by the generator.
#ifndef PIPELINE_TRAIN_GENERATED_LESSONS_H
#define PIPELINE_TRAIN_GENERATED_LESSONS_H

#include "pipeline/synth/synth.h"
#include "pipeline/train/pupil.h"

// Each part on its own labels: the locator on boxes, the recognizers on exact text.
void cr_learn_generated_parts(cr_pupil *pupil, const synth_assets *assets);
// The whole graph, on a check's values.
void cr_learn_generated_values(cr_pupil *pupil, const synth_assets *assets);

#endif
