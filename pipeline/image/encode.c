// Each encoder writes into a buffer that is taken beforehand for the worst case, so that the arena
// never jumps while a library's handle is open. Its unused part is never touched.
#include "pipeline/image/encode.h"

#include <stdio.h>

#include <jpeglib.h>
#include <png.h>
#include <tiffio.h>

// Noise in JPEG at quality 100 takes under two bytes a pixel, counting whole blocks.
enum { WORST_BYTES_A_PIXEL = 2, BLOCK_PIXELS = 8, HEADER_BYTES = 4096 };
enum { DEFAULT_QUALITY = 85, FAST_DEFLATE_LEVEL = 3 };

typedef struct {
    const cr_image *image;
    cr_encoding encoding;
    bool bitonal;
    uint8_t *row;
    uint8_t *bytes;
    size_t capacity, size, position;
} encoder;

static bool is_bitonal(const cr_image *image) {
    size_t count = (size_t)image->width * image->height;
    for (size_t i = 0; i < count; i++) {
        if (image->pixels[i] != 0 && image->pixels[i] != 255) {
            return false;
        }
    }
    return true;
}

// A copy of row `y`, which a library may change; if bitonal, a set bit for each `marked` pixel.
static uint8_t *row_of(const encoder *self, int y, uint8_t marked) {
    int width = self->image->width;
    const uint8_t *pixels = self->image->pixels + (size_t)y * width;
    if (!self->bitonal) {
        return memcpy(self->row, pixels, (size_t)width);
    }
    memset(self->row, 0, ((size_t)width + 7) / 8);
    for (int x = 0; x < width; x++) {
        self->row[x / 8] |= (uint8_t)((pixels[x] == marked) << (7 - x % 8));
    }
    return self->row;
}

static bool put(encoder *self, const void *bytes, size_t count) {
    if (self->position + count > self->capacity) {
        return false;
    }
    if (self->position > self->size) {
        memset(self->bytes + self->size, 0, self->position - self->size);
    }
    memcpy(self->bytes + self->position, bytes, count);
    self->position += count;
    self->size = self->position > self->size ? self->position : self->size;
    return true;
}

static void png_failed(png_structp png, const char *) {
    png_longjmp(png, 1);
}

static void png_put(png_structp png, png_bytep bytes, size_t count) {
    if (!put(png_get_io_ptr(png), bytes, count)) {
        png_longjmp(png, 1);
    }
}

static void png_flush_nothing(png_structp) {
}

static bool write_png(encoder *self, png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_set_write_fn(png, self, png_put, png_flush_nothing);
    png_set_compression_level(png, FAST_DEFLATE_LEVEL);
    png_set_IHDR(png, info, (png_uint_32)self->image->width, (png_uint_32)self->image->height,
                 self->bitonal ? 1 : 8, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (self->encoding.dpi > 0) {
        png_uint_32 per_metre = ((png_uint_32)self->encoding.dpi * 10000 + 127) / 254;
        png_set_pHYs(png, info, per_metre, per_metre, PNG_RESOLUTION_METER);
    }
    png_write_info(png, info);
    for (int y = 0; y < self->image->height; y++) {
        png_write_row(png, row_of(self, y, 255));
    }
    png_write_end(png, nullptr);
    return true;
}

static bool encode_png(encoder *self) {
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, png_failed, png_failed);
    png_infop info = png_create_info_struct(png);
    bool written = info && write_png(self, png, info);
    png_destroy_write_struct(&png, &info);
    return written;
}

static void jpeg_failed(j_common_ptr jpeg) {
    longjmp(*(jmp_buf *)jpeg->client_data, 1);
}

static boolean jpeg_full(j_compress_ptr jpeg) {
    jpeg_failed((j_common_ptr)jpeg);
    return FALSE;
}

static void jpeg_do_nothing(j_compress_ptr) {
}

static bool write_jpeg(encoder *self, j_compress_ptr jpeg, struct jpeg_destination_mgr *output) {
    if (setjmp(*(jmp_buf *)jpeg->client_data)) {
        return false;
    }
    jpeg_create_compress(jpeg);
    jpeg->dest = output;
    jpeg->image_width = (JDIMENSION)self->image->width;
    jpeg->image_height = (JDIMENSION)self->image->height;
    jpeg->input_components = 1;
    jpeg->in_color_space = JCS_GRAYSCALE;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, self->encoding.quality ? self->encoding.quality : DEFAULT_QUALITY, TRUE);
    if (self->encoding.dpi > 0) {
        jpeg->density_unit = 1;
        jpeg->X_density = jpeg->Y_density = (UINT16)self->encoding.dpi;
    }
    jpeg_start_compress(jpeg, TRUE);
    for (int y = 0; y < self->image->height; y++) {
        uint8_t *row = self->image->pixels + (size_t)y * self->image->width;
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
    self->size = self->capacity - output->free_in_buffer;
    return true;
}

static bool encode_jpeg(encoder *self) {
    jmp_buf failed;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &failed};
    errors.error_exit = jpeg_failed;
    struct jpeg_destination_mgr output = {self->bytes, self->capacity, jpeg_do_nothing, jpeg_full,
                                          jpeg_do_nothing};
    bool written = write_jpeg(self, &jpeg, &output);
    jpeg_destroy_compress(&jpeg);
    return written;
}

// A file of one page is never read back.
static tmsize_t tiff_get(thandle_t, void *, tmsize_t) {
    return 0;
}

static tmsize_t tiff_put(thandle_t self, void *bytes, tmsize_t count) {
    return put(self, bytes, (size_t)count) ? count : -1;
}

static toff_t tiff_seek(thandle_t handle, toff_t offset, int whence) {
    encoder *self = handle;
    size_t base = whence == SEEK_END ? self->size : 0;
    self->position = offset + (whence == SEEK_CUR ? self->position : base);
    return self->position;
}

static toff_t tiff_size(thandle_t self) {
    return ((const encoder *)self)->size;
}

static int tiff_close(thandle_t) {
    return 0;
}

static int tiff_say_nothing(TIFF *, void *, const char *, const char *, va_list) {
    return 1;
}

// Bitonal images are laid out as banks want them: one strip, with white as zero.
static bool write_tiff(const encoder *self, TIFF *tiff) {
    bool bitonal = self->bitonal;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, self->image->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, self->image->height);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, self->image->height);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bitonal ? 1 : 8);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 bitonal ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, bitonal ? COMPRESSION_CCITTFAX4 : COMPRESSION_LZW);
    if (self->encoding.dpi > 0) {
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, (double)self->encoding.dpi);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, (double)self->encoding.dpi);
        TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    }
    for (int y = 0; y < self->image->height; y++) {
        if (TIFFWriteScanline(tiff, row_of(self, y, 0), (uint32_t)y, 0) < 0) {
            return false;
        }
    }
    return TIFFFlush(tiff);
}

static bool encode_tiff(encoder *self) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) {
        return false;
    }
    TIFFOpenOptionsSetErrorHandlerExtR(options, tiff_say_nothing, nullptr);
    TIFFOpenOptionsSetWarningHandlerExtR(options, tiff_say_nothing, nullptr);
    TIFF *tiff = TIFFClientOpenExt("image", "wl", self, tiff_get, tiff_put, tiff_seek, tiff_close,
                                   tiff_size, nullptr, nullptr, options);
    TIFFOpenOptionsFree(options);
    if (!tiff) {
        return false;
    }
    bool written = write_tiff(self, tiff);
    TIFFClose(tiff);
    return written;
}

bool cr_image_encode(const cr_image *image, cr_encoding encoding, cr_arena *arena,
                     cr_encoded *encoded, cr_error *error) {
    static bool (*const ENCODERS[])(encoder *) = {[CR_ENCODE_PNG] = encode_png,
                                                  [CR_ENCODE_JPEG] = encode_jpeg,
                                                  [CR_ENCODE_TIFF] = encode_tiff};
    if (image->width < 1 || image->height < 1) {
        return cr_fail(error, "cannot encode an image with no pixels");
    }
    size_t padded = ((size_t)image->width + BLOCK_PIXELS) * ((size_t)image->height + BLOCK_PIXELS);
    encoder self = {.image = image,
                    .encoding = encoding,
                    .bitonal = encoding.format != CR_ENCODE_JPEG && is_bitonal(image),
                    .row = cr_arena_take(arena, (size_t)image->width),
                    .capacity = WORST_BYTES_A_PIXEL * padded + HEADER_BYTES};
    self.bytes = cr_arena_take(arena, self.capacity);
    if (!ENCODERS[encoding.format](&self)) {
        return cr_fail(error, "cannot encode an image of %d x %d pixels", image->width,
                       image->height);
    }
    *encoded = (cr_encoded){self.bytes, self.size};
    return true;
}
