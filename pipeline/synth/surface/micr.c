// E-13B is drawn on a grid of 0.013 inch squares, nine high and up to seven wide, with each
// character set against the right of a 0.125 inch position. Here a character is bars that do not
// overlap. Blurring their sum and cutting it at a level rounds the corners and sets the weight.
#include "pipeline/synth/surface/print.h"

#include "pipeline/stages/alphabet.h"
#include "pipeline/synth/surface/draw.h"
#include "pipeline/synth/surface/filter.h"
#include "pipeline/synth/surface/typeset.h"

// In tenths of a square.
enum { HEIGHT = 90, WIDEST = 70, MAX_BARS = 12, FIRST_SYMBOL = 10 };
constexpr float PITCH_IN_SIZES = 0.125F / 0.117F;

typedef struct {
    uint8_t width;
    struct {
        uint8_t left, top, right, bottom;
    } bars[MAX_BARS];
} outline;

static const char alphabet[] = CR_MICR_ALPHABET;

// In the order of the alphabet.
// clang-format off
static const outline outlines[] = {
    {70, {{10, 0, 60, 10}, {10, 80, 60, 90}, {0, 10, 10, 80}, {60, 10, 70, 80},
          {4, 4, 10, 10}, {60, 4, 66, 10}, {4, 80, 10, 86}, {60, 80, 66, 86},
          {10, 10, 14, 14}, {56, 10, 60, 14}, {10, 76, 14, 80}, {56, 76, 60, 80}}},
    {40, {{0, 0, 20, 10}, {10, 10, 20, 50}, {0, 50, 40, 90}}},
    {40, {{0, 0, 40, 10}, {30, 10, 40, 40}, {0, 40, 40, 50}, {0, 50, 10, 80}, {0, 80, 40, 90}}},
    {50, {{0, 0, 40, 10}, {30, 10, 40, 40}, {0, 40, 40, 50}, {40, 45, 50, 50}, {30, 50, 50, 80},
          {0, 80, 50, 90}}},
    {60, {{0, 0, 20, 70}, {20, 60, 40, 70}, {40, 50, 60, 90}}},
    {50, {{0, 0, 50, 10}, {0, 10, 10, 40}, {0, 40, 50, 50}, {40, 50, 50, 80}, {0, 80, 50, 90}}},
    {60, {{0, 0, 40, 10}, {30, 10, 40, 25}, {0, 10, 10, 50}, {0, 50, 60, 60}, {0, 60, 10, 80},
          {50, 60, 60, 80}, {0, 80, 60, 90}}},
    {50, {{0, 0, 50, 10}, {0, 10, 10, 30}, {40, 10, 50, 38}, {30, 32, 40, 43}, {20, 37, 30, 90}}},
    {70, {{10, 0, 60, 10}, {10, 10, 20, 40}, {50, 10, 60, 40}, {10, 40, 60, 50}, {0, 45, 10, 50},
          {60, 45, 70, 50}, {0, 50, 20, 80}, {50, 50, 70, 80}, {0, 80, 70, 90}}},
    {60, {{0, 0, 60, 10}, {0, 10, 10, 40}, {50, 10, 60, 40}, {0, 40, 60, 50}, {40, 50, 60, 90}}},
    {70, {{0, 15, 20, 75}, {40, 0, 70, 30}, {40, 60, 70, 90}}},
    {70, {{0, 50, 20, 90}, {30, 25, 40, 65}, {50, 0, 70, 40}}},
    {70, {{0, 15, 10, 75}, {20, 15, 30, 75}, {40, 5, 70, 45}}},
    {70, {{0, 25, 20, 65}, {30, 25, 50, 65}, {60, 25, 70, 65}}},
};
// clang-format on

typedef struct {
    float rounding; // width of the blur, in pixels
    float spread;   // added to each side of a bar, in pixels
} press;

// The share of a window `span` wide about `centre` that lies between `low` and `high`.
static inline float overlap(float centre, float span, float low, float high) {
    return cr_maxf(cr_minf(centre + span / 2, high) - cr_maxf(centre - span / 2, low), 0) / span;
}

static void draw_outline(const outline *shape, synth_area area, press ink, cr_image *cover,
                         cr_arena *arena) {
    cr_arena_mark mark = cr_arena_here(arena);
    float reach = ink.rounding / 2 + 1;
    int left = cr_max((int)(area.left - reach), 0);
    int columns = cr_max(cr_min((int)(area.left + area.width + reach + 1), cover->width) - left, 0);
    float unit_x = area.width / shape->width;
    float unit_y = area.height / HEIGHT;
    float *across = CR_TAKE(arena, float, (MAX_BARS + 1) * columns);
    float *sum = across + MAX_BARS * columns;
    int bars = 0;
    for (; bars < MAX_BARS && shape->bars[bars].right > 0; bars++) {
        for (int x = 0; x < columns; x++) {
            across[bars * columns + x] =
                overlap(left + x + 0.5F - area.left, ink.rounding, shape->bars[bars].left * unit_x,
                        shape->bars[bars].right * unit_x);
        }
    }
    float level = cr_maxf(0.5F - ink.spread / ink.rounding, 0.12F);
    float gain = cr_maxf(ink.rounding, 0.5F / cr_minf(level, 1 - level));
    int bottom = cr_min((int)(area.top + area.height + reach + 1), cover->height);
    for (int y = cr_max((int)(area.top - reach), 0); y < bottom; y++) {
        memset(sum, 0, sizeof *sum * (size_t)columns);
        for (int bar = 0; bar < bars; bar++) {
            float down = overlap(y + 0.5F - area.top, ink.rounding, shape->bars[bar].top * unit_y,
                                 shape->bars[bar].bottom * unit_y);
            for (int x = 0; down > 0 && x < columns; x++) {
                sum[x] += down * across[bar * columns + x];
            }
        }
        uint8_t *row = cover->pixels + y * cover->width + left;
        for (int x = 0; x < columns; x++) {
            row[x] = (uint8_t)cr_max(row[x], synth_byte(255 * ((sum[x] - level) * gain + 0.5F)));
        }
    }
    cr_arena_rewind(arena, mark);
}

void synth_print_micr(const synth_request *request, cr_random *random, cr_arena *arena,
                      synth_ink *ink) {
    // Specimens imitate E-13B with other proportions, or put its symbols round ordinary digits.
    bool loose = cr_chance(random, 0.14F);
    bool plain_digits = loose && cr_chance(random, 0.3F);
    float evenness = loose ? cr_uniform(random, 0, 1) : 0; // 1 gives all digits one width
    float stretch = loose ? cr_uniform(random, 0.8F, 1.12F) : cr_uniform(random, 0.98F, 1.02F);
    float alignment = loose ? 0.5F : 1;

    int count = (int)strlen(request->text);
    float size = request->size;
    float pitch = request->pitch > 0 ? request->pitch : PITCH_IN_SIZES * size;
    if (request->max_width > 0 && pitch * count > request->max_width) {
        size *= request->max_width / (pitch * count);
        pitch = request->max_width / count;
    }
    synth_ink_begin(ink, pitch * count, size, arena);
    float square = size / 9;
    float unit = cr_minf(stretch * size / HEIGHT, 0.86F * pitch / WIDEST);
    float origin = ink->line.frame.left - (pitch - WIDEST * unit) / 2;
    float top = ink->line.frame.middle - size / 2;
    press style = {.rounding = cr_maxf(square * cr_uniform(random, 0.7F, 1.35F), 1)};
    style.spread = square * cr_uniform(random, -0.12F, cr_chance(random, 0.25F) ? 0.45F : 0.18F);
    float drift = 0;
    for (int i = 0; i < count; i++) {
        const char *known = strchr(alphabet, request->text[i]);
        if (!known) {
            // Fields are often printed in separate passes.
            drift = cr_chance(random, 0.3F) ? square * cr_uniform(random, -0.6F, 0.6F) : drift;
            continue;
        }
        int index = (int)(known - alphabet);
        const outline *shape = &outlines[index];
        bool digit = index < FIRST_SYMBOL;
        float evened = !digit ? 0 : plain_digits ? 1 : evenness;
        float width = unit * (shape->width + evened * (62 - shape->width));
        float left = origin + (i + 1) * pitch - WIDEST * unit + alignment * (WIDEST * unit - width);
        if (digit && plain_digits) {
            float pen = 1.05F * square + style.spread;
            synth_area inner = {left + pen / 2, top + pen / 2, width - pen, size - pen};
            synth_draw_character(&ink->cover, *known, inner, pen, 255, random);
        } else {
            draw_outline(shape, (synth_area){left, top + drift, width, size}, style, &ink->cover,
                         arena);
        }
        synth_ink_label(ink, *known, left, left + width);
    }
    if (cr_chance(random, 0.3F)) {
        synth_wear(&ink->cover, cr_uniform(random, 0.2F, 0.85F), 1.3F * square, random, arena);
    }
}
