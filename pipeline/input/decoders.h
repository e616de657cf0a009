// One function a format, from stored bytes to the rows of a raster. On failure each sets the
// raster's error. None returns an image with rows missing.
#ifndef PIPELINE_INPUT_DECODERS_H
#define PIPELINE_INPUT_DECODERS_H

#include "pipeline/input/raster.h"
#include "pipeline/input/store.h"

bool cr_png_decode(cr_cursor *cursor, cr_raster *raster);
bool cr_jpeg_decode(cr_cursor *cursor, cr_raster *raster);
bool cr_webp_decode(cr_cursor *cursor, cr_raster *raster);
// `directory` is the offset of the page's directory, or 0 for the first.
bool cr_tiff_decode(cr_cursor *cursor, uint64_t directory, cr_raster *raster);

// The orientation in an EXIF block that starts with "Exif\0\0", or 0.
int cr_exif_orientation(const uint8_t *block, size_t size);

#endif
