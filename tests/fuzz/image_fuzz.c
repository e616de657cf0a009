// Any TIFF, PNG or JPEG gives either an image or a message.
// Sources: base/arena.c base/error.c pipeline/image/resize.c pipeline/input/*.c
#include "pipeline/input/format.h"
#include "pipeline/input/source.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

enum { MOST_PAGES = 4 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static cr_arena arena;
    if (cr_format_of(bytes, size, nullptr) == CR_FORMAT_PDF) {
        return 0; // poppler's to parse
    }
    cr_source *source = cr_source_open_memory(bytes, size, nullptr);
    cr_entry entry;
    for (int page = 0; source && page < MOST_PAGES && cr_source_next(source, &entry); page++) {
        cr_scan scan;
        cr_error error = {{0}};
        bool decoded = cr_entry_decode(&entry, &arena, &scan, &error);
        if (decoded ? scan.image.width < 1 || scan.image.height < 1 : !error.message[0]) {
            __builtin_trap();
        }
        cr_entry_release(&entry);
        cr_arena_reset(&arena);
    }
    cr_source_close(source);
    return 0;
}
