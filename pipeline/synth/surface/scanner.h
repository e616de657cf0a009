// What handling and a scanner or camera do to a page.
#ifndef PIPELINE_SYNTH_SURFACE_SCANNER_H
#define PIPELINE_SYNTH_SURFACE_SCANNER_H

#include "base/random.h"
#include "pipeline/image/image.h"

// The frailest writing on a page, which has to stay legible.
typedef struct {
    float size;     // of its digits, in pixels
    float darkness; // of its strokes; 1 is full ink
} synth_frailty;

// Folds, stains, light, blur, noise, and then JPEG or a threshold. Nothing moves.
void synth_scan(cr_image *page, float dpi, synth_frailty writing, cr_random *random,
                cr_arena *arena);

// `to_page` is a homography, by rows, from the result's pixels to the page's.
cr_image synth_warp(const cr_image *page, const float to_page[9], int width, int height,
                    uint8_t outside, cr_arena *arena);

#endif
