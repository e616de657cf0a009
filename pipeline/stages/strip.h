// A line of the page, cut out level and at a recognizer's scale.
#ifndef PIPELINE_STAGES_STRIP_H
#define PIPELINE_STAGES_STRIP_H

#include "pipeline/image/image.h"
#include "pipeline/stages/model.h"

typedef struct {
    cr_frame frame;
    float before, after; // margins, in sizes
    float stretch;       // widens the writing by this factor
} cr_cut;

typedef struct {
    nn_tensor ink;
    float left, step; // pixel x of the strip starts at left + x * step on the page
} cr_strip;

// Margins wide enough that a box which misses a first or last digit still shows it.
static inline cr_cut cr_usual_cut(cr_frame frame) {
    return (cr_cut){frame, 1.1F, 1.1F, 1};
}

static const cr_cut CR_UNCHANGED = {{.size = 1}, 1, 1, 1};

// `change` is in sizes: its middle and slope are added, and the rest multiplies.
static inline cr_cut cr_changed_cut(cr_cut cut, const cr_cut *change) {
    cut.frame.middle += change->frame.middle * cut.frame.size;
    cut.frame.slope += change->frame.slope;
    cut.frame.size *= change->frame.size;
    cut.before *= change->before;
    cut.after *= change->after;
    cut.stretch *= change->stretch;
    return cut;
}

// What lies outside the image is blank. A line too long for the limit is narrowed.
cr_strip cr_strip_cut(const cr_image *image, const cr_cut *cut, const cr_line_shape *shape,
                      cr_arena *arena);
// A second line, read on from the first.
cr_strip cr_strip_join(const cr_strip *first, const cr_strip *second, cr_arena *arena);

// The cut for an image that is a crop of one line, from the rows that its strokes cross.
cr_cut cr_cut_of_crop(const cr_image *crop, cr_arena *arena);

#endif
