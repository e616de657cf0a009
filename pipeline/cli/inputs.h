// The files that a run reads, from its operands and --files-from, and their safety from its
// outputs.
#ifndef PIPELINE_CLI_INPUTS_H
#define PIPELINE_CLI_INPUTS_H

#include "pipeline/cli/read_options.h"
#include "pipeline/input/walk.h"

#include <stdio.h>

// Opens --files-from into `list`, which is nullptr if there is none.
bool cli_inputs_open(const cli_read_options *options, FILE **list, cr_error *error);

// Visits every file of all shards, in order. Returns false if `visit` did. A list that cannot be
// read to its end is visited as a problem.
bool cli_inputs_visit(const cli_read_options *options, FILE *list, cr_walk_visit *visit,
                      void *context);

// The files of this shard, or 0 where the list can be read only once.
int64_t cli_inputs_count(const cli_read_options *options, FILE *list);

// A usage error if writing `path` would destroy a file that the options name, or any scan at all.
void cli_inputs_protect(const cli_read_options *options, const char *path);

// Whether both exist and are one file.
bool cli_same_file(const char *path, const char *other_path);

#endif
