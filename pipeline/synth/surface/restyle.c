// Real writers are few, so each line is bent into the proportions of another: a new slant, width
// and height of small letters, each of which also drifts along the line.
#include "pipeline/synth/synth.h"

#include "pipeline/image/warp.h"
#include "pipeline/synth/surface/filter.h"
#include "pipeline/synth/surface/texture.h"

constexpr float WORKING_HEIGHT = 56; // pixels: fine enough to lose nothing in a second sampling
constexpr float ROOM = 1.12F;        // above and below, for a line that wanders
constexpr float MOST_SLANT = 0.42F;
constexpr float MOST_BODY_CHANGE = 0.38F;
constexpr float NARROWEST = 0.78F;
constexpr float WIDEST = 1.5F;
constexpr float FADED_SHARE = 0.2F;

// The row around which the ink lies.
static float ink_middle(const cr_image *line, int paper) {
    float moment = 0.5F * line->height, mass = 1;
    for (int y = 0; y < line->height; y++) {
        int ink = 0;
        for (int x = 0; x < line->width; x++) {
            ink += cr_max(paper - line->pixels[y * line->width + x], 0);
        }
        moment += (y + 0.5F) * (float)ink * (float)ink;
        mass += (float)ink * (float)ink;
    }
    return moment / mass;
}

static float *drift(int width, float cell, float amplitude, cr_random *random, cr_arena *arena) {
    float *row = CR_TAKE(arena, float, width);
    synth_noise noise = synth_noise_new(width, cell, cell, random, arena);
    synth_noise_row(&noise, 0, 0, amplitude * cr_uniform(random, 0.2F, 1), row);
    return row;
}

// A nib's upstrokes are hairlines, and a scan loses them.
static void lose_hairlines(cr_image *line, uint8_t paper, float share, cr_arena *arena) {
    synth_blur(line, 0.7F, arena);
    int count = line->width * line->height;
    uint8_t darkest = paper;
    for (int i = 0; i < count; i++) {
        darkest = line->pixels[i] < darkest ? line->pixels[i] : darkest;
    }
    float lost = share * (paper - darkest);
    for (int i = 0; i < count; i++) {
        line->pixels[i] =
            synth_byte(paper - cr_maxf(paper - line->pixels[i] - lost, 0) / (1 - share));
    }
}

CR_VECTORIZED cr_image synth_restyle(const cr_image *line, float freedom, cr_random *random,
                                     cr_arena *arena) {
    uint8_t paper = synth_paper_grey(line);
    float middle = ink_middle(line, paper), half = line->height / 2.0F;
    float scale = cr_clampf(WORKING_HEIGHT / line->height, 0.7F, 2), size = line->height * scale;
    float stretch = scale * powf(cr_log_uniform(random, NARROWEST, WIDEST), freedom);
    float slant = freedom * cr_uniform(random, -MOST_SLANT, MOST_SLANT);
    float body = expf(freedom * cr_uniform(random, -MOST_BODY_CHANGE, MOST_BODY_CHANGE));
    float margin = (0.4F * fabsf(slant) + 0.15F * freedom) * size;
    int width = (int)(line->width * stretch + 2 * margin) + 1, height = (int)(ROOM * size) + 1;
    cr_image result = cr_image_new(arena, width, height, paper);
    cr_arena_mark mark = cr_arena_here(arena);
    cr_image padded = synth_pad(line, paper, arena);
    const float *ahead = drift(width, 0.9F * size, 0.15F * freedom * size, random, arena);
    const float *rise = drift(width, 2 * size, 0.07F * freedom * size, random, arena);
    const float *shrink = drift(width, 1.2F * size, 0.2F * freedom, random, arena);
    const float *lean = drift(width, 1.2F * size, 0.22F * freedom, random, arena);
    float *x = CR_TAKE(arena, float, width), *y = CR_TAKE(arena, float, width);
    for (int row = 0; row < height; row++) {
        float below = row + 0.5F - (height - size) / 2 - middle * scale;
        for (int column = 0; column < width; column++) {
            float down = (below + rise[column]) / scale;
            float outer = cr_minf(fabsf(down) / half, 1);
            x[column] =
                (column + 0.5F - margin + ahead[column] + (slant + lean[column]) * below) / stretch;
            y[column] = middle + down * (1 + (1 - outer) * (body * (1 + shrink[column]) - 1));
        }
        cr_image_gather(&padded, 1, x, y, width, result.pixels + row * width);
    }
    if (cr_chance(random, FADED_SHARE * freedom)) {
        lose_hairlines(&result, paper, cr_uniform(random, 0.1F, 0.4F), arena);
    }
    cr_arena_rewind(arena, mark);
    return result;
}
