// The geometry of regions: convex figures with four corners, clockwise.
#include "pipeline/stages/page_parts.h"

#include "pipeline/image/warp.h"

cr_region cr_region_whole(const cr_image *image) {
    float width = image->width;
    float height = image->height;
    return (cr_region){{{0, 0}, {width, 0}, {width, height}, {0, height}}};
}

float cr_region_width(const cr_region *region) {
    const cr_point *c = region->corners;
    return (cr_distance(c[0], c[1]) + cr_distance(c[3], c[2])) / 2;
}

float cr_region_height(const cr_region *region) {
    const cr_point *c = region->corners;
    return (cr_distance(c[0], c[3]) + cr_distance(c[1], c[2])) / 2;
}

cr_point cr_region_centre(const cr_region *region) {
    const cr_point *c = region->corners;
    return (cr_point){(c[0].x + c[1].x + c[2].x + c[3].x) / 4,
                      (c[0].y + c[1].y + c[2].y + c[3].y) / 4};
}

bool cr_region_holds(const cr_region *region, cr_point point) {
    for (int i = 0; i < 4; i++) {
        cr_point from = region->corners[i];
        cr_point to = region->corners[(i + 1) % 4];
        if ((to.x - from.x) * (point.y - from.y) < (to.y - from.y) * (point.x - from.x)) {
            return false;
        }
    }
    return true;
}

// Tries the centre of `a`, and the points most of the way from it to each corner.
static bool reaches_into(const cr_region *a, const cr_region *b) {
    const float way = 0.7F;
    cr_point centre = cr_region_centre(a);
    bool reaches = cr_region_holds(b, centre);
    for (int i = 0; i < 4 && !reaches; i++) {
        reaches = cr_region_holds(b, (cr_point){centre.x + way * (a->corners[i].x - centre.x),
                                                centre.y + way * (a->corners[i].y - centre.y)});
    }
    return reaches;
}

bool cr_regions_overlap(const cr_region *a, const cr_region *b) {
    return reaches_into(a, b) || reaches_into(b, a);
}

cr_region cr_region_lengthwise(const cr_region *region) {
    const cr_point *c = region->corners;
    int first = cr_region_width(region) >= cr_region_height(region) ? 0 : 1;
    if (c[first + 1].x + c[first + 1].y < c[first].x + c[first].y) {
        first += 2;
    }
    return (cr_region){{c[first], c[(first + 1) % 4], c[(first + 2) % 4], c[(first + 3) % 4]}};
}

cr_region cr_region_part(const cr_region *region, float left, float top, float right,
                         float bottom) {
    float map[9];
    cr_homography_onto(region->corners, 1, 1, map);
    cr_region part = {{{left, top}, {right, top}, {right, bottom}, {left, bottom}}};
    for (int i = 0; i < 4; i++) {
        part.corners[i] = cr_homography_apply(map, part.corners[i]);
    }
    return part;
}
