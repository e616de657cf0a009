// Where every decoder puts its grey rows. It checks the limits, averages a huge image down as the
// rows arrive, and at the end makes the pixels square and the image upright.
#ifndef PIPELINE_INPUT_RASTER_H
#define PIPELINE_INPUT_RASTER_H

#include "base/error.h"
#include "pipeline/input/scan.h"

// What a file says of its image.
typedef struct {
    uint32_t width, height;
    int orientation;                  // as in TIFF and EXIF, 1 to 8; anything else is upright
    float x_resolution, y_resolution; // 0 where unknown
    float units_per_inch;             // 0 where the resolutions give only a ratio
    bool bitonal;
} cr_image_header;

typedef struct {
    cr_arena *arena;
    cr_error *error;
    cr_image_header header;
    int prescale;             // by which the decoder has reduced the rows itself
    int row_width, row_count; // of what the decoder hands over
    int factor;               // by which they are reduced here
    int rows_done;
    cr_image image;
    uint8_t *row;
    uint16_t *sums;
} cr_raster;

bool cr_check_image_size(uint32_t width, uint32_t height, cr_error *error);
// The whole factor by which an image can be reduced and its checks stay legible.
int cr_raster_reduction(const cr_image_header *header);

// `raster` starts with only its arena and error set. Calls that can fail set that error.
bool cr_raster_begin(cr_raster *raster, const cr_image_header *header, int prescale);
// Where to write the next row, before cr_raster_push.
uint8_t *cr_raster_row(const cr_raster *raster);
void cr_raster_push(cr_raster *raster);
// For when the decoder has closed its library's handles: the arena may jump.
cr_scan cr_raster_finish(const cr_raster *raster);

// Memory that fails with nullptr and not with a jump, for use while a library's handle is open.
void *cr_raster_take(cr_raster *raster, size_t bytes);

#endif
