// Rows are mixed first, a band of new rows at a time; the band is then turned, so that mixing
// columns also runs along memory.
#include "pipeline/image/resize.h"

#include "base/common.h"

#include <math.h>

enum { BAND = 16 };

typedef float band_column __attribute__((vector_size(BAND * sizeof(float))));

// New pixel i is the sum over taps t of weights[i][t] times old pixel first[i] + t.
typedef struct {
    int taps, *first;
    float *weights;
} filter;

static filter make_filter(cr_sampling sampling, int length, cr_arena *arena) {
    float width = cr_maxf(sampling.step, 1); // a box one pixel wide interpolates linearly
    filter made = {cr_min((int)ceilf(width) + 1, length), CR_TAKE(arena, int, sampling.count),
                   nullptr};
    made.weights = CR_TAKE(arena, float, sampling.count *made.taps);
    for (int i = 0; i < sampling.count; i++) {
        float centre = sampling.start + (i + 0.5F) * sampling.step;
        float low = cr_clampf(centre - width / 2, 0, length - 1);
        float high = cr_clampf(centre + width / 2, low + 1, length);
        made.first[i] = cr_min((int)low, length - made.taps);
        for (int tap = 0; tap < made.taps; tap++) {
            float pixel = (float)(made.first[i] + tap);
            float overlap = cr_minf(high, pixel + 1) - cr_maxf(low, pixel);
            made.weights[i * made.taps + tap] = cr_maxf(overlap, 0) / (high - low);
        }
    }
    return made;
}

CR_VECTORIZED static void mix_rows(const uint8_t *pixels, int stride, int count,
                                   const float *weights, int taps, float *restrict mixed) {
    memset(mixed, 0, sizeof(float) * count);
    for (int tap = 0; tap < taps; tap++, pixels += stride) {
        float weight = weights[tap];
        for (int x = 0; weight > 0 && x < count; x++) {
            mixed[x] += weight * pixels[x];
        }
    }
}

// Four perfect shuffles of the rows transpose a 16 by 16 block.
CR_VECTORIZED static void turn_band(const band_column *rows, int blocks, band_column *columns) {
    for (int block = 0; block < blocks; block++) {
        band_column now[BAND], next[BAND];
#pragma GCC unroll 16
        for (int i = 0; i < BAND; i++) {
            now[i] = rows[i * blocks + block];
        }
#pragma GCC unroll 4
        for (int round = 0; round < 4; round++) {
#pragma GCC unroll 8
            for (int i = 0; i < BAND / 2; i++) {
                next[2 * i] = __builtin_shufflevector(now[i], now[i + 8], 0, 16, 1, 17, 2, 18, 3,
                                                      19, 4, 20, 5, 21, 6, 22, 7, 23);
                next[2 * i + 1] = __builtin_shufflevector(now[i], now[i + 8], 8, 24, 9, 25, 10, 26,
                                                          11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
            }
            memcpy(now, next, sizeof now);
        }
        memcpy(columns + block * BAND, now, sizeof now);
    }
}

CR_VECTORIZED float *cr_image_sample(const cr_image *image, cr_sampling across, cr_sampling down,
                                     cr_arena *arena) {
    float *greys = CR_TAKE(arena, float, across.count *down.count);
    cr_arena_mark mark = cr_arena_here(arena);
    filter xs = make_filter(across, image->width, arena);
    filter ys = make_filter(down, image->height, arena);
    int left = xs.first[0], width = xs.first[across.count - 1] + xs.taps - left;
    int blocks = (width + BAND - 1) / BAND;
    band_column *rows = CR_ZEROS(arena, band_column, blocks * BAND);
    band_column *columns = CR_TAKE(arena, band_column, blocks * BAND);
    for (int top = 0; top < down.count; top += BAND) {
        int height = cr_min(BAND, down.count - top);
        for (int y = top; y < top + height; y++) {
            mix_rows(image->pixels + (size_t)ys.first[y] * image->width + left, image->width, width,
                     ys.weights + y * ys.taps, ys.taps, (float *)(rows + (y - top) * blocks));
        }
        turn_band(rows, blocks, columns);
        for (int x = 0; x < across.count; x++) {
            band_column sum = {};
            for (int tap = 0; tap < xs.taps; tap++) {
                sum += xs.weights[x * xs.taps + tap] * columns[xs.first[x] - left + tap];
            }
            float *out = greys + (size_t)x * down.count + top;
            if (height == BAND) {
                memcpy(out, &sum, sizeof sum);
            } else {
                memcpy(out, &sum, sizeof(float) * height);
            }
        }
    }
    cr_arena_rewind(arena, mark);
    return greys;
}

cr_image cr_image_resize(const cr_image *image, int width, int height, cr_arena *arena) {
    cr_image resized = {width, height, CR_TAKE(arena, uint8_t, (size_t)width *height)};
    float step = (float)image->height / height;
    for (int top = 0; top < height; top += 4 * BAND) {
        cr_arena_mark mark = cr_arena_here(arena);
        int rows = cr_min(4 * BAND, height - top);
        const float *greys =
            cr_image_sample(image, (cr_sampling){0, (float)image->width / width, width},
                            (cr_sampling){top * step, step, rows}, arena);
        for (int y = 0; y < rows; y++) {
            uint8_t *row = resized.pixels + (size_t)(top + y) * width;
            for (int x = 0; x < width; x++) {
                row[x] = (uint8_t)(greys[x * rows + y] + 0.5F);
            }
        }
        cr_arena_rewind(arena, mark);
    }
    return resized;
}
