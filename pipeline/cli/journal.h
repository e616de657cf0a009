// OUTPUT.resume: a checkpoint after each page, from which a killed run goes on. A checkpoint is
// written after the results that it covers and holds their checksum, so whatever a kill or a power
// cut leaves, the last checkpoint that the files bear out is a state the run really was in.
#ifndef PIPELINE_CLI_JOURNAL_H
#define PIPELINE_CLI_JOURNAL_H

#include "pipeline/cli/sink.h"
#include "pipeline/output/summary.h"
#include "pipeline/stages/page.h"

// How far a source has been read.
typedef struct {
    uint64_t key;     // of its path
    uint64_t version; // of its size and time
    int64_t position; // among the inputs of all shards, from 0
    int32_t entries, is_whole;
    checkread_sequence sequence;
} cli_place;

// Stored as it lies in memory, and so without padding.
typedef struct {
    uint64_t options; // a key of those that shape the results
    cli_place place;
    uint64_t checks[CR_MAX_REGIONS]; // cli_key_of_check of the page's items
    cr_summary summary;
    cli_extent output, report;
} cli_checkpoint;

// The caller frees it. nullptr if `output` does not exist.
char *cli_journal_path(const char *output);

// Reads the checkpoint that follows `extent`, and moves that past it. False at the end of the
// journal's sound part.
bool cli_journal_next(const cli_sink *journal, cli_extent *extent, cli_checkpoint *checkpoint);
bool cli_journal_append(cli_sink *journal, const cli_checkpoint *checkpoint, cr_error *error);

#endif
