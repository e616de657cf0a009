// A warp first averages whole blocks of the source, so that about one pixel is left for each pixel
// of the result, and then interpolates between the four nearest.
#include "pipeline/image/warp.h"

#include "base/common.h"

#include <math.h>

enum { WEIGHT_ONE = 256, MAX_BLOCK = 256, PIECE = 256 };

// Heckbert 1989, "Fundamentals of texture mapping and image warping", section 2.2.3.
void cr_homography_onto(const cr_point corners[4], float width, float height, float map[9]) {
    const cr_point *c = corners;
    float bend_x = (c[0].x - c[1].x) + (c[2].x - c[3].x);
    float bend_y = (c[0].y - c[1].y) + (c[2].y - c[3].y);
    cr_point right = {c[1].x - c[2].x, c[1].y - c[2].y};
    cr_point bottom = {c[3].x - c[2].x, c[3].y - c[2].y};
    float area = right.x * bottom.y - right.y * bottom.x;
    float across = area != 0 ? (bend_x * bottom.y - bend_y * bottom.x) / area : 0;
    float down = area != 0 ? (right.x * bend_y - right.y * bend_x) / area : 0;
    map[0] = (c[1].x - c[0].x + across * c[1].x) / width;
    map[1] = (c[3].x - c[0].x + down * c[3].x) / height;
    map[2] = c[0].x;
    map[3] = (c[1].y - c[0].y + across * c[1].y) / width;
    map[4] = (c[3].y - c[0].y + down * c[3].y) / height;
    map[5] = c[0].y;
    map[6] = across / width;
    map[7] = down / height;
    map[8] = 1;
}

// Inlined with a constant `block`, the loop vectorizes.
static inline void average_columns(const uint16_t *restrict sums, int block, int count,
                                   uint8_t *restrict out) {
    float share = 1.0F / (float)(block * block);
    for (int x = 0; x < count; x++) {
        int sum = 0;
        for (int i = 0; i < block; i++) {
            sum += sums[x * block + i];
        }
        out[x] = (uint8_t)(int)((float)sum * share + 0.5F);
    }
}

// Fills `out` with the means of the blocks from (left, top) on, which lie within the source.
CR_VECTORIZED static void average_blocks(const cr_image *source, int left, int top, int block,
                                         const cr_image *out, cr_arena *arena) {
    int span = out->width * block;
    uint16_t *restrict sums = CR_TAKE(arena, uint16_t, span);
    for (int y = 0; y < out->height; y++) {
        memset(sums, 0, sizeof *sums * span);
        for (int i = 0; i < block; i++) {
            const uint8_t *row = source->pixels + (size_t)(top + y * block + i) * source->width;
            for (int x = 0; x < span; x++) {
                sums[x] += row[left + x];
            }
        }
        uint8_t *row = out->pixels + (size_t)y * out->width;
        if (block == 2) {
            average_columns(sums, 2, out->width, row);
        } else {
            average_columns(sums, block, out->width, row);
        }
    }
}

// The source around `corners` in blocks; moves the corners to match.
static cr_image reduce(const cr_image *source, cr_point corners[4], int block, cr_arena *arena) {
    int left = source->width;
    int top = source->height;
    int right = 0;
    int bottom = 0;
    for (int i = 0; i < 4; i++) {
        left = cr_min(left, (int)corners[i].x - block);
        top = cr_min(top, (int)corners[i].y - block);
        right = cr_max(right, (int)corners[i].x + 2 * block);
        bottom = cr_max(bottom, (int)corners[i].y + 2 * block);
    }
    left = cr_clamp(left, 0, source->width - block);
    top = cr_clamp(top, 0, source->height - block);
    int width = cr_max(1, (cr_min(right, source->width) - left) / block);
    int height = cr_max(1, (cr_min(bottom, source->height) - top) / block);
    cr_image reduced = {width, height, cr_arena_take(arena, (size_t)width * height)};
    average_blocks(source, left, top, block, &reduced, arena);
    for (int i = 0; i < 4; i++) {
        corners[i] = (cr_point){(corners[i].x - left) / block, (corners[i].y - top) / block};
    }
    return reduced;
}

// Three passes over a piece of the points, so that only the fetching of pixels is left
// unvectorized.
CR_VECTORIZED void cr_image_gather(const cr_image *source, int border, const float *x,
                                   const float *y, int count, uint8_t *values) {
    const cr_image in = *source;
    float shift = (float)border - 0.5F;
    for (int start = 0; start < count; start += PIECE) {
        int length = cr_min(PIECE, count - start);
        int at[PIECE];
        uint16_t across[PIECE];
        uint16_t down[PIECE];
        for (int i = 0; i < length; i++) {
            float u = cr_clampf(x[start + i] + shift, 0, in.width - 1);
            float v = cr_clampf(y[start + i] + shift, 0, in.height - 1);
            int column = cr_min((int)u, in.width - 2);
            int row = cr_min((int)v, in.height - 2);
            at[i] = row * in.width + column;
            across[i] = (uint16_t)(int)((u - column) * WEIGHT_ONE + 0.5F);
            down[i] = (uint16_t)(int)((v - row) * WEIGHT_ONE + 0.5F);
        }
        uint8_t upper[PIECE][2];
        uint8_t lower[PIECE][2];
        for (int i = 0; i < length; i++) {
            memcpy(upper[i], in.pixels + at[i], 2);
            memcpy(lower[i], in.pixels + at[i] + in.width, 2);
        }
        uint8_t *target = values + start;
        for (int i = 0; i < length; i++) {
            uint16_t above = upper[i][0] * (WEIGHT_ONE - across[i]) + upper[i][1] * across[i];
            uint16_t below = lower[i][0] * (WEIGHT_ONE - across[i]) + lower[i][1] * across[i];
            int sum = above * (WEIGHT_ONE - down[i]) + below * down[i];
            target[i] = (sum + WEIGHT_ONE * WEIGHT_ONE / 2) / (WEIGHT_ONE * WEIGHT_ONE);
        }
    }
}

CR_VECTORIZED void cr_image_project(const cr_image *source, int border, const float map[9],
                                    const cr_image *out) {
    for (int row = 0; row < out->height; row++) {
        for (int start = 0; start < out->width; start += PIECE) {
            int count = cr_min(PIECE, out->width - start);
            float x[PIECE];
            float y[PIECE];
            for (int i = 0; i < count; i++) {
                cr_point p = cr_homography_apply(map, (cr_point){start + i + 0.5F, row + 0.5F});
                x[i] = p.x;
                y[i] = p.y;
            }
            cr_image_gather(source, border, x, y, count,
                            out->pixels + (size_t)row * out->width + start);
        }
    }
}

// An image one pixel wide or high with that pixel repeated, so that each has its neighbours.
static cr_image thicken(const cr_image *thin, cr_arena *arena) {
    cr_image thick = cr_image_new(arena, cr_max(thin->width, 2), cr_max(thin->height, 2), 0);
    for (int y = 0; y < thick.height; y++) {
        for (int x = 0; x < thick.width; x++) {
            thick.pixels[y * thick.width + x] =
                thin->pixels[y % thin->height * thin->width + x % thin->width];
        }
    }
    return thick;
}

cr_image cr_image_warp(const cr_image *source, const cr_point corners[4], int width, int height,
                       cr_arena *arena) {
    cr_image out = {width, height, cr_arena_take(arena, (size_t)width * height)};
    cr_arena_mark mark = cr_arena_here(arena);
    cr_point c[4] = {corners[0], corners[1], corners[2], corners[3]};
    float area =
        fabsf((c[2].x - c[0].x) * (c[3].y - c[1].y) - (c[2].y - c[0].y) * (c[3].x - c[1].x)) / 2;
    int block = (int)lroundf(sqrtf(area / width / height));
    block = cr_min(cr_min(block, MAX_BLOCK), cr_min(source->width, source->height));
    cr_image near = block > 1 ? reduce(source, c, block, arena) : *source;
    if (near.width < 2 || near.height < 2) {
        near = thicken(&near, arena);
    }
    float map[9];
    cr_homography_onto(c, width, height, map);
    cr_image_project(&near, 0, map, &out);
    cr_arena_rewind(arena, mark);
    return out;
}
