// A grey image, and the frame of a line of writing in it.
#ifndef PIPELINE_IMAGE_IMAGE_H
#define PIPELINE_IMAGE_IMAGE_H

#include "base/arena.h"

#include <stdint.h>
#include <string.h>

// Rows from the top, `width` bytes each; 0 is black. Pixel (x, y) covers [x, x+1) by [y, y+1).
typedef struct {
    int width, height;
    uint8_t *pixels;
} cr_image;

typedef struct {
    float x, y;
} cr_point;

// Where a line of writing lies. `size` is the height of its digits or capitals, whatever slashes
// and descenders reach beyond; `middle` is half that above the baseline, midway along the line.
typedef struct {
    float left, right, middle, size;
    float slope; // change of `middle` for each pixel to the right
} cr_frame;

static inline cr_image cr_image_new(cr_arena *arena, int width, int height, uint8_t grey) {
    size_t bytes = (size_t)width * (size_t)height;
    return (cr_image){width, height, memset(cr_arena_take(arena, bytes), grey, bytes)};
}

#endif
