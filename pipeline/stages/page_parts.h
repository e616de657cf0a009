// What the files of the page stage share. Lengths are in pixels of the survey, a reduced image.
#ifndef PIPELINE_STAGES_PAGE_PARTS_H
#define PIPELINE_STAGES_PAGE_PARTS_H

#include "pipeline/stages/page.h"

#include <math.h>

#define CR_DEGREE 0.017453293F // in radians

static inline float cr_distance(cr_point a, cr_point b) {
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static inline float cr_dot(cr_point a, cr_point b) {
    return a.x * b.x + a.y * b.y;
}

// The unit vector at `angle` radians clockwise from the right.
static inline cr_point cr_heading(float angle) {
    return (cr_point){cosf(angle), sinf(angle)};
}

// A quarter turn clockwise: from along a line of writing to down the page.
static inline cr_point cr_across(cr_point along) {
    return (cr_point){-along.y, along.x};
}

// page_region.c

cr_region cr_region_whole(const cr_image *image);
// The means of opposite edges.
float cr_region_width(const cr_region *region);
float cr_region_height(const cr_region *region);
cr_point cr_region_centre(const cr_region *region);
bool cr_region_holds(const cr_region *region, cr_point point);
// Whether either reaches well into the other.
bool cr_regions_overlap(const cr_region *a, const cr_region *b);
// The same figure, from the corner where a long edge starts to the right, or down if it is steep.
cr_region cr_region_lengthwise(const cr_region *region);
// A rectangle in the region's own perspective, where the region runs from 0 to 1 both ways.
cr_region cr_region_part(const cr_region *region, float left, float top, float right, float bottom);

// page_survey.c

typedef struct {
    cr_image grey;  // with dark ink, whatever the source's polarity
    cr_image paper; // the same without its ink
    bool white;     // most of the paper is a scanner's or a PDF's plain white
} cr_survey;

typedef struct {
    int count;
    cr_point *points;
} cr_marks;

// Whether the region shows light ink on black.
bool cr_page_is_negative(const cr_image *source, const cr_region *region);
cr_image cr_page_invert(const cr_image *image, cr_arena *arena);
// `length` is the most pixels on the long side.
cr_survey cr_page_survey(const cr_image *source, int length, cr_arena *arena);
// How many grey levels deep the grain of the surround is.
int cr_page_grain(const cr_survey *survey);
// One mark for each 2 by 2 pixels with ink that is deeper than `grain`.
cr_marks cr_page_ink(const cr_survey *survey, int grain, cr_arena *arena);
// Drops dust, the shadow of the scanner's frame, and the marks on whatever is too dark for paper.
void cr_page_keep_writing(cr_marks *marks, const cr_survey *survey, cr_arena *arena);
// The mean of a rectangle, given in shares of the image.
float cr_page_mean(const cr_image *image, float left, float top, float right, float bottom);
// An even sample of at most `most`.
cr_marks cr_page_thin(cr_marks marks, int most, cr_arena *arena);
// The angle within `reach` of `around` along which the marks line up best, to within `precision`.
// `sharpness`, unless nullptr, says how well.
float cr_page_skew(cr_marks marks, float around, float reach, float precision, float *sharpness);

// page_pitch.c

// The pitch of the characters in one line of ink, or 0 if they have no even pitch.
float cr_page_pitch(const cr_survey *survey, const cr_region *line, cr_arena *arena);

// page_edges.c

enum { CR_MAX_EDGES = 56 };

// A straight line, on parts of which the paper's brightness steps.
typedef struct {
    cr_point start, along; // `start` lies outside the survey
    int length;
    // Sums up to each pixel along the line: of the pixels with a step, and of the steps in grey
    // levels, positive where it is lighter across the line. nullptr for a side of the image.
    float *seen, *step;
} cr_edge;

// Starts with the image's four sides.
int cr_page_edges(const cr_image *paper, cr_arena *arena, cr_edge edges[CR_MAX_EDGES]);

// page_sheets.c

typedef struct {
    cr_region region; // lengthwise
    // Lighter than what lies beyond its long edges. If not, it may be only the tinted part of a
    // check, whose white part looks like the surround.
    bool light;
} cr_sheet;

// Pieces of paper whose outline shows. None overlaps another.
int cr_page_sheets(const cr_survey *survey, cr_arena *arena, cr_sheet sheets[CR_MAX_REGIONS]);

// page_layout.c

typedef struct {
    cr_marks marks;
    cr_region region; // lengthwise, and tight around the marks
} cr_block;

// Groups marks into blocks shaped like checks.
int cr_page_blocks(const cr_survey *survey, cr_marks marks, cr_arena *arena,
                   cr_block blocks[CR_MAX_REGIONS]);

#endif
