// The loss on a line's exact text: minus the log probability of the paths that spell it.
#ifndef PIPELINE_TRAIN_TEXT_LOSS_H
#define PIPELINE_TRAIN_TEXT_LOSS_H

#include "pipeline/stages/recognize.h"

// Where each character lies, in columns. Paths pay for straying from it.
typedef struct {
    const float *left, *right;
} cr_extents;

// Adds `scale` times the gradient to the line's. `extents` may be nullptr. Infinite, with no
// gradient, if the text does not fit the line or its alphabet.
float cr_text_loss(const cr_line *line, const char *text, const cr_extents *extents, float scale,
                   cr_arena *arena);
// Gives each character's span on the best path that spells the text, and returns that path's loss.
float cr_align_text(const cr_line *line, const char *text, fst_arc *spans, cr_arena *arena);

#endif
