// What the tests of the readers share: a made-up scan, buffers, and decoding from memory.
#ifndef TESTS_UNIT_INPUT_SUPPORT_H
#define TESTS_UNIT_INPUT_SUPPORT_H

#include "base/random.h"
#include "pipeline/image/encode.h"
#include "pipeline/input/source.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

#define ASSERT_MENTIONS(error, words)                                                              \
    ck_assert_msg(strstr((error).message, words), "\"%s\" lacks \"%s\"", (error).message, words)

// Blots on white: black ones if `bitonal`.
static inline cr_image blotted(cr_arena *arena, int width, int height, bool bitonal,
                               uint64_t seed) {
    cr_random random = {seed};
    cr_image image = cr_image_new(arena, width, height, 255);
    for (int blot = 0; blot < 40; blot++) {
        int left = cr_below(&random, width);
        int top = cr_below(&random, height);
        uint8_t grey = bitonal ? 0 : (uint8_t)(1 + cr_below(&random, 200));
        for (int y = top; y < height && y <= top + height / 8; y++) {
            for (int x = left; x < width && x <= left + width / 16; x++) {
                image.pixels[y * width + x] = grey;
            }
        }
    }
    return image;
}

static inline cr_encoded encoded_as(cr_encode_format format, const cr_image *image,
                                    cr_arena *arena) {
    cr_encoded file;
    ck_assert(cr_image_encode(image, (cr_encoding){format, 95, 200}, arena, &file, nullptr));
    return file;
}

// `file` with `added` in place of the `removed` bytes at `offset`.
static inline cr_encoded spliced(cr_encoded file, size_t offset, size_t removed, const void *added,
                                 size_t size, cr_arena *arena) {
    cr_encoded result = {cr_arena_take(arena, file.size + size), file.size - removed + size};
    memcpy(mempcpy(mempcpy(result.bytes, file.bytes, offset), added, size),
           file.bytes + offset + removed, file.size - offset - removed);
    return result;
}

// The first entry, which outlives its source.
static inline bool decode_first(cr_encoded file, cr_arena *arena, cr_scan *scan, cr_error *error) {
    *scan = (cr_scan){};
    cr_source *source = cr_source_open_memory(file.bytes, file.size, error);
    if (!source) {
        return false;
    }
    cr_entry entry;
    ck_assert(cr_source_next(source, &entry));
    cr_source_close(source);
    bool decoded = cr_entry_decode(&entry, arena, scan, error);
    cr_entry_release(&entry);
    return decoded;
}

static inline cr_scan decoded(cr_encoded file, cr_arena *arena) {
    cr_scan scan;
    cr_error error = {{0}};
    bool read = decode_first(file, arena, &scan, &error);
    ck_assert_msg(read, "%s", error.message);
    return scan;
}

static inline void assert_refused(cr_encoded file, const char *cause) {
    cr_arena arena = {};
    cr_scan scan;
    cr_error error;
    ck_assert_msg(!decode_first(file, &arena, &scan, &error), "read %zu bytes", file.size);
    ASSERT_MENTIONS(error, cause);
    cr_arena_free(&arena);
}

static inline void assert_cuts_refused(cr_encoded file) {
    enum { SIGNATURE_BYTES = 5 };
    for (size_t size = SIGNATURE_BYTES; size < file.size; size++) {
        assert_refused((cr_encoded){file.bytes, size}, "cut off");
    }
}

static inline int largest_difference(const cr_image *a, const cr_image *b) {
    ck_assert_int_eq(a->width, b->width);
    ck_assert_int_eq(a->height, b->height);
    int largest = 0;
    for (int i = 0; i < a->width * a->height; i++) {
        int difference = abs(a->pixels[i] - b->pixels[i]);
        largest = difference > largest ? difference : largest;
    }
    return largest;
}

// The share of the scan's pixels that are near the stored pixel that they map back to.
static inline float share_mapped_rightly(const cr_scan *scan, const cr_image *stored) {
    ck_assert_int_eq(scan->stored_width, stored->width);
    ck_assert_int_eq(scan->stored_height, stored->height);
    int right = 0;
    for (int y = 0; y < scan->image.height; y++) {
        for (int x = 0; x < scan->image.width; x++) {
            cr_point at = cr_scan_to_stored(scan, (cr_point){(float)x + 0.5F, (float)y + 0.5F});
            right += at.x >= 0 && at.y >= 0 && (int)at.x < stored->width &&
                     (int)at.y < stored->height &&
                     abs(scan->image.pixels[y * scan->image.width + x] -
                         stored->pixels[(int)at.y * stored->width + (int)at.x]) <= 24;
        }
    }
    return (float)right / (float)(scan->image.width * scan->image.height);
}

#endif
