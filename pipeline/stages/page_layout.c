// Groups ink into checks where no outline shows. The ink is cut into strips along empty corridors,
// widest first and at any slant, since each check has its own skew. A gap inside a check can be
// wider than the gap between two, so dynamic programming then joins runs of strips into the blocks
// that are most like checks: in their shape, in the clear space around them, and in ending
// with a MICR line. A page with a
// corridor from top to bottom is also tried as two columns.
#include "pipeline/stages/page_parts.h"

#include "base/common.h"

enum {
    SLANTS = 17,
    MAX_STRIPS = 96,
    MIN_MARKS = 60,
    MIN_LEFT_MARKS = 300,
    MAX_SKEW_MARKS = 5000,
    MAX_COLUMN_DEPTH = 2
};
constexpr float SLANT_STEP = 2 * CR_DEGREE;
constexpr float MAX_SKEW = 20 * CR_DEGREE;
constexpr float SKEW_PRECISION = 0.2F * CR_DEGREE;
constexpr float MIN_GAP = 4;          // pixels between the centres of marks
constexpr float USUAL_ASPECT = 2.3F;  // of the ink on a check
constexpr float SPREAD_BELOW = 0.12F; // of its logarithm
constexpr float SPREAD_ABOVE = 0.18F;
constexpr float MIN_ASPECT = 1.6F;
constexpr float MAX_ASPECT = 3.6F;
constexpr float MAX_WHOLE_ASPECT = 2.45F;
constexpr float ROOMY_ASPECT = 2.1F;
constexpr float MIN_LINE_ASPECT = 10;
constexpr float MIN_WIDTH = 0.18F; // share of the image's long side
constexpr float MICR_BELOW = 2;    // factors on a block's value
constexpr float MICR_ABOVE = 1.2F;
constexpr float MORE_THAN_WHOLE = 0.5F;
constexpr float CLEAR_GAP = 0.08F; // share of a block's width, beyond which a gap says no more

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
    float pitch; // 0 unless it is one line of evenly spaced characters

    bool whole; // in one piece, such as a frame, and tall enough for a whole check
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

static cr_region box_along(cr_marks marks, float angle) {
    cr_point along = cr_heading(angle);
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

static extent joined_extent(const strip *strips, int start, int end) {
    extent extents[SLANTS];
    memcpy(extents, strips[start].extents, sizeof extents);
    extent box = {};
    for (int i = start; i < end; i++) {
        box = take_in(extents, &strips[i]);
    }
    return box;
}

static float aspect_of(extent box) {
    return (box.right - box.left) / (box.bottom - box.top + 1);
}

static void describe(strip *s, const cr_survey *survey, float direction, float min_width,
                     cr_arena *arena) {
    extent box = joined_extent(s, 0, 1);
    float width = box.right - box.left;
    float aspect = aspect_of(box);
    s->whole = width > min_width && aspect > MIN_ASPECT && aspect < MAX_WHOLE_ASPECT;
    s->pitch = 0;
    if (width > min_width / 2 && aspect > MIN_LINE_ASPECT) {
        cr_region line = box_along(
            s->marks, cr_page_skew(s->marks, direction, MAX_SKEW, SKEW_PRECISION, nullptr));
        s->pitch = cr_page_pitch(survey, &line, arena);
    }
}

// At 8 to the inch, a check has room for 48 to 68 characters. Typewriter faces set more.
static bool is_micr(const strip *line, extent block) {
    enum { FEWEST = 36, MOST = 74 }; // the ink may be narrower than the check
    float width = block.right - block.left;
    return width > FEWEST * line->pitch && width < MOST * line->pitch;
}

// What a block's first and last strips say for it. Most pages are upright.
static float evidence(extent block, const strip *first, const strip *last, bool holds_whole) {
    if (is_micr(last, block) || is_micr(first, block)) {
        return is_micr(last, block) ? MICR_BELOW : MICR_ABOVE;
    }
    return holds_whole && first != last ? MORE_THAN_WHOLE : 1;
}

// Grows faster than the area, so that a check outweighs its quarters, and slowly with the ink, so
// that a table does not outweigh a faint check.
static float weight(extent box, int marks) {
    return powf(box.right - box.left, 1.7F) * powf(marks, 0.35F);
}

static float likeness(extent box, float gap_before, float gap_after, float min_width) {
    float width = box.right - box.left;
    float aspect = aspect_of(box);
    if (width < min_width || aspect < MIN_ASPECT || aspect > MAX_ASPECT) {
        return 0;
    }
    float oddness =
        logf(aspect / USUAL_ASPECT) / (aspect < USUAL_ASPECT ? SPREAD_BELOW : SPREAD_ABOVE);
    float clear = CLEAR_GAP * width;
    return expf(-oddness * oddness / 2) *
           sqrtf(cr_minf(gap_before / clear, 1) * cr_minf(gap_after / clear, 1));
}

// Strips that follow each other do so in memory too.
static cr_marks joined(const strip *strips, int start, int end) {
    cr_point *first = strips[start].marks.points;
    cr_marks last = strips[end - 1].marks;
    return (cr_marks){(int)(last.points - first) + last.count, first};
}

// What is left between blocks is proposed too if it is large: a lost check would go unnoticed.
static bool could_hide_check(const strip *strips, int start, int end, float min_width) {
    extent box = joined_extent(strips, start, end);
    float width = box.right - box.left;
    float height = box.bottom - box.top;
    float length = cr_maxf(width, height);
    return joined(strips, start, end).count >= MIN_LEFT_MARKS && length > min_width &&
           length < MAX_ASPECT * cr_minf(width, height);
}

// A line next to a block joins it, if there is room, when it is in no block or is a MICR line. That
// may then be in two, since it could be the top of an upturned check or the bottom of an upright
// one.
static cr_marks with_neighbours(const strip *strips, const bool *loose, int count, int start,
                                int end) {
    extent box = joined_extent(strips, start, end);
    bool open = !is_micr(&strips[start], box) && !is_micr(&strips[end - 1], box);
    if (end < count && !is_micr(&strips[end - 1], box) &&
        (loose[end] || (open && is_micr(&strips[end], box))) &&
        aspect_of(joined_extent(strips, start, end + 1)) > ROOMY_ASPECT) {
        end++;
    }
    if (start > 0 && !is_micr(&strips[start], box) &&
        (loose[start - 1] || (open && is_micr(&strips[start - 1], box))) &&
        aspect_of(joined_extent(strips, start - 1, end)) > ROOMY_ASPECT) {
        start--;
    }
    return joined(strips, start, end);
}

static grouping join_strips(const strip *strips, int count, float min_width) {
    // For the first n strips: the best value, and where its last block starts, or -1 if the last
    // strip is left out.
    float values[MAX_STRIPS + 1] = {};
    int starts[MAX_STRIPS + 1];
    for (int end = 1; end <= count; end++) {
        values[end] = values[end - 1];
        starts[end] = -1;
        extent extents[SLANTS];
        memcpy(extents, strips[end - 1].extents, sizeof extents);
        int marks = 0;
        bool holds_whole = false;
        for (int start = end - 1; start >= 0; start--) {
            extent box = take_in(extents, &strips[start]);
            marks += strips[start].marks.count;
            float gap_after = end < count ? strips[end].gap_before : INFINITY;
            holds_whole |= strips[start].whole;
            float value = weight(box, marks) *
                          likeness(box, strips[start].gap_before, gap_after, min_width) *
                          evidence(box, &strips[start], &strips[end - 1], holds_whole);
            if (marks >= MIN_MARKS && values[start] + value > values[end]) {
                values[end] = values[start] + value;
                starts[end] = start;
            }
        }
    }
    grouping best = {.value = values[count]};
    bool loose[MAX_STRIPS] = {false};
    for (int end = count; end > 0; end = starts[end] < 0 ? end - 1 : starts[end]) {
        loose[end - 1] = starts[end] < 0;
    }
    for (int end = count; end > 0 && best.count < CR_MAX_REGIONS;) {
        int start = starts[end];
        if (start >= 0) {
            best.groups[best.count++] = with_neighbours(strips, loose, count, start, end);
        } else {
            for (start = end - 1; start > 0 && loose[start - 1];) {
                start--;
            }
            if (could_hide_check(strips, start, end, min_width)) {
                best.groups[best.count++] = joined(strips, start, end);
            }
        }
        end = start;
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

static grouping group(const cr_survey *survey, cr_marks marks, int depth, cr_arena *arena) {
    if (marks.count < MIN_MARKS) {
        return (grouping){};
    }
    float min_width = MIN_WIDTH * cr_max(survey->grey.width, survey->grey.height);
    float direction = writing_direction(cr_page_thin(marks, MAX_SKEW_MARKS, arena));
    strip *strips = CR_TAKE(arena, strip, MAX_STRIPS);
    int count = cut_strips(marks, direction, INFINITY, strips, MAX_STRIPS);
    for (int i = 0; i < count; i++) {
        describe(&strips[i], survey, direction, min_width, arena);
    }
    grouping rows = join_strips(strips, count, min_width);
    corridor gap = widest_corridor(marks, direction - 90 * CR_DEGREE, min_width / MAX_ASPECT);
    if (gap.width < MIN_GAP || depth == MAX_COLUMN_DEPTH) {
        return rows;
    }
    cr_marks copy = {marks.count, CR_TAKE(arena, cr_point, marks.count)};
    memcpy(copy.points, marks.points, sizeof *marks.points * marks.count);
    cr_marks sides[2];
    divide(copy, gap, sides);
    grouping columns = group(survey, sides[0], depth + 1, arena);
    grouping second = group(survey, sides[1], depth + 1, arena);
    columns.value += second.value;
    for (int i = 0; i < second.count && columns.count < CR_MAX_REGIONS; i++) {
        columns.groups[columns.count++] = second.groups[i];
    }
    return columns.value > rows.value ? columns : rows;
}

static cr_region enclose(cr_marks marks, cr_arena *arena) {
    cr_marks some = cr_page_thin(marks, MAX_SKEW_MARKS, arena);
    float skew = cr_page_skew(some, writing_direction(some), MAX_SKEW, SKEW_PRECISION, nullptr);
    return box_along(marks, skew);
}

int cr_page_blocks(const cr_survey *survey, cr_marks marks, cr_arena *arena,
                   cr_block blocks[CR_MAX_REGIONS]) {
    grouping best = group(survey, marks, 0, arena);
    for (int i = 0; i < best.count; i++) {
        blocks[i] = (cr_block){best.groups[i], enclose(best.groups[i], arena)};
    }
    return best.count;
}
