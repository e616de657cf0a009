// A pen, and the ink that it leaves along a path.
#ifndef PIPELINE_SYNTH_HAND_PEN_H
#define PIPELINE_SYNTH_HAND_PEN_H

#include "pipeline/synth/hand/glyphs.h"

synth_pen hand_pen_pick(cr_random *random);

// `path` and `size` are in the pixels of `cover`. Ink outside `cover` is left out.
void hand_pen_draw(const synth_pen *pen, const hand_path *path, float size, cr_random *random,
                   cr_image *cover);

#endif
