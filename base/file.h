// Small files, whole.
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/arena.h"
#include "base/error.h"

// The file's bytes with a NUL after them, or nullptr. Errors name the file.
char *cr_file_read(const char *path, size_t max_bytes, size_t *size, cr_arena *arena,
                   cr_error *error);
// A text file without its byte order mark, or nullptr; one that holds a NUL, as UTF-16 does, fails.
char *cr_file_read_text(const char *path, size_t max_bytes, cr_arena *arena, cr_error *error);
// Writes beside `path` and renames, so that a kill leaves the old file or the new one.
bool cr_file_replace(const char *path, const void *bytes, size_t size, cr_error *error);

#endif
