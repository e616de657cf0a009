#include "pipeline/input/grey.h"

#include "base/common.h"

#include <stddef.h>
#include <string.h>

static inline int scaled(int value, int share) {
    return (int)((unsigned)(value * share + 127) / 255);
}

static inline uint8_t over_white(int grey, int alpha) {
    return (uint8_t)(255 - scaled(255 - grey, alpha));
}

CR_VECTORIZED static void from_rgb(const uint8_t *restrict rgb, size_t count,
                                   uint8_t *restrict grey) {
    for (size_t x = 0; x < count; x++) {
        grey[x] = cr_luma(rgb[3 * x], rgb[3 * x + 1], rgb[3 * x + 2]);
    }
}

CR_VECTORIZED static void from_rgba(const uint8_t *restrict rgba, size_t count,
                                    uint8_t *restrict grey) {
    for (size_t x = 0; x < count; x++) {
        const uint8_t *pixel = rgba + 4 * x;
        grey[x] = over_white(cr_luma(pixel[0], pixel[1], pixel[2]), pixel[3]);
    }
}

static uint8_t from_any(const uint8_t *pixel, cr_pixel_layout layout) {
    int flip = layout.inverted ? 255 : 0;
    int grey = pixel[0] ^ flip;
    if (layout.colours >= 3) {
        grey = cr_luma(grey, pixel[1] ^ flip, pixel[2] ^ flip);
    }
    if (layout.colours == 4) {
        grey = scaled(grey, pixel[3] ^ flip);
    }
    if (layout.alpha == CR_ALPHA_STRAIGHT) {
        return over_white(grey, pixel[layout.colours]);
    }
    // Premultiplied ink already fades to white.
    if (layout.alpha == CR_ALPHA_PREMULTIPLIED && !layout.inverted) {
        return (uint8_t)cr_min(255, grey + 255 - pixel[layout.colours]);
    }
    return (uint8_t)grey;
}

void cr_grey_row(const uint8_t *samples, int count, cr_pixel_layout layout, uint8_t *grey) {
    bool rgb = layout.colours == 3 && !layout.inverted;
    if (layout.samples == 1 && !layout.inverted) {
        memcpy(grey, samples, (size_t)count);
    } else if (rgb && layout.samples == 3) {
        from_rgb(samples, (size_t)count, grey);
    } else if (rgb && layout.samples == 4 && layout.alpha == CR_ALPHA_STRAIGHT) {
        from_rgba(samples, (size_t)count, grey);
    } else {
        for (int x = 0; x < count; x++) {
            grey[x] = from_any(samples + (size_t)x * layout.samples, layout);
        }
    }
}
