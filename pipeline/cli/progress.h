// A progress bar on stderr.
#ifndef PIPELINE_CLI_PROGRESS_H
#define PIPELINE_CLI_PROGRESS_H

#include "pipeline/output/summary.h"

typedef struct {
    bool enabled, visible;
    int64_t total_files;   // 0 where unknown
    int64_t first_files;   // were done before the clock started
    double started, drawn; // seconds
} cli_progress;

// Draws at most ten times a second. `files` are done, of `total_files`.
void cli_progress_show(cli_progress *progress, int64_t files, const cr_summary *summary);
// Call before anything else is printed to the terminal.
void cli_progress_clear(cli_progress *progress);

#endif
