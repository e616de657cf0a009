// Where a run's items go, in order: the output, the review page and the journal. It also knows
// what went there before, in this run or in the one that is resumed.
#ifndef PIPELINE_CLI_RESULTS_H
#define PIPELINE_CLI_RESULTS_H

#include "pipeline/cli/journal.h"
#include "pipeline/cli/keys.h"
#include "pipeline/cli/read_options.h"

// A source that an earlier run had begun.
typedef struct {
    cli_place place; // the latest
    int times_read;  // to its end; a path may be given twice
} cli_earlier_source;

typedef struct {
    const cli_read_options *options;
    cli_sink output, report, journal;
    char *journal_path;
    cli_checkpoint state;
    cli_place resumed_at; // all zeros if from the start
    bool repeating; // resumed with no checkpoint to go by: starts over, and must repeat what it
                    // finds
    cli_map checks; // keys alone
    cli_map earlier_sources; // cli_earlier_source; the caller's to use up
} cli_results;

// One page's items.
typedef struct {
    const char *source;
    cli_place place; // after this page
    checkread_item *items;
    int count;
    const checkread_entry *entry; // for the pictures; may be nullptr
} cli_page;

// Call cli_results_close afterwards, whether or not this fails.
bool cli_results_open(cli_results *results, const cli_read_options *options, cr_error *error);
// Flags duplicates, and writes.
bool cli_results_add(cli_results *results, const cli_page *page, cr_error *error);
bool cli_results_finish(cli_results *results, cr_error *error);
void cli_results_close(cli_results *results);

#endif
