// Sources and entries: from a page's bytes, through the stages, to items in the file's own pixels.
#include "base/common.h"
#include "pipeline/api/context.h"
#include "pipeline/api/handle.h"
#include "pipeline/api/picture.h"
#include "pipeline/input/source.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct checkread_entry {
    cr_entry input;
    int count;
    checkread_item items[CR_MAX_REGIONS];
    checkread_picture pictures[CR_MAX_REGIONS];
};

// A checkread_source is a cr_source under its public name.

checkread_source *checkread_source_open(const char *path, checkread_error *error) {
    return (checkread_source *)cr_source_open(path, error ? error : &(cr_error){});
}

checkread_source *checkread_source_open_descriptor(int descriptor, checkread_error *error) {
    return (checkread_source *)cr_source_open_descriptor(descriptor, error ? error : &(cr_error){});
}

checkread_source *checkread_source_open_memory(const void *bytes, size_t size,
                                               checkread_error *error) {
    return (checkread_source *)cr_source_open_memory(bytes, size, error ? error : &(cr_error){});
}

void checkread_source_close(checkread_source *source) {
    cr_source_close((cr_source *)source);
}

checkread_entry *checkread_entry_new(void) {
    return calloc(1, sizeof(checkread_entry));
}

static void drop_pictures(checkread_entry *entry) {
    for (int i = 0; i < CR_MAX_REGIONS; i++) {
        free(entry->pictures[i].jpeg);
        entry->pictures[i].jpeg = nullptr;
    }
}

static void empty(checkread_entry *entry) {
    cr_entry_release(&entry->input);
    drop_pictures(entry);
    entry->count = 0;
}

void checkread_entry_free(checkread_entry *entry) {
    if (entry) {
        empty(entry);
        free(entry);
    }
}

bool checkread_source_next(checkread_source *source, checkread_entry *entry) {
    empty(entry);
    return cr_source_next((cr_source *)source, &entry->input);
}

static void box_to_stored(const cr_scan *scan, checkread_box *box) {
    if (box->width <= 0 || box->height <= 0) {
        return;
    }
    cr_point a = cr_scan_to_stored(scan, (cr_point){box->x, box->y});
    cr_point b = cr_scan_to_stored(scan, (cr_point){box->x + box->width, box->y + box->height});
    box->x = cr_clamp((int)floorf(cr_minf(a.x, b.x)), 0, scan->stored_width);
    box->y = cr_clamp((int)floorf(cr_minf(a.y, b.y)), 0, scan->stored_height);
    box->width = cr_clamp((int)ceilf(cr_maxf(a.x, b.x)), 0, scan->stored_width) - box->x;
    box->height = cr_clamp((int)ceilf(cr_maxf(a.y, b.y)), 0, scan->stored_height) - box->y;
}

static void item_to_stored(const cr_scan *scan, checkread_item *item) {
    for (int kind = 0; kind < CHECKREAD_FIELD_KINDS; kind++) {
        box_to_stored(scan, &item->fields[kind].box);
    }
    box_to_stored(scan, &item->signature.box);
    for (int i = 0; i < 4; i++) {
        cr_point corner =
            cr_scan_to_stored(scan, (cr_point){item->corners[i][0], item->corners[i][1]});
        item->corners[i][0] = corner.x;
        item->corners[i][1] = corner.y;
    }
}

static void apply_record(checkread_entry *entry) {
    const cr_record *given = &entry->input.record;
    if (given->present) {
        checkread_record record = {.present = true, .cents = given->cents};
        snprintf(record.micr, sizeof record.micr, "%s", given->micr);
        snprintf(record.sequence, sizeof record.sequence, "%s", given->sequence);
        cr_context_record(entry->items, entry->count, &record);
        entry->count = 1;
    }
}

static bool read_items(checkread_entry *entry, const cr_reader *stages, bool with_pictures,
                       cr_arena *arena, cr_error *error) {
    cr_scan scan;
    if (!cr_entry_decode(&entry->input, arena, &scan, error)) {
        return false;
    }
    entry->count = cr_read_image(stages, &scan.image, arena, entry->items);
    if (entry->items->decision == CHECKREAD_ERROR) {
        *error = entry->items->error;
        return false;
    }
    apply_record(entry);
    for (int i = 0; i < entry->count; i++) {
        if (with_pictures) {
            entry->pictures[i] = cr_picture_make(&scan.image, &entry->items[i], arena);
        }
        item_to_stored(&scan, &entry->items[i]);
    }
    return true;
}

static bool read_within_memory(checkread_entry *entry, const cr_reader *stages, bool with_pictures,
                               cr_arena *arena, cr_error *error) {
    jmp_buf exhausted;
    if (setjmp(exhausted)) {
        cr_arena_free(arena); // The next item, and other threads, may then fit.
        return cr_fail(error, "out of memory");
    }
    arena->exhausted = &exhausted;
    bool read = read_items(entry, stages, with_pictures, arena, error);
    arena->exhausted = nullptr;
    return read;
}

void checkread_entry_read(checkread_entry *entry, checkread_reader *reader, bool with_pictures) {
    cr_error error = {"out of memory"};
    cr_workspace *workspace = cr_workspace_borrow(reader);
    bool read = false;
    if (workspace) {
        read = read_within_memory(entry, reader->stages, with_pictures, &workspace->arena, &error);
        cr_workspace_return(reader, workspace);
    }
    cr_entry_release(&entry->input);
    if (!read) {
        drop_pictures(entry);
        entry->count = 1;
        entry->items[0] = (checkread_item){.decision = CHECKREAD_ERROR, .error = error};
        apply_record(entry);
    }
    for (int i = 0; i < entry->count; i++) {
        entry->items[i].page = entry->input.number;
    }
}

int checkread_entry_finish(checkread_entry *entry, checkread_sequence *sequence,
                           checkread_item **items) {
    cr_context_sequence(entry->items, entry->count, sequence);
    *items = entry->items;
    return entry->count;
}

const checkread_picture *checkread_entry_picture(const checkread_entry *entry, int index) {
    bool exists = index >= 0 && index < entry->count && entry->pictures[index].jpeg;
    return exists ? &entry->pictures[index] : nullptr;
}
