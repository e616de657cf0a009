// A grey image as the bytes of an image file.
#ifndef PIPELINE_IMAGE_ENCODE_H
#define PIPELINE_IMAGE_ENCODE_H

#include "base/error.h"
#include "pipeline/image/image.h"

#include <stddef.h>

typedef enum {
    CR_ENCODE_PNG,  // one bit a pixel if the image has only 0 and 255
    CR_ENCODE_JPEG, // baseline
    CR_ENCODE_TIFF  // Group 4 if the image has only 0 and 255, otherwise LZW
} cr_encode_format;

typedef struct {
    cr_encode_format format;
    int quality; // JPEG only, 1 to 100; 0 is 85
    int dpi;     // 0 records none
} cr_encoding;

typedef struct {
    uint8_t *bytes;
    size_t size;
} cr_encoded;

// The bytes come from `arena`.
bool cr_image_encode(const cr_image *image, cr_encoding encoding, cr_arena *arena,
                     cr_encoded *encoded, cr_error *error);

#endif
