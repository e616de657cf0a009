#include "pipeline/input/raster.h"

#include "base/common.h"
#include "pipeline/image/resize.h"
#include "pipeline/input/limits.h"

#include <math.h>

// A check may fill only part of a photo or page, so a reduced image keeps this much.
enum { KEPT_LONG_PIXELS = 2000, KEPT_SHORT_PIXELS = 900, KEPT_DPI = 190 };
enum { MOST_KEPT_PIXELS = 16 << 20 };
enum { FAX_WIDTH_PIXELS = 1728, TURN_BLOCK_PIXELS = 64 };

// Ratios of the two resolutions: nearer 1 is not worth resampling, and further is a wrong tag.
constexpr float LEAST_STRETCH = 1.02F;
constexpr float MOST_STRETCH = 4.25F;

void *cr_raster_take(cr_raster *raster, size_t bytes) {
    jmp_buf exhausted;
    jmp_buf *outer = raster->arena->exhausted;
    void *volatile memory = nullptr;
    raster->arena->exhausted = &exhausted;
    if (setjmp(exhausted) == 0) {
        memory = cr_arena_take(raster->arena, bytes);
    } else {
        cr_fail(raster->error, "out of memory");
    }
    raster->arena->exhausted = outer;
    return memory;
}

// A pixel's height over its width, as far as the tags can be believed.
static float pixel_shape(const cr_image_header *header) {
    if (!(header->x_resolution > 0 && header->y_resolution > 0)) {
        return 1;
    }
    float shape = header->x_resolution / header->y_resolution;
    float stretch = cr_maxf(shape, 1 / shape);
    // Tags are wrong if they would bend an image with a check's proportions out of them.
    float stored = (float)header->width / (float)header->height;
    float tagged = stored / shape;
    bool bends_check = stored >= 2.0F && stored <= 2.9F && (tagged < 1.8F || tagged > 3.2F) &&
                       header->width != FAX_WIDTH_PIXELS;
    return stretch >= LEAST_STRETCH && stretch <= MOST_STRETCH && !bends_check ? shape : 1;
}

static float coarser_dpi(const cr_image_header *header) {
    float dpi = cr_minf(header->x_resolution, header->y_resolution) * header->units_per_inch;
    return isfinite(dpi) && dpi > 0 ? dpi : 0;
}

int cr_raster_reduction(const cr_image_header *header) {
    int width = (int)header->width;
    int height = (int)header->height;
    int factor =
        cr_min(cr_max(width, height) / KEPT_LONG_PIXELS, cr_min(width, height) / KEPT_SHORT_PIXELS);
    float dpi = coarser_dpi(header);
    if (dpi >= KEPT_DPI) { // less is a camera's or a screen's placeholder
        factor = (int)cr_minf((float)factor, dpi / KEPT_DPI);
    }
    int needed = (int)ceil(sqrt((double)width * height / MOST_KEPT_PIXELS));
    return cr_max(1, cr_max(factor, needed));
}

static int divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

bool cr_check_image_size(uint32_t width, uint32_t height, cr_error *error) {
    if (width > CR_MAX_SIDE_PIXELS || height > CR_MAX_SIDE_PIXELS ||
        (uint64_t)width * height > CR_MAX_PIXELS) {
        return cr_fail(error,
                       "the image is too large: %u x %u pixels, and the limit is %d megapixels "
                       "and %d a side",
                       width, height, CR_MAX_PIXELS / 1000000, CR_MAX_SIDE_PIXELS);
    }
    return true;
}

bool cr_raster_begin(cr_raster *raster, const cr_image_header *header, int prescale) {
    if (header->width == 0 || header->height == 0) {
        return cr_fail(raster->error, "the image has no pixels");
    }
    if (!cr_check_image_size(header->width, header->height, raster->error)) {
        return false;
    }
    raster->header = *header;
    raster->prescale = prescale;
    raster->row_width = divide_up((int)header->width, prescale);
    raster->row_count = divide_up((int)header->height, prescale);
    raster->factor = cr_max(1, cr_raster_reduction(header) / prescale);
    cr_image *image = &raster->image;
    image->width = divide_up(raster->row_width, raster->factor);
    image->height = divide_up(raster->row_count, raster->factor);
    image->pixels = cr_raster_take(raster, (size_t)image->width * image->height);
    if (raster->factor == 1) {
        return image->pixels;
    }
    raster->row = cr_raster_take(raster, (size_t)raster->row_width);
    raster->sums = cr_raster_take(raster, sizeof *raster->sums * raster->row_width);
    return image->pixels && raster->row && raster->sums;
}

uint8_t *cr_raster_row(const cr_raster *raster) {
    return raster->factor > 1
               ? raster->row
               : raster->image.pixels + (size_t)raster->rows_done * raster->image.width;
}

CR_VECTORIZED static void add_row(const uint8_t *restrict row, int count, uint16_t *restrict sums) {
    for (int x = 0; x < count; x++) {
        sums[x] = (uint16_t)(sums[x] + row[x]);
    }
}

static void average_columns(const uint16_t *sums, int count, int factor, int rows, uint8_t *out) {
    float share = 1.0F / (float)(factor * rows);
    for (int left = 0; left < count; left += factor) {
        int total = 0;
        for (int x = left; x < left + factor; x++) {
            total += sums[cr_min(x, count - 1)];
        }
        *out++ = (uint8_t)(int)((float)total * share + 0.49F);
    }
}

void cr_raster_push(cr_raster *raster) {
    int y = raster->rows_done++;
    if (raster->factor == 1) {
        return;
    }
    int rows = y % raster->factor + 1;
    if (rows == 1) {
        memset(raster->sums, 0, sizeof *raster->sums * raster->row_width);
    }
    add_row(raster->row, raster->row_width, raster->sums);
    if (rows == raster->factor || raster->rows_done == raster->row_count) {
        average_columns(raster->sums, raster->row_width, raster->factor, rows,
                        raster->image.pixels + (size_t)(y / raster->factor) * raster->image.width);
    }
}

static cr_point times(cr_point point, float factor) {
    return (cr_point){point.x * factor, point.y * factor};
}

// Enlarges the coarser axis, so that nothing is lost.
static void make_square(cr_scan *scan, float shape, cr_arena *arena) {
    cr_image from = scan->image;
    int width = (int)lroundf((float)from.width * cr_maxf(1, 1 / shape));
    int height = (int)lroundf((float)from.height * cr_maxf(1, shape));
    scan->image = cr_image_resize(&from, width, height, arena);
    scan->across = times(scan->across, (float)from.width / (float)width);
    scan->down = times(scan->down, (float)from.height / (float)height);
    scan->dpi *= cr_maxf(shape, 1 / shape);
}

static void make_upright(cr_scan *scan, int orientation, cr_arena *arena) {
    cr_image from = scan->image;
    bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
    bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    bool transposed = orientation >= 5;

    const uint8_t *first = from.pixels + (from_right ? from.width - 1 : 0) +
                           (from_bottom ? (size_t)(from.height - 1) * from.width : 0);
    ptrdiff_t along_row = from_right ? -1 : 1;
    ptrdiff_t along_column = from_bottom ? -from.width : from.width;
    ptrdiff_t x_step = transposed ? along_column : along_row;
    ptrdiff_t y_step = transposed ? along_row : along_column;
    int width = transposed ? from.height : from.width;
    int height = transposed ? from.width : from.height;
    uint8_t *pixels = cr_arena_take(arena, (size_t)width * height);
    // In narrow bands, so that the rows being read stay in the cache.
    for (int left = 0; left < width; left += TURN_BLOCK_PIXELS) {
        int right = cr_min(left + TURN_BLOCK_PIXELS, width);
        for (int y = 0; y < height; y++) {
            for (int x = left; x < right; x++) {
                pixels[(size_t)y * width + x] = first[y * y_step + x * x_step];
            }
        }
    }

    scan->image = (cr_image){width, height, pixels};
    scan->origin = cr_scan_to_stored(
        scan, (cr_point){from_right ? (float)from.width : 0, from_bottom ? (float)from.height : 0});
    cr_point across = times(scan->across, from_right ? -1 : 1);
    cr_point down = times(scan->down, from_bottom ? -1 : 1);
    scan->across = transposed ? down : across;
    scan->down = transposed ? across : down;
}

cr_scan cr_raster_finish(const cr_raster *raster) {
    const cr_image_header *header = &raster->header;
    float reduction = (float)(raster->prescale * raster->factor);
    cr_scan scan = {.image = raster->image,
                    .bitonal = header->bitonal,
                    .dpi = coarser_dpi(header) / reduction,
                    .stored_width = (int)header->width,
                    .stored_height = (int)header->height,
                    .across = {reduction, 0},
                    .down = {0, reduction}};
    float shape = pixel_shape(header);
    if (shape != 1) {
        make_square(&scan, shape, raster->arena);
    }
    if (header->orientation >= 2 && header->orientation <= 8) {
        make_upright(&scan, header->orientation, raster->arena);
    }
    return scan;
}
