// The paper's grey is the mean of a block's lighter pixels, interpolated between blocks. Ink is
// how far a pixel falls below it, over the depth of the image's darker strokes.
#include "pipeline/stages/light.h"

#include "base/common.h"

#include <math.h>

enum { BLOCK_PIXELS = 32 };

constexpr float DARKEST_PAPER = 40;   // keeps the noise of a black surround small
constexpr float FAINTEST_INK = 0.15F; // of the paper's grey; keeps blank paper blank
constexpr float LEAST_INK = -0.5F;
constexpr float MOST_INK = 1.5F;

CR_VECTORIZED static float mean_above(const nn_tensor *image, int left, int right, int top,
                                      int bottom, float least) {
    float sum = 0, count = 0;
    for (int x = left; x < right; x += 2) {
        const float *column = nn_tensor_at(image, x, 0);
#pragma omp simd reduction(+ : sum, count)
        for (int y = top; y < bottom; y++) {
            sum += column[y] >= least ? column[y] : 0;
            count += column[y] >= least ? 1.0F : 0;
        }
    }
    return count > 0 ? sum / count : least;
}

// Pixel i of `length` lies between the centres of blocks `*before` and the next, this far along.
static float between_blocks(int i, int length, int blocks, int *before) {
    float place = cr_clampf((i + 0.5F) * blocks / length - 0.5F, 0, blocks - 1);
    *before = (int)place;
    return place - *before;
}

CR_VECTORIZED void cr_greys_to_ink(const nn_tensor *image, cr_arena *arena) {
    cr_arena_mark mark = cr_arena_here(arena);
    int width = image->width, height = image->height;
    int across = cr_max(width / BLOCK_PIXELS, 1), down = cr_max(height / BLOCK_PIXELS, 1);
    float *levels = CR_ZEROS(arena, float, down + 1);
    float *paper = CR_ZEROS(arena, float, (across + 1) * height); // a column for each block
    for (int i = 0; i < across; i++) {
        for (int j = 0; j < down; j++) {
            int left = width * i / across, right = width * (i + 1) / across;
            int top = height * j / down, bottom = height * (j + 1) / down;
            float mean = mean_above(image, left, right, top, bottom, 0);
            levels[j] = mean_above(image, left, right, top, bottom, mean - 0.5F);
        }
        for (int y = 0, j; y < height; y++) {
            float along = between_blocks(y, height, down, &j);
            paper[i * height + y] = levels[j] + along * (levels[j + 1] - levels[j]);
        }
    }
    for (int x = 0, i; x < width; x++) {
        float along = between_blocks(x, width, across, &i), *column = nn_tensor_at(image, x, 0);
        const float *before = paper + i * height, *after = before + height;
#pragma omp simd
        for (int y = 0; y < height; y++) {
            float grey = before[y] + along * (after[y] - before[y]);
            column[y] = (grey - column[y]) / cr_maxf(grey, DARKEST_PAPER);
        }
    }
    float *ink = image->values, weighted = 0, total = 1e-6F;
#pragma omp simd reduction(+ : weighted, total)
    for (int i = 0; i < width * height; i++) {
        float depth = cr_maxf(ink[i], 0), weight = depth * depth * depth;
        weighted += weight * depth;
        total += weight;
    }
    float gain = 1 / cr_maxf(weighted / total, FAINTEST_INK);
    for (int i = 0; i < width * height; i++) {
        ink[i] = cr_clampf(ink[i] * gain, LEAST_INK, MOST_INK);
    }
    cr_arena_rewind(arena, mark);
}
