// PNG, JPEG, the encoder, and files that are none of ours.
#include "base/common.h"
#include "tests/unit/input_support.h"

#include <stdio.h>

#include <jpeglib.h>
#include <png.h>
#include <webp/encode.h>

static cr_arena arena;

static cr_encoded kept(void *bytes, size_t size) {
    cr_encoded file = {memcpy(cr_arena_take(&arena, size), bytes, size), size};
    free(bytes);
    return file;
}

// Rows of `pixels` are `row_bytes` apart; 0 repeats one row.
static cr_encoded png_of(int width, int height, int type, int bits, int interlace,
                         const uint8_t *pixels, size_t row_bytes) {
    char *bytes = nullptr;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, width, height, bits, type, interlace, 0, 0);
    png_set_filter(png, 0, PNG_FILTER_NONE);
    png_set_compression_level(png, 1);
    png_write_info(png, info);
    for (int pass = png_set_interlace_handling(png); pass > 0; pass--) {
        for (int y = 0; y < height; y++) {
            png_write_row(png, pixels + y * row_bytes);
        }
    }
    png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    fclose(stream);
    return kept(bytes, size);
}

static cr_encoded interlaced(const cr_image *image) {
    return png_of(image->width, image->height, PNG_COLOR_TYPE_GRAY, 8, PNG_INTERLACE_ADAM7,
                  image->pixels, (size_t)image->width);
}

// Progressive, with each row the same `width` pixels.
static cr_encoded jpeg_of(J_COLOR_SPACE space, int samples, uint8_t *row, int width) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *bytes = nullptr;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = jpeg.image_height = (JDIMENSION)width;
    jpeg.input_components = samples;
    jpeg.in_color_space = space;
    jpeg_set_defaults(&jpeg);
    jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < width; y++) {
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return kept(bytes, size);
}

START_TEST(images_survive_encoding) {
    cr_random random = {1};
    for (int trial = 0; trial < 60; trial++) {
        bool bitonal = trial % 2;
        cr_encode_format format = trial % 3;
        cr_image image =
            blotted(&arena, 1 + cr_below(&random, 90), 1 + cr_below(&random, 50), bitonal, trial);
        cr_scan scan = decoded(encoded_as(format, &image, &arena), &arena);
        ck_assert_int_le(largest_difference(&scan.image, &image),
                         format == CR_ENCODE_JPEG ? 16 : 0);
        ck_assert(scan.bitonal == (bitonal && format != CR_ENCODE_JPEG));
        ck_assert_float_eq_tol(scan.dpi, 200, 0.1F);
        scan = decoded(interlaced(&image), &arena);
        ck_assert_int_eq(largest_difference(&scan.image, &image), 0);
    }
}

START_TEST(noise_fits_the_encoders_buffer) {
    cr_random random = {2};
    cr_image image = cr_image_new(&arena, 301, 203, 0);
    for (int trial = 0; trial < 6; trial++) {
        for (int i = 0; i < image.width * image.height; i++) {
            image.pixels[i] = trial % 2 ? 255 * cr_below(&random, 2) : cr_below(&random, 256);
        }
        cr_encoded file;
        ck_assert(
            cr_image_encode(&image, (cr_encoding){trial % 3, 100, 0}, &arena, &file, nullptr));
        cr_scan scan = decoded(file, &arena);
        ck_assert_int_le(largest_difference(&scan.image, &image), 2);
    }
}

START_TEST(colour_becomes_luma_over_white) {
    static const uint8_t RGBA[] = {255, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0, 128};
    cr_scan scan = decoded(png_of(3, 1, PNG_COLOR_TYPE_RGBA, 8, 0, RGBA, 0), &arena);
    ck_assert_mem_eq(scan.image.pixels, ((uint8_t[]){77, 255, 127}), 3);
    static const uint8_t DEEP[] = {0x40, 0x40, 0xff, 0xff, 0, 0, 0, 0};
    scan = decoded(png_of(2, 1, PNG_COLOR_TYPE_GA, 16, 0, DEEP, 0), &arena);
    ck_assert_mem_eq(scan.image.pixels, ((uint8_t[]){64, 255}), 2);

    scan = decoded(jpeg_of(JCS_RGB, 3, (uint8_t[]){0, 255, 0}, 1), &arena);
    ck_assert_int_le(abs(scan.image.pixels[0] - 150), 1);
    // Adobe's complement of half black ink.
    scan = decoded(jpeg_of(JCS_CMYK, 4, (uint8_t[]){255, 255, 255, 100}, 1), &arena);
    ck_assert_int_le(abs(scan.image.pixels[0] - 100), 1);
}

START_TEST(exif_turns_a_photo_upright) {
    static const char EXIF[] = "\xff\xe1\0\x22"
                               "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\6\0\0\0\0\0";
    cr_image image = blotted(&arena, 64, 40, false, 3);
    cr_encoded file = encoded_as(CR_ENCODE_JPEG, &image, &arena);
    cr_scan scan = decoded(spliced(file, 2, 0, EXIF, sizeof EXIF, &arena), &arena);
    ck_assert_int_eq(scan.image.width, 40);
    ck_assert(scan.origin.x == 0 && scan.origin.y == 40);
    ck_assert_float_eq(share_mapped_rightly(&scan, &image), 1);
}

START_TEST(huge_images_are_reduced_and_map_back) {
    cr_image image = blotted(&arena, 4001, 1803, false, 4);
    cr_encoded files[] = {interlaced(&image), {0}, {0}};
    ck_assert(
        cr_image_encode(&image, (cr_encoding){CR_ENCODE_JPEG, 0, 0}, &arena, &files[1], nullptr));
    ck_assert(
        cr_image_encode(&image, (cr_encoding){CR_ENCODE_TIFF, 0, 600}, &arena, &files[2], nullptr));
    for (int i = 0; i < CR_COUNT(files); i++) {
        cr_scan scan = decoded(files[i], &arena);
        ck_assert_int_eq(scan.image.width, 2001);
        ck_assert_int_eq(scan.image.height, 902);
        ck_assert_float_gt(share_mapped_rightly(&scan, &image), 0.99F);
    }
    // A long page at 200 dpi has no pixels to spare.
    cr_scan scan = decoded(encoded_as(CR_ENCODE_JPEG, &image, &arena), &arena);
    ck_assert_int_eq(scan.image.width, 4001);
}

START_TEST(a_cut_off_image_is_never_whole) {
    for (int trial = 0; trial < 6; trial++) {
        cr_image image = blotted(&arena, 48, 24, trial % 2, trial);
        assert_cuts_refused(encoded_as(trial % 3, &image, &arena));
    }
    cr_image image = blotted(&arena, 48, 24, false, 5);
    assert_cuts_refused(interlaced(&image));
    assert_cuts_refused(jpeg_of(JCS_RGB, 3, image.pixels, 16));
}

START_TEST(damage_inside_a_file_is_refused) {
    cr_image image = blotted(&arena, 200, 100, false, 6);
    cr_encoded jpeg = encoded_as(CR_ENCODE_JPEG, &image, &arena);
    size_t half = jpeg.size / 2;
    assert_refused(spliced(jpeg, half, jpeg.size - half - 2, "", 0, &arena), "JPEG is damaged");
    cr_encoded png = encoded_as(CR_ENCODE_PNG, &image, &arena);
    png.bytes[png.size / 2] ^= 1;
    assert_refused(png, "PNG is damaged");
}

START_TEST(too_many_pixels_are_refused_from_the_header) {
    cr_image image = blotted(&arena, 8, 8, false, 7);
    cr_encoded jpeg = encoded_as(CR_ENCODE_JPEG, &image, &arena);
    uint8_t *frame = memmem(jpeg.bytes, jpeg.size, "\xff\xc0", 2);
    memset(frame + 5, 0x40, 4);
    assert_refused(jpeg, "too large: 16448 x 16448");
    assert_refused(png_of(70000, 1, PNG_COLOR_TYPE_GRAY, 8, 0, cr_arena_zeros(&arena, 70000), 0),
                   "too large: 70000 x 1");
}

START_TEST(webp_is_read_whole_or_not_at_all) {
    uint8_t *bytes = nullptr;
    size_t size = WebPEncodeLosslessRGBA((uint8_t[]){255, 0, 0, 255, 0, 0, 0, 0}, 2, 1, 8, &bytes);
    cr_encoded file = kept(bytes, size);
    ck_assert_mem_eq(decoded(file, &arena).image.pixels, ((uint8_t[]){77, 255}), 2);
    file.size -= 6;
    assert_refused(file, "WebP is cut off");
}

START_TEST(other_files_are_named) {
    static const struct {
        [[gnu::nonstring]] char head[24];
        const char *cause;
    } FILES[] = {{"\0\0\0\x18"
                  "ftypheic",
                  "HEIC"},
                 {"GIF89a", "GIF"},
                 {"BMabcd\0\0\0\0\x36\0\0\0\x28", "BMP"},
                 {"\0\0\0\x0cjP  \r\n\x87\n", "JPEG 2000"},
                 {"PK\3\4", "ZIP"},
                 {"BMW, 01 March, 12.50 due", "is text"},
                 {"\1\2\3", "unknown format"}};
    for (int i = 0; i < CR_COUNT(FILES); i++) {
        uint8_t bytes[sizeof FILES[i].head];
        assert_refused((cr_encoded){memcpy(bytes, FILES[i].head, sizeof bytes), sizeof bytes},
                       FILES[i].cause);
    }
    assert_refused((cr_encoded){}, "empty");
}

UNIT_MAIN(images_survive_encoding, noise_fits_the_encoders_buffer, colour_becomes_luma_over_white,
          exif_turns_a_photo_upright, huge_images_are_reduced_and_map_back,
          a_cut_off_image_is_never_whole, damage_inside_a_file_is_refused,
          too_many_pixels_are_refused_from_the_header, webp_is_read_whole_or_not_at_all,
          other_files_are_named)
