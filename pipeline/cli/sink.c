#include "pipeline/cli/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { CHUNK_BYTES = 16384 };

static bool cannot_write(const cli_sink *sink, cr_error *error) {
    return cr_fail(error, "cannot write to %s: %s", sink->name, strerror(errno));
}

static bool holds_other_results(const cli_sink *sink, cr_error *error) {
    return cr_fail(error,
                   "%s holds other results than this run gives, and was left as it is; "
                   "leave out --resume to replace it",
                   sink->name);
}

static bool open_named(cli_sink *sink, cr_error *error) {
    struct stat status;
    sink->is_file = stat(sink->name, &status) != 0 || S_ISREG(status.st_mode);
    sink->descriptor =
        open(sink->name, (sink->is_file ? O_RDWR | O_CREAT : O_WRONLY) | O_CLOEXEC, 0666);
    if (sink->descriptor < 0) {
        return cannot_write(sink, error);
    }
    if (sink->is_file) {
        if (flock(sink->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            fprintf(stderr, "checkread: waiting for another run that writes %s\n", sink->name);
            flock(sink->descriptor, LOCK_EX);
        }
        sink->old_size = (uint64_t)lseek(sink->descriptor, 0, SEEK_END);
    }
    return true;
}

bool cli_sink_open(cli_sink *sink, const char *path, cr_error *error) {
    *sink = (cli_sink){.name = path ? path : "standard output", .descriptor = STDOUT_FILENO};
    if (path && !open_named(sink, error)) {
        return false;
    }
    sink->pending = open_memstream(&sink->pending_bytes, &sink->pending_size);
    return sink->pending || cannot_write(sink, error);
}

bool cli_sink_holds(const cli_sink *sink, cli_extent from, cli_extent to) {
    unsigned char chunk[CHUNK_BYTES];
    while (from.size < to.size) {
        size_t wanted = to.size - from.size < sizeof chunk ? to.size - from.size : sizeof chunk;
        ssize_t got = sink->is_file ? pread(sink->descriptor, chunk, wanted, (off_t)from.size) : 0;
        if (got <= 0) {
            return false;
        }
        from = (cli_extent){from.size + (size_t)got, crc32_z(from.crc, chunk, (size_t)got)};
    }
    return from.size == to.size && from.crc == to.crc;
}

bool cli_sink_cut(cli_sink *sink, cli_extent extent, cr_error *error) {
    sink->written = extent;
    sink->old_size = 0;
    return !sink->is_file ||
           (ftruncate(sink->descriptor, (off_t)extent.size) == 0 &&
            lseek(sink->descriptor, 0, SEEK_END) >= 0) ||
           cannot_write(sink, error);
}

static cli_extent extended(cli_extent extent, const char *bytes, size_t size) {
    return (cli_extent){extent.size + size, crc32_z(extent.crc, (const Bytef *)bytes, size)};
}

bool cli_sink_flush(cli_sink *sink, cr_error *error) {
    if (!sink->pending) {
        return true;
    }
    if (fflush(sink->pending) != 0 || ferror(sink->pending)) {
        return cannot_write(sink, error);
    }
    const char *bytes = sink->pending_bytes;
    size_t size = sink->pending_size;
    size_t done = 0;
    if (sink->written.size < sink->old_size) {
        uint64_t old = sink->old_size - sink->written.size;
        done = old < size ? old : size;
        if (!cli_sink_holds(sink, sink->written, extended(sink->written, bytes, done))) {
            return holds_other_results(sink, error);
        }
    }
    while (done < size) {
        ssize_t count = write(sink->descriptor, bytes + done, size - done);
        if (count >= 0) {
            done += (size_t)count;
        } else if (errno == EAGAIN) { // A parent may hand over a pipe that does not block.
            poll(&(struct pollfd){.fd = sink->descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return cannot_write(sink, error);
        }
    }
    sink->written = extended(sink->written, bytes, size);
    return fseek(sink->pending, 0, SEEK_SET) == 0 || cannot_write(sink, error);
}

bool cli_sink_finish(cli_sink *sink, cr_error *error) {
    if (!cli_sink_flush(sink, error)) {
        return false;
    }
    if (sink->written.size < sink->old_size) {
        return holds_other_results(sink, error);
    }
    // Network file systems tell of a full disk only now.
    return !sink->is_file || fdatasync(sink->descriptor) == 0 || errno == EINVAL ||
           cannot_write(sink, error);
}

void cli_sink_close(cli_sink *sink) {
    if (sink->pending) {
        fclose(sink->pending);
        free(sink->pending_bytes);
    }
    if (sink->descriptor > STDERR_FILENO) {
        close(sink->descriptor);
    }
    *sink = (cli_sink){};
}
