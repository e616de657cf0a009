// The threshold is a share of the paper's own grey nearby. The share is drawn between the page's
// fainter strokes and the paper, so that writing suffers but is not wiped out, and then varies
// from pixel to pixel: down where strokes are to break, past 1 where dots and specks appear.
#include "pipeline/synth/surface/bitonal.h"

#include "base/common.h"
#include "pipeline/synth/surface/texture.h"

enum { SHARE_BINS = 64 };
constexpr float CELL_INCHES = 0.09F;
constexpr float INK_SHARE = 0.72F;  // a cell with a pixel below this share of paper holds ink
constexpr float SOLID_SHARE = 0.3F; // of the page's paper; anything darker is always black
constexpr float HIGHEST_SHARE = 0.9F;
constexpr float LIGHT_STROKE = 0.55F; // of a pen's darkness, where it is pressed least
constexpr float STURDY_PIXELS = 28;   // dark digits of this size stand the densest dots

typedef struct {
    int cell, columns, rows;
    float *paper, *darkest;
} survey;

CR_VECTORIZED static void gather_row(const uint8_t *restrict pixels, int width,
                                     uint16_t *restrict sums, uint8_t *restrict darkest) {
    for (int x = 0; x < width; x++) {
        sums[x] += pixels[x];
        darkest[x] = pixels[x] < darkest[x] ? pixels[x] : darkest[x];
    }
}

// The greatest of each cell's 3 by 3 neighbours, or with a `sign` of -1 the least.
static float *extremes(const survey *grid, const float *values, float sign, cr_arena *arena) {
    float *result = CR_TAKE(arena, float, grid->rows * grid->columns);
    for (int y = 0; y < grid->rows; y++) {
        for (int x = 0; x < grid->columns; x++) {
            float best = -256;
            for (int v = cr_max(y - 1, 0); v < cr_min(y + 2, grid->rows); v++) {
                for (int u = cr_max(x - 1, 0); u < cr_min(x + 2, grid->columns); u++) {
                    best = cr_maxf(best, sign * values[v * grid->columns + u]);
                }
            }
            result[y * grid->columns + x] = sign * best;
        }
    }
    return result;
}

static survey survey_page(const cr_image *page, float dpi, cr_arena *arena) {
    int cell = cr_clamp((int)(CELL_INCHES * dpi), 4, 64);
    survey grid = {.cell = cell,
                   .columns = (page->width + cell - 1) / cell,
                   .rows = (page->height + cell - 1) / cell};
    float *means = CR_TAKE(arena, float, grid.rows *grid.columns);
    grid.darkest = CR_TAKE(arena, float, grid.rows *grid.columns);
    uint16_t *sums = CR_TAKE(arena, uint16_t, page->width);
    uint8_t *darkest = CR_TAKE(arena, uint8_t, page->width);
    for (int row = 0; row < grid.rows; row++) {
        memset(sums, 0, sizeof *sums * (size_t)page->width);
        memset(darkest, 255, (size_t)page->width);
        int height = cr_min(cell, page->height - row * cell);
        for (int y = row * cell; y < row * cell + height; y++) {
            gather_row(page->pixels + y * page->width, page->width, sums, darkest);
        }
        for (int column = 0; column < grid.columns; column++) {
            int width = cr_min(cell, page->width - column * cell);
            int sum = 0;
            int least = 255;
            for (int x = column * cell; x < column * cell + width; x++) {
                sum += sums[x];
                least = cr_min(least, darkest[x]);
            }
            means[row * grid.columns + column] = 1 + (float)sum / (width * height);
            grid.darkest[row * grid.columns + column] = least;
        }
    }
    grid.paper = extremes(&grid, extremes(&grid, means, 1, arena), -1, arena);
    return grid;
}

// The share of the paper's grey that the ink reaches in seven eighths of the inked cells.
static float faint_stroke_share(const survey *grid) {
    int counts[SHARE_BINS] = {};
    int inked = 0;
    for (int i = 0; i < grid->rows * grid->columns; i++) {
        float share = grid->darkest[i] / grid->paper[i];
        if (share < INK_SHARE) {
            counts[(int)(share * SHARE_BINS)]++;
            inked++;
        }
    }
    for (int bin = 0, seen = 0; bin < SHARE_BINS; bin++) {
        seen += counts[bin];
        if (8 * seen > 7 * inked) {
            return (bin + 1.0F) / SHARE_BINS;
        }
    }
    return INK_SHARE;
}

// A global threshold is imitated by taking the page's paper for the local one, as far as that
// leaves the local paper white. Returns the page's paper.
static float level_paper(survey *grid, bool global, float share) {
    int count = grid->rows * grid->columns;
    float mean = 0;
    for (int i = 0; i < count; i++) {
        mean += grid->paper[i] / count;
    }
    for (int i = 0; global && i < count; i++) {
        grid->paper[i] =
            cr_clampf(mean, 0.93F * grid->paper[i], grid->paper[i] * HIGHEST_SHARE / share);
    }
    return mean;
}

// Each row of cells, a page wide.
static float *widen_paper(const survey *grid, int width, cr_arena *arena) {
    float *wide = CR_TAKE(arena, float, grid->rows *width);
    for (int x = 0; x < width; x++) {
        float place = cr_maxf((x + 0.5F) / grid->cell - 0.5F, 0);
        int before = (int)place;
        int after = cr_min(before + 1, grid->columns - 1);
        for (int row = 0; row < grid->rows; row++) {
            const float *paper = grid->paper + row * grid->columns;
            wide[row * width + x] =
                paper[before] + (place - before) * (paper[after] - paper[before]);
        }
    }
    return wide;
}

typedef struct {
    float share, solid;
    float mark_level, mark_gain; // where `marks` passes the level, the share rises by the gain
} cut;

CR_VECTORIZED static void cut_row(uint8_t *restrict pixels, int width, cut rule, const float *above,
                                  const float *below, float lower, const float *wander,
                                  const float *marks) {
    for (int x = 0; x < width; x++) {
        float paper = above[x] + lower * (below[x] - above[x]);
        float share =
            rule.share + wander[x] + rule.mark_gain * cr_maxf(marks[x] - rule.mark_level, 0);
        pixels[x] = pixels[x] < cr_maxf(paper * share, rule.solid) ? 0 : 255;
    }
}

void synth_threshold(cr_image *page, float dpi, synth_frailty writing, cr_random *random,
                     cr_arena *arena) {
    enum { HALFTONE, SPECKLE, CLEAN, KINDS = CLEAN + 3 };
    cr_arena_mark mark = cr_arena_here(arena);
    int width = page->width;
    survey grid = survey_page(page, dpi, arena);
    int kind = cr_below(random, KINDS);
    float faint = cr_maxf(faint_stroke_share(&grid), 1 - LIGHT_STROKE * writing.darkness);
    float sturdiness = cr_minf(writing.darkness * writing.size / STURDY_PIXELS, 1);
    // Strokes that are both fattened and set in dots run together.
    float fatness =
        kind == HALFTONE ? cr_uniform(random, 0.25F, 0.55F) : cr_uniform(random, 0.2F, 0.78F);
    fatness *= cr_minf(writing.size / STURDY_PIXELS, 1);
    cut rule = {.share = faint + (HIGHEST_SHARE - faint) * fatness};
    rule.solid = SOLID_SHARE * level_paper(&grid, cr_chance(random, 0.4F), rule.share);
    const float *paper = widen_paper(&grid, width, arena);

    float raggedness = cr_uniform(random, 0.1F, 0.5F) * (1 - rule.share);
    float breaks = cr_uniform(random, 0, 1) * cr_minf(rule.share - faint, 0.4F * (1 - rule.share));
    synth_noise grain = synth_noise_new(width, dpi / 150, dpi / 150, random, arena);
    synth_noise gaps = synth_noise_new(width, 0.04F * dpi, 0.04F * dpi, random, arena);
    synth_noise patches = synth_noise_new(width, 0.7F * dpi, 0.5F * dpi, random, arena);
    float speck = dpi * cr_uniform(random, 0.006F, 0.013F);
    synth_noise specks = synth_noise_new(width, speck, speck, random, arena);
    float period = cr_maxf(dpi * cr_uniform(random, 0.014F, 0.025F), 2.2F);
    float angle = cr_below(random, 2) * SYNTH_TURN / 8 + cr_uniform(random, -0.04F, 0.04F);
    synth_screen screen = synth_screen_new(period, angle, random);
    float disorder = cr_uniform(random, 0.05F, 0.25F);
    float patchiness = cr_uniform(random, 0.02F, 0.13F);
    if (kind < CLEAN) {
        // Marks turn the paper black from `onset` up, and only fatten strokes a little below it.
        const float ramp = 0.14F;
        float onset = kind == HALFTONE
                          ? cr_uniform(random, 0.92F - 0.26F * sturdiness, 0.98F)
                          : 1.12F - cr_log_uniform(random, 0.06F, 0.2F + 0.25F * sturdiness);
        rule.mark_level = onset - ramp;
        rule.mark_gain = (1 - rule.share) / ramp;
    }
    float *wander = CR_TAKE(arena, float, width);
    float *marks = CR_ZEROS(arena, float, width);
    for (int y = 0; y < page->height; y++) {
        synth_noise_row(&grain, y, 0, raggedness, wander);
        synth_noise_row(&gaps, y, 1, breaks, wander);
        if (kind == HALFTONE) {
            synth_screen_row(&screen, y, width, marks);
            synth_noise_row(&specks, y, 1, disorder, marks);
        } else if (kind == SPECKLE) {
            synth_noise_row(&specks, y, 0, 1, marks);
        }
        if (kind < CLEAN) {
            synth_noise_row(&patches, y, 1, patchiness, marks);
        }
        float place = cr_maxf((y + 0.5F) / grid.cell - 0.5F, 0);
        int row = (int)place;
        cut_row(page->pixels + y * width, width, rule, paper + row * width,
                paper + cr_min(row + 1, grid.rows - 1) * width, place - row, wander, marks);
    }
    cr_arena_rewind(arena, mark);
}
