// A first look at an image: its polarity, its paper, its ink and the direction of its lines.
// The paper is the reduced image after a morphological closing, which fills in all that is dark and
// thin; ink is what was filled in. Neither depends on even light.
#include "pipeline/stages/page_parts.h"

#include "base/common.h"
#include "base/random.h"
#include "pipeline/image/resize.h"
#include "pipeline/image/warp.h"

enum {
    CLOSING_RADIUS = 4,  // pixels
    MIN_INK_DEPTH = 14,  // grey levels below the paper
    INK_DEPTH_SHARE = 8, // ink also takes one part in this many of the paper's light
    BLACK = 64,          // grey levels
    LIGHT = 144,
    WHITE = 235,

};

static int sample(const cr_image *image, int x, int y) {
    size_t row = cr_clamp(y, 0, image->height - 1);
    return image->pixels[row * image->width + cr_clamp(x, 0, image->width - 1)];
}

// Mostly black, and the rest light and thin. A check on a black surround is light in one piece, and
// a dim photograph has middling greys.
bool cr_page_is_negative(const cr_image *source, const cr_region *region) {
    enum { SAMPLES = 2000, FIRST_LOOK = 64, MIN_LIGHT = 4 };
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
    int middling = SAMPLES - black - light;
    return black > SAMPLES * 3 / 5 && light > MIN_LIGHT + middling / 2 && solid * 4 < light;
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
    int count = survey.paper.width * survey.paper.height;
    int white = 0;
    for (int i = 0; i < count; i++) {
        white += survey.paper.pixels[i] >= WHITE;
    }
    survey.white = white > count * 2 / 5;
    return survey;
}

float cr_page_mean(const cr_image *image, float left, float top, float right, float bottom) {
    int sum = 0;
    int count = 0;
    for (int y = (int)(top * image->height); y < (int)(bottom * image->height); y++) {
        for (int x = (int)(left * image->width); x < (int)(right * image->width); x++) {
            sum += image->pixels[y * image->width + x];
            count++;
        }
    }
    return (float)sum / cr_max(count, 1);
}

// The least of the four margins, since the check itself may reach into some.
int cr_page_grain(const cr_survey *survey) {
    enum { MARGIN_SHARE = 10, DEEPER_SHARE = 12, MAX_GRAIN = 70 }; // one part in; grey levels
    if (survey->white) {
        return 0;
    }
    int width = survey->grey.width;
    int height = survey->grey.height;
    int grain = MAX_GRAIN;
    for (int side = 0; side < 4; side++) {
        int columns = side % 2 == 0 ? width : width / MARGIN_SHARE;
        int rows = side % 2 == 0 ? height / MARGIN_SHARE : height;
        int first = side < 2 ? 0 : (height - rows) * width + width - columns;
        int depths[UINT8_MAX + 1] = {};
        for (int y = 0; y < rows; y += 2) {
            for (int i = first + y * width; i < first + y * width + columns; i += 2) {
                depths[survey->paper.pixels[i] - survey->grey.pixels[i]]++;
            }
        }
        int depth = UINT8_MAX;
        for (int deeper = 0; depth > 0 && deeper <= rows * columns / 4 / DEEPER_SHARE;) {
            deeper += depths[depth--];
        }
        grain = cr_min(grain, depth * 3);
    }
    return grain;
}

CR_VECTORIZED cr_marks cr_page_ink(const cr_survey *survey, int grain, cr_arena *arena) {
    uint8_t least = cr_max(grain, MIN_INK_DEPTH);
    int width = survey->grey.width;
    int height = survey->grey.height;
    const uint8_t *grey = survey->grey.pixels;
    const uint8_t *paper = survey->paper.pixels;
    uint8_t *restrict ink = cr_arena_take(arena, (size_t)width * height);
    for (int i = 0; i < width * height; i++) {
        uint8_t depth = paper[i] - grey[i];
        ink[i] = (depth > least) & (depth > paper[i] / INK_DEPTH_SHARE);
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

void cr_page_keep_writing(cr_marks *marks, const cr_survey *survey, cr_arena *arena) {
    enum { CELL = 8, MIN_NEIGHBOURS = 5, FRAME = 4 }; // pixels, marks, pixels
    const cr_image *paper = &survey->paper;
    float min_paper = cr_page_mean(paper, 0.3F, 0.3F, 0.7F, 0.7F) / 2;
    int columns = paper->width / CELL + 3;
    int *cells = CR_ZEROS(arena, int, columns *(paper->height / CELL + 3));
    cells += columns + 1;
    for (int i = 0; i < marks->count; i++) {
        cells[(int)marks->points[i].y / CELL * columns + (int)marks->points[i].x / CELL]++;
    }
    int count = 0;
    for (int i = 0; i < marks->count; i++) {
        int x = (int)marks->points[i].x;
        int y = (int)marks->points[i].y;
        int neighbours = 0;
        for (int k = 0; k < 9; k++) {
            neighbours += cells[(y / CELL + k / 3 - 1) * columns + x / CELL + k % 3 - 1];
        }
        marks->points[count] = marks->points[i];
        count += neighbours >= MIN_NEIGHBOURS && paper->pixels[y * paper->width + x] >= min_paper &&
                 cr_min(x, paper->width - x) > FRAME && cr_min(y, paper->height - y) > FRAME;
    }
    marks->count = count;
}

// One from each run of marks, at random: a fixed step would line them up by itself.
cr_marks cr_page_thin(cr_marks marks, int most, cr_arena *arena) {
    if (marks.count <= most) {
        return marks;
    }
    cr_marks kept = {most, CR_TAKE(arena, cr_point, most)};
    cr_random random = {};
    for (int i = 0; i < most; i++) {
        kept.points[i] = marks.points[(i * marks.count + cr_below(&random, marks.count)) / most];
    }
    return kept;
}

// Projects the marks along `angle`, and sums the squared differences between nearby bins. Each mark
// is shared between two bins, or the pixel grid itself would look like level lines.
CR_VECTORIZED static float line_up(cr_marks marks, float angle, float bin) {
    enum { BINS = 512, LAG = 2 }; // the bins wrap around
    cr_point across = cr_across(cr_heading(angle));
    float profile[BINS + LAG] = {};
    for (int i = 0; i < marks.count; i++) {
        float at = cr_dot(marks.points[i], across) / bin + 4 * BINS;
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
    const float bin = 2; // pixels; any but the marks' own spacing would beat against it

    float best = around;
    float most = line_up(marks, best, bin);
    int steps = (int)lroundf(reach / first_step);
    for (int halvings = 0; ldexpf(first_step, -halvings) >= precision; halvings++) {
        float centre = best;
        for (int i = -steps; i <= steps; i++) {
            float angle = centre + i * ldexpf(first_step, -halvings);
            float score = i == 0 ? most : line_up(marks, angle, bin);
            if (score > most) {
                most = score;
                best = angle;
            }
        }
        steps = 1;
    }
    if (sharpness != nullptr) {
        *sharpness = most;
    }
    return best;
}
