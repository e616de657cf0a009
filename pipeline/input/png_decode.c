// PNG through libpng, a row at a time. Gamma and colour profiles are ignored.
#include "pipeline/input/decoders.h"
#include "pipeline/input/grey.h"

#include <png.h>

constexpr float METRES_PER_INCH = 0.0254F;

typedef struct {
    png_structp png;
    png_infop info;
    cr_cursor *cursor;
    cr_raster *raster;
    cr_pixel_layout layout;
    uint8_t *samples;
} decoder;

static void on_error(png_structp png, const char *detail) {
    const decoder *self = png_get_error_ptr(png);
    cr_cursor_fail(self->cursor, "PNG", detail, self->raster->error);
    png_longjmp(png, 1);
}

static void on_warning(png_structp, const char *) {
}

static void read_bytes(png_structp png, png_bytep buffer, size_t count) {
    if (cr_cursor_read(png_get_io_ptr(png), buffer, count) < count) {
        png_error(png, "cut off");
    }
}

static int orientation_of(const decoder *self) {
    static const char PREFIX[] = "Exif\0";
    png_uint_32 size = 0;
    png_bytep exif = nullptr;
    if (!png_get_eXIf_1(self->png, self->info, &size, &exif)) {
        return 0;
    }
    uint8_t *block = cr_raster_take(self->raster, sizeof PREFIX + size);
    if (!block) {
        png_longjmp(self->png, 1);
    }
    memcpy(mempcpy(block, PREFIX, sizeof PREFIX), exif, size);
    return cr_exif_orientation(block, sizeof PREFIX + size);
}

static cr_image_header header_of(const decoder *self) {
    png_uint_32 x_resolution = 0;
    png_uint_32 y_resolution = 0;
    int unit = PNG_RESOLUTION_UNKNOWN;
    png_get_pHYs(self->png, self->info, &x_resolution, &y_resolution, &unit);
    return (cr_image_header){.width = png_get_image_width(self->png, self->info),
                             .height = png_get_image_height(self->png, self->info),
                             .orientation = orientation_of(self),
                             .x_resolution = (float)x_resolution,
                             .y_resolution = (float)y_resolution,
                             .units_per_inch = unit == PNG_RESOLUTION_METER ? METRES_PER_INCH : 0,
                             .bitonal = png_get_bit_depth(self->png, self->info) == 1};
}

static void read_row(const decoder *self, int count, uint8_t *grey) {
    png_read_row(self->png, self->samples, nullptr);
    cr_grey_row(self->samples, count, self->layout, grey);
}

// Each pass is a small image of its own, whose pixels are spread over the whole. An image that is
// being reduced takes only the last pass, which has every other row, and so is never held in full.
static bool read_interlaced(const decoder *self) {
    cr_raster *raster = self->raster;
    uint8_t *grey = cr_raster_take(raster, (size_t)raster->row_width);
    if (!grey) {
        return false;
    }
    for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++) {
        int columns = PNG_PASS_COLS(raster->row_width, pass);
        int rows = columns ? PNG_PASS_ROWS(raster->row_count, pass) : 0;
        for (int y = 0; y < rows; y++) {
            read_row(self, columns, grey);
            if (raster->factor == 1) {
                uint8_t *row = raster->image.pixels +
                               (size_t)PNG_ROW_FROM_PASS_ROW(y, pass) * raster->row_width;
                for (int x = 0; x < columns; x++) {
                    row[PNG_COL_FROM_PASS_COL(x, pass)] = grey[x];
                }
            } else if (pass == PNG_INTERLACE_ADAM7_PASSES - 1) {
                memcpy(cr_raster_row(raster), grey, (size_t)columns);
                while (raster->rows_done < (y == rows - 1 ? raster->row_count : 2 * y + 2)) {
                    cr_raster_push(raster);
                }
            }
        }
    }
    return true;
}

static bool read_image(decoder *self) {
    cr_raster *raster = self->raster;
    png_set_read_fn(self->png, self->cursor, read_bytes);
    png_set_user_limits(self->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // the raster has ours
    // Skips every optional chunk but transparency and these two, and so inflates no text.
    png_set_keep_unknown_chunks(self->png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_set_keep_unknown_chunks(self->png, PNG_HANDLE_CHUNK_AS_DEFAULT,
                                (png_const_bytep) "pHYs\0eXIf", 2);
    png_read_info(self->png, self->info);
    cr_image_header header = header_of(self);
    if (!cr_raster_begin(raster, &header, 1)) {
        return false;
    }

    png_set_expand(self->png);
    png_set_scale_16(self->png);
    png_read_update_info(self->png, self->info);
    int type = png_get_color_type(self->png, self->info);
    self->layout =
        (cr_pixel_layout){.colours = type & PNG_COLOR_MASK_COLOR ? 3 : 1,
                          .samples = png_get_channels(self->png, self->info),
                          .alpha = type & PNG_COLOR_MASK_ALPHA ? CR_ALPHA_STRAIGHT : CR_ALPHA_NONE};
    self->samples = cr_raster_take(raster, png_get_rowbytes(self->png, self->info));
    if (!self->samples) {
        return false;
    }
    if (png_get_interlace_type(self->png, self->info) == PNG_INTERLACE_NONE) {
        while (raster->rows_done < raster->row_count) {
            read_row(self, raster->row_width, cr_raster_row(raster));
            cr_raster_push(raster);
        }
    } else if (!read_interlaced(self)) {
        return false;
    }
    png_read_end(self->png, nullptr);
    return true;
}

static bool try_read_image(decoder *self) {
    if (setjmp(png_jmpbuf(self->png))) {
        return false;
    }
    return read_image(self);
}

bool cr_png_decode(cr_cursor *cursor, cr_raster *raster) {
    decoder self = {.cursor = cursor, .raster = raster};
    self.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &self, on_error, on_warning);
    self.info = png_create_info_struct(self.png);
    bool decoded = self.info ? try_read_image(&self) : cr_fail(raster->error, "out of memory");
    png_destroy_read_struct(&self.png, &self.info, nullptr);
    return decoded;
}
