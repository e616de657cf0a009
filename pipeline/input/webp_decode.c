// WebP through libwebp. Browsers save it under any name, so it turns up as "check.jpg".
#include "pipeline/input/decoders.h"
#include "pipeline/input/grey.h"

#include <webp/decode.h>

enum { BUFFER_BYTES = 32 << 10 };

static bool fail_with(VP8StatusCode status, cr_cursor *cursor, cr_raster *raster) {
    if (status == VP8_STATUS_OUT_OF_MEMORY) {
        return cr_fail(raster->error, "out of memory");
    }
    if (status == VP8_STATUS_UNSUPPORTED_FEATURE) {
        return cr_fail(raster->error, "animated WebP images are not supported");
    }
    cursor->ran_out = status == VP8_STATUS_SUSPENDED || status == VP8_STATUS_NOT_ENOUGH_DATA;
    return cr_cursor_fail(cursor, "WebP", "its data makes no sense", raster->error);
}

bool cr_webp_decode(cr_cursor *cursor, cr_raster *raster) {
    uint8_t *buffer = cr_arena_take(raster->arena, BUFFER_BYTES);
    size_t size = cr_cursor_read(cursor, buffer, BUFFER_BYTES);
    WebPDecoderConfig config;
    VP8StatusCode status = WebPInitDecoderConfig(&config)
                               ? WebPGetFeatures(buffer, size, &config.input)
                               : VP8_STATUS_INVALID_PARAM;
    if (status != VP8_STATUS_OK) {
        return fail_with(status, cursor, raster);
    }
    cr_image_header header = {.width = (uint32_t)config.input.width,
                              .height = (uint32_t)config.input.height};
    if (!cr_raster_begin(raster, &header, cr_raster_reduction(&header))) {
        return false;
    }
    config.options.use_scaling = raster->prescale > 1;
    config.options.scaled_width = raster->row_width;
    config.options.scaled_height = raster->row_count;
    config.output.colorspace = MODE_RGBA;

    WebPIDecoder *decoder = WebPIDecode(nullptr, 0, &config);
    status = decoder ? VP8_STATUS_SUSPENDED : VP8_STATUS_OUT_OF_MEMORY;
    while (status == VP8_STATUS_SUSPENDED && size > 0) {
        status = WebPIAppend(decoder, buffer, size);
        size = cr_cursor_read(cursor, buffer, BUFFER_BYTES);
    }
    const WebPRGBABuffer *rgba = &config.output.u.RGBA;
    cr_pixel_layout layout = {.colours = 3, .samples = 4, .alpha = CR_ALPHA_STRAIGHT};
    for (int y = 0; status == VP8_STATUS_OK && y < raster->row_count; y++) {
        cr_grey_row(rgba->rgba + (size_t)y * rgba->stride, raster->row_width, layout,
                    cr_raster_row(raster));
        cr_raster_push(raster);
    }
    WebPIDelete(decoder);
    WebPFreeDecBuffer(&config.output);
    return status == VP8_STATUS_OK || fail_with(status, cursor, raster);
}
