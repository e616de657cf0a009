// A model that is changed anywhere, and given a right checksum again, either reads or is refused.
// The input is a list of edits to a small model, since random bytes would never pass for one.
// Sources: base/[aefp]*.c nn/*.c fst/*.c fst/openfst.cc pipeline/image/*.c pipeline/stages/*.c
// Sources: pipeline/train/fresh_model.c pipeline/train/builtin_grammars.c
#include "pipeline/stages/reader.h"
#include "pipeline/train/fresh_model.h"

#include <string.h>
#include <zlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

// In 32-bit words, as nn/archive.c lays them out.
enum { FILE_HEADER = 4, ARRAY_HEADER = NN_MAX_NAME / 4 + 2, MAX_ARRAYS = 512 };
enum { CROP_WIDTH = 48, CROP_HEIGHT = 24 };

typedef struct {
    uint16_t array, word; // the word counts from the array's type
    uint32_t value;
} edit;

static nn_archive sound;
static size_t starts[MAX_ARRAYS + 1];
static int array_count;

static void make_sound_model(void) {
    static cr_arena kept;
    nn_archive_writer writer = {.arena = &kept};
    cr_model *model = cr_model_fresh(CR_SMALL_SIZE, 1, nullptr);
    cr_model_put(model, NN_FLOAT32, &writer);
    cr_model_free(model);
    sound = nn_archive_finish(&writer);
    const uint32_t *words = (const void *)sound.bytes;
    for (starts[0] = FILE_HEADER; starts[array_count] < sound.size / 4 - 1; array_count++) {
        size_t data = starts[array_count] + ARRAY_HEADER;
        starts[array_count + 1] = data + words[data - 1];
    }
}

static void read_crop(const cr_model *model, checkread_field_kind field, cr_arena *arena) {
    cr_image crop = cr_image_new(arena, CROP_WIDTH, CROP_HEIGHT, 0);
    for (int i = 0; i < CROP_WIDTH * CROP_HEIGHT; i++) {
        crop.pixels[i] = i % 12 < 2 ? 0 : 255;
    }
    cr_reader reader = cr_reader_of(model, &(checkread_options){.field = field});
    cr_read_image(&reader, &crop, arena, CR_TAKE(arena, checkread_item, CR_MAX_REGIONS));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static cr_arena arena;
    if (!array_count) {
        make_sound_model();
    }
    size_t last = sound.size / 4 - 1;
    uint32_t *words = memcpy(CR_TAKE(&arena, uint32_t, last + 1), sound.bytes, sound.size);
    for (size_t at = 0; at + sizeof(edit) <= size; at += sizeof(edit)) {
        edit change;
        memcpy(&change, bytes + at, sizeof change);
        const size_t *start = &starts[change.array % array_count];
        size_t first = start[0] + ARRAY_HEADER - 2;
        words[first + change.word % (start[1] - first)] = change.value;
    }
    words[last] = (uint32_t)crc32_z(0, (const void *)words, 4 * last);
    nn_archive archive;
    cr_error error = {{0}};
    cr_model *model = nn_archive_open(&archive, words, sound.size, &error)
                          ? cr_model_open(&archive, nullptr, false, &error)
                          : nullptr;
    if (model) {
        read_crop(model, CHECKREAD_COURTESY + size % (CHECKREAD_FIELD_KINDS - 1), &arena);
    } else if (!error.message[0]) {
        __builtin_trap();
    }
    cr_model_free(model);
    cr_arena_reset(&arena);
    return 0;
}
