// Lessons on one line whose text is known.
#ifndef PIPELINE_TRAIN_LINE_LESSONS_H
#define PIPELINE_TRAIN_LINE_LESSONS_H

#include "pipeline/stages/strip.h"
#include "pipeline/synth/synth.h"
#include "pipeline/train/pupil.h"

// The cut, off by as much as the locator or a crop's framing may be.
cr_cut cr_jitter_cut(cr_cut cut, cr_random *random);

// A scanned crop as another writer and scanner might have left it, and its framing. `freedom` is as
// in synth_restyle.
cr_image cr_vary_crop(cr_pupil *pupil, const cr_image *crop, float freedom, cr_cut *cut);

// A generated line, framed as the locator would frame it.
void cr_learn_generated_line(cr_pupil *pupil, const cr_image *image, const synth_line *line,
                             bool micr);
// The same, first trimmed close and then framed as a user's crop is.
void cr_learn_generated_crop(cr_pupil *pupil, const cr_image *image, const synth_line *line,
                             bool micr);
// A scanned crop. `text` is in the recognizer's alphabet.
void cr_learn_scanned_crop(cr_pupil *pupil, const cr_image *crop, const char *text, bool micr);

#endif
