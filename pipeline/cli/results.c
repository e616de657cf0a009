#include "pipeline/cli/results.h"

#include "pipeline/cli/arguments.h"
#include "pipeline/cli/inputs.h"
#include "pipeline/output/review_page.h"

#include <stdlib.h>
#include <unistd.h>

// Pictures are most of a review page's size, and nobody has to look at these.
enum { MAX_ACCEPTED_PICTURES = 2000 };

static const cr_writer *const WRITERS[] = {
    [CLI_TEXT] = &CR_WRITER_TEXT, [CLI_JSON] = &CR_WRITER_JSON, [CLI_CSV] = &CR_WRITER_CSV};

static uint64_t key_of_options(const cli_read_options *options) {
    const checkread_options *reader = &options->reader;
    double numbers[] = {
        options->format, options->shard, options->shards, options->report != nullptr,
        reader->locale,  reader->field,  reader->today,   reader->min_confidence};
    uint64_t key = cli_key_add(cli_key_add_text(0, CHECKREAD_VERSION), numbers, sizeof numbers);
    key = cli_key_add_file(key, reader->model);
    key = cli_key_add_file(key, reader->grammar);
    return cli_key_add_file(key, reader->payees);
}

static bool remember_check(cli_results *results, uint64_t key) {
    return !key || cli_map_add(&results->checks, key, sizeof key);
}

static bool recall(cli_results *results, const cli_checkpoint *checkpoint) {
    cli_earlier_source *source =
        cli_map_add(&results->earlier_sources, checkpoint->place.key, sizeof *source);
    bool fits = source != nullptr;
    for (int i = 0; fits && i < CR_MAX_REGIONS; i++) {
        fits = remember_check(results, checkpoint->checks[i]);
    }
    if (fits) {
        source->place = checkpoint->place;
        source->times_read += checkpoint->place.is_whole;
        results->state = *checkpoint;
    }
    return fits;
}

// Leaves in `sound` the part of the journal that the output and the review page bear out.
static bool replay(cli_results *results, cli_extent *sound, cr_error *error) {
    cli_checkpoint next;
    for (cli_extent at = *sound; cli_journal_next(&results->journal, &at, &next); *sound = at) {
        if (!cli_sink_holds(&results->output, results->state.output, next.output)) {
            break;
        }
        if (next.options != results->state.options) {
            return cr_fail(error,
                           "%s was begun with other options; repeat them, or leave out "
                           "--resume to replace it",
                           results->output.name);
        }
        if (!cli_sink_holds(&results->report, results->state.report, next.report)) {
            break;
        }
        if (!recall(results, &next)) {
            return cr_fail(error, "out of memory");
        }
    }
    return true;
}

static void keep_apart(const char *path, const char *other_path) {
    if (cli_same_file(path, other_path)) {
        cli_usage_error("%s cannot hold both the results and the review page", path);
    }
}

static bool open_files(cli_results *results, cr_error *error) {
    const cli_read_options *options = results->options;
    cli_inputs_protect(options, options->output);
    cli_inputs_protect(options, options->report);
    if (!cli_sink_open(&results->output, options->output, error)) {
        return false;
    }
    if (options->resume && !results->output.is_file) {
        cli_usage_error("--resume needs an ordinary file, and %s is none", options->output);
    }
    results->journal_path = results->output.is_file ? cli_journal_path(options->output) : nullptr;
    cli_inputs_protect(options, results->journal_path);
    keep_apart(options->report, options->output ? options->output : "/dev/stdout");
    if (options->report && !cli_sink_open(&results->report, options->report, error)) {
        return false;
    }
    keep_apart(options->report, results->journal_path);
    // A file may be writable in a folder that is not.
    if (results->journal_path && !cli_sink_open(&results->journal, results->journal_path, error)) {
        cli_sink_close(&results->journal);
        return !options->resume;
    }
    return true;
}

bool cli_results_open(cli_results *results, const cli_read_options *options, cr_error *error) {
    *results = (cli_results){.options = options, .state.options = key_of_options(options)};
    cli_extent sound = {};
    if (!open_files(results, error) || (options->resume && !replay(results, &sound, error))) {
        return false;
    }
    results->resumed_at = results->state.place;
    results->repeating = options->resume && !sound.size;
    if (!(results->repeating || cli_sink_cut(&results->output, results->state.output, error)) ||
        !cli_sink_cut(&results->report, results->state.report, error) ||
        !cli_sink_cut(&results->journal, sound, error)) {
        return false;
    }
    if (!sound.size) {
        WRITERS[options->format]->head(results->output.pending, options->reader.field);
        if (options->report) {
            cr_review_begin(results->report.pending, options->reader.field);
        }
    }
    return true;
}

static bool add_item(cli_results *results, const cli_page *page, int index) {
    const cli_read_options *options = results->options;
    checkread_item *item = &page->items[index];
    uint64_t key = results->state.checks[index] = cli_key_of_check(item);
    if (key && cli_map_find(&results->checks, key)) {
        item->flags |= CHECKREAD_FLAG_DUPLICATE;
    }
    cr_summary *summary = &results->state.summary;
    cr_summary_add(summary, item);
    cr_outcome outcome = {page->source, item, options->reader.field};
    if (options->report && item->decision != CHECKREAD_SKIP) {
        bool shown =
            page->entry && (item->decision != CHECKREAD_ACCEPT ||
                            summary->by_decision[CHECKREAD_ACCEPT] <= MAX_ACCEPTED_PICTURES);
        const checkread_picture *picture =
            shown ? checkread_entry_picture(page->entry, index) : nullptr;
        if (!cr_review_item(results->report.pending, &outcome, picture)) {
            return false;
        }
    }
    return remember_check(results, key) &&
           WRITERS[options->format]->item(results->output.pending, &outcome);
}

bool cli_results_add(cli_results *results, const cli_page *page, cr_error *error) {
    memset(results->state.checks, 0, sizeof results->state.checks);
    for (int i = 0; i < page->count; i++) {
        if (!add_item(results, page, i)) {
            return cr_fail(error, "out of memory");
        }
    }
    if (!cli_sink_flush(&results->output, error) || !cli_sink_flush(&results->report, error)) {
        return false;
    }
    results->state.place = page->place;
    results->state.output = results->output.written;
    results->state.report = results->report.written;
    return cli_journal_append(&results->journal, &results->state, error);
}

bool cli_results_finish(cli_results *results, cr_error *error) {
    if (results->options->report) {
        cr_review_end(results->report.pending);
    }
    if (!cli_sink_finish(&results->output, error) || !cli_sink_finish(&results->report, error)) {
        return false;
    }
    // With --resume it stays, so that the same command again has nothing to do.
    if (results->journal.is_file && !results->options->resume) {
        unlink(results->journal_path);
    }
    return true;
}

void cli_results_close(cli_results *results) {
    // The checkpoints of a repeat that went astray would let the next run cut the old results off.
    bool astray = results->repeating && results->output.written.size < results->output.old_size;
    if (results->journal.is_file &&
        (astray || lseek(results->journal.descriptor, 0, SEEK_END) == 0)) {
        unlink(results->journal_path);
    }
    cli_sink_close(&results->journal);
    cli_sink_close(&results->report);
    cli_sink_close(&results->output);
    cli_map_free(&results->checks);
    cli_map_free(&results->earlier_sources);
    free(results->journal_path);
}
