// A real line is taken for a cover of ink, bent and re-inked, and laid on new paper.
#include "pipeline/synth/synth.h"

#include "pipeline/image/warp.h"
#include "pipeline/synth/surface/draw.h"
#include "pipeline/synth/surface/filter.h"
#include "pipeline/synth/surface/paper.h"
#include "pipeline/synth/surface/scanner.h"
#include "pipeline/synth/surface/texture.h"

constexpr float LIGHT_SHARE = 0.33F;
constexpr float LINE_INCHES = 0.28F; // the height that a line's image would have on a check
constexpr float MOST_LEAN_PIXELS = 4;

static cr_image bend(const cr_image *cover, float strength, cr_random *random, cr_arena *arena) {
    int width = cover->width;
    int height = cover->height;
    cr_image padded = synth_pad(cover, 0, arena);
    cr_image bent = cr_image_new(arena, width, height, 0);
    float cell = height * cr_uniform(random, 0.3F, 0.8F);
    synth_noise sideways = synth_noise_new(width, cell, cell, random, arena);
    synth_noise upwards = synth_noise_new(width, 1.5F * cell, 1.5F * cell, random, arena);
    float reach = strength * cr_minf(cell * cr_uniform(random, 0.03F, 0.11F), 2.5F);
    float slant =
        strength * cr_uniform(random, -1, 1) * cr_minf(2 * MOST_LEAN_PIXELS / height, 0.3F);
    float *x = CR_TAKE(arena, float, width);
    float *y = CR_TAKE(arena, float, width);
    for (int row = 0; row < height; row++) {
        synth_noise_row(&sideways, row, 0, reach, x);
        synth_noise_row(&upwards, row, 0, reach, y);
        for (int column = 0; column < width; column++) {
            x[column] += column + 0.5F + slant * (row - height / 2.0F);
            y[column] += row + 0.5F;
        }
        cr_image_gather(&padded, 1, x, y, width, bent.pixels + row * width);
    }
    return bent;
}

// Scales the cover so that its strongest ink is full, as a faint original must not fade twice.
static void restore_ink(cr_image *cover) {
    enum { FAINTEST = 96 };
    int count = cover->width * cover->height;
    uint8_t *pixels = cover->pixels;
    uint8_t strongest = FAINTEST;
    for (int i = 0; i < count; i++) {
        strongest = pixels[i] > strongest ? pixels[i] : strongest;
    }
    uint16_t gain = 255 * 256 / strongest;
    for (int i = 0; i < count; i++) {
        pixels[i] = (uint16_t)(pixels[i] * gain) >> 8;
    }
}

static void rule_under(cr_image *page, float dpi, cr_random *random) {
    float y = page->height * cr_uniform(random, 0.68F, 0.95F);
    float tilt = page->height * cr_uniform(random, -0.06F, 0.06F);
    float width = dpi * cr_uniform(random, 0.005F, 0.013F);
    synth_rule(page, (cr_point){0, y - tilt}, (cr_point){page->width, y + tilt}, width,
               cr_uniform(random, 0.4F, 1));
}

cr_image synth_distress(const cr_image *line, cr_random *random, cr_arena *arena) {
    cr_image page = cr_image_new(arena, line->width, line->height, 255);
    cr_arena_mark mark = cr_arena_here(arena);
    cr_image cover = cr_image_new(arena, line->width, line->height, 0);
    int paper = cr_max(synth_paper_grey(line), 1), gain = 255 * 256 / paper;
    for (int i = 0, count = line->width * line->height; i < count; i++) {
        cover.pixels[i] = (uint8_t)(cr_max(paper - line->pixels[i], 0) * gain >> 8);
    }
    bool lightly = cr_chance(random, LIGHT_SHARE);
    cover = bend(&cover, lightly ? 0.5F : 1, random, arena);
    if (lightly) {
        synth_lay_ink(&page, &cover, 0, 0, cr_uniform(random, 0.8F, 1));
    } else {
        float dpi = cr_clampf(line->height / LINE_INCHES, 110, 220);
        if (cr_chance(random, 0.65F)) {
            synth_spread(&cover, cr_uniform(random, -0.5F, 0.7F) * dpi / 200, arena);
        }
        restore_ink(&cover);
        if (cr_chance(random, 0.25F)) {
            synth_wear(&cover, cr_uniform(random, 0.2F, 0.55F), dpi / 80, random, arena);
        }
        if (cr_chance(random, 0.6F)) {
            synth_paper(&page, dpi, random, arena);
        }
        if (cr_chance(random, 0.45F)) {
            rule_under(&page, dpi, random);
        }
        synth_lay_ink(&page, &cover, 0, 0, cr_uniform(random, 0.7F, 1));
        // Real ink comes in any size and shade, so it is taken to be modest in both.
        synth_scan(&page, dpi, (synth_frailty){.size = 0.13F * dpi, .darkness = 0.7F}, random,
                   arena);
    }
    cr_arena_rewind(arena, mark);
    return page;
}
