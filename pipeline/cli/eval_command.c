#include "base/common.h"
#include "base/parallel.h"
#include "pipeline/cli/arguments.h"
#include "pipeline/cli/commands.h"
#include "pipeline/cli/eval_formats.h"
#include "pipeline/cli/inspection.h"
#include "pipeline/cli/progress.h"

#include <errno.h>
#include <unistd.h>

enum { ROUND_EXAMPLES = 64 }; // for each thread, between two reports of progress

static const char HELP[] =
    "Usage: checkread eval DATA... [OPTION...]\n"
    "Measures a model on labelled checks or crops. DATA is a labels.csv or a cash letter.\n"
    "\n"
    "  --format text|json      default text; json is one object\n"
    "  --report FILE.html      also write a page with the read-against-misread curve and\n"
    "                          the worst mistakes\n"
    "  --split train|val|test  only the rows with this in their split column\n"
    "  -j, --jobs N            threads (default: all cores)\n"
    "\n"
    "These work as in reading: --model FILE, --locale NAME, --payees FILE,\n"
    "--min-confidence P.\n"
    "\n"
    "Exit status: 0 whatever the figures are; 1 when a file could not be read or written;\n"
    "2 for wrong usage.\n";

static const struct option OPTIONS[] = {
    {"format", required_argument, nullptr, 'f'},
    {"report", required_argument, nullptr, 'R'},
    {"split", required_argument, nullptr, 's'},
    {"jobs", required_argument, nullptr, 'j'},
    CLI_READER_OPTIONS,
    {0},
};

typedef struct {
    checkread_options reader;
    const char *report, *split;
    bool json;
    int threads;
} eval_options;

static eval_options parse(int argc, char **argv) {
    static const char *const SPLITS[] = {"train", "val", "test"};
    eval_options options = {.threads = cli_jobs(nullptr)};
    for (int option; (option = cli_next_option(argc, argv, OPTIONS, HELP)) != -1;) {
        switch (option) {
        case 'f':
            options.json = cli_choice("--format", optarg, "text|json");
            break;
        case 'R':
            options.report = optarg;
            break;
        case 's':
            options.split = SPLITS[cli_choice("--split", optarg, "train|val|test")];
            break;
        case 'j':
            options.threads = cli_jobs(optarg);
            break;
        default:
            cli_take_reader_option(option, &options.reader);
        }
    }
    if (optind == argc) {
        cli_usage_error("eval needs DATA: a labels.csv or a cash letter");
    }
    options.threads = cr_min(options.threads, CR_MAX_THREADS);
    return options;
}

static bool is_wanted(const cr_example *example, const char *split) {
    const char *own = example->label.values[CR_LABEL_SPLIT];
    bool labelled = false;
    for (checkread_field_kind kind = 0; kind < CHECKREAD_FIELD_KINDS; kind++) {
        labelled |= cr_example_label(example, kind) != nullptr;
    }
    // A cash letter's damaged item has no label either, but it must be named.
    return (labelled || !example->label.line) && (!split || (own && strcmp(own, split) == 0));
}

static void name_failure(const cr_example *example, cr_arena *arena) {
    cr_arena_mark mark = cr_arena_here(arena);
    cr_error error;
    if (cr_example_load(example, &(cr_loaded){}, arena, &error)) {
        cr_fail(&error, "%s: did not load at the first try", example->label.path);
    }
    cli_fail("%s", error.message);
    cr_arena_rewind(arena, mark);
}

static cr_outcome *read_all(const cli_evaluation *evaluation, int count, int threads,
                            cr_arena *arena) {
    cr_outcome *outcomes = CR_TAKE(arena, cr_outcome, count);
    cli_progress progress = {.enabled = isatty(STDERR_FILENO), .total_files = count};
    cr_summary summary = {};
    for (int done = 0; done < count;) {
        cli_progress_show(&progress, done, &summary);
        int end = cr_min(count, done + ROUND_EXAMPLES * threads);
        cr_evaluate(evaluation->reader, evaluation->examples + done, end - done, threads,
                    outcomes + done, nullptr, nullptr);
        for (; done < end; done++) {
            summary.items++;
            summary.by_decision[CHECKREAD_REVIEW] +=
                !outcomes[done].marks[CHECKREAD_WHOLE_CHECK].accepted;
            if (outcomes[done].failed) {
                cli_progress_clear(&progress);
                name_failure(evaluation->examples[done], arena);
            }
        }
    }
    cli_progress_clear(&progress);
    return outcomes;
}

static int evaluate(const eval_options *options, const cr_reader *reader, cr_dataset *dataset) {
    cr_arena *arena = &dataset->memory;
    const cr_example **examples = CR_TAKE(arena, const cr_example *, dataset->count);
    int count = 0;
    for (int i = 0; i < dataset->count; i++) {
        examples[count] = &dataset->examples[i];
        count += is_wanted(examples[count], options->split);
    }
    if (!count) {
        return options->split ? cli_fail("no labelled row has the split '%s'", options->split)
                              : cli_fail("no row has a label to measure against");
    }
    cli_evaluation evaluation = {.reader = reader, .examples = examples};
    evaluation.sheet =
        cr_score_sheet_of(read_all(&evaluation, count, options->threads, arena), count, arena);
    int status = evaluation.sheet->failed ? CLI_FAILED : CLI_OK;
    if (!options->json) {
        cli_eval_tables(stdout, &evaluation, false);
    }
    if ((options->json && !cli_eval_json(stdout, &evaluation)) || fflush(stdout) ||
        ferror(stdout)) {
        status = cli_fail("cannot write to standard output: %s", strerror(errno));
    }
    cr_error error;
    if (options->report && !cli_write_page(options->report, cli_eval_page, &evaluation, &error)) {
        status = cli_fail("%s", error.message);
    }
    return status;
}

int cli_eval(int argc, char **argv) {
    eval_options options = parse(argc, argv);
    cli_protect_inputs(options.report, &options.reader, argv + optind);
    cr_dataset dataset = {};
    cr_error error;
    cr_reader *reader = cr_reader_open(&options.reader, &error);
    bool ready = reader;
    for (int i = optind; ready && i < argc; i++) {
        ready = cr_dataset_add(&dataset, argv[i], false, &error);
    }
    int status = ready ? evaluate(&options, reader, &dataset) : cli_fail("%s", error.message);
    cr_dataset_free(&dataset);
    cr_reader_free(reader);
    return status;
}
