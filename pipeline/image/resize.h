// Scaling that averages over the area of each new pixel, and interpolates when it enlarges.
#ifndef PIPELINE_IMAGE_RESIZE_H
#define PIPELINE_IMAGE_RESIZE_H

#include "pipeline/image/image.h"

// `count` new pixels of `step` old ones each, from `start`. Past its edge an image repeats it.
typedef struct {
    float start, step;
    int count;
} cr_sampling;

// Returns greys[x][y]: by columns, as tensors are.
float *cr_image_sample(const cr_image *image, cr_sampling across, cr_sampling down,
                       cr_arena *arena);
cr_image cr_image_resize(const cr_image *image, int width, int height, cr_arena *arena);

#endif
