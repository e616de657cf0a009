// Finds the straight lines along which the paper's brightness steps. Each point of steepest change
// votes for the lines that run about square to its gradient (a Hough transform). The line with the
// most votes is fitted to its points, whose votes are then taken back, and so on.
#include "pipeline/stages/page_parts.h"

#include "base/common.h"

#include <stdlib.h>

enum {
    REACH = 2,        // pixels each way that a gradient looks at
    GAIN = 10,        // a gradient's size for a step of one grey level
    MIN_STEP = 4,     // grey levels
    NOISE_FACTOR = 3, // a step is this many times the image's median gradient
    ANGLES = 180,
    VOTE_SPREAD = 5, // degrees each way
    BIN_WIDTH = 2,   // pixels
    MIN_POINTS = 20,
    MAX_WEIGHT = 4, // votes for a strong point
    FAIR_SHARE = 3, // lines in one direction, after which its votes count half
};
constexpr float ON_LINE = 1.75F;    // pixels
constexpr float MIN_SQUARE = 0.92F; // the cosine between a gradient and its line's normal

typedef struct {
    cr_point at; // from the image's centre
    cr_point normal;
    float step;
    int angle;  // of the normal, in degrees from 0 to 179
    int weight; // 0 once its votes are taken back
} edge_point;

typedef struct {
    edge_point *points;
    int count;
    int bins; // for each angle
    int16_t *votes;
    cr_point normals[ANGLES];
    int winners[ANGLES]; // how many lines run about this way
} ballot;

typedef struct {
    cr_point normal;
    float offset;
} line;

typedef struct {
    int16_t *x, *y, *size;
} gradients;

CR_VECTORIZED static gradients find_gradients(const cr_image *image, cr_arena *arena) {
    int width = image->width;
    int count = width * image->height;
    const uint8_t *p = image->pixels;
    int16_t *restrict tall = CR_ZEROS(arena, int16_t, count);
    int16_t *restrict rise = CR_ZEROS(arena, int16_t, count);
    for (int i = REACH * width; i < count - REACH * width; i++) {
        int above = p[i - 2 * width] + p[i - width];
        int below = p[i + 2 * width] + p[i + width];
        tall[i] = above + p[i] + below;
        rise[i] = below - above;
    }
    int16_t *restrict x = CR_ZEROS(arena, int16_t, count);
    int16_t *restrict y = CR_ZEROS(arena, int16_t, count);
    int16_t *restrict size = CR_ZEROS(arena, int16_t, count);
    for (int i = REACH; i < count - REACH; i++) {
        x[i] = tall[i + 2] + tall[i + 1] - tall[i - 1] - tall[i - 2];
        y[i] = rise[i - 2] + rise[i - 1] + rise[i] + rise[i + 1] + rise[i + 2];
        size[i] = (int16_t)sqrtf(x[i] * x[i] + y[i] * y[i]);
    }
    return (gradients){x, y, size};
}

static int least_gradient(const int16_t *sizes, int count) {
    enum { LEVELS = 256, STRIDE = 13 };
    int histogram[LEVELS] = {};
    for (int i = 0; i < count; i += STRIDE) {
        histogram[cr_min(sizes[i], LEVELS - 1)]++;
    }
    int median = 0;
    for (int below = histogram[0]; below < count / STRIDE / 2; below += histogram[median]) {
        median++;
    }
    return cr_max(MIN_STEP * GAIN, NOISE_FACTOR * median);
}

static void find_points(const cr_image *paper, ballot *box, cr_arena *arena) {
    int width = paper->width;
    gradients g = find_gradients(paper, arena);
    int least = least_gradient(g.size, width * paper->height);
    int capacity = 0;
    for (int y = REACH + 1; y < paper->height - REACH - 1; y++) {
        for (int x = REACH + 1; x < width - REACH - 1; x++) {
            int i = y * width + x;
            int size = g.size[i];
            if (size < least) {
                continue;
            }
            int next = abs(g.x[i]) > abs(g.y[i]) ? 1 : width;
            if (size < g.size[i - next] || size <= g.size[i + next]) {
                continue;
            }
            box->points =
                cr_arena_grow(arena, box->points, box->count, &capacity, sizeof *box->points);
            box->points[box->count++] = (edge_point){
                .at = {x + 0.5F - width / 2.0F, y + 0.5F - paper->height / 2.0F},
                .normal = {(float)g.x[i] / size, (float)g.y[i] / size},
                .step = (float)size / GAIN,
                .weight = cr_min(1 + size / least / 2, MAX_WEIGHT),
                .angle = (int)(atan2f(g.y[i], g.x[i]) / CR_DEGREE + 2 * ANGLES + 0.5F) % ANGLES};
        }
    }
}

static void vote(ballot *box, const edge_point *point, int weight) {
    for (int i = -VOTE_SPREAD; i <= VOTE_SPREAD; i++) {
        int angle = (point->angle + i + ANGLES) % ANGLES;
        int bin = (int)(cr_dot(point->at, box->normals[angle]) / BIN_WIDTH + box->bins / 2.0F);
        box->votes[angle * box->bins + bin] += weight;
    }
}

// The cell with the most votes, or -1 if they are too few. A direction counts for less each time it
// wins, or the grain of a desk would take every place.
CR_VECTORIZED static int winner(const ballot *box) {
    int best_angle = -1;
    int16_t best = 0;
    float best_score = 0;
    for (int angle = 0; angle < ANGLES; angle++) {
        const int16_t *row = box->votes + angle * box->bins;
        int16_t most = 0;
        for (int i = 0; i < box->bins; i++) {
            most = row[i] > most ? row[i] : most;
        }
        float score = (float)most / (FAIR_SHARE + box->winners[angle]);
        if (most > MIN_POINTS && score > best_score) {
            best_score = score;
            best = most;
            best_angle = angle;
        }
    }
    if (best_angle < 0) {
        return -1;
    }
    int cell = best_angle * box->bins;
    while (box->votes[cell] != best) {
        cell++;
    }
    return cell;
}

static bool lies_on(const edge_point *point, line l, float within) {
    return fabsf(cr_dot(point->at, l.normal) - l.offset) < within &&
           fabsf(cr_dot(point->normal, l.normal)) > MIN_SQUARE;
}

// Least squares, over those of the `near` points that lie on the guess.
static line fit(edge_point *const *near, int near_count, line guess) {
    cr_point along = cr_across(guess.normal);
    float count = 0;
    cr_point sum = {0, 0}; // x runs along the guess, and y away from it
    float xx = 0;
    float xy = 0;
    for (int i = 0; i < near_count; i++) {
        if (near[i]->weight > 0 && lies_on(near[i], guess, ON_LINE)) {
            cr_point p = {cr_dot(near[i]->at, along),
                          cr_dot(near[i]->at, guess.normal) - guess.offset};
            count++;
            sum = (cr_point){sum.x + p.x, sum.y + p.y};
            xx += p.x * p.x;
            xy += p.x * p.y;
        }
    }
    if (count < MIN_POINTS) {
        return guess;
    }
    float slope = (xy - sum.x * sum.y / count) / (xx - sum.x * sum.x / count + 1);
    float scale = 1 / sqrtf(1 + slope * slope);
    return (line){
        {(guess.normal.x - slope * along.x) * scale, (guess.normal.y - slope * along.y) * scale},
        (guess.offset + (sum.y - slope * sum.x) / count) * scale};
}

// Follows the line that `cell` stands for, and takes back the votes of its points.
static cr_edge trace(ballot *box, int cell, cr_point centre, cr_arena *arena) {
    line l = {box->normals[cell / box->bins],
              (cell % box->bins + 0.5F - box->bins / 2.0F) * BIN_WIDTH};
    cr_edge edge = {.length = box->bins * BIN_WIDTH};
    edge.seen = CR_ZEROS(arena, float, edge.length + 2);
    edge.step = CR_ZEROS(arena, float, edge.length + 2);
    cr_arena_mark mark = cr_arena_here(arena);
    edge_point **near = CR_TAKE(arena, edge_point *, box->count);
    int count = 0;
    for (int i = 0; i < box->count; i++) {
        if (lies_on(&box->points[i], l, 4 * ON_LINE)) {
            near[count++] = &box->points[i];
        }
    }
    l = fit(near, count, fit(near, count, l));
    edge.along = (cr_point){l.normal.y, -l.normal.x};
    float half = edge.length / 2.0F;
    edge.start = (cr_point){centre.x + l.offset * l.normal.x - half * edge.along.x,
                            centre.y + l.offset * l.normal.y - half * edge.along.y};
    for (int i = 0; i < count; i++) {
        if (!lies_on(near[i], l, ON_LINE)) {
            continue;
        }
        int at = (int)(cr_dot(near[i]->at, edge.along) + half);
        // On a slanted line, points are more than a pixel apart.
        edge.seen[at] = edge.seen[at + 1] = 1;
        edge.step[at] = edge.step[at + 1] = near[i]->step * cr_dot(near[i]->normal, l.normal);
        vote(box, near[i], -near[i]->weight);
        near[i]->weight = 0;
    }
    for (int i = 1; i <= edge.length; i++) {
        edge.seen[i] += edge.seen[i - 1];
        edge.step[i] += edge.step[i - 1];
    }
    box->votes[cell] = 0;
    for (int i = -VOTE_SPREAD; i <= VOTE_SPREAD; i++) {
        box->winners[(cell / box->bins + i + ANGLES) % ANGLES]++;
    }
    cr_arena_rewind(arena, mark);
    return edge;
}

int cr_page_edges(const cr_image *paper, cr_arena *arena, cr_edge edges[CR_MAX_EDGES]) {
    cr_region whole = cr_region_whole(paper);
    cr_point along = {1, 0};
    int count = 0;
    for (; count < 4; count++) {
        edges[count] = (cr_edge){.start = whole.corners[count], .along = along};
        along = cr_across(along);
    }
    ballot box = {.bins = (int)cr_distance(whole.corners[0], whole.corners[2]) / BIN_WIDTH + 2};
    box.votes = CR_ZEROS(arena, int16_t, box.bins *ANGLES);
    for (int angle = 0; angle < ANGLES; angle++) {
        box.normals[angle] = cr_heading(angle * CR_DEGREE);
    }
    find_points(paper, &box, arena);
    for (int i = 0; i < box.count; i++) {
        vote(&box, &box.points[i], box.points[i].weight);
    }
    for (int cell = winner(&box); cell >= 0 && count < CR_MAX_EDGES; cell = winner(&box)) {
        edges[count++] = trace(&box, cell, cr_region_centre(&whole), arena);
    }
    return count;
}
