#include "pipeline/synth/surface/filter.h"

#include "pipeline/image/warp.h"
#include "pipeline/synth/surface/scanner.h"
#include "pipeline/synth/surface/texture.h"

enum { BLOCK = 8 };

CR_VECTORIZED uint8_t synth_paper_grey(const cr_image *image) {
    int mean = 0;
    for (int pass = 0; pass < 2; pass++) {
        long sum = 0, count = 0;
        for (int i = 0; i < image->width * image->height; i++) {
            sum += image->pixels[i] >= mean ? image->pixels[i] : 0;
            count += image->pixels[i] >= mean;
        }
        mean = count ? (int)(sum / count) : mean;
    }
    return (uint8_t)mean;
}

cr_image synth_pad(const cr_image *image, uint8_t grey, cr_arena *arena) {
    cr_image padded = cr_image_new(arena, image->width + 2, image->height + 2, grey);
    for (int y = 0; y < image->height; y++) {
        memcpy(padded.pixels + (y + 1) * padded.width + 1, image->pixels + y * image->width,
               (size_t)image->width);
    }
    return padded;
}

cr_image synth_warp(const cr_image *page, const float to_page[9], int width, int height,
                    uint8_t outside, cr_arena *arena) {
    cr_image result = cr_image_new(arena, width, height, outside);
    cr_arena_mark mark = cr_arena_here(arena);
    cr_image padded = synth_pad(page, outside, arena);
    cr_image_project(&padded, 1, to_page, &result);
    cr_arena_rewind(arena, mark);
    return result;
}

// The weights are in 256ths.
CR_VECTORIZED static void five_taps(const uint8_t *const taps[5], uint16_t near, uint16_t far,
                                    int count, uint8_t *restrict out) {
    uint16_t centre = 256 - 2 * (near + far);
    for (int i = 0; i < count; i++) {
        out[i] = (uint16_t)(far * (taps[0][i] + taps[4][i]) + near * (taps[1][i] + taps[3][i]) +
                            centre * taps[2][i] + 128) >>
                 8;
    }
}

static cr_image blurred(const cr_image *image, float sigma, cr_arena *arena) {
    int width = image->width;
    float near = expf(-0.5F / (sigma * sigma));
    float far = expf(-2 / (sigma * sigma));
    float unit = 256 / (1 + 2 * near + 2 * far);
    uint16_t near_weight = (uint16_t)lroundf(near * unit);
    uint16_t far_weight = (uint16_t)lroundf(far * unit);
    cr_image result = cr_image_new(arena, width, image->height, 0);
    uint8_t *line = CR_TAKE(arena, uint8_t, width + 4);
    const uint8_t *const columns[5] = {line, line + 1, line + 2, line + 3, line + 4};
    for (int y = 0; y < image->height; y++) {
        const uint8_t *rows[5];
        for (int tap = 0; tap < 5; tap++) {
            rows[tap] = image->pixels + cr_clamp(y + tap - 2, 0, image->height - 1) * width;
        }
        five_taps(rows, near_weight, far_weight, width, line + 2);
        line[0] = line[1] = line[2];
        line[width + 3] = line[width + 2] = line[width + 1];
        five_taps(columns, near_weight, far_weight, width, result.pixels + y * width);
    }
    return result;
}

void synth_blur(cr_image *image, float sigma, cr_arena *arena) {
    cr_arena_mark mark = cr_arena_here(arena);
    memcpy(image->pixels, blurred(image, sigma, arena).pixels,
           (size_t)image->width * (size_t)image->height);
    cr_arena_rewind(arena, mark);
}

CR_VECTORIZED static void move_towards(uint8_t *restrict pixels, const uint8_t *restrict target,
                                       int count, float share) {
    int16_t sixteenths = (int16_t)lroundf(16 * share);
    for (int i = 0; i < count; i++) {
        int16_t change = (int16_t)((int16_t)((target[i] - pixels[i]) * sixteenths + 8) >> 4);
        pixels[i] = (uint8_t)cr_clamp((int16_t)(pixels[i] + change), 0, 255);
    }
}

void synth_sharpen(cr_image *image, float sigma, float amount, cr_arena *arena) {
    cr_arena_mark mark = cr_arena_here(arena);
    move_towards(image->pixels, blurred(image, sigma, arena).pixels, image->width * image->height,
                 -amount);
    cr_arena_rewind(arena, mark);
}

// The lightest of each pixel's four neighbours and itself; the darkest if `flip` is 255.
CR_VECTORIZED static void extreme_row(const uint8_t *centre, int stride, int count, uint8_t flip,
                                      uint8_t *restrict out) {
    for (int i = 0; i < count; i++) {
        int across = cr_max(centre[i - 1] ^ flip, centre[i + 1] ^ flip);
        int down = cr_max(centre[i - stride] ^ flip, centre[i + stride] ^ flip);
        out[i] = (uint8_t)cr_max(cr_max(across, down), centre[i] ^ flip) ^ flip;
    }
}

void synth_spread(cr_image *image, float pixels, cr_arena *arena) {
    cr_arena_mark mark = cr_arena_here(arena);
    uint8_t flip = pixels < 0 ? 255 : 0;
    cr_image padded = synth_pad(image, flip, arena);
    cr_image extreme = cr_image_new(arena, image->width, image->height, 0);
    for (int y = 0; y < image->height; y++) {
        extreme_row(padded.pixels + (y + 1) * padded.width + 1, padded.width, image->width, flip,
                    extreme.pixels + y * image->width);
    }
    move_towards(image->pixels, extreme.pixels, image->width * image->height,
                 cr_minf(fabsf(pixels), 1));
    cr_arena_rewind(arena, mark);
}

typedef float block_row __attribute__((vector_size(BLOCK * sizeof(float))));

typedef struct {
    block_row rows[BLOCK];
} block;

__attribute__((always_inline)) static inline void multiply(const block *left, const block *right,
                                                           block *restrict product) {
    for (int i = 0; i < BLOCK; i++) {
        block_row sum = {};
        for (int k = 0; k < BLOCK; k++) {
            sum += left->rows[i][k] * right->rows[k];
        }
        product->rows[i] = sum;
    }
}

typedef struct {
    block cosines, transposed, steps, per_step;
} codec;

CR_VECTORIZED static void compress_strip(const codec *jpeg, uint8_t *pixels, int width) {
    typedef uint8_t byte_row __attribute__((vector_size(BLOCK)));
    typedef int int_row __attribute__((vector_size(BLOCK * sizeof(int))));
    const float rounder = 0x1.8p23F;
    for (int left = 0; left + BLOCK <= width; left += BLOCK) {
        block values;
        block half;
        for (int y = 0; y < BLOCK; y++) {
            byte_row bytes;
            memcpy(&bytes, pixels + y * width + left, BLOCK);
            values.rows[y] =
                __builtin_convertvector(__builtin_convertvector(bytes, int_row), block_row);
        }
        multiply(&jpeg->cosines, &values, &half);
        multiply(&half, &jpeg->transposed, &values);
        for (int y = 0; y < BLOCK; y++) {
            values.rows[y] = ((values.rows[y] * jpeg->per_step.rows[y] + rounder) - rounder) *
                             jpeg->steps.rows[y];
        }
        multiply(&jpeg->transposed, &values, &half);
        multiply(&half, &jpeg->cosines, &values);
        float greys[BLOCK * BLOCK];
        uint8_t bytes[BLOCK * BLOCK];
        memcpy(greys, &values, sizeof greys);
        for (int i = 0; i < BLOCK * BLOCK; i++) {
            bytes[i] = synth_byte(greys[i]);
        }
        for (int y = 0; y < BLOCK; y++) {
            memcpy(pixels + y * width + left, bytes + y * BLOCK, BLOCK);
        }
    }
}

// Only the lossy half of JPEG, which is several times quicker than a round trip through a codec.
void synth_compress(cr_image *image, float step) {
    codec jpeg;
    for (int i = 0; i < BLOCK; i++) {
        for (int k = 0; k < BLOCK; k++) {
            jpeg.transposed.rows[k][i] = jpeg.cosines.rows[i][k] =
                sqrtf((i ? 2.0F : 1.0F) / BLOCK) * cosf((2 * k + 1) * i * SYNTH_TURN / (4 * BLOCK));
            jpeg.steps.rows[i][k] = step * cr_minf(1 + 0.13F * (i * i + k * k), 8);
            jpeg.per_step.rows[i][k] = 1 / jpeg.steps.rows[i][k];
        }
    }
    for (int top = 0; top + BLOCK <= image->height; top += BLOCK) {
        compress_strip(&jpeg, image->pixels + top * image->width, image->width);
    }
}
