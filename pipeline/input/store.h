// The bytes of a source, shared by its entries and readable from many threads at once. Files are
// read and not mapped: a mapped file that shrinks would kill the process.
#ifndef PIPELINE_INPUT_STORE_H
#define PIPELINE_INPUT_STORE_H

#include "base/error.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct cr_store cr_store;

struct cr_store {
    atomic_int users;
    int descriptor; // -1 where the bytes are in memory
    uint64_t size;
    const uint8_t *bytes;
    uint8_t copy[];
};

// Each returns nullptr on failure.
// Takes `descriptor` over, and closes it on failure too.
cr_store *cr_store_of_file(int descriptor, uint64_t size, cr_error *error);
cr_store *cr_store_borrowing(const void *bytes, size_t size, cr_error *error);
cr_store *cr_store_copying(const void *bytes, size_t size, cr_error *error);
// `head`, then the rest of `pipe` unless that is -1, in a nameless file in memory.
cr_store *cr_store_spooling(const void *head, size_t size, int pipe, cr_error *error);

cr_store *cr_store_share(cr_store *store);
void cr_store_release(cr_store *store);

// A reading position in a stretch of a store.
typedef struct {
    const cr_store *store;
    uint64_t start, size, position;
    bool ran_out;   // a read wanted more than there is
    int read_errno; // of a read that failed
} cr_cursor;

static inline cr_cursor cr_cursor_over(const cr_store *store) {
    return (cr_cursor){.store = store, .size = store->size};
}

// Returns the number of bytes read.
size_t cr_cursor_read(cr_cursor *cursor, void *buffer, size_t wanted);
// Reports that a `format` file failed to decode: as unreadable or cut off if the cursor saw that,
// and otherwise as damaged, with the decoder's `detail`. Returns false.
bool cr_cursor_fail(const cr_cursor *cursor, const char *format, const char *detail,
                    cr_error *error);

// Reads until `wanted` bytes or the end. Returns their number, or -1 with errno set.
ssize_t cr_read_fully(int descriptor, void *buffer, size_t wanted);
// "WHAT: No such file or directory". Returns false.
bool cr_fail_errno(cr_error *error, const char *what, int number);

#endif
