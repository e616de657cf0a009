// Emblems and borders: made-up artwork that a reader must learn to pass over.
#include "pipeline/synth/surface/paper.h"

#include "pipeline/synth/surface/draw.h"
#include "pipeline/synth/surface/filter.h"
#include "pipeline/synth/surface/texture.h"

static void disc(cr_image *cover, cr_point centre, float diameter, uint8_t level) {
    synth_draw_stroke(cover, centre, centre, diameter, level);
}

static void fill(cr_image *cover, synth_area area, uint8_t level) {
    synth_shade(cover, (cr_point){area.left, area.top},
                (cr_point){area.left + area.width, area.top + area.height}, level, 1);
}

static synth_area inset(synth_area area, float share) {
    return (synth_area){area.left + share * area.width, area.top + share * area.height,
                        area.width * (1 - 2 * share), area.height * (1 - 2 * share)};
}

static cr_point centre_of(synth_area area) {
    return (cr_point){area.left + area.width / 2, area.top + area.height / 2};
}

static void padlock(cr_image *cover, synth_area area, cr_random *random) {
    float pen = area.width * cr_uniform(random, 0.07F, 0.13F);
    synth_area inner = inset(area, 0.1F);
    synth_draw_path(cover, "~24206064", inner, pen, 255);
    synth_draw_path(cover, "1474781814", inner, pen, 255);
    bool solid = cr_chance(random, 0.6F);
    if (solid) {
        fill(cover,
             (synth_area){inner.left + inner.width / 8, inner.top + inner.height / 2,
                          0.75F * inner.width, inner.height / 2},
             255);
    }
    synth_draw_path(cover, "4547", inner, pen, solid ? 0 : 255);
}

static void seal(cr_image *cover, synth_area area, cr_random *random) {
    cr_point centre = centre_of(area);
    disc(cover, centre, 0.98F * area.width, 255);
    disc(cover, centre, cr_uniform(random, 0.84F, 0.93F) * area.width, 0);
    int marks = 12 + cr_below(random, 14);
    for (int i = 0; i < marks; i++) {
        float angle = SYNTH_TURN * i / marks;
        synth_area letter = {centre.x + area.width * (0.35F * cosf(angle) - 0.04F),
                             centre.y + area.width * (0.35F * sinf(angle) - 0.04F),
                             0.08F * area.width, 0.08F * area.width};
        synth_draw_character(cover, 'A', letter, 0.025F * area.width, 255, random);
    }
    disc(cover, centre, 0.56F * area.width, 255);
    bool solid = cr_chance(random, 0.5F);
    if (!solid) {
        disc(cover, centre, 0.51F * area.width, 0);
    }
    synth_draw_word(cover, 1 + cr_below(random, 2), inset(area, 0.34F), solid ? 0 : 255, random);
}

// A monogram or a few bold strokes, alone or cut out of a plate.
static void logo(cr_image *cover, synth_area area, cr_random *random) {
    uint8_t plate = cr_chance(random, 0.7F) ? 255 : (uint8_t)(90 + cr_below(random, 120));
    int kind = cr_below(random, 5);
    if (kind == 0) {
        fill(cover, area, plate);
    } else if (kind == 1) {
        disc(cover, centre_of(area), area.width - 1, plate);
    } else if (kind == 2) {
        synth_draw_path(cover, cr_chance(random, 0.5F) ? "4084480440" : "0080 ~808648 ~480600",
                        inset(area, 0.05F), 0.07F * area.width, 255);
    }
    uint8_t level = kind < 2 ? 0 : 255;
    synth_area inner = inset(area, kind < 3 ? 0.24F : 0.12F);
    if (cr_chance(random, 0.4F)) {
        synth_draw_word(cover, 1 + cr_below(random, 3), inner, level, random);
        return;
    }
    char path[] = "~00000000";
    for (int i = 1; path[i]; i++) {
        path[i] = (char)('0' + 2 * cr_below(random, 5));
    }
    int copies = 1 + cr_below(random, 3);
    const char *shape = path + cr_below(random, 2);
    float pen = inner.width * cr_uniform(random, 0.15F, 0.32F) / copies;
    for (int i = 0; i < copies; i++) {
        synth_area copy = {inner.left, inner.top + 1.8F * pen * i, inner.width,
                           inner.height - 1.8F * pen * (copies - 1)};
        synth_draw_path(cover, shape, copy, pen, level);
        if (copies == 1) {
            copy.left += copy.width;
            copy.width = -copy.width;
            synth_draw_path(cover, shape, copy, pen, plate == 255 ? level : plate / 2);
        }
    }
}

static void barcode(cr_image *cover, cr_random *random) {
    float module = cr_uniform(random, 1.2F, 3);
    bool upright = cover->height > cover->width;
    int length = cr_max(cover->width, cover->height);
    if (length < 2 * cr_min(cover->width, cover->height)) {
        module = cr_maxf(module, length / 24.0F);
        for (int i = 0; i * module < cover->height; i++) {
            for (int k = 0; k * module < cover->width; k++) {
                fill(cover, (synth_area){k * module, i * module, module, module},
                     cr_chance(random, 0.5F) ? 255 : 0);
            }
        }
        return;
    }
    for (int at = 0; at * module < length;) {
        int modules = 1 + cr_below(random, 3);
        fill(cover,
             upright ? (synth_area){0, at * module, cover->width, modules * module}
                     : (synth_area){at * module, 0, modules * module, cover->height},
             255);
        at += modules + 1 + cr_below(random, 2);
    }
}

static void picture(cr_image *cover, cr_random *random, cr_arena *arena) {
    float side = cr_min(cover->width, cover->height);
    synth_noise shapes = synth_noise_new(cover->width, side / 3, side / 3, random, arena);
    synth_noise detail = synth_noise_new(cover->width, side / 14, side / 14, random, arena);
    float *row = CR_TAKE(arena, float, cover->width);
    float contrast = cr_log_uniform(random, 90, 700);
    float vignette = cr_chance(random, 0.6F) ? 5 : 0;
    for (int y = 0; y < cover->height; y++) {
        synth_noise_row(&shapes, y, 0, 1, row);
        synth_noise_row(&detail, y, 1, 0.5F, row);
        float v = 2.0F * y / cover->height - 1;
        for (int x = 0; x < cover->width; x++) {
            float u = 2.0F * x / cover->width - 1;
            float inside = cr_clampf(1 + vignette * (0.8F - u * u - v * v), 0, 1);
            cover->pixels[y * cover->width + x] =
                synth_byte(inside * cr_minf(130 + contrast * row[x], 255));
        }
    }
}

void synth_draw_emblem(cr_image *cover, cr_random *random, cr_arena *arena) {
    float side = cr_min(cover->width, cover->height);
    bool wide = cover->width > 2 * side;
    synth_area square = {wide ? 0 : (cover->width - side) / 2, (cover->height - side) / 2, side,
                         side};
    int pick = cr_below(random, 100);
    if (cover->height > 2.5F * side || pick < (wide ? 25 : 6)) {
        barcode(cover, random);
        return;
    }
    if (pick >= 86) {
        picture(cover, random, arena);
        return;
    }
    if (pick < (side < 36 ? 50 : 14) && !wide) {
        padlock(cover, square, random);
    } else if (pick >= 72) {
        seal(cover, square, random);
    } else {
        logo(cover, square, random);
    }
    if (wide) {
        synth_area name = {1.15F * side, 0.28F * side, cover->width - 1.15F * side, 0.44F * side};
        synth_draw_word(cover, 1 + (int)(name.width / name.height), name, 255, random);
    }
}

void synth_emblem(cr_image *page, cr_point top_left, cr_point bottom_right, cr_random *random,
                  cr_arena *arena) {
    int width = (int)(bottom_right.x - top_left.x);
    int height = (int)(bottom_right.y - top_left.y);
    if (width < 1 || height < 1) {
        return;
    }
    cr_arena_mark mark = cr_arena_here(arena);
    cr_image cover = cr_image_new(arena, width, height, 0);
    synth_draw_emblem(&cover, random, arena);
    synth_lay_ink(page, &cover, (int)top_left.x, (int)top_left.y, cr_uniform(random, 0.5F, 1));
    cr_arena_rewind(arena, mark);
}

// A stretch of border that repeats, with the page's edge at the top.
static cr_image border_tile(float dpi, cr_random *random, cr_arena *arena) {
    enum { PLAIN, DOUBLE, SOLID, MICROPRINT, ORNAMENT, KINDS = ORNAMENT + 3 };
    static const char *const motifs[] = {
        "044084 044884", "~04206884 ~04286084", "0088 0880", "~40808888080040",
        "~08008088",     "080060642426 0888",   "0860 2880", "~04204044 ~44486884 44"};
    int kind = cr_below(random, KINDS);
    float line = cr_maxf(dpi * cr_log_uniform(random, 0.005F, 0.02F), 1);
    float depth = kind == PLAIN        ? line
                  : kind == MICROPRINT ? dpi * cr_uniform(random, 0.018F, 0.035F)
                                       : dpi * cr_log_uniform(random, 0.035F, 0.11F);
    int height = cr_max((int)lroundf(depth), kind == PLAIN ? 1 : 3);
    int repeats = kind == MICROPRINT ? 16 : 1;
    cr_image tile =
        cr_image_new(arena, (int)(height * repeats * cr_uniform(random, 1, 2.5F)), height, 0);
    synth_area whole = {0, 0, tile.width, height};
    if (kind == PLAIN || kind == SOLID) {
        fill(&tile, whole, kind == PLAIN ? 255 : (uint8_t)(70 + cr_below(random, 186)));
    } else if (kind == MICROPRINT) {
        synth_draw_word(&tile, tile.width * 5 / (4 * height), whole, 255, random);
        synth_spread(&tile, 0.3F, arena);
    } else if (kind >= ORNAMENT) {
        uint8_t ground = cr_chance(random, 0.4F) ? 0 : (uint8_t)cr_below(random, 256);
        fill(&tile, whole, ground);
        for (int layers = 1 + cr_below(random, 2); layers > 0; layers--) {
            synth_draw_path(&tile, motifs[cr_below(random, CR_COUNT(motifs))],
                            (synth_area){0, 0.15F * height, tile.width, 0.7F * height},
                            height * cr_uniform(random, 0.08F, 0.2F), ground > 150 ? 0 : 255);
        }
    }
    if (kind == DOUBLE || (kind >= ORNAMENT && cr_chance(random, 0.65F))) {
        line = cr_minf(line, height / 3.0F);
        fill(&tile, (synth_area){0, 0, tile.width, line}, 255);
        float inner = cr_maxf(line / 2, 1);
        fill(&tile, (synth_area){0, height - inner, tile.width, inner}, 255);
    }
    return tile;
}

void synth_border(cr_image *page, cr_point top_left, cr_point bottom_right, float dpi,
                  cr_random *random, cr_arena *arena) {
    int left = (int)top_left.x;
    int top = (int)top_left.y;
    int width = (int)bottom_right.x - left;
    int height = (int)bottom_right.y - top;
    cr_arena_mark mark = cr_arena_here(arena);
    cr_image tile = border_tile(dpi, random, arena);
    float darkness = cr_uniform(random, 0.45F, 1);
    int depth = cr_min(tile.height, cr_min(width, height) / 2);
    cr_image ring = cr_image_new(arena, cr_max(cr_max(width, height), 1), 1, 0);
    // One ring of pixels at a time, which mitres the corners.
    for (int in = 0; in < depth; in++) {
        for (int at = 0; at < cr_max(width, height); at += tile.width) {
            memcpy(ring.pixels + at, tile.pixels + in * tile.width,
                   (size_t)cr_min(tile.width, ring.width - at));
        }
        cr_image across = {width - 2 * in, 1, ring.pixels + in};
        cr_image down = {1, height - 2 * in - 2, ring.pixels + in + 1};
        synth_lay_ink(page, &across, left + in, top + in, darkness);
        synth_lay_ink(page, &across, left + in, top + height - 1 - in, darkness);
        synth_lay_ink(page, &down, left + in, top + in + 1, darkness);
        synth_lay_ink(page, &down, left + width - 1 - in, top + in + 1, darkness);
    }
    cr_arena_rewind(arena, mark);
}
