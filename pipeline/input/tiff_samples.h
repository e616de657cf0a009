// TIFF's ways to store a row (1 to 64 bits a sample, integers or floats, palettes, interleaved or
// in planes) to grey.
#ifndef PIPELINE_INPUT_TIFF_SAMPLES_H
#define PIPELINE_INPUT_TIFF_SAMPLES_H

#include "pipeline/input/grey.h"
#include "pipeline/input/raster.h"

#include <tiffio.h>

typedef struct {
    cr_pixel_layout layout; // of the samples that are used
    int stored_samples;     // a pixel, in each plane
    int planes;             // that are used
    int bits, format;
    uint8_t *palette;     // the grey of each index
    uint8_t (*octets)[8]; // for bitonal images: the greys of each byte's pixels
    uint8_t *unpacked;    // a row, at 8 bits a sample
} cr_tiff_samples;

// False for what only libtiff's RGBA interface can read: YCbCr, Lab, LogLuv.
bool cr_tiff_samples_describe(TIFF *tiff, cr_tiff_samples *samples);
// Builds the tables. Fails with the raster's error.
bool cr_tiff_samples_prepare(TIFF *tiff, cr_tiff_samples *samples, cr_raster *raster);
// `row` is in the first plane, and the others follow at steps of `plane_bytes`.
void cr_tiff_samples_to_grey(const cr_tiff_samples *samples, const uint8_t *row, size_t plane_bytes,
                             int count, uint8_t *grey);

#endif
