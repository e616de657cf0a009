// A check cut out of its image for a person to look at.
#ifndef PIPELINE_API_PICTURE_H
#define PIPELINE_API_PICTURE_H

#include "pipeline/checkread.h"
#include "pipeline/image/image.h"

// `item` is in the pixels of `image`. The caller frees `jpeg`, which is nullptr after a failure.
checkread_picture cr_picture_make(const cr_image *image, const checkread_item *item,
                                  cr_arena *arena);

#endif
