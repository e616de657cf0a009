// One page of a TIFF, a strip or a row of tiles at a time. Only colour spaces that tiff_samples.c
// does not know go through libtiff's slow RGBA interface.
#include "base/common.h"
#include "pipeline/input/decoders.h"
#include "pipeline/input/limits.h"
#include "pipeline/input/tiff_file.h"
#include "pipeline/input/tiff_samples.h"

// A larger strip is read by scanlines where its layout allows.
enum { WHOLE_STRIP_BYTES = 8 << 20 };

static cr_image_header header_of(TIFF *tiff) {
    cr_image_header header = {};
    uint16_t orientation = 0;
    uint16_t unit = 0;
    uint16_t bits = 0;
    uint16_t samples = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &header.width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &header.height);
    TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &header.x_resolution);
    TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &header.y_resolution);
    TIFFGetField(tiff, TIFFTAG_ORIENTATION, &orientation);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_RESOLUTIONUNIT, &unit);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &samples);
    header.orientation = orientation;
    header.units_per_inch = unit == RESUNIT_CENTIMETER ? 2.54F : (float)(unit == RESUNIT_INCH);
    header.bitonal = bits == 1 && samples == 1;
    return header;
}

// The rows in a strip or tile.
static int band_rows(TIFF *tiff, const cr_raster *raster) {
    uint32_t rows = 0;
    TIFFGetFieldDefaulted(tiff, TIFFIsTiled(tiff) ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                          &rows);
    return rows > 0 && rows < (uint32_t)raster->row_count ? (int)rows : raster->row_count;
}

static void *take_block(cr_raster *raster, uint64_t bytes, int copies) {
    if (bytes > (uint64_t)(CR_MAX_TIFF_BLOCK_BYTES / copies)) {
        cr_fail(raster->error, "the TIFF's strips or tiles are over the limit of %d MB",
                CR_MAX_TIFF_BLOCK_BYTES >> 20);
        return nullptr;
    }
    return cr_raster_take(raster, bytes * (size_t)copies);
}

static bool succeeded(const cr_tiff_file *file, bool result, const cr_raster *raster) {
    return (result && !file->damaged) || cr_tiff_fail(file, raster->error);
}

static bool read_strips(cr_tiff_file *file, const cr_tiff_samples *samples, cr_raster *raster) {
    TIFF *tiff = file->tiff;
    bool by_scanline = samples->planes == 1 && TIFFStripSize64(tiff) > WHOLE_STRIP_BYTES;
    int band = by_scanline ? 1 : band_rows(tiff, raster);
    uint64_t row_bytes = TIFFScanlineSize64(tiff);
    uint64_t plane_bytes = row_bytes * (uint64_t)band;
    uint8_t *block = take_block(raster, plane_bytes, samples->planes);
    if (!block) {
        return false;
    }
    for (int top = 0; top < raster->row_count; top += band) {
        int rows = cr_min(band, raster->row_count - top);
        tmsize_t wanted = (tmsize_t)row_bytes * rows;
        for (int plane = 0; plane < samples->planes; plane++) {
            uint32_t strip = TIFFComputeStrip(tiff, (uint32_t)top, (uint16_t)plane);
            uint8_t *into = block + plane * plane_bytes;
            bool read = by_scanline ? TIFFReadScanline(tiff, into, (uint32_t)top, 0) == 1
                                    : TIFFReadEncodedStrip(tiff, strip, into, wanted) == wanted;
            if (!succeeded(file, read, raster)) {
                return false;
            }
        }
        for (int y = 0; y < rows; y++) {
            cr_tiff_samples_to_grey(samples, block + y * row_bytes, plane_bytes, raster->row_width,
                                    cr_raster_row(raster));
            cr_raster_push(raster);
        }
    }
    return true;
}

static bool read_tiles(cr_tiff_file *file, const cr_tiff_samples *samples, cr_raster *raster) {
    TIFF *tiff = file->tiff;
    uint32_t tile_width = 0;
    TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &tile_width);
    int width = raster->row_width;
    int step = tile_width > 0 && tile_width < (uint32_t)width ? (int)tile_width : width;
    int band = band_rows(tiff, raster);
    uint64_t row_bytes = TIFFTileRowSize64(tiff);
    uint64_t plane_bytes = TIFFTileSize64(tiff);
    uint8_t *block = take_block(raster, plane_bytes, samples->planes);
    uint8_t *grey = block ? take_block(raster, (uint64_t)width, band) : nullptr;
    if (!grey) {
        return false;
    }
    for (int top = 0; top < raster->row_count; top += band) {
        int rows = cr_min(band, raster->row_count - top);
        for (int left = 0; left < width; left += step) {
            for (int plane = 0; plane < samples->planes; plane++) {
                tmsize_t read = TIFFReadTile(tiff, block + plane * plane_bytes, (uint32_t)left,
                                             (uint32_t)top, 0, (uint16_t)plane);
                if (!succeeded(file, read > 0 && read == (tmsize_t)plane_bytes, raster)) {
                    return false;
                }
            }
            for (int y = 0; y < rows; y++) {
                cr_tiff_samples_to_grey(samples, block + y * row_bytes, plane_bytes,
                                        cr_min(step, width - left),
                                        grey + (size_t)y * width + left);
            }
        }
        for (int y = 0; y < rows; y++) {
            memcpy(cr_raster_row(raster), grey + (size_t)y * width, (size_t)width);
            cr_raster_push(raster);
        }
    }
    return true;
}

static bool read_rgba(cr_tiff_file *file, cr_raster *raster) {
    char why[1024]; // the size that libtiff requires
    TIFFRGBAImage image;
    if (!TIFFRGBAImageBegin(&image, file->tiff, 1, why)) {
        return cr_fail(raster->error, "this kind of TIFF is not supported: %s", why);
    }
    image.req_orientation = image.orientation; // the raster turns it
    int width = raster->row_width;
    int band = band_rows(file->tiff, raster);
    uint32_t *block = take_block(raster, sizeof *block * (uint64_t)width, band);
    bool good = block;
    for (int top = 0; good && top < raster->row_count; top += band) {
        int rows = cr_min(band, raster->row_count - top);
        image.row_offset = top;
        good = succeeded(file, TIFFRGBAImageGet(&image, block, (uint32_t)width, (uint32_t)rows),
                         raster);
        for (int y = 0; good && y < rows; y++) {
            uint8_t *grey = cr_raster_row(raster);
            for (int x = 0; x < width; x++) {
                uint32_t pixel = block[(size_t)y * width + x]; // premultiplied
                int luma = cr_luma(TIFFGetR(pixel), TIFFGetG(pixel), TIFFGetB(pixel));
                grey[x] = (uint8_t)cr_min(255, luma + 255 - (int)TIFFGetA(pixel));
            }
            cr_raster_push(raster);
        }
    }
    TIFFRGBAImageEnd(&image);
    return good;
}

static bool read_page(cr_tiff_file *file, uint64_t directory, cr_raster *raster) {
    TIFF *tiff = file->tiff;
    if (!(directory ? TIFFSetSubDirectory(tiff, directory) : TIFFReadDirectory(tiff))) {
        return cr_tiff_fail(file, raster->error);
    }
    file->damaged = file->cursor.ran_out = false; // libtiff has passed over any tag that was bad
    uint16_t compression = 0;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    if (!TIFFIsCODECConfigured(compression)) {
        return cr_fail(raster->error, "TIFF compression %u is not supported", compression);
    }
    if (compression == COMPRESSION_ADOBE_DEFLATE || compression == COMPRESSION_DEFLATE) {
        // With libdeflate, libtiff takes some strips that end early for whole ones.
        TIFFSetField(tiff, TIFFTAG_DEFLATE_SUBCODEC, DEFLATE_SUBCODEC_ZLIB);
    }
    cr_image_header header = header_of(tiff);
    if (!cr_raster_begin(raster, &header, 1)) {
        return false;
    }
    cr_tiff_samples samples;
    if (!cr_tiff_samples_describe(tiff, &samples)) {
        return read_rgba(file, raster);
    }
    return cr_tiff_samples_prepare(tiff, &samples, raster) &&
           (TIFFIsTiled(tiff) ? read_tiles : read_strips)(file, &samples, raster);
}

bool cr_tiff_decode(cr_cursor *cursor, uint64_t directory, cr_raster *raster) {
    cr_tiff_file file;
    bool decoded =
        cr_tiff_open(&file, *cursor, raster->error) && read_page(&file, directory, raster);
    cr_tiff_close(&file);
    return decoded;
}
