#include "pipeline/input/store.h"

#include "pipeline/input/limits.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SPOOL_BYTES = 32 << 10 };

bool cr_fail_errno(cr_error *error, const char *what, int number) {
    char words[128];
    return cr_fail(error, "%s: %s", what, strerror_r(number, words, sizeof words));
}

ssize_t cr_read_fully(int descriptor, void *buffer, size_t wanted) {
    size_t done = 0;
    while (done < wanted) {
        ssize_t got = TEMP_FAILURE_RETRY(read(descriptor, (char *)buffer + done, wanted - done));
        if (got < 0) {
            return -1;
        }
        if (got == 0) {
            break;
        }
        done += (size_t)got;
    }
    return (ssize_t)done;
}

static cr_store *new_store(uint64_t size, size_t copy_bytes, cr_error *error) {
    cr_store *store = malloc(sizeof *store + copy_bytes);
    if (!store) {
        cr_fail(error, "out of memory");
        return nullptr;
    }
    atomic_init(&store->users, 1);
    store->descriptor = -1;
    store->size = size;
    store->bytes = nullptr;
    return store;
}

cr_store *cr_store_of_file(int descriptor, uint64_t size, cr_error *error) {
    cr_store *store = new_store(size, 0, error);
    if (store) {
        store->descriptor = descriptor;
    } else {
        close(descriptor);
    }
    return store;
}

cr_store *cr_store_borrowing(const void *bytes, size_t size, cr_error *error) {
    cr_store *store = new_store(size, 0, error);
    if (store) {
        store->bytes = bytes;
    }
    return store;
}

cr_store *cr_store_copying(const void *bytes, size_t size, cr_error *error) {
    cr_store *store = new_store(size, size, error);
    if (store) {
        store->bytes = memcpy(store->copy, bytes, size);
    }
    return store;
}

static bool spool(int file, const char *bytes, size_t size, uint64_t *total, cr_error *error) {
    *total += size;
    if (*total > CR_MAX_PIPED_BYTES) {
        return cr_fail(error, "over the limit of %d MB for input that is not a file",
                       CR_MAX_PIPED_BYTES >> 20);
    }
    while (size > 0) {
        ssize_t written = TEMP_FAILURE_RETRY(write(file, bytes, size));
        if (written < 0) {
            return cr_fail_errno(error, "cannot hold the input in memory", errno);
        }
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

cr_store *cr_store_spooling(const void *head, size_t size, int pipe, cr_error *error) {
    int file = memfd_create("checkread", MFD_CLOEXEC);
    if (file < 0) {
        cr_fail_errno(error, "cannot hold the input in memory", errno);
        return nullptr;
    }
    uint64_t total = 0;
    bool good = spool(file, head, size, &total, error);
    for (ssize_t got = SPOOL_BYTES; good && pipe >= 0 && got == SPOOL_BYTES;) {
        char buffer[SPOOL_BYTES];
        got = cr_read_fully(pipe, buffer, sizeof buffer);
        good = got < 0 ? cr_fail_errno(error, "cannot read", errno)
                       : spool(file, buffer, (size_t)got, &total, error);
    }
    if (!good) {
        close(file);
        return nullptr;
    }
    return cr_store_of_file(file, total, error);
}

cr_store *cr_store_share(cr_store *store) {
    atomic_fetch_add(&store->users, 1);
    return store;
}

void cr_store_release(cr_store *store) {
    if (store && atomic_fetch_sub(&store->users, 1) == 1) {
        if (store->descriptor >= 0) {
            close(store->descriptor);
        }
        free(store);
    }
}

size_t cr_cursor_read(cr_cursor *cursor, void *buffer, size_t wanted) {
    uint64_t left = cursor->position < cursor->size ? cursor->size - cursor->position : 0;
    size_t count = wanted < left ? wanted : (size_t)left;
    uint64_t from = cursor->start + cursor->position;
    size_t done = 0;
    if (count > 0 && cursor->store->descriptor < 0) {
        memcpy(buffer, cursor->store->bytes + from, count);
        done = count;
    }
    while (done < count) {
        ssize_t got = TEMP_FAILURE_RETRY(pread(cursor->store->descriptor, (char *)buffer + done,
                                               count - done, (off_t)(from + done)));
        if (got <= 0) {
            cursor->read_errno = got < 0 ? errno : 0;
            break;
        }
        done += (size_t)got;
    }
    cursor->position += done;
    cursor->ran_out |= done < wanted;
    return done;
}

bool cr_cursor_fail(const cr_cursor *cursor, const char *format, const char *detail,
                    cr_error *error) {
    if (cursor->read_errno) {
        return cr_fail_errno(error, "cannot read", cursor->read_errno);
    }
    if (cursor->ran_out) {
        return cr_fail(error, "the %s is cut off after %llu bytes", format,
                       (unsigned long long)cursor->size);
    }
    return cr_fail(error, "the %s is damaged: %s", format, detail);
}
