#include "nn/idx.h"

#include <arpa/inet.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum { UNSIGNED_BYTES = 0x800, MAX_BYTES = 1 << 30 };

static const uint8_t *read_array(gzFile file, int rank, int *sides, cr_arena *arena) {
    uint32_t header[4];
    if (gzfread(header, sizeof *header, 1 + rank, file) != 1U + rank ||
        ntohl(header[0]) != (uint32_t)(UNSIGNED_BYTES + rank)) {
        return nullptr;
    }
    uint64_t size = 1;
    for (int i = 0; i < rank; i++) {
        size *= ntohl(header[1 + i]);
        if (!size || size > MAX_BYTES) {
            return nullptr;
        }
        sides[i] = (int)ntohl(header[1 + i]);
    }
    uint8_t *bytes = CR_TAKE(arena, uint8_t, size);
    return gzfread(bytes, 1, size, file) == size ? bytes : nullptr;
}

static const uint8_t *load_array(const char *folder, const char *name, int rank, int *sides,
                                 cr_arena *arena, cr_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s-%s-idx%d-ubyte.gz", folder, name,
             rank == 1 ? "labels" : "images", rank);
    gzFile file = gzopen(path, "rbe");
    if (!file) {
        cr_fail(error, "%s: %s", path, strerror(errno));
        return nullptr;
    }
    const uint8_t *bytes = read_array(file, rank, sides, arena);
    gzclose(file);
    if (!bytes) {
        cr_fail(error, "%s: is cut off, or no IDX array of at most 1 GB of bytes", path);
    }
    return bytes;
}

bool nn_idx_load(const char *folder, const char *name, bool labelled, nn_idx_set *set,
                 cr_arena *arena, cr_error *error) {
    int sides[3] = {}, labels = 0;
    const uint8_t *pixels = load_array(folder, name, 3, sides, arena, error);
    *set = (nn_idx_set){sides[0], sides[1], sides[2], pixels, nullptr};
    if (!pixels || !labelled) {
        return pixels;
    }
    set->labels = load_array(folder, name, 1, &labels, arena, error);
    return set->labels &&
           (labels == set->count ||
            cr_fail(error, "%s/%s-*: %d images have %d labels", folder, name, set->count, labels));
}
