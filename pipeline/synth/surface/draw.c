#include "pipeline/synth/surface/draw.h"

#include "pipeline/synth/surface/filter.h"
#include "pipeline/synth/surface/paper.h"
#include "pipeline/synth/surface/texture.h"

enum { GRID = 8, CURVE_STEPS = 3 };

// Each covered pixel p moves towards `keep` * p + `add`.
CR_VECTORIZED static void stroke(cr_image *image, cr_point from, cr_point to, float width,
                                 float keep, float add) {
    float reach = 0.5F * width + 0.5F;
    float most = cr_minf(width, 1);
    float dx = to.x - from.x;
    float dy = to.y - from.y;
    float per_length = 1 / (dx * dx + dy * dy + 1e-6F);
    float per_dy = 1 / (fabsf(dy) < 1e-3F ? 1e-3F : dy);
    int top = cr_max((int)(cr_minf(from.y, to.y) - reach + 0.5F), 0);
    int bottom = cr_min((int)(cr_maxf(from.y, to.y) + reach + 0.5F), image->height);
    for (int y = top; y < bottom; y++) {
        float v = y + 0.5F - from.y;
        float enter = dx * cr_clampf((v - reach) * per_dy, 0, 1);
        float leave = dx * cr_clampf((v + reach) * per_dy, 0, 1);
        int left = cr_max((int)(from.x + cr_minf(enter, leave) - reach + 0.5F), 0);
        int right = cr_min((int)(from.x + cr_maxf(enter, leave) + reach + 0.5F), image->width);
        uint8_t *row = image->pixels + y * image->width;
        for (int x = left; x < right; x++) {
            float u = x + 0.5F - from.x;
            float along = cr_clampf((u * dx + v * dy) * per_length, 0, 1);
            float off_x = u - along * dx;
            float off_y = v - along * dy;
            float share = cr_clampf(reach - sqrtf(off_x * off_x + off_y * off_y), 0, most);
            row[x] = (uint8_t)(int)(row[x] + share * ((keep - 1) * row[x] + add) + 0.5F);
        }
    }
}

void synth_draw_stroke(cr_image *cover, cr_point from, cr_point to, float width, uint8_t level) {
    stroke(cover, from, to, width, 0, level);
}

void synth_rule(cr_image *page, cr_point from, cr_point to, float width, float darkness) {
    stroke(page, from, to, width, 1 - cr_clampf(darkness, 0, 1), 0);
}

static cr_point between(cr_point from, cr_point to, float share) {
    return (cr_point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

static cr_point grid_point(const char *digits, synth_area area) {
    return (cr_point){area.left + area.width * (digits[0] - '0') / GRID,
                      area.top + area.height * (digits[1] - '0') / GRID};
}

void synth_draw_path(cr_image *cover, const char *path, synth_area area, float width,
                     uint8_t level) {
    while (*path) {
        bool rounded = *path == '~';
        path += rounded;
        int count = (int)strcspn(path, " ") / 2;
        cr_point pen = grid_point(path, area);
        for (int i = count > 1; i < (rounded ? count - 1 : count); i++) {
            cr_point start = pen;
            cr_point corner = grid_point(path + 2 * i, area);
            cr_point end = rounded ? between(corner, grid_point(path + 2 * i + 2, area),
                                             i == count - 2 ? 1 : 0.5F)
                                   : corner;
            int steps = rounded ? CURVE_STEPS : 1;
            for (int step = 1; step <= steps; step++) {
                float t = (float)step / steps;
                cr_point next = between(between(start, corner, t), between(corner, end, t), t);
                synth_draw_stroke(cover, pen, next, width, level);
                pen = next;
            }
        }
        path += 2 * count;
        path += *path == ' ';
    }
}

void synth_draw_character(cr_image *cover, char character, synth_area area, float width,
                          uint8_t level, cr_random *random) {
    static const char *const digits[] = {
        "~40808888080040",         "225058",   "~021070844508 0888",
        "~0120708334 ~3484882807", "68600686", "701004 ~045285782807",
        "~711004188886731305",     "008038",   "~441310707344 ~440408888444",
        "~177884700002157583"};
    static const char *const capitals[] = {"084088 2666",
                                           "0008 ~00808404 ~04848808",
                                           "~816000086887",
                                           "0008 ~00808808",
                                           "80000888 0464",
                                           "0008 8088 0484",
                                           "4048",
                                           "0008 800488",
                                           "000888",
                                           "0800458088",
                                           "08008880",
                                           "0800 ~00808404 4488",
                                           "~81200003858807",
                                           "0080 4048",
                                           "004880"};
    synth_draw_path(cover,
                    character >= '0' && character <= '9'
                        ? digits[character - '0']
                        : capitals[cr_below(random, CR_COUNT(capitals))],
                    area, width, level);
}

void synth_draw_word(cr_image *cover, int count, synth_area area, uint8_t level,
                     cr_random *random) {
    float pitch = area.width / count;
    float width = cr_minf(area.height, pitch) * cr_uniform(random, 0.09F, 0.24F);
    for (int i = 0; i < count; i++) {
        synth_area letter = {area.left + i * pitch + 0.6F * width, area.top + width / 2,
                             0.85F * pitch - width, area.height - width};
        synth_draw_character(cover, 'A', letter, width, level, random);
    }
}

CR_VECTORIZED static void thin_row(uint8_t *restrict row, const float *restrict noise, int width,
                                   float wear) {
    for (int x = 0; x < width; x++) {
        row[x] = (uint8_t)(int)(row[x] * (1 - wear * cr_clampf(0.3F + noise[x], 0, 1)));
    }
}

void synth_wear(cr_image *cover, float wear, float grain, cr_random *random, cr_arena *arena) {
    cr_arena_mark mark = cr_arena_here(arena);
    synth_noise fine = synth_noise_new(cover->width, grain, grain, random, arena);
    synth_noise broad = synth_noise_new(cover->width, 14 * grain, 8 * grain, random, arena);
    float *noise = CR_TAKE(arena, float, cover->width);
    for (int y = 0; y < cover->height; y++) {
        synth_noise_row(&fine, y, 0, 0.55F, noise);
        synth_noise_row(&broad, y, 1, 0.4F, noise);
        thin_row(cover->pixels + y * cover->width, noise, cover->width, wear);
    }
    cr_arena_rewind(arena, mark);
}

CR_VECTORIZED void synth_lay_ink(cr_image *page, const cr_image *cover, int x, int y,
                                 float darkness) {
    uint16_t strength = (uint16_t)(256 * cr_clampf(darkness, 0, 1));
    int first = cr_max(0, -x);
    int count = cr_min(cover->width, page->width - x) - first;
    int rows = count > 0 ? cr_min(cover->height, page->height - y) : 0;
    for (int row = cr_max(0, -y); row < rows; row++) {
        const uint8_t *restrict ink = cover->pixels + row * cover->width + first;
        uint8_t *restrict out = page->pixels + (y + row) * page->width + x + first;
        for (int i = 0; i < count; i++) {
            uint16_t light = 256 - ((uint16_t)(ink[i] * strength) >> 8);
            out[i] = (uint16_t)(out[i] * light) >> 8;
        }
    }
}

CR_VECTORIZED void synth_shade(cr_image *page, cr_point top_left, cr_point bottom_right, float grey,
                               float opacity) {
    int left = cr_max((int)lroundf(top_left.x), 0);
    int right = cr_min((int)lroundf(bottom_right.x), page->width);
    int bottom = cr_min((int)lroundf(bottom_right.y), page->height);
    for (int y = cr_max((int)lroundf(top_left.y), 0); y < bottom; y++) {
        uint8_t *row = page->pixels + y * page->width;
        for (int x = left; x < right; x++) {
            row[x] = synth_byte(row[x] + opacity * (grey - row[x]));
        }
    }
}
