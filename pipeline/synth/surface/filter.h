// Resampling and filtering of grey images.
#ifndef PIPELINE_SYNTH_SURFACE_FILTER_H
#define PIPELINE_SYNTH_SURFACE_FILTER_H

#include "base/common.h"
#include "pipeline/image/image.h"

static inline uint8_t synth_byte(float grey) {
    return (uint8_t)cr_clamp((int)(grey + 0.5F), 0, 255);
}

// The mean of the pixels that are lighter than the mean.
uint8_t synth_paper_grey(const cr_image *image);

// A copy with one pixel of `grey` all round.
cr_image synth_pad(const cr_image *image, uint8_t grey, cr_arena *arena);

// A Gaussian of five taps, so `sigma` is at most about 1.3 pixels. In place.
void synth_blur(cr_image *image, float sigma, cr_arena *arena);

// Unsharp masking, which leaves a light halo round dark strokes. In place.
void synth_sharpen(cr_image *image, float sigma, float amount, cr_arena *arena);

// Moves the edges of light shapes out by `pixels`, from -1 to 1. In place.
void synth_spread(cr_image *image, float pixels, cr_arena *arena);

// The blocks and ringing of JPEG; `step` is the quantizer of the lowest frequencies. In place.
void synth_compress(cr_image *image, float step);

#endif
