#include "base/common.h"
#include "pipeline/input/limits.h"
#include "tests/unit/input_support.h"

#include <sys/mman.h>
#include <tiffio.h>
#include <unistd.h>

static cr_arena arena;

// How to store a page. Each colour sample gets the image's grey, and alpha is half.
typedef struct {
    int photometric, samples, bits, format, compression, alpha, orientation, type;
    bool planar, tiled;
    float x_dpi, y_dpi;
} layout;

static const layout GROUP_4 = {PHOTOMETRIC_MINISWHITE, 1, 1, .compression = COMPRESSION_CCITTFAX4};
static const layout GREY = {PHOTOMETRIC_MINISBLACK, 1, .bits = 8};

enum { BLOCK_PIXELS = 16 };

static void put_sample(uint8_t *row, int index, const layout *how, int value) {
    if (how->format == SAMPLEFORMAT_IEEEFP) {
        memcpy(row + 4 * index, &(float){(float)value / 255}, 4);
    } else if (how->bits >= 8) {
        memset(row + index * how->bits / 8, value, (size_t)how->bits / 8);
    } else {
        int bit = index * how->bits;
        row[bit / 8] |= (uint8_t)((value >> (8 - how->bits)) << (8 - how->bits - bit % 8));
    }
}

static int sample_of(const layout *how, int sample, int grey) {
    if (how->alpha && sample == how->samples - 1) {
        return 128;
    }
    if (how->photometric == PHOTOMETRIC_SEPARATED) {
        return sample == 3 ? 255 - grey : 0;
    }
    if (how->photometric == PHOTOMETRIC_YCBCR && sample > 0) {
        return 128;
    }
    if (how->photometric == PHOTOMETRIC_MINISWHITE || how->photometric == PHOTOMETRIC_PALETTE) {
        return 255 - grey;
    }
    return how->alpha == EXTRASAMPLE_ASSOCALPHA ? (grey + 1) / 2 : grey;
}

static void set_tags(TIFF *tiff, const cr_image *image, const layout *how) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, image->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, image->height);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, how->photometric);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, how->samples);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, how->bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, cr_max(how->format, SAMPLEFORMAT_UINT));
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, cr_max(how->compression, COMPRESSION_NONE));
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG + how->planar);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, cr_max(how->orientation, ORIENTATION_TOPLEFT));
    TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, how->type);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, (double)how->x_dpi);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, (double)how->y_dpi);
    TIFFSetField(tiff, how->tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, BLOCK_PIXELS);
    if (how->tiled) {
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, BLOCK_PIXELS);
    }
    if (how->alpha) {
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){(uint16_t)how->alpha});
    }
    if (how->photometric == PHOTOMETRIC_YCBCR) {
        TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, 1, 1);
    }
    if (how->photometric == PHOTOMETRIC_PALETTE) {
        uint16_t greys[256];
        for (int i = 0; i < 1 << how->bits; i++) {
            greys[i] = (uint16_t)(UINT16_MAX - UINT16_MAX * i / ((1 << how->bits) - 1));
        }
        TIFFSetField(tiff, TIFFTAG_COLORMAP, greys, greys, greys);
    }
}

static void write_block(TIFF *tiff, const cr_image *image, const layout *how, int plane, int left,
                        int top) {
    tmsize_t row_bytes = how->tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
    uint8_t *block = cr_arena_zeros(&arena, (size_t)row_bytes * BLOCK_PIXELS);
    int rows = cr_min(BLOCK_PIXELS, image->height - top);
    int columns = how->tiled ? cr_min(BLOCK_PIXELS, image->width - left) : image->width;
    int stored = how->planar ? 1 : how->samples;
    for (int y = 0; y < rows; y++) {
        for (int i = 0; i < columns * stored; i++) {
            int grey = image->pixels[(top + y) * image->width + left + i / stored];
            put_sample(block + y * row_bytes, i, how, sample_of(how, plane + i % stored, grey));
        }
    }
    tmsize_t written = how->tiled ? TIFFWriteTile(tiff, block, left, top, 0, plane)
                                  : TIFFWriteEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane),
                                                          block, rows * row_bytes);
    ck_assert_int_gt(written, 0);
}

static cr_encoded tiff_of(const cr_image *images, const layout *layouts, int count) {
    int descriptor = memfd_create("tiff", 0);
    TIFF *tiff = TIFFFdOpen(dup(descriptor), "tiff", "wl");
    for (int page = 0; page < count; page++) {
        const cr_image *image = &images[page];
        const layout *how = &layouts[page];
        set_tags(tiff, image, how);
        for (int plane = 0; plane < (how->planar ? how->samples : 1); plane++) {
            for (int top = 0; top < image->height; top += BLOCK_PIXELS) {
                for (int left = 0; left < (how->tiled ? image->width : 1); left += BLOCK_PIXELS) {
                    write_block(tiff, image, how, plane, left, top);
                }
            }
        }
        TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
    cr_encoded file = {.size = (size_t)lseek(descriptor, 0, SEEK_END)};
    file.bytes = cr_arena_take(&arena, file.size);
    ck_assert_int_eq(pread(descriptor, file.bytes, file.size, 0), file.size);
    close(descriptor);
    return file;
}

// Where the first page keeps a tag's value. The file is little-endian.
static uint8_t *value_of(cr_encoded file, int tag) {
    uint8_t *entry = file.bytes + (file.bytes[4] | file.bytes[5] << 8) + 2;
    while ((entry[0] | entry[1] << 8) != tag) {
        entry += 12;
    }
    return entry + 8;
}

static void set_value(uint8_t *value, uint32_t number) {
    for (int i = 0; i < 4; i++) {
        value[i] = (uint8_t)(number >> 8 * i);
    }
}

START_TEST(every_layout_gives_the_same_grey) {
    const layout layouts[] = {GROUP_4,
                              GREY,
                              {PHOTOMETRIC_MINISBLACK, 1, 1, .compression = COMPRESSION_CCITTFAX4},
                              {PHOTOMETRIC_MINISWHITE, 1, 1, .compression = COMPRESSION_CCITTFAX3},
                              {PHOTOMETRIC_PALETTE, 1, .bits = 1},
                              {PHOTOMETRIC_PALETTE, 1, .bits = 8},
                              {PHOTOMETRIC_MINISWHITE, 1, .bits = 4},
                              {PHOTOMETRIC_MINISWHITE, 1, 16, .compression = COMPRESSION_LZW},
                              {PHOTOMETRIC_MINISBLACK, 1, 32, .format = SAMPLEFORMAT_IEEEFP},
                              {PHOTOMETRIC_MINISBLACK, 2, 8, .alpha = EXTRASAMPLE_UNASSALPHA},
                              {PHOTOMETRIC_RGB, 3, 8, .compression = COMPRESSION_PACKBITS},
                              {PHOTOMETRIC_RGB, 3, 32, .compression = COMPRESSION_ADOBE_DEFLATE},
                              {PHOTOMETRIC_RGB, 4, 8, .alpha = EXTRASAMPLE_UNASSALPHA},
                              {PHOTOMETRIC_RGB, 4, 16, .alpha = EXTRASAMPLE_ASSOCALPHA},
                              {PHOTOMETRIC_SEPARATED, 4, .bits = 8},
                              {PHOTOMETRIC_YCBCR, 3, 8, .compression = COMPRESSION_LZW}};
    for (int trial = 0; trial < 4 * CR_COUNT(layouts); trial++) {
        layout how = layouts[trial / 4];
        how.tiled = trial & 1;
        how.planar = trial & 2;
        cr_image image = blotted(&arena, 45, 37, how.bits < 8, trial);
        cr_scan scan = decoded(tiff_of(&image, &how, 1), &arena);
        for (int i = 0; how.alpha && i < image.width * image.height; i++) {
            image.pixels[i] = (uint8_t)((image.pixels[i] + 255) / 2);
        }
        ck_assert_msg(largest_difference(&scan.image, &image) <= (how.alpha != 0), "%d", trial);
    }
}

START_TEST(orientations_name_the_corner_that_comes_first) {
    static const cr_point TOP_LEFT[] = {{0, 0}, {30, 0}, {30, 20}, {0, 20},
                                        {0, 0}, {0, 20}, {30, 20}, {30, 0}};
    cr_image image = blotted(&arena, 30, 20, false, 1);
    layout how = GREY;
    for (how.orientation = 1; how.orientation <= 8; how.orientation++) {
        cr_scan scan = decoded(tiff_of(&image, &how, 1), &arena);
        ck_assert_int_eq(scan.image.width, how.orientation <= 4 ? 30 : 20);
        ck_assert_mem_eq(&scan.origin, &TOP_LEFT[how.orientation - 1], sizeof scan.origin);
        ck_assert_float_eq(share_mapped_rightly(&scan, &image), 1);
    }
}

START_TEST(pixels_are_made_square_unless_the_tags_are_wrong) {
    static const struct {
        int width, height;
        float x_dpi, y_dpi;
        int square_width, square_height;
    } CASES[] = {{600, 140, 200, 100, 600, 280}, {300, 280, 100, 200, 600, 280},
                 {600, 280, 200, 100, 600, 280}, {600, 140, 200, 1, 600, 140},
                 {600, 140, 200, 0, 600, 140},   {600, 280, 0, 0, 600, 280}};
    for (int i = 0; i < CR_COUNT(CASES); i++) {
        cr_image image = blotted(&arena, CASES[i].width, CASES[i].height, true, i);
        layout how = GROUP_4;
        how.x_dpi = CASES[i].x_dpi;
        how.y_dpi = CASES[i].y_dpi;
        how.orientation = ORIENTATION_BOTRIGHT;
        cr_scan scan = decoded(tiff_of(&image, &how, 1), &arena);
        ck_assert_int_eq(scan.image.width, CASES[i].square_width);
        ck_assert_int_eq(scan.image.height, CASES[i].square_height);
        ck_assert_float_gt(share_mapped_rightly(&scan, &image), 0.9F);
    }
}

// Whole pages must match `images`. Returns their number, and the last failure in `error`.
static int read_pages(cr_encoded file, const cr_image *images, cr_error *error) {
    *error = (cr_error){{0}};
    cr_source *source = cr_source_open_memory(file.bytes, file.size, error);
    int whole = 0;
    for (cr_entry entry; source && cr_source_next(source, &entry); cr_entry_release(&entry)) {
        cr_scan scan;
        if (cr_entry_decode(&entry, &arena, &scan, error)) {
            ck_assert_int_eq(largest_difference(&scan.image, &images[entry.number - 1]), 0);
            whole++;
        }
    }
    cr_source_close(source);
    return whole;
}

START_TEST(pages_come_in_order_and_fail_one_by_one) {
    cr_image images[4];
    layout layouts[] = {GROUP_4, GROUP_4, GROUP_4, GROUP_4};
    layouts[3].type = FILETYPE_REDUCEDIMAGE;
    for (int i = 0; i < 4; i++) {
        images[i] = blotted(&arena, 40 + i, 16, true, i);
    }
    cr_error error;
    ck_assert_int_eq(read_pages(tiff_of(images, layouts, 4), images, &error), 3);
    ck_assert_str_eq(error.message, "");

    cr_encoded file = tiff_of(images, layouts, 3);
    for (size_t size = 8; size < file.size; size++) {
        ck_assert_int_lt(read_pages((cr_encoded){file.bytes, size}, images, &error), 3);
        ASSERT_MENTIONS(error, "cut off");
    }
    set_value(value_of(file, TIFFTAG_IMAGELENGTH), 0);
    ck_assert_int_eq(read_pages(file, images, &error), 2);
}

START_TEST(a_strip_that_ends_early_is_refused) {
    static const int CODECS[] = {COMPRESSION_CCITTFAX4, COMPRESSION_CCITTFAX3,
                                 COMPRESSION_LZW,       COMPRESSION_ADOBE_DEFLATE,
                                 COMPRESSION_PACKBITS,  COMPRESSION_JPEG};
    for (int i = 0; i < CR_COUNT(CODECS); i++) {
        layout how = i < 2 ? GROUP_4 : GREY;
        how.compression = CODECS[i];
        cr_image image = blotted(&arena, 160, 16, i < 2, i);
        cr_encoded file = tiff_of(&image, &how, 1);
        cr_image whole = decoded(file, &arena).image;
        uint8_t *count = value_of(file, TIFFTAG_STRIPBYTECOUNTS);
        for (int size = count[0] | count[1] << 8; --size > 0;) {
            set_value(count, (uint32_t)size);
            cr_error error;
            if (!read_pages(file, &whole, &error)) {
                ASSERT_MENTIONS(error, "TIFF is damaged");
            }
        }
    }
    // Group 4 that is closed properly, but has too few rows.
    cr_image image = blotted(&arena, 160, 12, true, 9);
    cr_encoded file = tiff_of(&image, &GROUP_4, 1);
    set_value(value_of(file, TIFFTAG_IMAGELENGTH), 16);
    assert_refused(file, "TIFF is damaged");
}

// Pages of one pixel, the last of which leads to `last_link`.
static cr_encoded chain_of(int pages, uint32_t last_link) {
    static const int TAGS[] = {TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH, TIFFTAG_STRIPOFFSETS,
                               TIFFTAG_STRIPBYTECOUNTS};
    enum { PAGE_BYTES = 2 + 12 * CR_COUNT(TAGS) + 4 };
    cr_encoded file = {.size = 8 + (size_t)pages * PAGE_BYTES};
    file.bytes = memcpy(cr_arena_zeros(&arena, file.size), "II*\0\x08", 6);
    for (int page = 0; page < pages; page++) {
        uint8_t *directory = file.bytes + 8 + page * PAGE_BYTES;
        directory[0] = CR_COUNT(TAGS);
        for (int i = 0; i < CR_COUNT(TAGS); i++) {
            set_value(directory + 2 + 12 * i, (uint32_t)TAGS[i] | TIFF_LONG << 16);
            directory[6 + 12 * i] = directory[10 + 12 * i] = 1;
        }
        set_value(directory + PAGE_BYTES - 4,
                  page + 1 < pages ? 8 + (uint32_t)(page + 1) * PAGE_BYTES : last_link);
    }
    return file;
}

START_TEST(limits_and_circles_end_a_file) {
    decoded(chain_of(CR_MAX_PAGES, 0), &arena);
    assert_refused(chain_of(CR_MAX_PAGES + 1, 0), "limit of 100000 pages");

    cr_encoded file = chain_of(2, 8);
    cr_image pixel = decoded(file, &arena).image;
    cr_error error;
    ck_assert_int_eq(read_pages(file, (cr_image[]){pixel, pixel}, &error), 2);

    set_value(value_of(file, TIFFTAG_IMAGEWIDTH), 20000);
    set_value(value_of(file, TIFFTAG_IMAGELENGTH), 20000);
    assert_refused(file, "too large: 20000 x 20000");
}

UNIT_MAIN(every_layout_gives_the_same_grey, orientations_name_the_corner_that_comes_first,
          pixels_are_made_square_unless_the_tags_are_wrong, pages_come_in_order_and_fail_one_by_one,
          a_strip_that_ends_early_is_refused, limits_and_circles_end_a_file)
