// From a bitmap to pen strokes. The ink is peeled from each side in turn, never changing how it is
// connected, until it is one pixel wide; spurs are pruned; and what is left is walked, going as
// straight as possible through each junction. The grey levels then place each point finely.
#include "base/arena.h"
#include "base/common.h"
#include "pipeline/image/image.h"
#include "pipeline/synth/hand/glyphs.h"
#include "pipeline/synth/hand/sources.h"

#include <math.h>
#include <stdint.h>

enum { PAPER, INK, WALKED };
enum { SIDES = 8, LOOK_BACK = 4 };

static const int STEP_X[SIDES] = {1, 1, 0, -1, -1, -1, 0, 1};
static const int STEP_Y[SIDES] = {0, -1, -1, -1, 0, 1, 1, 1};

// The image with a border of one pixel; a cell is named by its offset.
typedef struct {
    const cr_image *cover;
    uint8_t *cells;
    int stride;
    int around[SIDES];
    int *ink, ink_count;
    int *walk;
} skeleton;

static int neighbour_mask(const skeleton *s, int cell) {
    int mask = 0;
    for (int side = 0; side < SIDES; side++) {
        mask |= (s->cells[cell + s->around[side]] != PAPER) << side;
    }
    return mask;
}

static int neighbours(const skeleton *s, int cell) {
    return __builtin_popcount((unsigned)neighbour_mask(s, cell));
}

// Yokoi's connectivity number is 1, and the cell does not end a stroke.
static bool is_removable(const skeleton *s, int cell) {
    unsigned mask = (unsigned)neighbour_mask(s, cell);
    unsigned ring = mask | mask << SIDES;
    unsigned openings = ~ring & (ring >> 1 | ring >> 2) & 0x55U;
    return openings && !(openings & (openings - 1)) && (mask & (mask - 1));
}

static void thin(skeleton *s) {
    static const int PEELED[] = {2, 6, 0, 4};
    for (int before = -1; before != s->ink_count;) {
        before = s->ink_count;
        for (int p = 0; p < CR_COUNT(PEELED); p++) {
            int exposed = 0;
            for (int i = 0; i < s->ink_count; i++) {
                int cell = s->walk[exposed] = s->ink[i];
                exposed += s->cells[cell] & !s->cells[cell + s->around[PEELED[p]]];
            }
            for (int i = 0; i < exposed; i++) {
                s->cells[s->walk[i]] = !is_removable(s, s->walk[i]);
            }
        }
        s->ink_count = 0;
        for (int i = 0; i < before; i++) {
            s->ink[s->ink_count] = s->ink[i];
            s->ink_count += s->cells[s->ink[i]];
        }
    }
}

static int grey_at(const cr_image *cover, int x, int y) {
    bool inside = x >= 0 && y >= 0 && x < cover->width && y < cover->height;
    return inside ? cover->pixels[y * cover->width + x] : 0;
}

// Half of the shortest run of ink through the cell.
static float radius_at(const skeleton *s, int cell) {
    int x = cell % s->stride - 1;
    int y = cell / s->stride - 1;
    float shortest = INFINITY;
    for (int side = 0; side < SIDES / 2; side++) {
        int run = grey_at(s->cover, x, y);
        for (int way = -1; way <= 1; way += 2) {
            for (int k = way, grey = UINT8_MAX; grey > UINT8_MAX / 2; k += way) {
                grey = grey_at(s->cover, x + k * STEP_X[side], y + k * STEP_Y[side]);
                run += grey;
            }
        }
        shortest = cr_minf(shortest, (float)run * (side % 2 ? (float)M_SQRT2 : 1));
    }
    return shortest / (2 * UINT8_MAX);
}

// The neighbour in `state` that best continues the walk, is not among its last cells, or -1.
static int next_cell(const skeleton *s, int length, int state) {
    int here = s->walk[length - 1];
    int back = s->walk[cr_max(0, length - LOOK_BACK)];
    int dx = here % s->stride - back % s->stride;
    int dy = here / s->stride - back / s->stride;
    int best = -1;
    float best_score = -INFINITY;
    for (int side = 0; side < SIDES; side++) {
        int cell = here + s->around[side];
        if (s->cells[cell] != state) {
            continue;
        }
        bool recent = false;
        for (int i = cr_max(0, length - LOOK_BACK + 1); i < length; i++) {
            recent |= s->walk[i] == cell;
        }
        float score = (float)(dx * STEP_X[side] + dy * STEP_Y[side]) * (side % 2 ? 0.7F : 1);
        if (!recent && score > best_score) {
            best = cell;
            best_score = score;
        }
    }
    return best;
}

// A branch that is no longer than the stroke is thick comes from a bump on the outline.
static void prune(skeleton *s) {
    for (int i = 0; i < s->ink_count; i++) {
        if (s->cells[s->ink[i]] != INK || neighbours(s, s->ink[i]) != 1) {
            continue;
        }
        int length = 0;
        int cell = s->ink[i];
        while (cell >= 0 && length <= 2 * LOOK_BACK && neighbours(s, cell) <= 2) {
            s->walk[length++] = cell;
            cell = next_cell(s, length, INK);
        }
        if (cell >= 0 && neighbours(s, cell) > 2 && (float)length <= radius_at(s, cell)) {
            while (length > 0) {
                s->cells[s->walk[--length]] = PAPER;
            }
        }
    }
    thin(s);
}

static cr_point centre_of(const skeleton *s, int cell) {
    int x = cell % s->stride - 1;
    int y = cell / s->stride - 1;
    int mass = grey_at(s->cover, x, y);
    int dx = 0;
    int dy = 0;
    for (int side = 0; side < SIDES; side++) {
        int grey = grey_at(s->cover, x + STEP_X[side], y + STEP_Y[side]);
        mass += grey;
        dx += grey * STEP_X[side];
        dy += grey * STEP_Y[side];
    }
    return (cr_point){(float)x + 0.5F + (float)dx / (float)mass,
                      (float)y + 0.5F + (float)dy / (float)mass};
}

static void add_walk(const skeleton *s, int length, int spacing, hand_path *path, cr_arena *arena) {
    int pieces = cr_max(cr_min(length / 2, 4), cr_max(1, (length + spacing / 2) / spacing));
    for (int piece = 0; piece <= pieces; piece++) {
        int i = (piece * (length - 1) + pieces / 2) / pieces;
        int reach = i > 0 && i < length - 1;
        cr_point before = centre_of(s, s->walk[i - reach]);
        cr_point here = centre_of(s, s->walk[i]);
        cr_point after = centre_of(s, s->walk[i + reach]);
        hand_point point = {.x = 0.4F * here.x + 0.3F * (before.x + after.x),
                            .y = -0.4F * here.y - 0.3F * (before.y + after.y),
                            .radius = radius_at(s, s->walk[i]),
                            .starts = piece == 0};
        hand_path_add(path, point, arena);
    }
}

// Both ends of the stroke reach to any stroke that they touch.
static void walk_from(skeleton *s, int start, int spacing, hand_path *path, cr_arena *arena) {
    s->walk[0] = start;
    int root = next_cell(s, 1, WALKED);
    int length = root >= 0;
    s->walk[0] = root;
    for (int cell = start; cell >= 0; cell = next_cell(s, length, INK)) {
        s->walk[length++] = cell;
        s->cells[cell] = WALKED;
    }
    if (root >= 0 && length == 2) {
        return; // a corner of a junction
    }
    int end = next_cell(s, length, WALKED);
    if (end >= 0) {
        s->walk[length++] = end;
    }
    add_walk(s, length, spacing, path, arena);
}

hand_path hand_trace(const cr_image *cover, int threshold, int spacing, cr_arena *arena) {
    skeleton s = {.cover = cover, .stride = cover->width + 2};
    int area = s.stride * (cover->height + 2);
    s.cells = CR_ZEROS(arena, uint8_t, area);
    s.ink = CR_TAKE(arena, int, area);
    s.walk = CR_TAKE(arena, int, area);
    for (int side = 0; side < SIDES; side++) {
        s.around[side] = STEP_Y[side] * s.stride + STEP_X[side];
    }
    for (int y = 0; y < cover->height; y++) {
        for (int x = 0; x < cover->width; x++) {
            int cell = s.ink[s.ink_count] = (y + 1) * s.stride + x + 1;
            s.cells[cell] = cover->pixels[y * cover->width + x] > threshold;
            s.ink_count += s.cells[cell];
        }
    }
    thin(&s);
    prune(&s);
    hand_path path = {};
    enum { ENDS, BRANCHES, RINGS };
    for (int pass = ENDS; pass <= RINGS; pass++) {
        for (int i = 0; i < s.ink_count; i++) {
            int cell = s.walk[0] = s.ink[i];
            if (s.cells[cell] == INK && (pass == RINGS || neighbours(&s, cell) <= 1 ||
                                         (pass == BRANCHES && next_cell(&s, 1, WALKED) >= 0))) {
                walk_from(&s, cell, spacing, &path, arena);
            }
        }
    }
    return path;
}
