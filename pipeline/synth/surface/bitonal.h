// The black and white image that a bank's sorter makes of a check.
#ifndef PIPELINE_SYNTH_SURFACE_BITONAL_H
#define PIPELINE_SYNTH_SURFACE_BITONAL_H

#include "base/random.h"
#include "pipeline/image/image.h"
#include "pipeline/synth/surface/scanner.h"

// Leaves only 0 and 255. Strokes thin, break or fatten, and the paper may turn to speckle or dots.
void synth_threshold(cr_image *page, float dpi, synth_frailty writing, cr_random *random,
                     cr_arena *arena);

#endif
