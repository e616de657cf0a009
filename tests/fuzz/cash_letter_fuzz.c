// Any cash letter gives the same entries from memory and from a stream, each inside the input.
// Sources: base/arena.c base/error.c pipeline/image/resize.c pipeline/input/*.c
#include "pipeline/input/format.h"
#include "pipeline/input/source.h"
#include "pipeline/input/store.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool condition) {
    if (!condition) {
        __builtin_trap();
    }
}

// A descriptor that is not at its start is read like a pipe.
static cr_source *open_as_stream(const uint8_t *bytes, size_t size) {
    int file = memfd_create("letter", 0);
    require(pwrite(file, bytes, size, 1) == (ssize_t)size && lseek(file, 1, SEEK_SET) == 1);
    cr_source *source = cr_source_open_descriptor(file, nullptr);
    close(file);
    return source;
}

static void compare(const cr_entry *held, const cr_entry *streamed) {
    require(held->number == streamed->number && held->failed == streamed->failed);
    require(held->record.cents == streamed->record.cents);
    require(strcmp(held->record.micr, streamed->record.micr) == 0);
    if (held->failed) {
        require(held->error.message[0] &&
                strcmp(held->error.message, streamed->error.message) == 0);
        return;
    }
    require(held->place.size == streamed->place.size);
    require(held->place.offset + held->place.size <= held->place.store->size);
    require(memcmp(held->place.store->bytes + held->place.offset, streamed->place.store->bytes,
                   held->place.size) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    size_t head = size < CR_FORMAT_HEAD_BYTES ? size : CR_FORMAT_HEAD_BYTES;
    if (cr_format_of(bytes, head, nullptr) != CR_FORMAT_CASH_LETTER) {
        return 0;
    }
    cr_source *memory = cr_source_open_memory(bytes, size, nullptr);
    cr_source *stream = open_as_stream(bytes, size);
    require(memory && stream);
    cr_entry held;
    cr_entry streamed;
    while (cr_source_next(memory, &held)) {
        require(cr_source_next(stream, &streamed));
        compare(&held, &streamed);
        cr_entry_release(&held);
        cr_entry_release(&streamed);
    }
    require(!cr_source_next(stream, &streamed));
    cr_source_close(memory);
    cr_source_close(stream);
    return 0;
}
