// Perspective maps (homographies: 3 by 3, by rows), and images seen through them.
#ifndef PIPELINE_IMAGE_WARP_H
#define PIPELINE_IMAGE_WARP_H

#include "pipeline/image/image.h"

// The map from a `width` by `height` rectangle to a convex figure, given clockwise from the image
// of the rectangle's top left corner.
void cr_homography_onto(const cr_point corners[4], float width, float height, float map[9]);

static inline cr_point cr_homography_apply(const float map[9], cr_point point) {
    float depth = map[6] * point.x + map[7] * point.y + map[8];
    return (cr_point){(map[0] * point.x + map[1] * point.y + map[2]) / depth,
                      (map[3] * point.x + map[4] * point.y + map[5]) / depth};
}

// Bilinear values at `count` points, whose origin is `border` pixels in from the top left corner of
// `source`. That is at least 2 by 2, and its outermost pixels go on beyond its edge.
void cr_image_gather(const cr_image *source, int border, const float *x, const float *y, int count,
                     uint8_t *values);

// Fills `out` with such values, at the points where `map` takes its pixels.
void cr_image_project(const cr_image *source, int border, const float map[9], const cr_image *out);

// The part of `source` within `corners`, as a rectangle. It is averaged where it shrinks, and the
// source's outermost pixels go on beyond its edge.
cr_image cr_image_warp(const cr_image *source, const cr_point corners[4], int width, int height,
                       cr_arena *arena);

#endif
