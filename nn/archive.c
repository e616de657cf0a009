#include "nn/archive.h"

#include "base/common.h"
#include "base/file.h"
#include "nn/bfloat.h"

#include <stdio.h>
#include <zlib.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "arrays are used in place");

typedef struct {
    char magic[8];
    uint32_t version, size;
} file_header;

typedef struct {
    char name[NN_MAX_NAME];
    uint32_t type, count;
} array_header;

static const char MAGIC[8] = {'C', 'H', 'K', 'R', 'E', 'A', 'D', '\n'};
enum { CHECKSUM_BYTES = 4 };

static size_t array_bytes(const array_header *array) {
    size_t words = array->type == NN_BFLOAT16 ? ((size_t)array->count + 1) / 2 : array->count;
    return sizeof *array + 4 * words;
}

uint32_t nn_archive_checksum(const nn_archive *archive) {
    uint32_t checksum;
    memcpy(&checksum, archive->bytes + archive->size - CHECKSUM_BYTES, sizeof checksum);
    return checksum;
}

bool nn_archive_open(nn_archive *archive, const void *bytes, size_t size, cr_error *error) {
    const file_header *header = bytes;
    if (size == 0) {
        return cr_fail(error, "the file is empty");
    }
    if (memcmp(bytes, MAGIC, size < sizeof MAGIC ? size : sizeof MAGIC) != 0) {
        return cr_fail(error, "not a checkread model");
    }
    if (size < sizeof *header + CHECKSUM_BYTES || size < header->size) {
        return cr_fail(error, "the model is cut off after %zu bytes", size);
    }
    if (header->version != NN_ARCHIVE_VERSION) {
        return cr_fail(error, "the model has format version %u, and this checkread reads %d",
                       header->version, NN_ARCHIVE_VERSION);
    }
    *archive = (nn_archive){bytes, size};
    size_t end = size - CHECKSUM_BYTES, at = sizeof *header;
    if (size != header->size || nn_archive_checksum(archive) != crc32_z(0, bytes, end)) {
        return cr_fail(error, "the model is damaged: its checksum is wrong");
    }
    while (at + sizeof(array_header) <= end) {
        const array_header *array = (const void *)(archive->bytes + at);
        if (array->type >= NN_ELEMENT_TYPES || array->name[NN_MAX_NAME - 1]) {
            break;
        }
        at += array_bytes(array);
    }
    return at == end || cr_fail(error, "the model is damaged: an array does not fit the file");
}

bool nn_archive_load(nn_archive *archive, const char *path, cr_arena *arena, cr_error *error) {
    size_t size;
    const char *bytes = cr_file_read(path, NN_ARCHIVE_MAX_BYTES, &size, arena, error);
    cr_error cause;
    return bytes && (nn_archive_open(archive, bytes, size, &cause) ||
                     cr_fail(error, "%s: %s", path, cause.message));
}

const void *nn_archive_find(const nn_archive *archive, const char *name, nn_element_type type,
                            int *count) {
    for (size_t at = sizeof(file_header); at < archive->size - CHECKSUM_BYTES;) {
        const array_header *array = (const void *)(archive->bytes + at);
        if (array->type == type && strcmp(array->name, name) == 0) {
            *count = (int)array->count;
            return array + 1;
        }
        at += array_bytes(array);
    }
    *count = 0;
    return nullptr;
}

bool nn_archive_copy(const nn_archive *archive, const char *name, nn_element_type type,
                     void *values, int count) {
    int stored;
    const void *found = nn_archive_find(archive, name, type, &stored);
    return found && stored == count && memcpy(values, found, 4 * (size_t)count);
}

// False if a number is infinite, not a number, or so large that sums of it would be.
CR_VECTORIZED static bool fill(float *values, const float *wide, const nn_bfloat *narrow,
                               int count) {
    int wild = 0;
    for (int i = 0; i < count; i++) {
        values[i] = wide ? wide[i] : nn_bfloat_value(narrow[i]);
        wild |= !(fabsf(values[i]) < 1e4F);
    }
    return !wild;
}

bool nn_archive_get(const nn_archive *archive, nn_parameter *parameter) {
    int count;
    const float *wide = nn_archive_find(archive, parameter->name, NN_FLOAT32, &count);
    const nn_bfloat *narrow =
        wide ? nullptr : nn_archive_find(archive, parameter->name, NN_BFLOAT16, &count);
    if ((!wide && !narrow) || count != nn_parameter_size(parameter) ||
        !fill(parameter->values, wide, narrow, count)) {
        return false;
    }
    nn_parameter_repack(parameter);
    return true;
}

static void *append_zeros(nn_archive_writer *writer, size_t bytes) {
    if (writer->size + (int)bytes > writer->capacity) {
        writer->capacity = 2 * (writer->size + (int)bytes);
        unsigned char *larger = cr_arena_take(writer->arena, writer->capacity);
        writer->bytes = writer->size ? memcpy(larger, writer->bytes, writer->size) : larger;
    }
    writer->size += (int)bytes;
    return memset(writer->bytes + writer->size - bytes, 0, bytes);
}

void nn_archive_put(nn_archive_writer *writer, const char *name, nn_element_type type,
                    const void *values, int count) {
    if (!writer->size) {
        append_zeros(writer, sizeof(file_header));
    }
    array_header header = {.type = type, .count = (uint32_t)count};
    snprintf(header.name, sizeof header.name, "%s", name);
    array_header *array = append_zeros(writer, array_bytes(&header));
    *array = header;
    if (type == NN_BFLOAT16) {
        for (int i = 0; i < count; i++) {
            ((nn_bfloat *)(array + 1))[i] = nn_bfloat_from(((const float *)values)[i]);
        }
    } else if (count) {
        memcpy(array + 1, values, 4 * (size_t)count);
    }
}

void nn_archive_put_weights(nn_archive_writer *writer, const nn_weights *weights,
                            nn_element_type matrix_type) {
    for (int i = 0; i < weights->count; i++) {
        const nn_parameter *parameter = &weights->parameters[i];
        nn_archive_put(writer, parameter->name, parameter->rows > 1 ? matrix_type : NN_FLOAT32,
                       parameter->values, nn_parameter_size(parameter));
    }
}

nn_archive nn_archive_finish(nn_archive_writer *writer) {
    uint32_t *checksum = append_zeros(writer, CHECKSUM_BYTES);
    file_header *header = (void *)writer->bytes;
    memcpy(header->magic, MAGIC, sizeof MAGIC);
    header->version = NN_ARCHIVE_VERSION;
    header->size = (uint32_t)writer->size;
    *checksum = (uint32_t)crc32_z(0, writer->bytes, writer->size - CHECKSUM_BYTES);
    return (nn_archive){writer->bytes, (size_t)writer->size};
}
