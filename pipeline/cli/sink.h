// A file of results. Every write is checked, and the bytes so far have a checksum, so that a later
// run can tell how much of the file is sound.
#ifndef PIPELINE_CLI_SINK_H
#define PIPELINE_CLI_SINK_H

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

typedef struct {
    uint64_t size, crc;
} cli_extent;

// All zeros is a sink that is not open; calls on it do nothing and succeed.
typedef struct {
    const char *name;
    int descriptor;
    bool is_file; // named by the user, and neither a device nor a pipe
    cli_extent written;
    // The file's length when it was opened. Up to here nothing is replaced: new bytes must equal
    // the old ones.
    uint64_t old_size;
    FILE *pending; // print to this, then call cli_sink_flush
    char *pending_bytes;
    size_t pending_size;
} cli_sink;

// nullptr is stdout. Leaves the file's bytes as they are, and waits while another run holds it.
bool cli_sink_open(cli_sink *sink, const char *path, cr_error *error);
// Whether the file, known to be sound up to `from`, is so up to `to`.
bool cli_sink_holds(const cli_sink *sink, cli_extent from, cli_extent to);
// Drops all that lies after `extent`, and goes on from there.
bool cli_sink_cut(cli_sink *sink, cli_extent extent, cr_error *error);
bool cli_sink_flush(cli_sink *sink, cr_error *error);
// Flushes, and waits until the disk has it all.
bool cli_sink_finish(cli_sink *sink, cr_error *error);
void cli_sink_close(cli_sink *sink);

#endif
