#include "pipeline/input/source.h"

#include "pipeline/input/cash_letter.h"
#include "pipeline/input/decoders.h"
#include "pipeline/input/format.h"
#include "pipeline/input/pdf.h"
#include "pipeline/input/tiff_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct cr_source {
    cr_format format;
    cr_store *store; // nullptr for a cash letter from a pipe
    int owned_pipe;  // or -1
    int entries, pages;
    cr_tiff_file tiff;
    cr_cash_letter letter;
};

typedef struct {
    uint8_t bytes[CR_FORMAT_HEAD_BYTES];
    size_t size;
} file_head;

static bool read_head(cr_cursor cursor, file_head *head, cr_error *error) {
    head->size = cr_cursor_read(&cursor, head->bytes, sizeof head->bytes);
    return !cursor.read_errno || cr_fail_errno(error, "cannot read", cursor.read_errno);
}

static bool start_format(cr_source *source, const file_head *head, int pipe, cr_error *error) {
    source->format = cr_format_of(head->bytes, head->size, error);
    if (source->format == CR_FORMAT_UNSUPPORTED_IMAGE || source->format == CR_FORMAT_OTHER) {
        return false;
    }
    if (source->format == CR_FORMAT_CASH_LETTER) {
        return cr_records_open(&source->letter.records, source->store, pipe, head->bytes,
                               head->size, error);
    }
    cr_store *given = source->store;
    if (!given) {
        source->store = cr_store_spooling(head->bytes, head->size, pipe, error);
    } else if (source->format == CR_FORMAT_PDF && given->descriptor < 0) {
        source->store = cr_store_spooling(given->bytes, given->size, -1, error);
        cr_store_release(given);
    }
    if (!source->store) {
        return false;
    }
    source->pages = 1;
    if (source->format == CR_FORMAT_PDF) {
        return cr_pdf_count_pages(source->store, &source->pages, error);
    }
    return source->format != CR_FORMAT_TIFF ||
           cr_tiff_open(&source->tiff, cr_cursor_over(source->store), error);
}

// Takes `store` over. Where that is nullptr, the input is `head` and then `pipe`.
static cr_source *start(cr_store *store, const file_head *head, int pipe, cr_error *error) {
    cr_source *source = calloc(1, sizeof *source);
    if (!source) {
        cr_store_release(store);
        cr_fail(error, "out of memory");
        return nullptr;
    }
    source->store = store;
    source->owned_pipe = -1;
    if (!start_format(source, head, pipe, error)) {
        cr_source_close(source);
        return nullptr;
    }
    return source;
}

static cr_source *open_store(cr_store *store, cr_error *error) {
    file_head head;
    if (!store || !read_head(cr_cursor_over(store), &head, error)) {
        cr_store_release(store);
        return nullptr;
    }
    return start(store, &head, -1, error);
}

// Takes `descriptor` over. If it is -1, errno says why.
static cr_source *open_owned(int descriptor, cr_error *error) {
    if (descriptor < 0) {
        cr_fail_errno(error, "cannot open", errno);
        return nullptr;
    }
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
        lseek(descriptor, 0, SEEK_CUR) == 0) {
        return open_store(cr_store_of_file(descriptor, (uint64_t)status.st_size, error), error);
    }
    file_head head;
    ssize_t got = cr_read_fully(descriptor, head.bytes, sizeof head.bytes);
    cr_source *source = nullptr;
    if (got < 0) {
        cr_fail_errno(error, "cannot read", errno);
    } else {
        head.size = (size_t)got;
        source = start(nullptr, &head, head.size == sizeof head.bytes ? descriptor : -1, error);
    }
    if (source) {
        source->owned_pipe = descriptor;
    } else {
        close(descriptor);
    }
    return source;
}

cr_source *cr_source_open(const char *path, cr_error *error) {
    return open_owned(open(path, O_RDONLY | O_CLOEXEC), error);
}

cr_source *cr_source_open_descriptor(int descriptor, cr_error *error) {
    return open_owned(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), error);
}

cr_source *cr_source_open_memory(const void *bytes, size_t size, cr_error *error) {
    return open_store(cr_store_borrowing(bytes, size, error), error);
}

void cr_source_close(cr_source *source) {
    if (source) {
        cr_tiff_close(&source->tiff);
        cr_records_close(&source->letter.records);
        cr_store_release(source->store);
        if (source->owned_pipe >= 0) {
            close(source->owned_pipe);
        }
        free(source);
    }
}

static bool next_check(cr_source *source, cr_entry *entry) {
    if (cr_cash_letter_next(&source->letter, entry)) {
        return true;
    }
    entry->failed = true;
    cr_fail(&entry->error, "the cash letter holds no checks");
    return source->entries == 0;
}

static bool next_page(cr_source *source, cr_entry *entry) {
    entry->place.page = (uint64_t)source->entries + 1;
    bool found = source->format == CR_FORMAT_TIFF ? cr_tiff_next(&source->tiff, entry)
                                                  : source->entries < source->pages;
    if (found) {
        entry->place.store = cr_store_share(source->store);
        entry->place.size = source->store->size;
    }
    return found;
}

bool cr_source_next(cr_source *source, cr_entry *entry) {
    *entry = (cr_entry){};
    if (!(source->format == CR_FORMAT_CASH_LETTER ? next_check : next_page)(source, entry)) {
        *entry = (cr_entry){};
        return false;
    }
    entry->number = ++source->entries;
    return true;
}

static bool decode(const cr_entry *entry, cr_raster *raster) {
    cr_cursor cursor = {
        .store = entry->place.store, .start = entry->place.offset, .size = entry->place.size};
    file_head head;
    if (!read_head(cursor, &head, raster->error)) {
        return false;
    }
    cr_format format = cr_format_of(head.bytes, head.size, raster->error);
    if (format == CR_FORMAT_TIFF) {
        return cr_tiff_decode(&cursor, entry->place.page, raster);
    }
    if (format == CR_FORMAT_PNG) {
        return cr_png_decode(&cursor, raster);
    }
    if (format == CR_FORMAT_JPEG) {
        return cr_jpeg_decode(&cursor, raster);
    }
    if (format == CR_FORMAT_WEBP) {
        return cr_webp_decode(&cursor, raster);
    }
    if (format == CR_FORMAT_PDF && !entry->record.present) {
        return cr_pdf_decode(cursor.store, (int)entry->place.page, raster);
    }
    if (format != CR_FORMAT_UNSUPPORTED_IMAGE && entry->record.present) {
        cr_fail(raster->error, "the cash letter's image of this check is no TIFF, PNG or JPEG");
    } else if (format != CR_FORMAT_UNSUPPORTED_IMAGE) {
        cr_fail(raster->error, "the file changed while it was being read");
    }
    return false;
}

bool cr_entry_decode(const cr_entry *entry, cr_arena *arena, cr_scan *scan, cr_error *error) {
    if (entry->failed) {
        return cr_fail(error, "%s", entry->error.message);
    }
    cr_raster raster = {.arena = arena, .error = error};
    if (!decode(entry, &raster)) {
        return false;
    }
    *scan = cr_raster_finish(&raster);
    return true;
}

void cr_entry_release(cr_entry *entry) {
    cr_store_release(entry->place.store);
    entry->place.store = nullptr;
}
