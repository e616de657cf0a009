// Groups ink into checks where no outline shows. The ink is cut into strips along empty corridors,
// widest first and at any slant, since each check has its own skew. A gap inside a check can be
// wider than the gap between two, so dynamic programming then joins runs of strips into the blocks
// that are most like checks: in their shape, and in the clear space around them. A page with a
// corridor from top to bottom is also tried as two columns.
#include "pipeline/stages/page_parts.h"

#include "base/common.h"

enum { SLANTS = 17, MAX_STRIPS = 96, MIN_MARKS = 60, MAX_COLUMN_DEPTH = 2 };
static const float SLANT_STEP = 2 * CR_DEGREE;
static const float MAX_SKEW = 20 * CR_DEGREE;
static const float SKEW_PRECISION = 0.2F * CR_DEGREE;
static const float MIN_GAP = 4;           // pixels between the centres of marks
static const float USUAL_ASPECT = 2.33F;  // of the ink on a check
static const float ASPECT_SPREAD = 0.17F; // of its logarithm
static const float MIN_ASPECT = 1.6F;
static const float MAX_ASPECT = 3.6F;
static const float CLEAR_GAP = 0.08F; // share of a block's width, beyond which a gap says no more

typedef struct {
    float left, right, top, bottom;
} extent;

typedef struct {
    cr_point across;
    float middle, width; // along `across`
} corridor;

typedef struct {
    cr_marks marks;
    float gap_before;
    extent extents[SLANTS];
} strip;

typedef struct {
    int count;
    float value;
    cr_marks groups[CR_MAX_REGIONS];
} grouping;

static cr_point slant(float direction, int index) {
    int steps = index - SLANTS / 2;
    return cr_heading(direction + steps * SLANT_STEP);
}

CR_VECTORIZED static extent measure(cr_marks marks, cr_point along) {
    float left = INFINITY;
    float right = -INFINITY;
    float top = INFINITY;
    float bottom = -INFINITY;
#pragma omp simd reduction(min : left, top) reduction(max : right, bottom)
    for (int i = 0; i < marks.count; i++) {
        float x = marks.points[i].x * along.x + marks.points[i].y * along.y;
        float y = marks.points[i].y * along.x - marks.points[i].x * along.y;
        left = x < left ? x : left;
        right = x > right ? x : right;
        top = y < top ? y : top;
        bottom = y > bottom ? y : bottom;
    }
    return (extent){left, right, top, bottom};
}

// The widest that runs about along `direction`, at least `inset` from the outermost marks.
static corridor widest_corridor(cr_marks marks, float direction, float inset) {
    enum { ORIGIN = 1024 }; // beyond the diagonal of any survey
    corridor best = {.width = 0};
    for (int s = 0; s < SLANTS; s++) {
        cr_point across = cr_across(slant(direction, s));
        bool inked[2 * ORIGIN] = {false};
        int first = 2 * ORIGIN;
        int last = 0;
        for (int i = 0; i < marks.count; i++) {
            int at = (int)(cr_dot(marks.points[i], across) + ORIGIN + 0.5F);
            inked[at] = true;
            first = cr_min(first, at);
            last = cr_max(last, at);
        }
        for (int before = first, at = first + 1; at <= last; at++) {
            if (!inked[at]) {
                continue;
            }
            if (at - before > best.width && before - first >= inset && last - at >= inset) {
                best = (corridor){across, (at + before) / 2.0F - ORIGIN, at - before};
            }
            before = at;
        }
    }
    return best;
}

// Moves the marks before the corridor to the front.
static void divide(cr_marks marks, corridor gap, cr_marks sides[2]) {
    int count = 0;
    for (int i = 0; i < marks.count; i++) {
        cr_point point = marks.points[i];
        if (cr_dot(point, gap.across) < gap.middle) {
            marks.points[i] = marks.points[count];
            marks.points[count++] = point;
        }
    }
    sides[0] = (cr_marks){count, marks.points};
    sides[1] = (cr_marks){marks.count - count, marks.points + count};
}

// Fills at most `room` strips, in order, and returns how many.
static int cut_strips(cr_marks marks, float direction, float gap_before, strip *strips, int room) {
    corridor gap = widest_corridor(marks, direction, 0);
    if (gap.width < MIN_GAP || room < 2) {
        strips->marks = marks;
        strips->gap_before = gap_before;
        for (int s = 0; s < SLANTS; s++) {
            strips->extents[s] = measure(marks, slant(direction, s));
        }
        return 1;
    }
    cr_marks sides[2];
    divide(marks, gap, sides);
    int count = cut_strips(sides[0], direction, gap_before, strips, room - 1);
    return count + cut_strips(sides[1], direction, gap.width, strips + count, room - count);
}

// Widens `extents` by a strip, and returns the tightest of them.
static extent take_in(extent extents[SLANTS], const strip *added) {
    int best = 0;
    float least = INFINITY;
    for (int s = 0; s < SLANTS; s++) {
        extent *e = &extents[s];
        const extent *more = &added->extents[s];
        *e = (extent){cr_minf(e->left, more->left), cr_maxf(e->right, more->right),
                      cr_minf(e->top, more->top), cr_maxf(e->bottom, more->bottom)};
        float area = (e->right - e->left) * (e->bottom - e->top);
        if (area < least) {
            least = area;
            best = s;
        }
    }
    return extents[best];
}

static float likeness(extent box, float gap_before, float gap_after, float min_width) {
    float width = box.right - box.left;
    float aspect = width / (box.bottom - box.top + 1);
    if (width < min_width || aspect < MIN_ASPECT || aspect > MAX_ASPECT) {
        return 0;
    }
    float oddness = logf(aspect / USUAL_ASPECT) / ASPECT_SPREAD;
    float clear = CLEAR_GAP * width;
    return expf(-oddness * oddness / 2) *
           sqrtf(cr_minf(gap_before / clear, 1) * cr_minf(gap_after / clear, 1));
}

static grouping join_strips(const strip *strips, int count, float min_width) {
    // For the first n strips: the best value, and where its last block starts, or -1 if the last
    // strip is left out.
    float values[MAX_STRIPS + 1] = {0};
    int starts[MAX_STRIPS + 1];
    for (int end = 1; end <= count; end++) {
        values[end] = values[end - 1];
        starts[end] = -1;
        extent extents[SLANTS];
        memcpy(extents, strips[end - 1].extents, sizeof extents);
        int marks = 0;
        for (int start = end - 1; start >= 0; start--) {
            extent box = take_in(extents, &strips[start]);
            marks += strips[start].marks.count;
            float gap_after = end < count ? strips[end].gap_before : INFINITY;
            float value = marks * likeness(box, strips[start].gap_before, gap_after, min_width);
            if (marks >= MIN_MARKS && values[start] + value > values[end]) {
                values[end] = values[start] + value;
                starts[end] = start;
            }
        }
    }
    grouping best = {.value = values[count]};
    for (int end = count; end > 0 && best.count < CR_MAX_REGIONS;) {
        if (starts[end] < 0) {
            end--;
            continue;
        }
        cr_point *first = strips[starts[end]].marks.points;
        cr_marks last = strips[end - 1].marks;
        best.groups[best.count++] = (cr_marks){(int)(last.points - first) + last.count, first};
        end = starts[end];
    }
    return best;
}

// Level or upright, whichever the lines of writing are nearer to.
static float writing_direction(cr_marks marks) {
    float level = 0;
    float upright = 0;
    cr_page_skew(marks, 0, MAX_SKEW, CR_DEGREE, &level);
    cr_page_skew(marks, 90 * CR_DEGREE, MAX_SKEW, CR_DEGREE, &upright);
    return level >= upright ? 0 : 90 * CR_DEGREE;
}

static grouping group(cr_marks marks, float min_width, int depth, cr_arena *arena) {
    if (marks.count < MIN_MARKS) {
        return (grouping){0};
    }
    float direction = writing_direction(marks);
    strip *strips = CR_TAKE(arena, strip, MAX_STRIPS);
    int count = cut_strips(marks, direction, INFINITY, strips, MAX_STRIPS);
    grouping rows = join_strips(strips, count, min_width);
    corridor gap = widest_corridor(marks, direction - 90 * CR_DEGREE, min_width / MAX_ASPECT);
    if (gap.width < MIN_GAP || depth == MAX_COLUMN_DEPTH) {
        return rows;
    }
    cr_marks copy = {marks.count, CR_TAKE(arena, cr_point, marks.count)};
    memcpy(copy.points, marks.points, sizeof *marks.points * marks.count);
    cr_marks sides[2];
    divide(copy, gap, sides);
    grouping columns = group(sides[0], min_width, depth + 1, arena);
    grouping second = group(sides[1], min_width, depth + 1, arena);
    columns.value += second.value;
    for (int i = 0; i < second.count && columns.count < CR_MAX_REGIONS; i++) {
        columns.groups[columns.count++] = second.groups[i];
    }
    return columns.value > rows.value ? columns : rows;
}

static cr_region enclose(cr_marks marks) {
    float skew = cr_page_skew(marks, writing_direction(marks), MAX_SKEW, SKEW_PRECISION, NULL);
    cr_point along = cr_heading(skew);
    extent box = measure(marks, along);
    box = (extent){box.left - 1, box.right + 1, box.top - 1, box.bottom + 1};
    cr_region region = {{{box.left, box.top},
                         {box.right, box.top},
                         {box.right, box.bottom},
                         {box.left, box.bottom}}};
    for (int i = 0; i < 4; i++) {
        cr_point c = region.corners[i];
        region.corners[i] =
            (cr_point){c.x * along.x - c.y * along.y, c.x * along.y + c.y * along.x};
    }
    return cr_region_lengthwise(&region);
}

int cr_page_blocks(cr_marks marks, float min_width, cr_arena *arena,
                   cr_block blocks[CR_MAX_REGIONS]) {
    grouping best = group(marks, min_width, 0, arena);
    for (int i = 0; i < best.count; i++) {
        blocks[i] = (cr_block){best.groups[i], enclose(best.groups[i])};
    }
    return best.count;
}
