// The page stage: finds the checks in an image, and cuts each one out, straight and level.
#ifndef PIPELINE_STAGES_PAGE_H
#define PIPELINE_STAGES_PAGE_H

#include "pipeline/image/image.h"

enum { CR_MAX_REGIONS = 25 }; // a page that fills them all may hold more

// Top left, top right, bottom right and bottom left, in the source. The first edge is a long one.
typedef struct {
    cr_point corners[4];
} cr_region;

// Proposes the places where a check may lie, in reading order, and returns how many: at least 1.
// Which way is up, and whether a region holds a check at all, is for the locator to say.
int cr_page_find(const cr_image *source, cr_arena *arena, cr_region regions[CR_MAX_REGIONS]);

typedef struct {
    cr_image image; // may share the source's pixels
    cr_region region;
    float to_source[9]; // a homography, by rows
} cr_page;

cr_page cr_page_cut(const cr_image *source, const cr_region *region, cr_arena *arena);
// The same page turned by 180 degrees.
cr_page cr_page_turn(const cr_page *page, cr_arena *arena);
cr_point cr_page_to_source(const cr_page *page, cr_point point);

#endif
