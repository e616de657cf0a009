// Antialiased shapes on a cover, where 0 is no ink and 255 full ink. All are clipped.
#ifndef PIPELINE_SYNTH_SURFACE_DRAW_H
#define PIPELINE_SYNTH_SURFACE_DRAW_H

#include "base/random.h"
#include "pipeline/image/image.h"

typedef struct {
    float left, top, width, height;
} synth_area;

// A stroke with round ends, which moves what it covers to `level`.
void synth_draw_stroke(cr_image *cover, cr_point from, cr_point to, float width, uint8_t level);

// `path` lists points as two digits, x and y, on a grid of 0 to 8 over the area. A space lifts the
// pen, and a stroke that starts with '~' has its corners rounded off.
void synth_draw_path(cr_image *cover, const char *path, synth_area area, float width,
                     uint8_t level);

// A plain digit, or for any other `character` a random capital, in strokes: for lettering that
// needs no font.
void synth_draw_character(cr_image *cover, char character, synth_area area, float width,
                          uint8_t level, cr_random *random);

// Lettering that says nothing, filling the area with about `count` capitals.
void synth_draw_word(cr_image *cover, int count, synth_area area, uint8_t level, cr_random *random);

// A random logo, padlock, seal, barcode or picture that fills the cover.
void synth_draw_emblem(cr_image *cover, cr_random *random, cr_arena *arena);

// Thins the ink in patches `grain` pixels across, by a `wear` from 0 to 1.
void synth_wear(cr_image *cover, float wear, float grain, cr_random *random, cr_arena *arena);

#endif
