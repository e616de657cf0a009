#include "base/file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *cr_file_read(const char *path, size_t max_bytes, size_t *size, cr_arena *arena,
                   cr_error *error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        cr_fail(error, "%s: %s", path, strerror(errno));
        return nullptr;
    }
    // A pipe does not tell its size; pages that are never touched cost nothing.
    size_t room = S_ISREG(status.st_mode) ? (size_t)status.st_size : max_bytes;
    *size = room;
    char *bytes = nullptr;
    if (room <= max_bytes) {
        bytes = cr_arena_take(arena, room + 2);
        FILE *file = fopen(path, "rbe");
        *size = file ? fread(bytes, 1, room + 1, file) : 0;
        int cause = !file || ferror(file) ? errno : 0;
        if (file) {
            fclose(file);
        }
        if (cause) {
            cr_fail(error, "%s: %s", path, strerror(cause));
            return nullptr;
        }
    }
    if (!bytes || *size > max_bytes) {
        cr_fail(error, "%s: larger than the limit of %zu MB", path, max_bytes >> 20);
        return nullptr;
    }
    bytes[*size] = 0;
    return bytes;
}

char *cr_file_read_text(const char *path, size_t max_bytes, cr_arena *arena, cr_error *error) {
    size_t size;
    char *text = cr_file_read(path, max_bytes, &size, arena, error);
    if (text && strlen(text) != size) {
        cr_fail(error, "%s: not UTF-8 text; save the file as that", path);
        return nullptr;
    }
    return text && strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

bool cr_file_replace(const char *path, const void *bytes, size_t size, cr_error *error) {
    struct stat status;
    // Renaming over a device such as /dev/stdout would destroy it.
    bool special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    char draft[PATH_MAX + 32];
    snprintf(draft, sizeof draft, "%s.%ld.part", path, (long)getpid());
    FILE *file = special ? fopen(path, "wbe") : fopen(draft, "wbxe");
    if (!file) {
        return cr_fail(error, "%s: %s", path, strerror(errno));
    }
    bool written = fwrite(bytes, 1, size, file) == size && fflush(file) == 0 &&
                   (special || (fsync(fileno(file)) == 0 && rename(draft, path) == 0));
    int cause = errno;
    fclose(file);
    if (!written && !special) {
        unlink(draft);
    }
    return written || cr_fail(error, "%s: %s", path, strerror(cause));
}
