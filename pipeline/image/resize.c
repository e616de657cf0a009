// Rows are mixed first, a band of new rows at a time; the band is then turned, so that mixing
// columns also runs along memory.
#include "pipeline/image/resize.h"

#include "base/common.h"

#include <math.h>

enum { BAND = 8 };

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

// Two taps a pass. An odd last one is paired with itself, at no weight.
CR_VECTORIZED static void mix_rows(const uint8_t *pixels, int stride, int count,
                                   const float *weights, int taps, float *restrict mixed) {
    while (taps > 1 && weights[taps - 1] == 0) {
        taps--;
    }
    for (int tap = 0; tap < taps; tap += 2) {
        const uint8_t *upper = pixels + tap * stride,
                      *lower = tap + 1 < taps ? upper + stride : upper;
        float first = weights[tap], second = tap + 1 < taps ? weights[tap + 1] : 0;
        for (int x = 0; !tap && x < count; x++) {
            mixed[x] = first * upper[x] + second * lower[x];
        }
        for (int x = 0; tap && x < count; x++) {
            mixed[x] += first * upper[x] + second * lower[x];
        }
    }
}

// Transposes blocks of 8 by 8: two rounds of shuffles within halves, and one across them.
CR_VECTORIZED static void turn_band(const band_column *rows, int blocks, band_column *columns) {
    for (int block = 0; block < blocks; block++, rows++, columns += BAND) {
        band_column pairs[BAND], fours[BAND];
#pragma GCC unroll 4
        for (int i = 0; i < BAND; i += 2) {
            band_column a = rows[i * blocks], b = rows[(i + 1) * blocks];
            pairs[i] = __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13);
            pairs[i + 1] = __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
        }
#pragma GCC unroll 4
        for (int i = 0; i < BAND / 2; i++) {
            band_column a = pairs[i / 2 * 4 + i % 2], b = pairs[i / 2 * 4 + i % 2 + 2];
            fours[2 * i] = __builtin_shufflevector(a, b, 0, 1, 8, 9, 4, 5, 12, 13);
            fours[2 * i + 1] = __builtin_shufflevector(a, b, 2, 3, 10, 11, 6, 7, 14, 15);
        }
#pragma GCC unroll 4
        for (int i = 0; i < BAND / 2; i++) {
            columns[i] = __builtin_shufflevector(fours[i], fours[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
            columns[i + 4] =
                __builtin_shufflevector(fours[i], fours[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
        }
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
    for (int top = 0; top < height; top += 8 * BAND) {
        cr_arena_mark mark = cr_arena_here(arena);
        int rows = cr_min(8 * BAND, height - top);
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
