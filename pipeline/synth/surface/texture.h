// Noise and line screens, made a row at a time so that every loop vectorizes.
#ifndef PIPELINE_SYNTH_SURFACE_TEXTURE_H
#define PIPELINE_SYNTH_SURFACE_TEXTURE_H

#include "base/arena.h"
#include "base/random.h"

#define SYNTH_TURN 6.2831853F

// Smooth noise in [-1, 1] with features one cell across. A cell of 1 gives white noise.
typedef struct {
    const float *strip;
    int width, slack;
    float cell_height;
    uint32_t seed;
} synth_noise;

synth_noise synth_noise_new(int width, float cell_width, float cell_height, cr_random *random,
                            cr_arena *arena);
// Sets row[x] to `keep` * row[x] + `amplitude` * noise. With a `keep` of 0 the row is not read.
void synth_noise_row(const synth_noise *noise, int y, float keep, float amplitude, float *row);

// A square lattice of soft dots: 1 at their centres, 0 midway between four of them.
typedef struct {
    float cosine, sine; // of the angle, over the period in pixels
    float shift;
} synth_screen;

synth_screen synth_screen_new(float period, float angle, cr_random *random);
void synth_screen_row(const synth_screen *screen, int y, int width, float *row);

// 0 at whole phases, 1 halfway between.
static inline float synth_zigzag(float phase) {
    const float rounder = 0x1.8p23F; // adding it leaves no bits for a fraction
    return 2 * fabsf(phase - ((phase + rounder) - rounder));
}

// From 0 to 1 as `t` does, with level ends.
static inline float synth_ease(float t) {
    return t * t * (3 - 2 * t);
}

#endif
