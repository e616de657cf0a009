// A first look at an image: its polarity, its paper, its ink and the direction of its lines.
// The paper is the reduced image after a morphological closing, which fills in all that is dark and
// thin; ink is what was filled in. Neither depends on even light.
#include "pipeline/stages/page_parts.h"

#include "base/common.h"
#include "pipeline/image/resize.h"
#include "pipeline/image/warp.h"

enum {
    CLOSING_RADIUS = 4,   // pixels
    MIN_INK_DEPTH = 14,   // grey levels below the paper, and at least
    INK_DEPTH_SHARE = 8,  // one part in this many of the paper's
    BLACK = 64,           // grey levels
    LIGHT = 144,          //
    MAX_SKEW_MARKS = 900, // more add time and no precision
};

static int sample(const cr_image *image, int x, int y) {
    size_t row = cr_clamp(y, 0, image->height - 1);
    return image->pixels[row * image->width + cr_clamp(x, 0, image->width - 1)];
}

// Mostly black, and what is light is thin: a check on a black surround is light in one piece.
bool cr_page_is_negative(const cr_image *source, const cr_region *region) {
    enum { SAMPLES = 2000, FIRST_LOOK = 64 };
    const cr_point stride = {0.7548777F, 0.5698403F}; // covers a square evenly, with no period
    float map[9];
    cr_homography_onto(region->corners, 1, 1, map);
    int reach = 2 + (int)(cr_maxf(cr_region_width(region), cr_region_height(region)) / 100);
    int black = 0;
    int light = 0;
    int solid = 0;
    for (int i = 1; i <= SAMPLES; i++) {
        cr_point at = {i * stride.x - (int)(i * stride.x), i * stride.y - (int)(i * stride.y)};
        at = cr_homography_apply(map, at);
        int x = (int)at.x;
        int y = (int)at.y;
        int grey = sample(source, x, y);
        black += grey < BLACK;
        if (i == FIRST_LOOK && black < FIRST_LOOK / 3) {
            return false;
        }
        if (grey > LIGHT) {
            light++;
            solid += sample(source, x - reach, y - reach) >= BLACK &&
                     sample(source, x + reach, y - reach) >= BLACK &&
                     sample(source, x - reach, y + reach) >= BLACK &&
                     sample(source, x + reach, y + reach) >= BLACK;
        }
    }
    return black > SAMPLES * 3 / 5 && solid * 4 < light;
}

cr_image cr_page_invert(const cr_image *image, cr_arena *arena) {
    size_t count = (size_t)image->width * image->height;
    const uint8_t *in = image->pixels;
    uint8_t *out = cr_arena_take(arena, count);
    for (size_t i = 0; i < count; i++) {
        out[i] = ~in[i];
    }
    return (cr_image){image->width, image->height, out};
}

// The inverse of the lightest pixel in the square around each; twice over, that is a closing.
// `out` may be `in`.
CR_VECTORIZED static void spread_and_invert(cr_image in, cr_image out, cr_arena *arena) {
    enum { WINDOW = 2 * CLOSING_RADIUS + 1 };
    cr_arena_mark mark = cr_arena_here(arena);
    int stride = in.width + CLOSING_RADIUS;
    int count = stride * in.height;
    uint8_t *restrict padded = cr_arena_zeros(arena, count + (WINDOW + 1) * stride + WINDOW);
    uint8_t *restrict tall = cr_arena_take(arena, count + WINDOW);
    uint8_t *restrict wide = cr_arena_take(arena, count);
    for (int y = 0; y < in.height; y++) {
        memcpy(padded + (y + CLOSING_RADIUS) * stride + CLOSING_RADIUS, in.pixels + y * in.width,
               in.width);
    }
    for (int i = 0; i < count + WINDOW; i++) {
        uint8_t most = 0;
        for (int k = 0; k < WINDOW; k++) {
            most = padded[i + k * stride] > most ? padded[i + k * stride] : most;
        }
        tall[i] = most;
    }
    for (int i = 0; i < count; i++) {
        uint8_t most = 0;
        for (int k = 0; k < WINDOW; k++) {
            most = tall[i + k] > most ? tall[i + k] : most;
        }
        wide[i] = ~most;
    }
    for (int y = 0; y < in.height; y++) {
        memcpy(out.pixels + y * in.width, wide + y * stride, in.width);
    }
    cr_arena_rewind(arena, mark);
}

cr_survey cr_page_survey(const cr_image *source, int length, cr_arena *arena) {
    cr_survey survey = {.grey = *source};
    int block = (cr_max(source->width, source->height) + length - 1) / length;
    if (block > 1) {
        survey.grey = cr_image_resize(source, cr_max(1, source->width / block),
                                      cr_max(1, source->height / block), arena);
    }
    cr_region whole = cr_region_whole(source);
    if (cr_page_is_negative(source, &whole)) {
        survey.grey = cr_page_invert(&survey.grey, arena);
    }
    survey.paper = cr_image_new(arena, survey.grey.width, survey.grey.height, 0);
    spread_and_invert(survey.grey, survey.paper, arena);
    spread_and_invert(survey.paper, survey.paper, arena);
    return survey;
}

CR_VECTORIZED cr_marks cr_page_ink(const cr_survey *survey, cr_arena *arena) {
    int width = survey->grey.width;
    int height = survey->grey.height;
    const uint8_t *grey = survey->grey.pixels;
    const uint8_t *paper = survey->paper.pixels;
    uint8_t *restrict ink = cr_arena_take(arena, (size_t)width * height);
    for (int i = 0; i < width * height; i++) {
        uint8_t depth = paper[i] - grey[i];
        ink[i] = (depth > MIN_INK_DEPTH) & (depth > paper[i] / INK_DEPTH_SHARE);
    }
    cr_marks marks = {0, CR_TAKE(arena, cr_point, width * height / 4 + 1)};
    for (int y = 1; y < height; y += 2) {
        const uint8_t *below = ink + y * width;
        const uint8_t *above = below - width;
        for (int x = 1; x < width; x += 2) {
            int upper = above[x - 1] | above[x];
            int lower = below[x - 1] | below[x];
            marks.points[marks.count] = (cr_point){x, y + 0.5F * (lower - upper)};
            marks.count += upper | lower;
        }
    }
    return marks;
}

// Projects the marks along `angle`, and sums the squared differences between nearby bins. Each mark
// is shared between two bins, or the pixel grid itself would look like level lines.
CR_VECTORIZED static float line_up(const cr_point *points, int count, float angle, float bin) {
    enum { BINS = 512, LAG = 2 }; // the bins wrap around
    cr_point across = cr_across(cr_heading(angle));
    float profile[BINS + LAG] = {0};
    for (int i = 0; i < count; i++) {
        float at = cr_dot(points[i], across) / bin + 4 * BINS;
        float share = at - (int)at;
        profile[(int)at & (BINS - 1)] += 1 - share;
        profile[((int)at + 1) & (BINS - 1)] += share;
    }
    memcpy(profile + BINS, profile, LAG * sizeof *profile);
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < BINS; i++) {
        sum += (profile[i + LAG] - profile[i]) * (profile[i + LAG] - profile[i]);
    }
    return sum;
}

float cr_page_skew(cr_marks marks, float around, float reach, float precision, float *sharpness) {
    const float first_step = 2 * CR_DEGREE;
    const float bin = 2.5F; // pixels
    cr_point points[MAX_SKEW_MARKS];
    int count = cr_min(marks.count, MAX_SKEW_MARKS);
    for (int i = 0; i < count; i++) {
        points[i] = marks.points[i * marks.count / count];
    }
    float best = around;
    float most = line_up(points, count, best, bin);
    int steps = (int)lroundf(reach / first_step);
    for (int halvings = 0; ldexpf(first_step, -halvings) >= precision; halvings++) {
        float centre = best;
        for (int i = -steps; i <= steps; i++) {
            float angle = centre + i * ldexpf(first_step, -halvings);
            float score = i == 0 ? most : line_up(points, count, angle, bin);
            if (score > most) {
                most = score;
                best = angle;
            }
        }
        steps = 1;
    }
    if (sharpness != NULL) {
        *sharpness = most;
    }
    return best;
}
