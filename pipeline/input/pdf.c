#include "pipeline/input/pdf.h"

#include "base/common.h"
#include "pipeline/input/child.h"
#include "pipeline/input/limits.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

// Programs that wrap a scan in a PDF give it any size in inches, so pages are drawn at one size in
// pixels. This makes a letter page 218 dpi.
#define LONG_SIDE_PIXELS "2400"

enum { TAIL_BYTES = 4096, MESSAGE_BYTES = 4096, LINE_BYTES = 256 };

// poppler draws what it can of a broken image and only complains. Other complaints, about fonts or
// cross-references, are common and harmless.
static const char *const IMAGE_FAULTS[] = {"CCITTFax", "flate stream", "LZW stream",
                                           "JBIG2",    "JPX",          "JPEG",
                                           "DCT",      "XObject",      "Bad image"};

static bool start(cr_child *child, const char *const *arguments, const cr_store *store,
                  cr_error *error) {
    int failure = cr_child_start(child, arguments, store->descriptor, CR_MAX_PDF_SECONDS);
    if (failure == ENOENT) {
        return cr_fail(error, "reading a PDF needs %s: install poppler-utils", arguments[0]);
    }
    return !failure || cr_fail_errno(error, arguments[0], failure);
}

static bool fail_with(const cr_child *child, const char *message, cr_error *error) {
    if (child->timed_out) {
        return cr_fail(error, "the PDF is over the limit of %d seconds a page", CR_MAX_PDF_SECONDS);
    }
    if (strstr(message, "Incorrect password")) {
        return cr_fail(error, "the PDF needs a password");
    }
    int length = 0;
    while (message[length] >= ' ' && message[length] <= '~') {
        length++;
    }
    return length ? cr_fail(error, "the PDF is damaged: %.*s", length, message)
                  : cr_fail(error, "the PDF is damaged: poppler gave no result");
}

// poppler would rebuild a file that has lost its end, and draw half an image.
static bool check_whole(const cr_store *store, cr_error *error) {
    char tail[TAIL_BYTES];
    cr_cursor cursor = cr_cursor_over(store);
    cursor.position = store->size > sizeof tail ? store->size - sizeof tail : 0;
    size_t size = cr_cursor_read(&cursor, tail, sizeof tail);
    const char *rest = nullptr;
    for (const char *mark = tail;
         (mark = memmem(mark, (size_t)(tail + size - mark), "%%EOF", 5));) {
        rest = ++mark;
    }
    cursor.ran_out = !rest || memmem(rest, (size_t)(tail + size - rest), " obj", 4);
    return !cursor.ran_out || cr_cursor_fail(&cursor, "PDF", "", error);
}

// The next line that the program writes, cut to fit. False at the end.
static bool read_line(cr_child *child, char line[LINE_BYTES]) {
    size_t size = 0;
    char letter = 0;
    while (cr_child_read(child, &letter, 1) == 1 && letter != '\n') {
        line[size] = letter;
        size += size + 1 < LINE_BYTES;
    }
    line[size] = '\0';
    return letter == '\n';
}

bool cr_pdf_count_pages(const cr_store *store, int *count, cr_error *error) {
    cr_child child;
    if (!check_whole(store, error) ||
        !start(&child, (const char *const[]){"pdfinfo", "/dev/stdin", nullptr}, store, error)) {
        return false;
    }
    long pages = 0;
    // The last such line, since a document's title comes earlier and may hold anything.
    for (char line[LINE_BYTES]; read_line(&child, line);) {
        pages = strncmp(line, "Pages:", 6) == 0 ? strtol(line + 6, nullptr, 10) : pages;
    }
    char messages[MESSAGE_BYTES];
    cr_child_finish(&child, messages, sizeof messages);
    if (pages > CR_MAX_PAGES) {
        return cr_fail(error, "the PDF is over the limit of %d pages", CR_MAX_PAGES);
    }
    *count = (int)pages;
    return pages > 0 || fail_with(&child, messages, error);
}

// The columns of the list are page, number, type, width and height.
static bool check_image_sizes(const cr_store *store, const char *page, cr_error *error) {
    const char *const arguments[] = {"pdfimages", "-list", "-f",         page,
                                     "-l",        page,    "/dev/stdin", nullptr};
    cr_child child;
    if (!start(&child, arguments, store, error)) {
        return false;
    }
    bool good = true;
    for (char line[LINE_BYTES]; good && read_line(&child, line);) {
        int skipped = 0;
        sscanf(line, "%*s %*s %*s%n", &skipped);
        char *rest = nullptr;
        uint32_t width = (uint32_t)strtoul(line + skipped, &rest, 10);
        good = cr_check_image_size(width, (uint32_t)strtoul(rest, nullptr, 10), error);
    }
    char messages[MESSAGE_BYTES];
    cr_child_finish(&child, messages, sizeof messages);
    return good && (!child.timed_out || fail_with(&child, messages, error));
}

// One number of a PGM header, and the one blank behind it.
static uint32_t read_number(cr_child *child) {
    uint32_t number = 0;
    for (uint8_t byte; cr_child_read(child, &byte, 1) == 1 && isdigit(byte);) {
        number = 10 * number + (uint32_t)(byte - '0');
    }
    return number;
}

// False with the raster's error set if the raster refused, and otherwise whether or not the rows
// all came: the caller counts them.
static bool read_pgm(cr_child *child, cr_raster *raster) {
    char magic[3];
    if (cr_child_read(child, magic, sizeof magic) != sizeof magic || memcmp(magic, "P5", 2) != 0) {
        return true;
    }
    cr_image_header header = {.width = read_number(child)};
    header.height = read_number(child);
    if (read_number(child) != UINT8_MAX) {
        return true;
    }
    if (!cr_raster_begin(raster, &header, 1)) {
        return false;
    }
    while (raster->rows_done < raster->row_count &&
           cr_child_read(child, cr_raster_row(raster), header.width) == header.width) {
        cr_raster_push(raster);
    }
    return true;
}

bool cr_pdf_decode(const cr_store *store, int page, cr_raster *raster) {
    char number[16];
    snprintf(number, sizeof number, "%d", page);
    const char *const arguments[] = {"pdftoppm",       "-gray",      "-cropbox", "-scale-to",
                                     LONG_SIDE_PIXELS, "-f",         number,     "-l",
                                     number,           "/dev/stdin", nullptr};
    cr_child child;
    if (!check_image_sizes(store, number, raster->error) ||
        !start(&child, arguments, store, raster->error)) {
        return false;
    }
    bool accepted = read_pgm(&child, raster);
    char messages[MESSAGE_BYTES];
    cr_child_finish(&child, messages, sizeof messages);
    if (!accepted) {
        return false;
    }
    for (int i = 0; i < CR_COUNT(IMAGE_FAULTS); i++) {
        const char *fault = strstr(messages, IMAGE_FAULTS[i]);
        if (fault) {
            const char *line_end = memrchr(messages, '\n', (size_t)(fault - messages));
            return fail_with(&child, line_end ? line_end + 1 : messages, raster->error);
        }
    }
    return (raster->rows_done > 0 && raster->rows_done == raster->row_count) ||
           fail_with(&child, messages, raster->error);
}
