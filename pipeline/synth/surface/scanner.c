// In the order that it happens: handling, light, optics, the sensor, and then the file format.
#include "pipeline/synth/surface/scanner.h"

#include "pipeline/synth/surface/bitonal.h"
#include "pipeline/synth/surface/draw.h"
#include "pipeline/synth/surface/filter.h"
#include "pipeline/synth/surface/paper.h"
#include "pipeline/synth/surface/texture.h"

constexpr float CLEAN_SHARE = 0.15F;
constexpr float BITONAL_SHARE = 0.4F;
constexpr float LEAST_SIZE_PIXELS = 13; // below this, digits are past reading
constexpr float MOST_BLUR_SIZES = 0.045F;
constexpr float CHECK_INCHES = 6;

static cr_point anywhere(const cr_image *page, cr_random *random) {
    float x = cr_uniform(random, 0, page->width);
    return (cr_point){x, cr_uniform(random, 0, page->height)};
}

// A crease across the page: a broken dark line with a soft shadow beside it.
static void fold(cr_image *page, float dpi, cr_random *random) {
    enum { STRETCHES = 10 };
    bool upright = cr_chance(random, 0.75F);
    float lean = cr_uniform(random, -1, 1);
    lean *= cr_chance(random, 0.2F) ? 0.6F : 0.05F;
    cr_point at = anywhere(page, random);
    at = upright ? (cr_point){at.x, 0} : (cr_point){0, at.y};
    float step = (float)(upright ? page->height : page->width) / STRETCHES;
    float darkness = cr_uniform(random, 0.08F, 0.45F);
    float shadow = dpi * cr_uniform(random, 0.02F, 0.07F);
    cr_point start = at;
    for (int i = 0; i < STRETCHES; i++) {
        float aside = step * (lean + cr_uniform(random, -0.02F, 0.02F));
        cr_point next = {at.x + (upright ? aside : step), at.y + (upright ? step : aside)};
        synth_rule(page, at, next, dpi * 0.008F, darkness * cr_uniform(random, 0.2F, 1));
        at = next;
    }
    for (int half = 1; half <= 2; half++) {
        float off = shadow * half / 4;
        synth_rule(page, (cr_point){start.x + off, start.y + off},
                   (cr_point){at.x + off, at.y + off}, 2 * off, 0.12F * darkness);
    }
}

static void stain(cr_image *page, float dpi, cr_random *random, cr_arena *arena) {
    int side = 2 + (int)(dpi * cr_log_uniform(random, 0.1F, 0.9F));
    cr_image cover = cr_image_new(arena, side, side, 0);
    synth_noise edge = synth_noise_new(side, side / 5.0F, side / 5.0F, random, arena);
    float *row = CR_TAKE(arena, float, side);
    float hardness = cr_log_uniform(random, 1.5F, 20);
    for (int y = 0; y < side; y++) {
        synth_noise_row(&edge, y, 0, 0.3F, row);
        float v = 2.0F * y / side - 1;
        for (int x = 0; x < side; x++) {
            float u = x * (2.0F / side) - 1;
            float depth = hardness * (0.68F + row[x] - u * u - v * v);
            // Liquid dries darkest at its rim.
            cover.pixels[y * side + x] = synth_byte(255 * cr_minf(depth, cr_maxf(2 - depth, 0.6F)));
        }
    }
    cr_point at = anywhere(page, random);
    synth_lay_ink(page, &cover, (int)at.x - side / 2, (int)at.y - side / 2,
                  cr_uniform(random, 0.06F, 0.28F));
}

// An endorsement on the back, which runs across the check's short side, seen through the paper.
static void show_through(cr_image *page, float dpi, cr_random *random, cr_arena *arena) {
    enum { LOOPS = 8 };
    cr_image cover = cr_image_new(arena, 2 + (int)(0.4F * dpi), 2 + (int)(1.8F * dpi), 0);
    float step = cover.height / (LOOPS + 2.0F);
    for (int i = 0; i < LOOPS; i++) {
        char path[] = "~4000000048";
        for (int digit = 3; digit < 9; digit++) {
            path[digit] = (char)('0' + cr_below(random, 9));
        }
        synth_draw_path(&cover, path,
                        (synth_area){0.1F * cover.width, (i + 1) * step, 0.8F * cover.width, step},
                        0.018F * dpi, 255);
    }
    synth_blur(&cover, 1.3F, arena);
    cr_point at = anywhere(page, random);
    synth_lay_ink(page, &cover, (int)at.x - cover.width / 2, (int)at.y - cover.height / 2,
                  cr_uniform(random, 0.08F, 0.3F));
}

static void handle(cr_image *page, float dpi, cr_random *random, cr_arena *arena) {
    // A crop meets fewer of a check's mishaps than the whole check does.
    float exposure = cr_clampf(page->width / (CHECK_INCHES * dpi), 0.3F, 1);
    for (int i = 0; i < 2 && cr_chance(random, 0.25F * exposure); i++) {
        fold(page, dpi, random);
    }
    if (cr_chance(random, 0.12F * exposure)) {
        stain(page, dpi, random, arena);
    }
    if (cr_chance(random, 0.15F * exposure)) {
        show_through(page, dpi, random, arena);
    }
    if (cr_chance(random, 0.25F)) {
        float square_inches = page->width * page->height / (dpi * dpi);
        for (int i = (int)((1 + square_inches) * cr_uniform(random, 0, 3)); i > 0; i--) {
            cr_point dust = anywhere(page, random);
            float diameter = dpi * cr_log_uniform(random, 0.004F, 0.014F);
            synth_rule(page, dust, dust, diameter, cr_uniform(random, 0.2F, 0.9F));
        }
    }
    if (cr_chance(random, 0.04F)) {
        // Dirt on a sorter's glass draws a streak along the check.
        float y = anywhere(page, random).y;
        float width = dpi * cr_uniform(random, 0.004F, 0.01F);
        synth_rule(page, (cr_point){0, y}, (cr_point){page->width, y}, width,
                   cr_uniform(random, 0.1F, 0.6F));
    }
}

typedef struct {
    float black, gain;                  // the grey of full ink, and the slope from there
    float shadow, edge_x, edge_y, edge; // a shadow lies where this plane is positive
    float bend;                         // of the tone curve; positive lightens the mid greys
} lighting;

CR_VECTORIZED static void light_row(uint8_t *restrict pixels, int width, int y, lighting lamp,
                                    const float *restrict glow) {
    float edge = lamp.edge + lamp.edge_y * y;
    for (int x = 0; x < width; x++) {
        float shade = lamp.shadow * synth_ease(cr_clampf(edge + lamp.edge_x * x, 0, 1));
        float grey = pixels[x] + lamp.bend * pixels[x] * (1 - pixels[x] * (1.0F / 255));
        pixels[x] = synth_byte((lamp.black + lamp.gain * grey) * (1 + glow[x]) * (1 - shade));
    }
}

static void light(cr_image *page, float dpi, cr_random *random, cr_arena *arena) {
    float white =
        cr_chance(random, 0.38F) ? cr_uniform(random, 145, 240) : cr_uniform(random, 235, 275);
    lighting lamp = {.black = white * cr_log_uniform(random, 0.02F, 0.36F)};
    lamp.gain = (white - lamp.black) / 255;
    lamp.bend = cr_uniform(random, -0.6F, 0.15F);
    if (cr_chance(random, 0.2F)) {
        float angle = cr_uniform(random, 0, SYNTH_TURN);
        float penumbra = dpi * cr_log_uniform(random, 0.06F, 1.5F);
        cr_point at = anywhere(page, random);
        lamp.shadow = cr_uniform(random, 0.1F, 0.45F);
        lamp.edge_x = cosf(angle) / penumbra;
        lamp.edge_y = sinf(angle) / penumbra;
        lamp.edge = 0.5F - lamp.edge_x * at.x - lamp.edge_y * at.y;
    }
    float cell = dpi * cr_log_uniform(random, 0.6F, 4);
    synth_noise uneven = synth_noise_new(page->width, cell, cell, random, arena);
    float unevenness = cr_log_uniform(random, 0.01F, 0.16F);
    float *glow = CR_TAKE(arena, float, page->width);
    for (int y = 0; y < page->height; y++) {
        synth_noise_row(&uneven, y, 0, unevenness, glow);
        light_row(page->pixels + y * page->width, page->width, y, lamp, glow);
    }
}

CR_VECTORIZED static void add_row(uint8_t *restrict pixels, const float *restrict noise,
                                  int width) {
    for (int x = 0; x < width; x++) {
        pixels[x] = synth_byte(pixels[x] + noise[x]);
    }
}

static void add_noise(cr_image *page, float greys, cr_random *random, cr_arena *arena) {
    float cell = cr_uniform(random, 1.2F, 2.5F);
    synth_noise white = synth_noise_new(page->width, 1, 1, random, arena);
    synth_noise grain = synth_noise_new(page->width, cell, cell, random, arena);
    float graininess = cr_uniform(random, 0.2F, 0.8F);
    float *noise = CR_TAKE(arena, float, page->width);
    for (int y = 0; y < page->height; y++) {
        synth_noise_row(&white, y, 0, greys * (1 - graininess), noise);
        synth_noise_row(&grain, y, 1, greys * graininess, noise);
        add_row(page->pixels + y * page->width, noise, page->width);
    }
}

static void defocus(cr_image *page, float most_pixels, synth_frailty writing, cr_random *random,
                    cr_arena *arena) {
    float most = cr_clampf(MOST_BLUR_SIZES * writing.size, 0.45F, most_pixels);
    synth_blur(page, cr_uniform(random, 0.35F, most), arena);
}

static void capture_grey(cr_image *page, synth_frailty writing, cr_random *random,
                         cr_arena *arena) {
    if (cr_chance(random, 0.75F)) {
        defocus(page, 1.4F, writing, random, arena);
    }
    if (cr_chance(random, 0.8F)) {
        add_noise(page, cr_log_uniform(random, 2.5F, 16), random, arena);
    }
    if (cr_chance(random, 0.3F)) {
        float sigma = cr_uniform(random, 0.8F, 1.5F);
        synth_sharpen(page, sigma, cr_uniform(random, 0.4F, 1.6F), arena);
    }
    if (cr_chance(random, 0.45F)) {
        synth_compress(
            page, cr_log_uniform(random, 3, cr_clampf(writing.size * writing.darkness, 8, 22)));
    }
}

static void capture_bitonal(cr_image *page, float dpi, synth_frailty writing, cr_random *random,
                            cr_arena *arena) {
    if (cr_chance(random, 0.7F)) {
        defocus(page, writing.darkness, writing, random, arena);
    }
    synth_threshold(page, dpi, writing, random, arena);
}

// The whole of `image` at another size.
static cr_image rescale(const cr_image *image, int width, int height, cr_arena *arena) {
    // Corner pixels' centres meet, so that nothing from outside bleeds in.
    float x = (image->width - 1.0F) / cr_max(width - 1, 1);
    float y = (image->height - 1.0F) / cr_max(height - 1, 1);
    const float to_image[9] = {x, 0, (1 - x) / 2, 0, y, (1 - y) / 2, 0, 0, 1};
    return synth_warp(image, to_image, width, height, 255, arena);
}

void synth_scan(cr_image *page, float dpi, synth_frailty writing, cr_random *random,
                cr_arena *arena) {
    float pick = cr_uniform(random, 0, 1);
    if (pick < CLEAN_SHARE) {
        if (cr_chance(random, 0.5F)) {
            synth_blur(page, cr_uniform(random, 0.3F, 0.55F), arena);
        }
        return;
    }
    cr_arena_mark mark = cr_arena_here(arena);
    bool bitonal = pick < CLEAN_SHARE + BITONAL_SHARE;
    handle(page, dpi, random, arena);
    if (!bitonal) {
        light(page, dpi, random, arena);
    }
    float lowest = cr_maxf(LEAST_SIZE_PIXELS / writing.size, bitonal ? 0.65F : 0.45F);
    if (lowest < 0.8F && cr_chance(random, 0.14F)) {
        float scale = cr_uniform(random, lowest, 0.8F);
        synth_blur(page, 0.35F / scale, arena);
        cr_image small =
            rescale(page, 1 + (int)(page->width * scale), 1 + (int)(page->height * scale), arena);
        writing.size *= 0.7F * scale;
        writing.darkness *= sqrtf(scale);
        if (!bitonal) {
            capture_grey(&small, writing, random, arena);
        }
        memcpy(page->pixels, rescale(&small, page->width, page->height, arena).pixels,
               (size_t)page->width * (size_t)page->height);
        if (bitonal) {
            synth_threshold(page, dpi, writing, random, arena);
        }
    } else if (bitonal) {
        capture_bitonal(page, dpi, writing, random, arena);
    } else {
        capture_grey(page, writing, random, arena);
    }
    cr_arena_rewind(arena, mark);
}
