// Finds pieces of paper by their outlines. Any two pairs of roughly parallel edges make a figure,
// which scores by the length of outline that shows, less the length that does not. So a shadow's
// edge or a tinted panel loses to the whole sheet, and the grain of a desk closes no outline.
#include "pipeline/stages/page_parts.h"

#include "base/common.h"

#include <stdlib.h>

constexpr float MIN_PARALLEL = 0.93F;       // cosine between opposite sides
constexpr float MAX_OBLIQUE = 0.42F;        // cosine between adjacent sides
constexpr float MIN_SIDE_SEEN = 0.4F;       // share of each side
constexpr float MIN_CLEAN_SIDE_SEEN = 0.8F; // on plain white, where the ink is a safer guide
constexpr float MIN_OUTLINE_SEEN = 0.7F;    // share of all sides within the image
constexpr float MIN_WIDTH = 0.2F;           // share of the image's long side
constexpr float MIN_HEIGHT = 0.07F;
constexpr float MAX_OUTSIDE = 0.08F;   // how far a corner may be out of the picture
constexpr float MIN_PAGE_WIDTH = 0.4F; // for a sheet that is not shaped like a check
constexpr float MIN_ASPECT = 1.7F;     // of a check in perspective
constexpr float MAX_ASPECT = 3.5F;
constexpr float MIN_CROPPED_STEP = 50; // grey levels, where the image's side closes an outline
constexpr float MIN_CROPPED_SEEN = 0.88F;
constexpr float MAX_CROPPED_OBLIQUE = 0.07F;
enum { MAX_FIGURES = 2048 };

typedef struct {
    cr_sheet sheet;
    float score, area;
    float seen;     // share of the outline
    float contrast; // the faintest side's, in grey levels

    bool check_shaped;
} figure;

typedef struct {
    cr_edge edges[CR_MAX_EDGES];
    // How far along the first edge the second crosses it; NAN unless that may be a corner.
    float crossing[CR_MAX_EDGES][CR_MAX_EDGES];
    int edge_count;
    float length; // of the image
    bool on_white;
    figure figures[MAX_FIGURES];
    int count;
} search;

static cr_point point_on(const cr_edge *edge, float at) {
    return (cr_point){edge->start.x + at * edge->along.x, edge->start.y + at * edge->along.y};
}

static float find_crossing(const cr_edge *a, const cr_edge *b, const cr_region *bounds) {
    bool cropped = a->seen == nullptr || b->seen == nullptr;
    if (fabsf(cr_dot(a->along, b->along)) > (cropped ? MAX_CROPPED_OBLIQUE : MAX_OBLIQUE)) {
        return NAN;
    }
    cr_point normal = cr_across(b->along);
    float at = (cr_dot(b->start, normal) - cr_dot(a->start, normal)) / cr_dot(a->along, normal);
    return cr_region_holds(bounds, point_on(a, at)) ? at : NAN;
}

// The mean of an edge's running sums, between two places on it.
static float mean_between(const cr_edge *edge, const float *sums, float from, float to) {
    return (sums[cr_clamp((int)to, 0, edge->length)] - sums[cr_clamp((int)from, 0, edge->length)]) /
           (to - from);
}

// Whether enough of edge `side` shows between edges `a` and `b`.
static bool is_side(const search *s, int side, int a, int b) {
    float from = s->crossing[side][a];
    float to = s->crossing[side][b];
    const cr_edge *edge = &s->edges[side];
    float least = s->on_white ? MIN_CLEAN_SIDE_SEEN : MIN_SIDE_SEEN;
    return fabsf(to - from) > MIN_HEIGHT * s->length && // false for NAN
           (edge->seen == nullptr || mean_between(edge, edge->seen, from, to) > least);
}

static void consider(search *s, const int sides[4]) {
    cr_region region;
    for (int i = 0; i < 4; i++) {
        region.corners[i] =
            point_on(&s->edges[sides[i]], s->crossing[sides[i]][sides[(i + 3) % 4]]);
    }
    cr_point centre = cr_region_centre(&region);
    if (!cr_region_holds(&region, centre)) {
        return; // anticlockwise, or twisted
    }
    figure f = {.sheet = {cr_region_lengthwise(&region), true}};
    float width = cr_region_width(&f.sheet.region);
    float height = cr_region_height(&f.sheet.region);
    float outline = 0;
    float least_step = INFINITY;
    float most_step = -INFINITY;
    int cropped = 0;
    for (int i = 0; i < 4; i++) {
        const cr_edge *edge = &s->edges[sides[i]];
        if (edge->seen == nullptr) {
            cropped++;
            continue;
        }
        float from = s->crossing[sides[i]][sides[(i + 3) % 4]];
        float to = s->crossing[sides[i]][sides[(i + 1) % 4]];
        float length = fabsf(to - from);
        float inward_step = mean_between(edge, edge->step, from, to) * (to > from ? 1 : -1);
        outline += length;
        f.seen += length * mean_between(edge, edge->seen, from, to);
        least_step = cr_minf(least_step, inward_step);
        most_step = cr_maxf(most_step, inward_step);
        f.sheet.light &= inward_step > 0 || length < (width + height) / 2;
    }
    f.score = f.seen - 2 * (outline - f.seen);
    f.area = width * height;
    f.contrast = f.sheet.light ? least_step : -most_step;
    f.check_shaped = width > MIN_ASPECT * height;
    bool plausible = f.check_shaped ? width > MIN_WIDTH * s->length && width < MAX_ASPECT * height
                                    : width > MIN_PAGE_WIDTH * s->length && least_step > 0;
    if (s->on_white) { // with even light, sides that step different ways belong to different sheets
        plausible &= least_step > 0 || most_step < 0;
    }
    f.seen /= cr_maxf(outline, 1);
    if (cropped > 0) { // a shadow or a desk's edge could do as much, so the rest must be plain
        plausible &= f.seen > MIN_CROPPED_SEEN &&
                     (least_step > MIN_CROPPED_STEP || (s->on_white && most_step < 0));
    }
    if (plausible && f.seen > MIN_OUTLINE_SEEN && s->count < MAX_FIGURES) {
        s->figures[s->count++] = f;
    }
}

static bool parallel(const search *s, int a, int b) {
    return fabsf(cr_dot(s->edges[a].along, s->edges[b].along)) > MIN_PARALLEL;
}

// Closes the opposite edges `a` and `b` in every way. `a` is the figure's first edge in the list.
static void close_pair(search *s, int a, int b) {
    int ends[CR_MAX_EDGES];
    int count = 0;
    for (int end = a + 1; end < s->edge_count; end++) {
        if (is_side(s, end, a, b)) {
            ends[count++] = end;
        }
    }
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < count; j++) {
            int c = ends[i];
            int d = ends[j];
            if (parallel(s, c, d) && is_side(s, a, c, d) && is_side(s, b, c, d)) {
                consider(s, (const int[]){a, c, b, d});
            }
        }
    }
}

// Checks laid side by side make a larger outline between them. Unlike the parts of one sheet, each
// stands out from the surround on all its sides.
static bool is_group(const search *s, const figure *outer) {
    const float max_share = 0.5F;
    const float min_total_share = 0.55F;
    const cr_region *members[CR_MAX_REGIONS];
    int count = 0;
    float total = 0;
    for (int i = 0; i < s->count && count < CR_MAX_REGIONS; i++) {
        const figure *f = &s->figures[i];
        bool member = f->check_shaped && f->sheet.light == outer->sheet.light &&
                      f->area < max_share * outer->area && f->seen > outer->seen - 0.1F &&
                      f->contrast > outer->contrast / 2 &&
                      cr_region_holds(&outer->sheet.region, cr_region_centre(&f->sheet.region));
        for (int j = 0; j < count && member; j++) {
            member = !cr_regions_overlap(members[j], &f->sheet.region);
        }
        if (member) {
            members[count++] = &f->sheet.region;
            total += f->area;
        }
    }
    return total > min_total_share * outer->area;
}

static int by_score(const void *a, const void *b) {
    float difference = ((const figure *)b)->score - ((const figure *)a)->score;
    return (difference > 0) - (difference < 0);
}

int cr_page_sheets(const cr_survey *survey, cr_arena *arena, cr_sheet sheets[CR_MAX_REGIONS]) {
    cr_arena_mark mark = cr_arena_here(arena);
    search *s = CR_TAKE(arena, search, 1);
    s->count = 0;
    s->on_white = survey->white;
    s->length = cr_max(survey->paper.width, survey->paper.height);
    s->edge_count = cr_page_edges(&survey->paper, arena, s->edges);
    cr_region whole = cr_region_whole(&survey->paper);
    cr_region bounds =
        cr_region_part(&whole, -MAX_OUTSIDE, -MAX_OUTSIDE, 1 + MAX_OUTSIDE, 1 + MAX_OUTSIDE);
    for (int a = 0; a < s->edge_count; a++) {
        for (int b = 0; b < s->edge_count; b++) {
            s->crossing[a][b] = find_crossing(&s->edges[a], &s->edges[b], &bounds);
        }
    }
    for (int a = 0; a < s->edge_count; a++) {
        for (int b = a + 1; b < s->edge_count; b++) {
            if (parallel(s, a, b)) {
                close_pair(s, a, b);
            }
        }
    }
    qsort(s->figures, s->count, sizeof *s->figures, by_score);
    int count = 0;
    for (int i = 0; i < s->count && count < CR_MAX_REGIONS; i++) {
        bool apart = true;
        for (int j = 0; j < count && apart; j++) {
            apart = !cr_regions_overlap(&sheets[j].region, &s->figures[i].sheet.region);
        }
        if (apart && !is_group(s, &s->figures[i])) {
            sheets[count++] = s->figures[i].sheet;
        }
    }
    cr_arena_rewind(arena, mark);
    return count;
}
