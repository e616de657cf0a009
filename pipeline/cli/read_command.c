// The read command. The main thread opens the sources and queues their pages, the pool's threads
// read them, and the results are written in the order of the queue.
#include "pipeline/cli/arguments.h"
#include "pipeline/cli/commands.h"
#include "pipeline/cli/inputs.h"
#include "pipeline/cli/pool.h"
#include "pipeline/cli/progress.h"
#include "pipeline/cli/results.h"
#include "pipeline/output/wording.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

// Enough that one large photo among bank images does not leave the other threads idle.
enum { SLOTS_PER_THREAD = 16 };

typedef struct {
    char *source;
    checkread_entry *entry;
    cr_error problem; // if not empty, the source could not be opened and `entry` is not used
    cli_place place;  // its sequence holds only for the first page that this run reads of a source
    bool is_first;
} page_job;

typedef struct {
    const cli_read_options *options;
    checkread_reader *reader;
    cli_pool *pool;
    page_job *jobs;
    // The main thread's.
    checkread_entry *next_entry;
    int64_t files_seen;
    cr_error queue_error;
    // For the one thread that is finishing a page.
    cli_results results;
    checkread_sequence sequence;
    cli_progress progress;
    bool output_on_terminal;
    cr_error write_error;
} batch;

static void read_page(void *context, int slot) {
    batch *run = context;
    page_job *job = &run->jobs[slot];
    if (!job->problem.message[0]) {
        checkread_entry_read(job->entry, run->reader, run->options->report != nullptr);
    }
}

static void report_error(batch *run, const page_job *job, checkread_item *item) {
    if (run->options->format != CLI_TEXT || !run->output_on_terminal) {
        cli_progress_clear(&run->progress);
        fputs("checkread: ", stderr);
        cr_write_printable(stderr, job->source);
        if (item->item > 1 || !job->place.is_whole) {
            fprintf(stderr, " #%d", item->item);
        }
        fputs(": ", stderr);
        cr_write_printable(stderr, item->error.message);
        fputc('\n', stderr);
    }
}

static bool write_page(void *context, int slot) {
    batch *run = context;
    page_job *job = &run->jobs[slot];
    if (job->is_first) {
        run->sequence = job->place.sequence;
    }
    checkread_item failure;
    cli_page page = {.source = job->source, .place = job->place, .items = &failure, .count = 1};
    if (job->problem.message[0]) {
        int number = run->sequence.items + 1;
        failure = (checkread_item){
            .item = number, .page = number, .decision = CHECKREAD_ERROR, .error = job->problem};
    } else {
        page.entry = job->entry;
        page.count = checkread_entry_finish(job->entry, &run->sequence, &page.items);
    }
    page.place.sequence = run->sequence;
    if (page.items->decision == CHECKREAD_ERROR) {
        report_error(run, job, page.items);
    }
    bool written = cli_results_add(&run->results, &page, &run->write_error);
    cli_progress_show(&run->progress,
                      job->place.position / run->options->shards + job->place.is_whole,
                      &run->results.state.summary);
    return written;
}

// Gives `next_entry` to a free job, and takes that job's old entry in its place.
static page_job *take_job(batch *run, const char *path, const page_job *like) {
    int slot = cli_pool_take(run->pool);
    if (slot < 0) {
        return nullptr;
    }
    page_job *job = &run->jobs[slot];
    checkread_entry *spare = job->entry ? job->entry : checkread_entry_new();
    free(job->source);
    *job = *like;
    job->source = strdup(path);
    job->entry = run->next_entry;
    run->next_entry = spare;
    if (!spare || !job->source) {
        cr_fail(&run->queue_error, "out of memory");
        return nullptr;
    }
    return job;
}

// `source` is nullptr where `next->problem` says why.
static bool queue_pages(batch *run, const char *path, checkread_source *source, page_job *next) {
    // Each page is fetched one ahead, so that a source's last page is known as such.
    for (int i = 0; source && i <= next->place.entries; i++) {
        if (!checkread_source_next(source, run->next_entry)) {
            return cr_fail(&run->queue_error, "%s has fewer pages than it had before", path);
        }
    }
    for (bool more = true; more; next->is_first = false) {
        next->place.entries++;
        page_job *job = take_job(run, path, next);
        if (!job) {
            return false;
        }
        more = source && checkread_source_next(source, run->next_entry);
        job->place.is_whole = !more;
        cli_pool_submit(run->pool);
    }
    return true;
}

// Moves `place` to where an earlier run left this source; `is_whole` means that nothing is left.
static bool recall_place(batch *run, const char *path, cli_place *place) {
    const cli_read_options *options = run->options;
    bool is_ours = place->position % options->shards == options->shard;
    cli_earlier_source *earlier =
        is_ours ? cli_map_find(&run->results.earlier_sources, place->key) : nullptr;
    // Shards are dealt by position, so one file more or less would deal the rest anew.
    const cli_place *last = &run->results.resumed_at;
    if (options->shards > 1 && last->entries &&
        (place->position == last->position
             ? place->key != last->key
             : place->position < last->position && is_ours && !earlier)) {
        return cr_fail(&run->queue_error, "the list of files has changed since this shard began; "
                                          "run all shards again without --resume");
    }
    place->is_whole = !is_ours;
    if (!earlier) {
        return true;
    }
    if (earlier->place.version != place->version && access(path, F_OK) == 0) {
        return cr_fail(&run->queue_error,
                       "%s has changed since it was read; leave out --resume to start over", path);
    }
    if (earlier->times_read > 0) {
        earlier->times_read--;
        place->is_whole = true;
    } else if (!earlier->place.is_whole) {
        place->entries = earlier->place.entries;
        place->sequence = earlier->place.sequence;
        earlier->place.is_whole = true;
    }
    return true;
}

static bool queue_source(void *context, const char *path, const cr_error *problem) {
    batch *run = context;
    page_job next = {.is_first = true, .place.position = run->files_seen++};
    if (run->options->output) {
        next.place.key = cli_key_add_text(0, path);
        next.place.version = cli_key_add_file(0, path);
    }
    if (!recall_place(run, path, &next.place)) {
        return false;
    }
    if (next.place.is_whole) {
        return true;
    }
    checkread_source *source = nullptr;
    if (problem) {
        next.problem = *problem;
    } else if (strcmp(path, "-") == 0) {
        source = checkread_source_open_descriptor(STDIN_FILENO, &next.problem);
    } else {
        source = checkread_source_open(path, &next.problem);
    }
    if (source) {
        next.problem.message[0] = '\0';
    }
    bool queued = queue_pages(run, path, source, &next);
    checkread_source_close(source);
    return queued;
}

// Each queued page holds its file open. Returns how many pages may wait.
static int count_slots(int threads) {
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    rlim_t wanted = (rlim_t)threads * SLOTS_PER_THREAD;
    return (int)(wanted < files.rlim_cur / 4 ? wanted : files.rlim_cur / 4 + 1);
}

static bool read_all(batch *run, FILE *list, cr_error *error) {
    int threads = run->options->jobs;
    cli_pool_plan plan = {threads, threads > 1 ? count_slots(threads) : 1, run, read_page,
                          write_page};
    run->jobs = calloc((size_t)plan.slots, sizeof *run->jobs);
    run->next_entry = checkread_entry_new();
    run->pool = run->jobs && run->next_entry ? cli_pool_new(&plan) : nullptr;
    if (run->pool) {
        cli_inputs_visit(run->options, list, queue_source, run);
        cli_pool_close(run->pool);
    } else {
        cr_fail(&run->queue_error, "out of memory");
    }
    for (int slot = 0; run->jobs && slot < plan.slots; slot++) {
        free(run->jobs[slot].source);
        checkread_entry_free(run->jobs[slot].entry);
    }
    free(run->jobs);
    checkread_entry_free(run->next_entry);
    cli_progress_clear(&run->progress);
    *error = run->write_error.message[0] ? run->write_error : run->queue_error;
    return !error->message[0];
}

static int run_batch(batch *run, FILE *list) {
    const cli_read_options *options = run->options;
    cr_error error;
    if (!cli_results_open(&run->results, options, &error)) {
        return cli_fail("%s", error.message);
    }
    // Results that scroll by are their own progress bar.
    run->output_on_terminal = isatty(run->results.output.descriptor);
    run->progress.enabled = isatty(STDERR_FILENO) && !run->output_on_terminal;
    run->progress.total_files = run->progress.enabled ? cli_inputs_count(options, list) : 0;
    if (!read_all(run, list, &error) || !cli_results_finish(&run->results, &error)) {
        return cli_fail("%s", error.message);
    }
    const cr_summary *summary = &run->results.state.summary;
    if (!run->files_seen) {
        fputs("checkread: found no images, PDFs or cash letters\n", stderr);
    }
    cr_summary_write(stderr, summary);
    return summary->by_decision[CHECKREAD_ERROR] ? CLI_FAILED : CLI_OK;
}

int cli_read(int argc, char **argv) {
    cli_read_options options = cli_read_options_parse(argc, argv);
    // A message is then one write, and those of runs side by side do not mingle.
    setvbuf(stderr, nullptr, isatty(STDERR_FILENO) ? _IONBF : _IOLBF, BUFSIZ);
    cr_error error;
    FILE *list = nullptr;
    batch run = {.options = &options};
    if (cli_inputs_open(&options, &list, &error)) {
        run.reader = checkread_open(&options.reader, &error);
    }
    int status = run.reader ? run_batch(&run, list) : cli_fail("%s", error.message);
    cli_results_close(&run.results);
    checkread_close(run.reader);
    if (list) {
        fclose(list);
    }
    return status;
}
