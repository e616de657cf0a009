// What input is refused as too large. docs/input.md states these.
#ifndef PIPELINE_INPUT_LIMITS_H
#define PIPELINE_INPUT_LIMITS_H

enum {
    CR_MAX_PIXELS = 250 * 1000 * 1000,
    CR_MAX_SIDE_PIXELS = 65535,
    CR_MAX_PAGES = 100 * 1000,
    CR_MAX_RECORD_BYTES = 16 << 20,      // the standard's length fields allow about 10 MB
    CR_MAX_TIFF_BLOCK_BYTES = 128 << 20, // a strip or row of tiles that must be decoded whole
    CR_MAX_PIPED_BYTES = 1 << 30,        // an image or PDF; cash letters stream
    CR_MAX_JPEG_SCANS = 500,
    CR_MAX_PDF_SECONDS = 60 // for each page
};

#endif
