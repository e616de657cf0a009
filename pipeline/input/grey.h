// Rows of 8-bit samples to grey, with transparency laid over white paper.
#ifndef PIPELINE_INPUT_GREY_H
#define PIPELINE_INPUT_GREY_H

#include <stdint.h>

typedef enum { CR_ALPHA_NONE, CR_ALPHA_STRAIGHT, CR_ALPHA_PREMULTIPLIED } cr_alpha;

// A pixel is its colours, then alpha if any, then samples that are ignored.
typedef struct {
    int colours;   // 1 is grey, 3 is RGB, 4 is CMYK
    int samples;   // in all
    bool inverted; // 0 is the lightest value, as with amounts of ink
    cr_alpha alpha;
} cr_pixel_layout;

// The weights of ITU-R BT.601, as in JPEG's luma, so that all formats give one grey.
static inline uint8_t cr_luma(unsigned red, unsigned green, unsigned blue) {
    return (uint8_t)((77 * red + 150 * green + 29 * blue + 128) >> 8);
}

void cr_grey_row(const uint8_t *samples, int count, cr_pixel_layout layout, uint8_t *grey);

#endif
