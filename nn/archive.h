// The model file: named arrays behind a magic number and a format version, with a checksum.
//
//     "CHKREAD\n", version, total bytes       header; numbers are 32-bit little-endian
//     name[48], type, count, values           each array, padded to a multiple of 4 bytes
//     CRC-32 of all that came before
#ifndef NN_ARCHIVE_H
#define NN_ARCHIVE_H

#include "base/error.h"
#include "nn/weights.h"

enum { NN_ARCHIVE_VERSION = 1, NN_ARCHIVE_MAX_BYTES = 256 << 20 };

typedef enum { NN_INT32, NN_FLOAT32, NN_BFLOAT16, NN_ELEMENT_TYPES } nn_element_type;

typedef struct {
    const unsigned char *bytes;
    size_t size;
} nn_archive;

// Checks the header, the checksum and that every array lies inside. `bytes` is aligned to 4.
bool nn_archive_open(nn_archive *archive, const void *bytes, size_t size, cr_error *error);
bool nn_archive_load(nn_archive *archive, const char *path, cr_arena *arena, cr_error *error);
uint32_t nn_archive_checksum(const nn_archive *archive);
// nullptr if there is no array of that name and type.
const void *nn_archive_find(const nn_archive *archive, const char *name, nn_element_type type,
                            int *count);
// Copies an array of 32-bit numbers; false unless it has exactly `count`.
bool nn_archive_copy(const nn_archive *archive, const char *name, nn_element_type type,
                     void *values, int count);
// Fills the parameter from the array of its name; false if that is missing or unsound.
bool nn_archive_get(const nn_archive *archive, nn_parameter *parameter);

// Starts as all zeros but for the arena.
typedef struct {
    cr_arena *arena;
    unsigned char *bytes;
    int size, capacity;
} nn_archive_writer;

// `values` are floats for NN_BFLOAT16 too.
void nn_archive_put(nn_archive_writer *writer, const char *name, nn_element_type type,
                    const void *values, int count);
// Matrices are stored as `matrix_type`, and the rest as float32.
void nn_archive_put_weights(nn_archive_writer *writer, const nn_weights *weights,
                            nn_element_type matrix_type);
nn_archive nn_archive_finish(nn_archive_writer *writer);

#endif
