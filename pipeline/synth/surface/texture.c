// Noise is one long strip of smooth values. Each lattice row is a hashed window on that strip, and
// a pixel row blends two windows, so that any cell size costs two loads a pixel.
#include "pipeline/synth/surface/texture.h"

#include "base/common.h"

enum { MIN_SLACK_PIXELS = 256, SLACK_CELLS = 6 };

static inline uint32_t hash(uint32_t bits) {
    bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
    return bits ^ (bits >> 16);
}

static inline float lattice_value(uint32_t index) {
    return (float)(int32_t)hash(index) * 0x1p-31F;
}

CR_VECTORIZED static void fill_strip(float *strip, int length, float step, uint32_t seed) {
    for (int i = 0; i < length; i++) {
        float place = i * step;
        int cell = (int)place;
        float before = lattice_value(seed + (uint32_t)cell);
        float after = lattice_value(seed + (uint32_t)cell + 1);
        strip[i] = before + (after - before) * synth_ease(place - cell);
    }
}

synth_noise synth_noise_new(int width, float cell_width, float cell_height, cr_random *random,
                            cr_arena *arena) {
    int slack = MIN_SLACK_PIXELS + (int)(SLACK_CELLS * cell_width);
    float *strip = CR_TAKE(arena, float, width + slack);
    fill_strip(strip, width + slack, 1 / cr_maxf(cell_width, 1), (uint32_t)cr_random_bits(random));
    return (synth_noise){strip, width, slack, cr_maxf(cell_height, 1),
                         (uint32_t)cr_random_bits(random)};
}

CR_VECTORIZED void synth_noise_row(const synth_noise *noise, int y, float keep, float amplitude,
                                   float *restrict row) {
    float place = (y + noise->seed % 1024) / noise->cell_height;
    uint32_t cell = (uint32_t)place;
    const float *above = noise->strip + hash(noise->seed + cell) % (uint32_t)noise->slack;
    const float *below = noise->strip + hash(noise->seed + cell + 1) % (uint32_t)noise->slack;
    float lower = amplitude * synth_ease(place - cell);
    float upper = amplitude - lower;
    int width = noise->width;
    if (keep == 0) {
        for (int x = 0; x < width; x++) {
            row[x] = upper * above[x] + lower * below[x];
        }
        return;
    }
    for (int x = 0; x < width; x++) {
        row[x] = keep * row[x] + upper * above[x] + lower * below[x];
    }
}

synth_screen synth_screen_new(float period, float angle, cr_random *random) {
    return (synth_screen){cosf(angle) / period, sinf(angle) / period, cr_uniform(random, 0, 1)};
}

CR_VECTORIZED void synth_screen_row(const synth_screen *screen, int y, int width,
                                    float *restrict row) {
    float cosine = screen->cosine;
    float sine = screen->sine;
    float along = y * sine + screen->shift;
    float across = y * cosine + screen->shift;
    for (int x = 0; x < width; x++) {
        row[x] = 1 - 0.5F * (synth_zigzag(along + x * cosine) + synth_zigzag(across - x * sine));
    }
}
