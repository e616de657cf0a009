#include "pipeline/input/tiff_samples.h"

#include "base/common.h"

#include <math.h>

enum { MOST_PACKED_BITS = 16 };

static int short_field(TIFF *tiff, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static int photometric_of(TIFF *tiff) {
    uint16_t photometric = 0;
    if (TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric)) {
        return photometric;
    }
    if (short_field(tiff, TIFFTAG_SAMPLESPERPIXEL) >= 3) {
        return PHOTOMETRIC_RGB;
    }
    bool bitonal = short_field(tiff, TIFFTAG_BITSPERSAMPLE) == 1;
    return bitonal ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK;
}

// 0 where the colours are none of ours.
static int count_colours(TIFF *tiff, int photometric, bool planar) {
    switch (photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_PALETTE:
        return 1;
    case PHOTOMETRIC_RGB:
        return 3;
    case PHOTOMETRIC_SEPARATED:
        return short_field(tiff, TIFFTAG_INKSET) == INKSET_CMYK ? 4 : 0;
    case PHOTOMETRIC_YCBCR:
        if (short_field(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG && !planar) {
            return TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) ? 3 : 0;
        }
        return 0;
    default:
        return 0;
    }
}

static cr_alpha alpha_of(TIFF *tiff) {
    uint16_t count = 0;
    const uint16_t *kinds = nullptr;
    if (!TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) || count == 0) {
        return CR_ALPHA_NONE;
    }
    if (kinds[0] == EXTRASAMPLE_ASSOCALPHA) {
        return CR_ALPHA_PREMULTIPLIED;
    }
    return kinds[0] == EXTRASAMPLE_UNASSALPHA ? CR_ALPHA_STRAIGHT : CR_ALPHA_NONE;
}

static bool is_readable(int bits, int format) {
    bool whole = bits == 16 || bits == 32 || bits == 64;
    if (format == SAMPLEFORMAT_IEEEFP) {
        return whole;
    }
    bool integer =
        format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_INT || format == SAMPLEFORMAT_VOID;
    return integer && (whole || bits == 24 || (bits >= 1 && bits <= MOST_PACKED_BITS));
}

bool cr_tiff_samples_describe(TIFF *tiff, cr_tiff_samples *samples) {
    int photometric = photometric_of(tiff);
    int stored = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL);
    bool planar = stored > 1 && short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    int colours = count_colours(tiff, photometric, planar);
    cr_alpha alpha = stored > colours ? alpha_of(tiff) : CR_ALPHA_NONE;
    int used = colours + (alpha != CR_ALPHA_NONE);
    *samples = (cr_tiff_samples){.layout = {.colours = colours,
                                            .samples = used,
                                            .inverted = photometric == PHOTOMETRIC_MINISWHITE ||
                                                        photometric == PHOTOMETRIC_SEPARATED,
                                            .alpha = alpha},
                                 .stored_samples = planar ? 1 : stored,
                                 .planes = planar ? used : 1,
                                 .bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE),
                                 .format = short_field(tiff, TIFFTAG_SAMPLEFORMAT)};
    return colours > 0 && stored >= colours && is_readable(samples->bits, samples->format) &&
           short_field(tiff, TIFFTAG_COMPRESSION) != COMPRESSION_OJPEG &&
           (photometric != PHOTOMETRIC_PALETTE || samples->bits <= MOST_PACKED_BITS);
}

static bool read_palette(TIFF *tiff, cr_tiff_samples *samples, cr_raster *raster) {
    const uint16_t *red = nullptr;
    const uint16_t *green = nullptr;
    const uint16_t *blue = nullptr;
    if (!TIFFGetField(tiff, TIFFTAG_COLORMAP, &red, &green, &blue)) {
        return cr_fail(raster->error, "the TIFF is damaged: its palette is missing");
    }
    int count = 1 << samples->bits;
    samples->palette = cr_raster_take(raster, (size_t)count);
    if (!samples->palette) {
        return false;
    }
    int shift = 0; // old writers stored 8-bit colours
    for (int i = 0; i < count; i++) {
        shift = (red[i] | green[i] | blue[i]) > UINT8_MAX ? 8 : shift;
    }
    for (int i = 0; i < count; i++) {
        samples->palette[i] = cr_luma(red[i] >> shift, green[i] >> shift, blue[i] >> shift);
    }
    return true;
}

bool cr_tiff_samples_prepare(TIFF *tiff, cr_tiff_samples *samples, cr_raster *raster) {
    if (photometric_of(tiff) == PHOTOMETRIC_PALETTE && !read_palette(tiff, samples, raster)) {
        return false;
    }
    samples->unpacked = cr_raster_take(raster, (size_t)raster->row_width * samples->layout.samples);
    if (!samples->unpacked) {
        return false;
    }
    if (samples->bits != 1 || samples->stored_samples != 1 || samples->planes != 1) {
        return true;
    }
    uint8_t greys[2];
    cr_tiff_samples_to_grey(samples, (const uint8_t[]){0x40}, 0, 1, &greys[0]);
    cr_tiff_samples_to_grey(samples, (const uint8_t[]){0x80}, 0, 1, &greys[1]);
    samples->octets = cr_raster_take(raster, 256 * sizeof *samples->octets);
    for (int byte = 0; samples->octets && byte < 256; byte++) {
        for (int bit = 0; bit < 8; bit++) {
            samples->octets[byte][bit] = greys[(byte >> (7 - bit)) & 1];
        }
    }
    return samples->octets;
}

// The top 16 bits at most. libtiff leaves whole bytes in the machine's order, and packs other
// widths from the high bit down.
static unsigned integer_at(const uint8_t *row, size_t index, int bits) {
    size_t first = index * (size_t)bits;
    if (bits % 8 == 0 && bits > 8) {
        uint16_t top = 0;
        size_t skipped = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? (size_t)bits / 8 - 2 : 0;
        memcpy(&top, row + first / 8 + skipped, sizeof top);
        return top;
    }
    size_t last = first + (size_t)bits - 1;
    unsigned value = 0;
    for (size_t byte = first / 8; byte <= last / 8; byte++) {
        value = value << 8 | row[byte];
    }
    return (value >> (7 - last % 8)) & ((1U << bits) - 1);
}

static double float_at(const uint8_t *row, size_t index, int bits) {
    if (bits == 64) {
        double value = 0;
        memcpy(&value, row + index * sizeof value, sizeof value);
        return value;
    }
    if (bits == 32) {
        float value = 0;
        memcpy(&value, row + index * sizeof value, sizeof value);
        return value;
    }
    unsigned half = integer_at(row, index, 16); // negative and subnormal values are black anyway
    return half & 0x8000 ? 0 : ldexp(0x400 | (half & 0x3ff), (int)(half >> 10) - 25);
}

static uint8_t byte_at(const cr_tiff_samples *samples, const uint8_t *row, size_t index) {
    if (samples->format == SAMPLEFORMAT_IEEEFP) {
        return (uint8_t)lround(255 * fmin(fmax(float_at(row, index, samples->bits), 0), 1));
    }
    int bits = cr_min(samples->bits, MOST_PACKED_BITS);
    unsigned value = integer_at(row, index, samples->bits);
    if (samples->format == SAMPLEFORMAT_INT && bits > 1) {
        value ^= 1U << (bits - 1);
    }
    return (uint8_t)(bits >= 8 ? value >> (bits - 8) : value * 255 / ((1U << bits) - 1));
}

static void unpack(const cr_tiff_samples *samples, const uint8_t *row, size_t plane_bytes,
                   int count) {
    int used = samples->layout.samples;
    bool planar = samples->planes > 1;
    for (int sample = 0; sample < used; sample++) {
        const uint8_t *plane = row + (planar ? sample * plane_bytes : 0);
        bool indexed = samples->palette && sample == 0;
        for (int x = 0; x < count; x++) {
            size_t index = (size_t)x * samples->stored_samples + (planar ? 0 : sample);
            samples->unpacked[x * used + sample] =
                indexed ? samples->palette[integer_at(plane, index, samples->bits)]
                        : byte_at(samples, plane, index);
        }
    }
}

void cr_tiff_samples_to_grey(const cr_tiff_samples *samples, const uint8_t *row, size_t plane_bytes,
                             int count, uint8_t *grey) {
    uint8_t (*octets)[8] = samples->octets;
    if (octets) {
        size_t whole = (size_t)count / 8;
        for (size_t byte = 0; byte < whole; byte++) {
            memcpy(grey + 8 * byte, octets[row[byte]], 8);
        }
        if (count % 8) {
            memcpy(grey + 8 * whole, octets[row[whole]], (size_t)count % 8);
        }
    } else if (samples->bits == 8 && samples->format == SAMPLEFORMAT_UINT && !samples->palette &&
               samples->planes == 1) {
        cr_pixel_layout layout = samples->layout;
        layout.samples = samples->stored_samples;
        cr_grey_row(row, count, layout, grey);
    } else {
        unpack(samples, row, plane_bytes, count);
        cr_grey_row(samples->unpacked, count, samples->layout, grey);
    }
}
