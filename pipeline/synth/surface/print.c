// Glyphs are drawn once, at three sizes, when the fonts are opened. A line samples the nearest
// size, and then takes on the printer's weight, dots and wear as a whole.
#include "pipeline/synth/surface/print.h"

#include "pipeline/image/warp.h"
#include "pipeline/stages/alphabet.h"
#include "pipeline/synth/surface/draw.h"
#include "pipeline/synth/surface/filter.h"
#include "pipeline/synth/surface/texture.h"
#include "pipeline/synth/surface/typeset.h"

#include <stdlib.h>

enum { MASTER_SIZE_PIXELS = 40, LEVELS = 3, PICK_TRIES = 12 };
// In sizes.
constexpr float THINNEST_STEM = 0.085F;
constexpr float THICKEST_STEM = 0.27F;

typedef struct {
    cr_image levels[LEVELS];        // padded, each half the one before
    float left, top, width, height; // in sizes
} glyph;

typedef struct {
    glyph glyphs[SYNTH_GLYPHS];
    synth_measures measures[SYNTH_GLYPHS];
    float stem; // the width of an upright stroke, in sizes
    bool monospaced, italic;
} font;

struct synth_fonts {
    cr_arena memory;
    font *list;
    int count;
};

static cr_image halve(const cr_image *image, cr_arena *arena) {
    cr_image half = cr_image_new(arena, (image->width + 1) / 2, (image->height + 1) / 2, 0);
    cr_image padded = synth_pad(image, 0, arena);
    for (int y = 0; y < half.height; y++) {
        const uint8_t *upper = padded.pixels + (2 * y + 1) * padded.width + 1;
        const uint8_t *lower = upper + padded.width;
        for (int x = 0; x < half.width; x++) {
            half.pixels[y * half.width + x] =
                (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1] + 2) / 4;
        }
    }
    return half;
}

static float stem_width(const synth_glyph *capital_t) {
    const cr_image *cover = &capital_t->cover;
    float sum = 0;
    for (int y = cover->height / 2; y < cover->height * 3 / 4; y++) {
        for (int x = 0; x < cover->width; x++) {
            sum += cover->pixels[y * cover->width + x];
        }
    }
    return sum / 255 / cr_max(cover->height / 4, 1) / MASTER_SIZE_PIXELS;
}

static synth_glyph own_rupee(float stem, cr_arena *arena) {
    const float size = MASTER_SIZE_PIXELS;
    float pen = cr_clampf(0.8F * stem, 0.07F, 0.15F) * size;
    cr_image cover = cr_image_new(arena, (int)(0.66F * size), MASTER_SIZE_PIXELS, 0);
    synth_draw_path(&cover, "0080 0282 ~2060641404 0468",
                    (synth_area){pen / 2, pen / 2, cover.width - pen, size - pen}, pen, 255);
    return (synth_glyph){cover, (int)(0.08F * size), -MASTER_SIZE_PIXELS, 0.82F * size};
}

// Hairline and dotted faces would not survive a scan, so their strokes grow as ink spreads.
static void thicken_hairlines(synth_glyph drawn[SYNTH_GLYPHS], cr_arena *arena) {
    for (int round = 0; round < 3 && stem_width(&drawn['T']) < THINNEST_STEM; round++) {
        for (synth_glyph *at = drawn; at < drawn + SYNTH_GLYPHS; at++) {
            if (at->cover.width > 0) {
                at->cover = synth_pad(&at->cover, 0, arena);
                at->left--;
                at->top--;
                synth_spread(&at->cover, 0.8F, arena);
            }
        }
    }
}

static bool load_font(const char *path, cr_arena *memory, cr_arena *scratch, font *loaded) {
    const float size = MASTER_SIZE_PIXELS;
    synth_glyph drawn[SYNTH_GLYPHS];
    if (!synth_load_glyphs(path, size, scratch, drawn)) {
        return false;
    }
    for (const char *needed = CR_WRITING_ALPHABET "$"; *needed; needed++) {
        if (*needed > ' ' && *needed != CR_STRUCK && drawn[(int)*needed].cover.width == 0) {
            return false;
        }
    }
    thicken_hairlines(drawn, scratch);
    *loaded = (font){.stem = stem_width(&drawn['T']),
                     .monospaced = drawn['i'].advance > 0.95F * drawn['M'].advance,
                     .italic = strstr(path, "Italic") != nullptr};
    if (drawn['^'].cover.width == 0) {
        drawn['^'] = own_rupee(loaded->stem, scratch);
    }
    drawn[CR_STRUCK] = drawn['X'];
    for (int code = 0; code < SYNTH_GLYPHS; code++) {
        const synth_glyph *from = &drawn[code];
        glyph *to = &loaded->glyphs[code];
        *to = (glyph){.left = from->left / size,
                      .top = from->top / size,
                      .width = from->cover.width / size,
                      .height = from->cover.height / size};
        float advance = from->advance / size;
        loaded->measures[code] =
            (synth_measures){cr_maxf(to->left, 0), cr_minf(to->left + to->width, advance), advance};
        cr_image cover = from->cover;
        for (int level = 0; level < LEVELS && cover.width > 0; level++) {
            to->levels[level] = synth_pad(&cover, 0, memory);
            cover = halve(&cover, scratch);
        }
    }
    return true;
}

synth_fonts *synth_fonts_open(const synth_sources *sources, cr_error *error) {
    synth_fonts *fonts = calloc(1, sizeof *fonts);
    if (!fonts) {
        cr_fail(error, "out of memory for fonts");
        return nullptr;
    }
    synth_font_file *files = nullptr;
    int count = synth_find_fonts(sources, "print", &fonts->memory, &files, error);
    fonts->list = CR_TAKE(&fonts->memory, font, cr_max(count, 1));
    cr_arena scratch = {};
    for (int i = 0; i < count; i++) {
        fonts->count +=
            load_font(files[i].path, &fonts->memory, &scratch, &fonts->list[fonts->count]);
        cr_arena_reset(&scratch);
    }
    cr_arena_free(&scratch);
    if (fonts->count == 0) {
        if (count >= 0) {
            cr_fail(error,
                    "no fonts to print with: install fonts-liberation2 and fonts-dejavu-core");
        }
        synth_fonts_free(fonts);
        return nullptr;
    }
    return fonts;
}

void synth_fonts_free(synth_fonts *fonts) {
    if (fonts) {
        cr_arena_free(&fonts->memory);
        free(fonts);
    }
}

static int pick_font(const synth_fonts *fonts, bool monospaced, bool italic, cr_random *random) {
    int index = 0;
    for (int attempt = 0; attempt < PICK_TRIES; attempt++) {
        index = cr_below(random, fonts->count);
        if (fonts->list[index].monospaced == monospaced && fonts->list[index].italic == italic) {
            break;
        }
    }
    return index;
}

synth_typeface synth_typeface_pick(const synth_fonts *fonts, bool filled_in, cr_random *random) {
    enum { LASER, TYPEWRITER, DOT_MATRIX, CHECK_WRITER };
    static const int machines[] = {LASER, LASER,      LASER,      LASER,      LASER,
                                   LASER, TYPEWRITER, TYPEWRITER, DOT_MATRIX, CHECK_WRITER};
    int machine = filled_in ? machines[cr_below(random, CR_COUNT(machines))] : LASER;
    bool monospaced = machine == TYPEWRITER || machine == DOT_MATRIX ||
                      cr_chance(random, filled_in ? 0.25F : 0.03F);
    bool italic = machine == LASER && cr_chance(random, filled_in ? 0.04F : 0.08F);
    synth_typeface face = {.font = pick_font(fonts, monospaced, italic, random)};
    face.width = cr_chance(random, 0.5F) ? 1 : cr_uniform(random, 0.78F, 1.15F);
    face.weight = cr_chance(random, 0.5F) ? 0 : cr_uniform(random, -0.008F, 0.022F);
    face.tracking = cr_chance(random, 0.7F) ? 0 : cr_uniform(random, -0.03F, 0.16F);
    face.slant = cr_chance(random, 0.03F) ? cr_uniform(random, 0.12F, 0.25F) : 0;
    face.wear = cr_chance(random, 0.8F) ? 0 : cr_uniform(random, 0.1F, 0.4F);
    if (machine == TYPEWRITER) {
        face.wear = cr_uniform(random, 0.15F, 0.65F);
        face.wobble = cr_uniform(random, 0, 0.05F);
        face.weight = cr_uniform(random, 0, 0.03F);
    } else if (machine == DOT_MATRIX) {
        face.dots = cr_uniform(random, 6.5F, 9.5F);
        face.weight = cr_uniform(random, 0.01F, 0.035F);
    } else if (machine == CHECK_WRITER) {
        face.ribs = cr_uniform(random, 5, 10);
        face.weight = cr_uniform(random, 0.02F, 0.05F);
        face.tracking = cr_uniform(random, 0.05F, 0.3F);
        face.wear = cr_uniform(random, 0, 0.45F);
    }
    return face;
}

// Slant turns about `middle`, the height at which labels are measured.
CR_VECTORIZED static void stamp(const glyph *shape, const synth_mark *mark, float slant,
                                float middle, cr_image *cover, cr_arena *arena) {
    int level = 0;
    float master = MASTER_SIZE_PIXELS;
    for (; level < LEVELS - 1 && master > 1.75F * sqrtf(mark->width * mark->height); level++) {
        master /= 2;
    }
    float left = mark->pen + shape->left * mark->width;
    float top = mark->baseline + shape->top * mark->height;
    float lean = fabsf(slant) * mark->height + 0.5F;
    int first_x = cr_max((int)(left - lean), 0);
    int first_y = cr_max((int)(top - 0.5F), 0);
    int columns =
        cr_min((int)(left + shape->width * mark->width + lean + 1), cover->width) - first_x;
    int rows = cr_min((int)(top + shape->height * mark->height + 1.5F), cover->height) - first_y;
    if (shape->width == 0 || columns <= 0 || rows <= 0) {
        return;
    }
    float *x = CR_TAKE(arena, float, rows *columns);
    float *y = CR_TAKE(arena, float, rows *columns);
    uint8_t *values = CR_TAKE(arena, uint8_t, rows *columns);
    float step_x = master / mark->width;
    float step_y = master / mark->height;
    for (int row = 0; row < rows; row++) {
        float height = first_y + row + 0.5F;
        float start = first_x + 0.5F - left + slant * (height - middle);
        for (int column = 0; column < columns; column++) {
            x[row * columns + column] = (start + column) * step_x;
            y[row * columns + column] = (height - top) * step_y;
        }
    }
    cr_image_gather(&shape->levels[level], 1, x, y, rows * columns, values);
    for (int row = 0; row < rows; row++) {
        uint8_t *restrict out = cover->pixels + (first_y + row) * cover->width + first_x;
        for (int column = 0; column < columns; column++) {
            out[column] = (uint8_t)cr_max(out[column], values[row * columns + column]);
        }
    }
}

// Breaks the ink into the dots of a matrix or the ribs of a check writer.
static void emboss(const synth_typeface *face, synth_ink *ink, cr_random *random) {
    float period = ink->line.frame.size / (face->dots + face->ribs);
    float depth = cr_clampf(0.5F * (period - 1.5F), 0, 0.9F); // finer than this, they run together
    float lean = face->ribs > 0 && cr_chance(random, 0.5F) ? cr_uniform(random, -1, 1) : 0;
    for (int y = 0; y < ink->cover.height; y++) {
        uint8_t *row = ink->cover.pixels + y * ink->cover.width;
        for (int x = 0; x < ink->cover.width; x++) {
            float down = synth_zigzag((y + lean * x) / period);
            float across = face->dots > 0 ? synth_zigzag(x / period) : 0;
            float gap = cr_clampf(1.6F * (down * down + across * across) - 0.5F, 0, 1);
            row[x] = synth_byte(row[x] * (1 - depth * gap));
        }
    }
}

void synth_print(const synth_fonts *fonts, const synth_typeface *face, const synth_request *request,
                 cr_random *random, cr_arena *arena, synth_ink *ink) {
    const font *type = &fonts->list[face->font];
    synth_mark *marks;
    int count = synth_typeset(type->measures, face->width, face->tracking + face->weight, request,
                              arena, ink, &marks);
    cr_arena_mark scratch = cr_arena_here(arena);
    const cr_frame *frame = &ink->line.frame;
    for (int i = 0; i < count; i++) {
        synth_mark mark = marks[i];
        if (mark.character == '_') {
            synth_draw_stroke(&ink->cover, (cr_point){mark.pen, mark.baseline},
                              (cr_point){mark.pen + mark.width, mark.baseline},
                              cr_maxf(0.07F * frame->size, 0.8F), 255);
            continue;
        }
        mark.baseline += face->wobble * frame->size * cr_uniform(random, -1, 1);
        stamp(&type->glyphs[(unsigned char)mark.character % SYNTH_GLYPHS], &mark, face->slant,
              frame->middle, &ink->cover, arena);
        if (mark.character == CR_STRUCK) {
            stamp(&type->glyphs["0358HB"[cr_below(random, 6)] % SYNTH_GLYPHS], &mark, face->slant,
                  frame->middle, &ink->cover, arena);
            stamp(&type->glyphs['#'], &mark, face->slant, frame->middle, &ink->cover, arena);
        }
        cr_arena_rewind(arena, scratch);
    }
    // Light faces must not vanish, nor black ones lose their counters.
    float weight = cr_clampf(face->weight, 0.5F * (THINNEST_STEM - type->stem),
                             cr_maxf(0.5F * (THICKEST_STEM - type->stem), 0));
    if (weight != 0) {
        synth_spread(&ink->cover, weight * frame->size, arena);
    }
    if (face->dots + face->ribs > 0) {
        emboss(face, ink, random);
    }
    if (face->wear > 0) {
        synth_wear(&ink->cover, face->wear, 0.08F * frame->size, random, arena);
    }
}
