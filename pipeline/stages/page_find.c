// Finds the checks in an image. A glance settles the common case, an image that one level check
// fills. Otherwise sheets are found by their outlines, which gives their perspective, and the ink
// that lies on no light sheet is grouped by its layout. A sheet too tall for a check, such as a
// page with stubs, is straightened and searched in the same way.
#include "pipeline/stages/page_parts.h"

#include "base/common.h"
#include "pipeline/image/warp.h"

#include <stdlib.h>

enum {
    GLANCE_LENGTH = 256, // pixels
    SURVEY_LENGTH = 560,
    GLANCE_MARKS = 1200,
    MIN_SIDE = 64, // a smaller image is not searched
};
constexpr float MIN_CHECK_ASPECT = 1.9F;
constexpr float MAX_CHECK_ASPECT = 3.2F;
constexpr float MAX_IMAGE_ASPECT = 16; // a narrower image is not searched
constexpr float MAX_LEVEL_SKEW = 1.6F * CR_DEGREE;
constexpr float MAX_MARGIN = 0.1F;    // share of the image, on each side of a check that fills it
constexpr float BLOCK_MARGIN = 0.02F; // share of a block's width, on each side
constexpr float SHEET_MARGIN = 0.004F;
constexpr float BANDED_ASPECT = 2.15F; // the tallest of the usual checks
constexpr float MAX_BAND = 0.28F;      // share of a tinted sheet's height
constexpr float MAX_STRETCH = 1.2F;    // of a tinted sheet's width, by the ink around it

typedef struct {
    int count;
    cr_region regions[CR_MAX_REGIONS];
} proposals;

static float aspect(const cr_region *region) {
    return cr_region_width(region) / cr_region_height(region);
}

// Regions may share their margins, but never a middle.
static void propose(proposals *found, cr_region region) {
    for (int i = 0; i < found->count; i++) {
        if (cr_region_holds(&found->regions[i], cr_region_centre(&region)) ||
            cr_region_holds(&region, cr_region_centre(&found->regions[i]))) {
            return;
        }
    }
    if (found->count < CR_MAX_REGIONS) {
        found->regions[found->count++] = region;
    }
}

static cr_region with_margin(const cr_region *region, float share) {
    float down = share * aspect(region);
    return cr_region_part(region, -share, -down, 1 + share, 1 + down);
}

// Four checks in a square have the shape of one, but no ink runs across their middle.
static bool crosses_middle(cr_marks ink, const cr_image *image) {
    enum { BINS = 64, MIDDLE_BINS = 8 };
    bool inked[BINS] = {false};
    cr_point scale = image->width >= image->height ? (cr_point){(float)BINS / image->width, 0}
                                                   : (cr_point){0, (float)BINS / image->height};
    for (int i = 0; i < ink.count; i++) {
        inked[(int)cr_dot(ink.points[i], scale)] = true;
    }
    return memchr(inked + (BINS - MIDDLE_BINS) / 2, false, MIDDLE_BINS) == nullptr;
}

// Paper and ink reach every side, and the lines are level.
static bool is_filled(const cr_image *source, cr_arena *arena) {
    const float min_light = 0.75F; // near a side, as a share of that further in
    const float ink_reach = 0.13F;
    const float max_inked = 0.6F;
    cr_survey glance = cr_page_survey(source, GLANCE_LENGTH, arena);
    const cr_image *paper = &glance.paper;
    float near = MAX_MARGIN / 2;
    float far = MAX_MARGIN;
    float least = min_light * cr_page_mean(paper, 0.3F, 0.3F, 0.7F, 0.7F);
    if (cr_page_mean(paper, near, 0, far, 1) < least ||
        cr_page_mean(paper, 0, near, 1, far) < least ||
        cr_page_mean(paper, 1 - far, 0, 1 - near, 1) < least ||
        cr_page_mean(paper, 0, 1 - far, 1, 1 - near) < least) {
        return false;
    }
    cr_marks ink = cr_page_ink(&glance, cr_page_grain(&glance), arena);
    int outer[4] = {};
    for (int i = 0; i < ink.count; i++) {
        outer[0] += ink.points[i].x < ink_reach * paper->width;
        outer[1] += ink.points[i].y < ink_reach * paper->height;
        outer[2] += ink.points[i].x > (1 - ink_reach) * paper->width;
        outer[3] += ink.points[i].y > (1 - ink_reach) * paper->height;
    }
    float room = ink_reach * paper->width * paper->height / 4; // for marks, along one side
    for (int side = 0; side < 4; side++) {
        if (outer[side] < 4 || outer[side] > max_inked * room) {
            return false;
        }
    }
    if (!crosses_middle(ink, paper)) {
        return false;
    }
    float direction = source->width >= source->height ? 0 : 90 * CR_DEGREE;
    ink = cr_page_thin(ink, GLANCE_MARKS, arena);
    float skew = cr_page_skew(ink, direction, 16 * CR_DEGREE, CR_DEGREE, nullptr) - direction;
    return fabsf(skew) < MAX_LEVEL_SKEW;
}

// Whether cutting the region out of `whole` would gain nothing. If `whole` is shaped like a check,
// a region as wide can only be lower by missing some faint writing.
static bool nearly_fills(const cr_region *region, const cr_region *whole) {
    float inset = aspect(whole) > BANDED_ASPECT ? 0.5F : MAX_MARGIN;
    cr_region inner = cr_region_part(whole, MAX_MARGIN, inset, 1 - MAX_MARGIN, 1 - inset);
    const cr_point *w = whole->corners;
    const cr_point *c = region->corners;
    cr_point down = {(w[3].x - w[0].x) / cr_region_height(whole),
                     (w[3].y - w[0].y) / cr_region_height(whole)};
    float max_drop = MAX_LEVEL_SKEW * cr_region_width(region);
    bool fills = fabsf(cr_dot(c[1], down) - cr_dot(c[0], down)) < max_drop &&
                 fabsf(cr_dot(c[2], down) - cr_dot(c[3], down)) < max_drop;
    for (int i = 0; i < 4; i++) {
        fills &= cr_region_holds(region, inner.corners[i]);
    }
    return fills;
}

static int count_within(cr_marks marks, const cr_region *region) {
    int count = 0;
    for (int i = 0; i < marks.count; i++) {
        count += cr_region_holds(region, marks.points[i]);
    }
    return count;
}

static void erase(cr_marks *marks, const cr_region *region) {
    int count = 0;
    for (int i = 0; i < marks->count; i++) {
        marks->points[count] = marks->points[i];
        count += !cr_region_holds(region, marks->points[i]);
    }
    marks->count = count;
}

// Adds marks around a sheet, so that no corridor crosses it.
static void outline(cr_marks *marks, const cr_region *sheet, cr_arena *arena) {
    int room = marks->count + (int)(cr_region_width(sheet) + cr_region_height(sheet)) + 8;
    cr_point *points = CR_TAKE(arena, cr_point, room);
    memcpy(points, marks->points, sizeof *points * marks->count);
    marks->points = points;
    for (int side = 0; side < 4; side++) {
        cr_point from = sheet->corners[side];
        cr_point to = sheet->corners[(side + 1) % 4];
        int steps = (int)(cr_distance(from, to) / 2) + 1;
        for (int i = 0; i < steps; i++) {
            points[marks->count++] = (cr_point){from.x + (to.x - from.x) * i / steps,
                                                from.y + (to.y - from.y) * i / steps};
        }
    }
}

// Moves each edge of the sheet out, as far as it takes to hold the marks.
static cr_region stretch(const cr_region *sheet, cr_marks marks) {
    float beyond[4] = {}; // top, right, bottom, left
    for (int side = 0; side < 4; side++) {
        cr_point from = sheet->corners[side];
        cr_point to = sheet->corners[(side + 1) % 4];
        cr_point outward = {to.y - from.y, from.x - to.x};
        float depth = side % 2 == 0 ? cr_region_height(sheet) : cr_region_width(sheet);
        for (int i = 0; i < marks.count; i++) {
            float out = cr_dot(marks.points[i], outward) - cr_dot(from, outward);
            beyond[side] = cr_maxf(beyond[side], out);
        }
        beyond[side] /= cr_distance(from, to);
        if (beyond[side] > 2) { // more than the marks are coarse
            beyond[side] += BLOCK_MARGIN * cr_region_width(sheet);
        }
        beyond[side] /= depth;
    }
    return cr_region_part(sheet, -beyond[3], -beyond[0], 1 + beyond[1], 1 + beyond[2]);
}

static float area(const cr_region *region) {
    return cr_region_width(region) * cr_region_height(region);
}

// A tinted sheet that is low for a check gets room for a white band, on the side with more ink.
static cr_region with_band(const cr_region *sheet, cr_marks ink) {
    float band = cr_clampf(aspect(sheet) / BANDED_ASPECT - 1, 0, MAX_BAND);
    cr_region above = cr_region_part(sheet, 0, -band, 1, 1);
    cr_region below = cr_region_part(sheet, 0, 0, 1, 1 + band);
    return with_margin(count_within(ink, &above) > count_within(ink, &below) ? &above : &below,
                       SHEET_MARGIN);
}

// A block that is mostly one tinted sheet takes that sheet's perspective.
static cr_region frame_block(const cr_block *block, const cr_sheet *sheets, int count) {
    for (int i = 0; i < count; i++) {
        const cr_region *sheet = &sheets[i].region;
        if (cr_region_holds(&block->region, cr_region_centre(sheet)) &&
            area(sheet) > area(&block->region) / 2) {
            cr_region frame = stretch(sheet, block->marks);
            bool cluttered = aspect(&frame) < MIN_CHECK_ASPECT ||
                             cr_region_width(&frame) > MAX_STRETCH * cr_region_width(sheet);
            return cluttered ? with_band(sheet, block->marks) : frame;
        }
    }
    return with_margin(&block->region, BLOCK_MARGIN);
}

static cr_region in_source(cr_region region, const cr_image *survey, const cr_image *source) {
    for (int i = 0; i < 4; i++) {
        region.corners[i].x *= (float)source->width / survey->width;
        region.corners[i].y *= (float)source->height / survey->height;
    }
    return region;
}

static int larger_first(const void *a, const void *b) {
    float difference = area(&((const cr_block *)b)->region) - area(&((const cr_block *)a)->region);
    return (difference > 0) - (difference < 0);
}

static void search_ink(const cr_survey *survey, cr_marks ink, const cr_sheet *tinted, int count,
                       proposals *found, cr_arena *arena) {
    for (int i = 0; i < count; i++) {
        outline(&ink, &tinted[i].region, arena);
    }
    cr_block blocks[CR_MAX_REGIONS];
    int block_count = cr_page_blocks(survey, ink, arena, blocks);
    qsort(blocks, block_count, sizeof *blocks,
          larger_first); // a stray piece must not oust its check
    for (int i = 0; i < block_count; i++) {
        propose(found, frame_block(&blocks[i], tinted, count));
    }
    for (int i = 0; i < count; i++) {
        propose(found, with_band(&tinted[i].region, ink));
    }
}

static proposals search(const cr_image *source, bool open_pages, cr_arena *arena);

static void search_page(const cr_image *source, const cr_image *survey, const cr_region *page,
                        proposals *found, cr_arena *arena) {
    cr_region sheet = in_source(*page, survey, source);
    cr_image flat = cr_image_warp(source, sheet.corners, SURVEY_LENGTH,
                                  (int)(SURVEY_LENGTH / aspect(page)), arena);
    float map[9];
    cr_homography_onto(page->corners, flat.width, flat.height, map);
    proposals inner = search(&flat, false, arena);
    for (int i = 0; i < inner.count; i++) {
        for (int k = 0; k < 4; k++) {
            inner.regions[i].corners[k] = cr_homography_apply(map, inner.regions[i].corners[k]);
        }
        propose(found, cr_region_lengthwise(&inner.regions[i]));
    }
}

// At least one region, in the pixels of `source`.
static proposals search(const cr_image *source, bool open_pages, cr_arena *arena) {
    const int min_sheet_marks = 30;
    cr_survey survey = cr_page_survey(source, SURVEY_LENGTH, arena);
    cr_marks ink = cr_page_ink(&survey, cr_page_grain(&survey), arena);
    cr_page_keep_writing(&ink, &survey, arena);
    cr_sheet sheets[CR_MAX_REGIONS];
    int sheet_count = cr_page_sheets(&survey, arena, sheets);
    proposals found = {};
    int tinted = 0;
    for (int i = 0; i < sheet_count; i++) {
        const cr_region *region = &sheets[i].region;
        cr_region inside = with_margin(region, -BLOCK_MARGIN);
        if (count_within(ink, &inside) < min_sheet_marks) {
            continue;
        }
        if (!sheets[i].light) {
            sheets[tinted++] = sheets[i];
            continue;
        }
        if (aspect(region) >= MIN_CHECK_ASPECT) {
            propose(&found, with_margin(region, SHEET_MARGIN));
        } else if (open_pages) {
            search_page(source, &survey.grey, region, &found, arena);
        } else {
            continue;
        }
        cr_region around = with_margin(region, BLOCK_MARGIN);
        erase(&ink, &around);
    }
    search_ink(&survey, ink, sheets, tinted, &found, arena);
    for (int i = 0; i < found.count; i++) {
        found.regions[i] = in_source(found.regions[i], &survey.grey, source);
    }
    cr_region whole = cr_region_whole(source);
    whole = cr_region_lengthwise(&whole);
    if (found.count == 0 || nearly_fills(&found.regions[0], &whole)) {
        return (proposals){1, {whole}};
    }
    return found;
}

// Whether `a` is read before `b`: it lies above it, or beside it on the left.
static bool precedes(const cr_region *a, const cr_region *b) {
    cr_point p = cr_region_centre(a);
    cr_point q = cr_region_centre(b);
    bool beside = fabsf(p.y - q.y) < cr_minf(cr_region_height(a), cr_region_height(b)) / 2;
    return beside ? p.x < q.x : p.y < q.y;
}

int cr_page_find(const cr_image *source, cr_arena *arena, cr_region regions[CR_MAX_REGIONS]) {
    cr_region whole = cr_region_whole(source);
    regions[0] = cr_region_lengthwise(&whole);
    float shape = aspect(&regions[0]);
    if (cr_min(source->width, source->height) < MIN_SIDE || shape > MAX_IMAGE_ASPECT) {
        return 1;
    }
    cr_arena_mark mark = cr_arena_here(arena);
    proposals found = {1, {regions[0]}};
    if (shape < MIN_CHECK_ASPECT || shape > MAX_CHECK_ASPECT || !is_filled(source, arena)) {
        found = search(source, true, arena);
    }
    cr_arena_rewind(arena, mark);
    for (int i = 0; i < found.count; i++) {
        int at = i;
        for (; at > 0 && precedes(&found.regions[i], &regions[at - 1]); at--) {
            regions[at] = regions[at - 1];
        }
        regions[at] = found.regions[i];
    }
    return found.count;
}
