// A whole file or buffer in one call.
#include "base/error.h"
#include "pipeline/checkread.h"

#include <stdlib.h>

static bool append(checkread_result *result, size_t *capacity, const checkread_item *items,
                   int count) {
    size_t needed = (size_t)result->count + (size_t)count;
    if (needed > *capacity) {
        *capacity += needed;
        checkread_item *larger = reallocarray(result->items, *capacity, sizeof *items);
        if (!larger) {
            return false;
        }
        result->items = larger;
    }
    for (int i = 0; i < count; i++) {
        result->items[result->count++] = items[i];
    }
    return true;
}

// Closes `source`, which is nullptr if it could not be opened.
static bool read_all(checkread_reader *reader, checkread_source *source, checkread_result *result,
                     checkread_error *error) {
    *result = (checkread_result){};
    if (!source) {
        return false;
    }
    checkread_entry *entry = checkread_entry_new();
    checkread_sequence sequence = {};
    size_t capacity = 0;
    bool fits = entry != nullptr;
    while (fits && checkread_source_next(source, entry)) {
        checkread_item *items = nullptr;
        checkread_entry_read(entry, reader, false);
        int count = checkread_entry_finish(entry, &sequence, &items);
        fits = append(result, &capacity, items, count);
    }
    checkread_entry_free(entry);
    checkread_source_close(source);
    if (!fits) {
        checkread_result_free(result);
    }
    return fits || cr_fail(error, "out of memory");
}

bool checkread_read_file(checkread_reader *reader, const char *path, checkread_result *result,
                         checkread_error *error) {
    return read_all(reader, checkread_source_open(path, error), result, error);
}

bool checkread_read_memory(checkread_reader *reader, const void *bytes, size_t size,
                           checkread_result *result, checkread_error *error) {
    return read_all(reader, checkread_source_open_memory(bytes, size, error), result, error);
}

void checkread_result_free(checkread_result *result) {
    if (result) {
        free(result->items);
        *result = (checkread_result){};
    }
}
