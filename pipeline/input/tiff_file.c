#include "pipeline/input/tiff_file.h"

#include "pipeline/input/limits.h"

#include <stdio.h>

static tmsize_t read_bytes(thandle_t cursor, void *buffer, tmsize_t count) {
    return (tmsize_t)cr_cursor_read(cursor, buffer, (size_t)count);
}

static tmsize_t refuse_write(thandle_t, void *, tmsize_t) {
    return -1;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    cr_cursor *cursor = handle;
    uint64_t base = whence == SEEK_END ? cursor->size : 0;
    cursor->position = offset + (whence == SEEK_CUR ? cursor->position : base);
    return cursor->position;
}

static toff_t size_of(thandle_t cursor) {
    return ((const cr_cursor *)cursor)->size;
}

static int close_nothing(thandle_t) {
    return 0;
}

// Returning 1 keeps a message from libtiff's own handlers, which print.
[[gnu::format(printf, 4, 0)]] static int on_error(TIFF *, void *context, const char *,
                                                  const char *format, va_list arguments) {
    cr_tiff_file *file = context;
    if (!file->damaged) {
        vsnprintf(file->detail.message, sizeof file->detail.message, format, arguments);
        file->damaged = true;
    }
    return 1;
}

// The fax and JPEG codecs only warn when data ends early or makes no sense, and fill in the rest.
[[gnu::format(printf, 4, 0)]] static int on_warning(TIFF *tiff, void *context, const char *module,
                                                    const char *format, va_list arguments) {
    bool loses_pixels =
        module && (strncmp(module, "Fax", 3) == 0 || strcmp(module, "JPEGLib") == 0 ||
                   strcmp(module, "LibJpeg") == 0 || strstr(format, "Improper JPEG"));
    return loses_pixels ? on_error(tiff, context, module, format, arguments) : 1;
}

bool cr_tiff_fail(const cr_tiff_file *file, cr_error *error) {
    return cr_cursor_fail(&file->cursor, "TIFF",
                          file->damaged ? file->detail.message : "a page cannot be read", error);
}

bool cr_tiff_open(cr_tiff_file *file, cr_cursor cursor, cr_error *error) {
    *file = (cr_tiff_file){.cursor = cursor};
    file->cursor.position = 0;
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) {
        return cr_fail(error, "out of memory");
    }
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, file);
    // No honest buffer is larger than a block or the file; a tag may claim any size.
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)(CR_MAX_TIFF_BLOCK_BYTES + cursor.size));
    file->tiff = TIFFClientOpenExt("image", "rhm", &file->cursor, read_bytes, refuse_write, seek,
                                   close_nothing, size_of, nullptr, nullptr, options);
    TIFFOpenOptionsFree(options);
    return file->tiff || cr_tiff_fail(file, error);
}

void cr_tiff_close(cr_tiff_file *file) {
    if (file->tiff) {
        TIFFClose(file->tiff);
        file->tiff = nullptr;
    }
}

// With a handle of its own, since a failed search leaves libtiff's position undefined.
static bool has_too_many_pages(const cr_tiff_file *file) {
    cr_tiff_file probe;
    bool found =
        cr_tiff_open(&probe, file->cursor, nullptr) && TIFFSetDirectory(probe.tiff, CR_MAX_PAGES);
    cr_tiff_close(&probe);
    return found;
}

static bool is_page(TIFF *tiff) {
    uint32_t type = 0;
    TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &type);
    // Some scanners mark every page as reduced as well.
    return (type & FILETYPE_PAGE) || !(type & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
}

bool cr_tiff_next(cr_tiff_file *file, cr_entry *entry) {
    while (!file->ended) {
        bool first = !file->started;
        uint64_t previous = TIFFCurrentDirOffset(file->tiff);
        file->started = true;
        file->damaged = file->cursor.ran_out = false;
        bool read = TIFFReadDirectory(file->tiff) && !file->cursor.ran_out;
        entry->place.page = TIFFCurrentDirOffset(file->tiff);
        file->ended = TIFFLastDirectory(file->tiff);
        if (!first && entry->place.page == previous) { // the chain of pages runs in a circle
            file->ended = true;
            return false;
        }
        if (first && !file->ended && has_too_many_pages(file)) {
            file->ended = entry->failed = true;
            cr_fail(&entry->error, "the TIFF is over the limit of %d pages", CR_MAX_PAGES);
            return true;
        }
        if (!read) {
            entry->failed = true;
            cr_tiff_fail(file, &entry->error);
            return true;
        }
        if (first || is_page(file->tiff)) {
            return true;
        }
    }
    return false;
}
