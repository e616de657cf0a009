#include "pipeline/input/load.h"

#include "pipeline/input/source.h"

static bool find_entry(const char *path, int item, cr_entry *entry, cr_error *error) {
    cr_source *source = cr_source_open(path, error);
    if (!source) {
        return false;
    }
    cr_entry last = {};
    while (cr_source_next(source, entry) && entry->number != item) {
        cr_entry_release(entry);
        last = *entry;
    }
    cr_source_close(source);
    if (item >= 1 && entry->number == item) {
        return true;
    }
    return last.failed ? cr_fail(error, "%s", last.error.message)
                       : cr_fail(error, "there is no item %d: the last is %d", item, last.number);
}

bool cr_input_load(const char *path, int item, cr_arena *arena, cr_image *image, cr_error *error) {
    cr_entry entry = {};
    cr_scan scan;
    cr_error cause;
    bool loaded =
        find_entry(path, item, &entry, &cause) && cr_entry_decode(&entry, arena, &scan, &cause);
    cr_entry_release(&entry);
    if (!loaded) {
        return cr_fail(error, "%s: %s", path, cause.message);
    }
    *image = scan.image;
    return true;
}
