// A decoded image, and the way back from its pixels to those stored in the file.
#ifndef PIPELINE_INPUT_SCAN_H
#define PIPELINE_INPUT_SCAN_H

#include "pipeline/image/image.h"

typedef struct {
    // Grey, upright by the file's orientation tag, with square pixels, and reduced if it is huge.
    cr_image image;
    bool bitonal; // stored with one bit a pixel
    float dpi;    // of `image`, as the file claims it, which is often wrong; 0 where it does not
    int stored_width, stored_height;
    // stored = origin + x * across + y * down
    cr_point origin, across, down;
} cr_scan;

static inline cr_point cr_scan_to_stored(const cr_scan *scan, cr_point point) {
    return (cr_point){scan->origin.x + point.x * scan->across.x + point.y * scan->down.x,
                      scan->origin.y + point.x * scan->across.y + point.y * scan->down.y};
}

#endif
