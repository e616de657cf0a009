// JPEG through libjpeg-turbo: luma only, and a large image at a half, a quarter or an eighth
// straight from its DCT coefficients.
#include "pipeline/input/decoders.h"
#include "pipeline/input/grey.h"
#include "pipeline/input/limits.h"

#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

enum { BUFFER_BYTES = 64 << 10, EXIF_MARKER = JPEG_APP0 + 1, MOST_PRESCALE = 8 };

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_source_mgr input;
    struct jpeg_progress_mgr progress;
    jmp_buf failed;
    cr_cursor *cursor;
    cr_raster *raster;
    uint8_t buffer[BUFFER_BYTES];
} decoder;

static void on_error(j_common_ptr jpeg) {
    decoder *self = jpeg->client_data;
    char detail[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, detail);
    int code = jpeg->err->msg_code;
    if (code == JERR_OUT_OF_MEMORY) {
        cr_fail(self->raster->error, "out of memory");
    } else if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED ||
               code == JERR_CONVERSION_NOTIMPL || code == JERR_IMAGE_TOO_BIG) {
        cr_fail(self->raster->error, "this kind of JPEG is not supported: %s", detail);
    } else {
        cr_cursor_fail(self->cursor, "JPEG", detail, self->raster->error);
    }
    longjmp(self->failed, 1);
}

// After most warnings libjpeg goes on with made-up pixels. These few leave the image whole.
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL) {
        on_error(jpeg);
    }
}

static void on_progress(j_common_ptr jpeg) {
    decoder *self = jpeg->client_data;
    if (self->jpeg.input_scan_number > CR_MAX_JPEG_SCANS) {
        cr_fail(self->raster->error, "the JPEG is over the limit of %d scans", CR_MAX_JPEG_SCANS);
        longjmp(self->failed, 1);
    }
}

static void do_nothing(j_decompress_ptr) {
}

static boolean fill_buffer(j_decompress_ptr jpeg) {
    decoder *self = jpeg->client_data;
    self->input.next_input_byte = self->buffer;
    self->input.bytes_in_buffer = cr_cursor_read(self->cursor, self->buffer, BUFFER_BYTES);
    self->cursor->ran_out = self->input.bytes_in_buffer == 0; // a short last read is no fault
    if (self->cursor->ran_out) {
        ERREXIT(jpeg, JERR_INPUT_EOF);
    }
    return TRUE;
}

static void skip_bytes(j_decompress_ptr jpeg, long count) {
    decoder *self = jpeg->client_data;
    size_t wanted = count > 0 ? (size_t)count : 0;
    size_t buffered = wanted < self->input.bytes_in_buffer ? wanted : self->input.bytes_in_buffer;
    self->input.next_input_byte += buffered;
    self->input.bytes_in_buffer -= buffered;
    self->cursor->position += wanted - buffered;
}

static cr_image_header header_of(const struct jpeg_decompress_struct *jpeg) {
    static const float UNITS_PER_INCH[] = {0, 1, 2.54F};
    cr_image_header header = {.width = jpeg->image_width, .height = jpeg->image_height};
    if (jpeg->saw_JFIF_marker && jpeg->density_unit <= 2) {
        header.x_resolution = jpeg->X_density;
        header.y_resolution = jpeg->Y_density;
        header.units_per_inch = UNITS_PER_INCH[jpeg->density_unit];
    }
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker && !header.orientation;
         marker = marker->next) {
        header.orientation = cr_exif_orientation(marker->data, marker->data_length);
    }
    return header;
}

static bool read_image(decoder *self) {
    struct jpeg_decompress_struct *jpeg = &self->jpeg;
    cr_raster *raster = self->raster;
    jpeg_create_decompress(jpeg);
    jpeg->src = &self->input;
    jpeg->progress = &self->progress;
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);

    cr_image_header header = header_of(jpeg);
    int reduction = cr_raster_reduction(&header);
    int prescale = 1; // only powers of two have fast transforms
    while (2 * prescale <= reduction && prescale < MOST_PRESCALE) {
        prescale *= 2;
    }
    if (!cr_raster_begin(raster, &header, prescale)) {
        return false;
    }
    uint8_t *cmyk = nullptr;
    if (jpeg->out_color_space == JCS_CMYK) {
        cmyk = cr_raster_take(raster, 4 * (size_t)raster->row_width);
        if (!cmyk) {
            return false;
        }
    } else {
        jpeg->out_color_space = JCS_GRAYSCALE;
    }
    // Adobe stores the complement of each ink.
    cr_pixel_layout inks = {.colours = 4, .samples = 4, .inverted = !jpeg->saw_Adobe_marker};
    jpeg->scale_num = 1;
    jpeg->scale_denom = (unsigned)prescale;
    jpeg_start_decompress(jpeg);
    while (raster->rows_done < raster->row_count) {
        uint8_t *row = cmyk ? cmyk : cr_raster_row(raster);
        jpeg_read_scanlines(jpeg, &row, 1);
        if (cmyk) {
            cr_grey_row(cmyk, raster->row_width, inks, cr_raster_row(raster));
        }
        cr_raster_push(raster);
    }
    jpeg_finish_decompress(jpeg);
    return true;
}

static bool try_read_image(decoder *self) {
    if (setjmp(self->failed)) {
        return false;
    }
    return read_image(self);
}

bool cr_jpeg_decode(cr_cursor *cursor, cr_raster *raster) {
    decoder *self = CR_TAKE(raster->arena, decoder, 1);
    memset(self, 0, offsetof(decoder, buffer));
    self->cursor = cursor;
    self->raster = raster;
    self->jpeg.client_data = self;
    self->jpeg.err = jpeg_std_error(&self->errors);
    self->errors.error_exit = on_error;
    self->errors.emit_message = on_message;
    self->progress.progress_monitor = on_progress;
    self->input = (struct jpeg_source_mgr){.init_source = do_nothing,
                                           .fill_input_buffer = fill_buffer,
                                           .skip_input_data = skip_bytes,
                                           .resync_to_restart = jpeg_resync_to_restart,
                                           .term_source = do_nothing};
    bool decoded = try_read_image(self);
    jpeg_destroy_decompress(&self->jpeg);
    return decoded;
}
