// Stock is a tone with up to three printed layers. Each layer takes away a share of the light,
// one row at a time.
#include "pipeline/synth/surface/paper.h"

#include "pipeline/synth/surface/draw.h"
#include "pipeline/synth/surface/filter.h"
#include "pipeline/synth/surface/scanner.h"
#include "pipeline/synth/surface/texture.h"

typedef struct {
    cr_image *page;
    float dpi;
    cr_random *random;
    cr_arena *arena;
    float *row, *other; // scratch, one page wide
} press;

static synth_noise noise_of(const press *job, float inches, float aspect) {
    float cell = inches * job->dpi;
    return synth_noise_new(job->page->width, cell * aspect, cell, job->random, job->arena);
}

// Darkens row `y` by `strength` times `gain` * job->row + `bias`, held between 0 and 1.
CR_VECTORIZED static void print_row(const press *job, int y, float gain, float bias,
                                    float strength) {
    int width = job->page->width;
    uint8_t *restrict pixels = job->page->pixels + y * width;
    const float *restrict row = job->row;
    for (int x = 0; x < width; x++) {
        float share = cr_clampf(gain * row[x] + bias, 0, 1);
        pixels[x] = (uint8_t)(int)(pixels[x] * (1 - strength * share) + 0.5F);
    }
}

CR_VECTORIZED static void fold_row(float *restrict row, int width) {
    for (int x = 0; x < width; x++) {
        row[x] = synth_zigzag(row[x]);
    }
}

CR_VECTORIZED static void add_row(float *restrict row, const float *restrict other, int width,
                                  float share) {
    for (int x = 0; x < width; x++) {
        row[x] += share * other[x];
    }
}

// A tint that fades down the page, across it, or in bands as rainbow printing does.
static void gradient(const press *job, float strength) {
    cr_random *random = job->random;
    bool across = cr_chance(random, 0.45F);
    float period = job->dpi * cr_log_uniform(random, across ? 1.5F : 1, across ? 14 : 7);
    float shift = cr_uniform(random, 0, 1);
    for (int x = 0; x < job->page->width; x++) {
        job->row[x] = across ? synth_ease(synth_zigzag(x / period + shift)) : 0;
    }
    for (int y = 0; y < job->page->height; y++) {
        print_row(job, y, 1, across ? 0 : synth_ease(synth_zigzag(y / period + shift)), strength);
    }
}

// One family of lines, where the phase is whole.
typedef struct {
    float per_x, per_y, offset; // a straight screen
    float per_radius;           // rings about `centre`
    cr_point centre;
    const float *sine, *cosine; // a ripple along x
    float twist;                // how the ripple moves along with each row, in radians
} line_family;

CR_VECTORIZED static void family_row(const line_family *family, int y, int width,
                                     float *restrict row) {
    line_family lines = *family;
    float start = lines.per_y * y + lines.offset;
    float sine = sinf(lines.twist * y);
    float cosine = cosf(lines.twist * y);
    float down = (y - lines.centre.y) * (y - lines.centre.y);
    for (int x = 0; x < width; x++) {
        float phase = start + lines.per_x * x + cosine * lines.sine[x] + sine * lines.cosine[x];
        if (lines.per_radius > 0) {
            phase += lines.per_radius * sqrtf((x - lines.centre.x) * (x - lines.centre.x) + down);
        }
        row[x] = synth_zigzag(phase);
    }
}

// Guilloche waves and rosettes, or with no `ripple` (in inches) a straight screen or weave.
static void lines(const press *job, float spacing, float ripple, float strength) {
    cr_random *random = job->random;
    int width = job->page->width;
    float period = cr_maxf(spacing * job->dpi, 2.1F);
    float thickness = cr_minf(job->dpi * cr_uniform(random, 0.004F, 0.011F), 0.45F * period);
    float wavelength = cr_maxf(ripple * cr_uniform(random, 6, 20), 0.05F) * job->dpi;
    float angle = cr_chance(random, 0.5F) ? cr_uniform(random, 0, SYNTH_TURN)
                                          : cr_below(random, ripple > 0 ? 1 : 4) * SYNTH_TURN / 8;
    bool rings = ripple > 0 && cr_chance(random, 0.35F);
    int families = 1 + cr_chance(random, 0.5F);
    float *sine = CR_TAKE(job->arena, float, width);
    float *cosine = CR_TAKE(job->arena, float, width);
    for (int family = 0; family < families; family++) {
        float shift = cr_uniform(random, 0, 1);
        float reach = ripple * job->dpi / period * (rings ? 0.3F : 1);
        for (int x = 0; x < width; x++) {
            sine[x] = reach * (2 * synth_ease(synth_zigzag(x / wavelength + shift)) - 1);
            cosine[x] = reach * (2 * synth_ease(synth_zigzag(x / wavelength + shift + 0.25F)) - 1);
        }
        line_family set = {.sine = sine, .cosine = cosine, .offset = shift};
        set.twist = cr_uniform(random, -0.7F, 0.7F) * SYNTH_TURN / wavelength;
        if (rings) {
            set.per_radius = 1 / period;
            set.centre.x = width * cr_uniform(random, -0.1F, 1.1F);
            set.centre.y = job->page->height / 2.0F + job->dpi * cr_uniform(random, -1, 1);
        } else {
            set.per_x = sinf(angle) / period;
            set.per_y = cosf(angle) / period;
        }
        for (int y = 0; y < job->page->height; y++) {
            family_row(&set, y, width, job->row);
            print_row(job, y, -period / 2, 0.5F + thickness / 2,
                      strength * (families > 1 ? 0.75F : 1));
        }
        angle = ripple > 0 ? -angle : angle + SYNTH_TURN / 4;
    }
}

// A halftone tint, even or carrying a picture.
static void dots(const press *job, float strength) {
    cr_random *random = job->random;
    float period = cr_maxf(job->dpi * cr_log_uniform(random, 0.011F, 0.04F), 2.1F);
    float angle = cr_below(random, 2) * SYNTH_TURN / 8 + cr_uniform(random, -0.03F, 0.03F);
    synth_screen screen = synth_screen_new(period, angle, random);
    synth_noise picture = noise_of(job, cr_log_uniform(random, 0.15F, 1), 1.5F);
    float depth = cr_chance(random, 0.5F) ? cr_uniform(random, 0.05F, 0.25F) : 0.02F;
    float level = cr_uniform(random, 0.5F, 0.72F);
    for (int y = 0; y < job->page->height; y++) {
        synth_screen_row(&screen, y, job->page->width, job->row);
        synth_noise_row(&picture, y, 1, depth, job->row);
        print_row(job, y, 0.7F * period, 0.5F - 0.7F * period * level, strength);
    }
}

typedef enum { PARCHMENT, MARBLE, SCENE } cloud_kind;

static void clouds(const press *job, cloud_kind kind, float strength) {
    cr_random *random = job->random;
    int width = job->page->width;
    float inches =
        kind == PARCHMENT ? cr_log_uniform(random, 0.04F, 0.3F) : cr_log_uniform(random, 0.25F, 1);
    float aspect = cr_log_uniform(random, 0.8F, 2.5F);
    synth_noise octaves[3];
    for (int i = 0; i < CR_COUNT(octaves); i++, inches /= 3.1F) {
        octaves[i] = noise_of(job, inches, aspect);
    }
    synth_noise foliage = noise_of(job, cr_log_uniform(random, 0.015F, 0.08F), 1);
    float roughness = kind == PARCHMENT ? 0.75F : cr_uniform(random, 0.25F, 0.45F);
    float edge = cr_log_uniform(random, 2, kind == SCENE ? 40 : 6);
    float horizon = job->page->height * cr_uniform(random, 0.2F, 0.8F);
    for (int y = 0; y < job->page->height; y++) {
        synth_noise_row(&octaves[2], y, 0, 1, job->row);
        synth_noise_row(&octaves[1], y, roughness, 1, job->row);
        synth_noise_row(&octaves[0], y, roughness, 1, job->row);
        if (kind == PARCHMENT) {
            print_row(job, y, 0.5F, 0.4F, strength);
        } else if (kind == MARBLE) {
            fold_row(job->row, width);
            print_row(job, y, -0.5F * edge, 1, strength);
        } else {
            print_row(job, y, edge, edge * (y - horizon) / job->dpi, 0.6F * strength);
            synth_noise_row(&foliage, y, 0, 1, job->other);
            add_row(job->row, job->other, width, 0.35F);
            print_row(job, y, 1.5F, -0.1F, 0.6F * strength);
        }
    }
}

// A word or a small logo, repeated in courses like bricks.
static void pantograph(const press *job, float strength) {
    cr_random *random = job->random;
    float size = cr_maxf(job->dpi * cr_log_uniform(random, 0.025F, 0.25F), 3);
    int letters = size < 0.09F * job->dpi || cr_chance(random, 0.4F) ? 4 + cr_below(random, 8) : 0;
    cr_image motif =
        cr_image_new(job->arena, (int)(size * (letters ? 0.85F * letters : 1)), (int)size, 0);
    if (letters) {
        synth_draw_word(&motif, letters, (synth_area){0, 0, motif.width, motif.height}, 255,
                        random);
    } else {
        synth_draw_emblem(&motif, random, job->arena);
    }
    float looseness = cr_log_uniform(random, 0.25F, 2);
    int step_x = motif.width + 1 + (int)(looseness * size);
    int step_y = motif.height + 1 + (int)(looseness * size * 0.7F);
    cr_image course = cr_image_new(job->arena, job->page->width + step_x, motif.height, 0);
    for (int y = 0; y < course.height; y++) {
        for (int x = 0; x < course.width; x += step_x) {
            memcpy(course.pixels + y * course.width + x, motif.pixels + y * motif.width,
                   (size_t)cr_min(motif.width, course.width - x));
        }
    }
    int stagger = step_x / (2 + cr_below(random, 3));
    int shift = cr_below(random, step_x);
    for (int y = -cr_below(random, step_y); y < job->page->height; y += step_y) {
        synth_lay_ink(job->page, &course, -shift, y, strength);
        shift = (shift + stagger) % step_x;
    }
}

// One large, faint logo or word, drawn small and enlarged.
static void watermark(const press *job, float strength) {
    enum { DRAWN_PIXELS = 64 };
    cr_random *random = job->random;
    int letters = cr_chance(random, 0.4F) ? 3 + cr_below(random, 4) : 0;
    cr_image mark = cr_image_new(job->arena, DRAWN_PIXELS * cr_max(letters, 1), DRAWN_PIXELS, 0);
    if (letters) {
        synth_draw_word(&mark, letters, (synth_area){0, 0, mark.width, mark.height}, 255, random);
    } else {
        synth_draw_emblem(&mark, random, job->arena);
    }
    float scale = job->dpi * cr_uniform(random, 0.7F, 1.8F) / DRAWN_PIXELS * (letters ? 0.4F : 1);
    float turn = letters && cr_chance(random, 0.4F) ? cr_uniform(random, 0.1F, 0.4F) : 0;
    int width = cr_min((int)(scale * (mark.width + turn * mark.height)) + 1, job->page->width);
    int height = cr_min((int)(scale * (mark.height + turn * mark.width)) + 1, job->page->height);
    float cosine = cosf(turn) / scale;
    float sine = sinf(turn) / scale;
    const float to_mark[9] = {cosine, -sine,  (mark.width - cosine * width + sine * height) / 2,
                              sine,   cosine, (mark.height - sine * width - cosine * height) / 2,
                              0,      0,      1};
    cr_image cover = synth_warp(&mark, to_mark, width, height, 0, job->arena);
    int x = (int)((job->page->width - width) * cr_uniform(random, 0.15F, 0.85F));
    int y = (int)((job->page->height - height) * cr_uniform(random, 0.2F, 0.8F));
    synth_lay_ink(job->page, &cover, x, y, strength);
}

static void pattern(const press *job, float strength) {
    cr_random *random = job->random;
    int pick = cr_below(random, 100);
    if (pick < 26) {
        float spacing = cr_log_uniform(random, 0.018F, 0.09F);
        lines(job, spacing, cr_log_uniform(random, 0.012F, 0.15F), strength);
    } else if (pick < 40) {
        lines(job, cr_log_uniform(random, 0.012F, 0.06F), 0, strength);
    } else if (pick < 57) {
        dots(job, strength);
    } else if (pick < 66) {
        clouds(job, PARCHMENT, 0.8F * strength);
    } else if (pick < 74) {
        clouds(job, MARBLE, 0.65F * strength);
    } else if (pick < 85) {
        clouds(job, SCENE, strength);
    } else {
        pantograph(job, 0.7F * strength);
    }
}

void synth_paper(cr_image *page, float dpi, cr_random *random, cr_arena *arena) {
    cr_arena_mark mark = cr_arena_here(arena);
    press job = {page,
                 dpi,
                 random,
                 arena,
                 CR_TAKE(arena, float, page->width),
                 CR_TAKE(arena, float, page->width)};
    int grey = cr_chance(random, 0.2F) ? 255 : 255 - (int)cr_log_uniform(random, 4, 50);
    memset(page->pixels, grey, (size_t)page->width * (size_t)page->height);
    if (cr_chance(random, 0.3F)) {
        gradient(&job, cr_uniform(random, 0.04F, 0.24F));
    }
    if (cr_chance(random, 0.8F)) {
        pattern(&job, cr_log_uniform(random, 0.05F, 0.38F));
        if (cr_chance(random, 0.2F)) {
            pattern(&job, cr_uniform(random, 0.04F, 0.15F));
        }
    }
    if (cr_chance(random, 0.18F)) {
        watermark(&job, cr_uniform(random, 0.04F, 0.2F));
    }
    cr_arena_rewind(arena, mark);
}
