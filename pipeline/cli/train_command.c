#include "base/parallel.h"
#include "pipeline/cli/arguments.h"
#include "pipeline/cli/commands.h"
#include "pipeline/train/run.h"

#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char HELP[] =
    "Usage: checkread train DATA... --output MODEL [OPTION...]\n"
    "Adapts the model to your checks. DATA is a labels.csv, a cash letter, or a folder of scans\n"
    "with no labels.\n\n"
    "  -o, --output MODEL   the model to write\n"
    "      --from MODEL     start from this model, not the built-in one\n"
    "      --from-scratch   start from random weights\n"
    "      --minutes N      train for this long\n"
    "      --steps N        train for this many steps; unlike minutes, this repeats exactly\n"
    "      --seed N         default 1\n"
    "      --resume         go on from MODEL.checkpoint\n"
    "  -j N                 threads; default: all cores\n\n"
    "For experiments and for the shipped model:\n"
    "      --generated P    share of lessons that the generator draws\n"
    "      --global P       of those, the share that train the whole graph on values\n"
    "      --rate R         learning rate at the start\n"
    "      --final-rate R   and at the end; default 0\n"
    "      --batch N        N times as many lessons in each step; long runs gain from 2\n"
    "      --freeze PART    locator, segments or recognizer\n"
    "      --hmm            read --field digits by an HMM, in place of the segment lattice\n"
    "      --prose          count the letter n-gram for free text anew, with DATA's text labels\n"
    "      --keep-last      keep the last weights whatever validation says; DATA may be left out\n"
    "      --data DIR       public handwriting sets for the generator\n"
    "      --fonts DIR      a folder with a node_modules of font packages\n";

enum {
    FROM = 256,
    SCRATCH,
    MINUTES,
    STEPS,
    SEED,
    RESUME,
    GENERATED,
    GLOBAL,
    RATE,
    FINAL_RATE,
    BATCH,
    FREEZE,
    HMM,
    PROSE,
    KEEP_LAST,
    DATA,
    FONTS
};
enum { LOG_SECONDS = 30, MAX_LISTED_SUSPECTS = 1000 };

static volatile sig_atomic_t stop_wanted;

static void on_signal(int number) {
    stop_wanted = 1;
    signal(number, SIG_DFL); // a second one ends the program at once
}

static cr_run_options parse(int argc, char **argv) {
    static const struct option OPTIONS[] = {{"output", required_argument, nullptr, 'o'},
                                            {"jobs", required_argument, nullptr, 'j'},
                                            {"from", required_argument, nullptr, FROM},
                                            {"from-scratch", no_argument, nullptr, SCRATCH},
                                            {"minutes", required_argument, nullptr, MINUTES},
                                            {"steps", required_argument, nullptr, STEPS},
                                            {"seed", required_argument, nullptr, SEED},
                                            {"resume", no_argument, nullptr, RESUME},
                                            {"generated", required_argument, nullptr, GENERATED},
                                            {"global", required_argument, nullptr, GLOBAL},
                                            {"rate", required_argument, nullptr, RATE},
                                            {"final-rate", required_argument, nullptr, FINAL_RATE},
                                            {"batch", required_argument, nullptr, BATCH},
                                            {"freeze", required_argument, nullptr, FREEZE},
                                            {"hmm", no_argument, nullptr, HMM},
                                            {"prose", no_argument, nullptr, PROSE},
                                            {"keep-last", no_argument, nullptr, KEEP_LAST},
                                            {"data", required_argument, nullptr, DATA},
                                            {"fonts", required_argument, nullptr, FONTS},
                                            {0}};
    cr_run_options options = {
        .seed = 1, .batch = 1, .threads = cli_jobs(nullptr), .generated = -1, .global = -1};
    for (int option; (option = cli_next_option(argc, argv, OPTIONS, HELP)) != -1;) {
        switch (option) {
        case 'o':
            options.output = optarg;
            break;
        case 'j':
            options.threads = cli_jobs(optarg);
            break;
        case FROM:
            options.from = optarg;
            break;
        case SCRATCH:
            options.from_scratch = true;
            break;
        case MINUTES:
            options.minutes = cli_number("--minutes", optarg, 0.001, 1e5);
            break;
        case STEPS:
            options.steps = cli_integer("--steps", optarg, 1, 1000000000);
            break;
        case SEED:
            options.seed = (uint64_t)cli_integer("--seed", optarg, 0, INT64_MAX);
            break;
        case RESUME:
            options.resume = true;
            break;
        case GENERATED:
            options.generated = (float)cli_number("--generated", optarg, 0, 1);
            break;
        case GLOBAL:
            options.global = (float)cli_number("--global", optarg, 0, 1);
            break;
        case RATE:
            options.rate = (float)cli_number("--rate", optarg, 1e-8, 0.1);
            break;
        case FINAL_RATE:
            options.final_rate = (float)cli_number("--final-rate", optarg, 0, 0.1);
            break;
        case BATCH:
            options.batch = (int)cli_integer("--batch", optarg, 1, 1000);
            break;
        case FREEZE:
            options.frozen |= 1U << cli_choice("--freeze", optarg, "locator|segments|recognizer");
            break;
        case HMM:
            options.hmm = true;
            break;
        case PROSE:
            options.prose = true;
            break;
        case KEEP_LAST:
            options.keep_last = true;
            break;
        case DATA:
            options.sources.data = optarg;
            break;
        default:
            options.sources.fonts = optarg;
        }
    }
    if (!options.output || (optind == argc && !options.keep_last)) {
        cli_usage_error("train needs DATA and --output MODEL");
    }
    if (options.from && options.from_scratch) {
        cli_usage_error("--from and --from-scratch exclude each other");
    }
    options.threads = options.threads < CR_MAX_THREADS ? options.threads : CR_MAX_THREADS;
    return options;
}

typedef struct {
    bool terminal, drawn;
    time_t last;
    int suspects, unreadable;
} display;

static void clear_line(display *shown) {
    fputs(shown->drawn ? "\r\033[K" : "", stderr);
    shown->drawn = false;
}

static bool show_progress(void *context, const cr_run_progress *progress, cr_tally *tally) {
    static const char *const LOSSES[CR_LOSS_KINDS] = {"boxes", "drawn", "scanned", "micr", "value"};
    display *shown = context;
    if (progress->activity) {
        clear_line(shown);
        fprintf(stderr, "%s\n", progress->activity);
        return true;
    }
    if (!shown->last) { // from here on there is something to save
        signal(SIGINT, on_signal);
        signal(SIGTERM, on_signal);
    }
    if (time(nullptr) - shown->last >= (shown->terminal ? 1 : LOG_SECONDS)) {
        shown->last = time(nullptr);
        clear_line(shown);
        long left = (long)progress->seconds_left;
        fprintf(stderr, "%3.0f%% %ld:%02ld left, step %ld, loss", 100 * progress->done, left / 60,
                left % 60, progress->step);
        for (int kind = shown->terminal ? CR_LOSS_SCANNED_TEXT : 0; kind < CR_LOSS_KINDS; kind++) {
            if (tally->count[kind] > 0) {
                fprintf(stderr, " %s %.3f", LOSSES[kind], tally->sum[kind] / tally->count[kind]);
            }
        }
        fputs(shown->terminal ? "" : "\n", stderr);
        shown->drawn = shown->terminal;
        *tally = (cr_tally){};
    }
    return !stop_wanted;
}

static void show_suspect(void *context, const cr_example *example, const char *why) {
    display *shown = context;
    clear_line(shown);
    if (why) {
        shown->unreadable++;
        cli_fail("%s", why);
    } else if (shown->suspects++ < MAX_LISTED_SUSPECTS) {
        printf("%s", shown->suspects == 1 ? "These labels look wrong, and were left out:\n" : "");
        printf("  %s, item %d", example->label.path, example->label.item);
        printf(example->label.line ? ", on line %d\n" : "\n", example->label.line);
    }
}

static void print_row(const char *name, const char *what, long before, long after, long total,
                      bool has_before) {
    printf("%-10s%-26s", name, what);
    for (int side = 0; side < 2; side++) {
        double count = (double)(side ? after : before);
        if (!side && !has_before) {
            printf("%10s", "-");
        } else if (total) {
            printf("%9.1f%%", 100 * count / (double)total);
        } else {
            printf("%10.0f", count);
        }
    }
    printf("\n");
}

static void print_result(const cr_run_options *options, const cr_run_result *result) {
    bool had = !options->from_scratch;
    printf("%ld steps on %d examples, with %d held back to validate.\n", result->steps,
           result->trained, result->validated);
    if (result->self_labelled || result->unused) {
        printf("%d scans labelled themselves; %d examples had no label or were marked test.\n",
               result->self_labelled, result->unused);
    }
    printf("\n%36s%10s%10s\n", "", "before", "after");
    for (int kind = 0; kind < CHECKREAD_FIELD_KINDS; kind++) {
        const cr_field_scores *a = &result->before.fields[kind], *b = &result->after.fields[kind];
        const char *name = checkread_field_name((checkread_field_kind)kind);
        if (kind == CHECKREAD_WHOLE_CHECK && b->payable) {
            print_row("amount", "right", a->right, b->right, b->payable, had);
            print_row("", "accepted and right", a->accepted - a->accepted_wrong,
                      b->accepted - b->accepted_wrong, b->payable, had);
            print_row("", "accepted and wrong", a->accepted_wrong, b->accepted_wrong, 0, had);
        } else if (kind == CHECKREAD_TEXT && b->length) {
            print_row(name, "character errors", a->edits, b->edits, b->length, had);
        } else if (name && b->labelled) {
            print_row(name, "right", a->right, b->right, b->labelled, had);
        }
    }
    print_row("generated", "accepted", result->before.other_accepted, result->after.other_accepted,
              result->after.other_checks, had);
    print_row("", "accepted and wrong", result->before.other_wrong, result->after.other_wrong, 0,
              had);
    printf("%-36s%10.4f%10.4f\n\n", "threshold", result->threshold_before, result->threshold_after);
    printf(result->improved ? "Wrote %s.\n" : "Nothing improved: %s holds the starting weights.\n",
           options->output);
}

static bool is_file(const char *path, const struct stat *file) {
    struct stat other;
    return path && stat(path, &other) == 0 && other.st_dev == file->st_dev &&
           other.st_ino == file->st_ino;
}

// Only an earlier model that is no input may be replaced.
static bool may_write(const cr_run_options *options, cr_dataset *dataset, cr_error *error) {
    struct stat file;
    nn_archive archive;
    const char *checkpoint = cr_checkpoint_path(options->output, &dataset->memory);
    if (!options->resume && access(checkpoint, F_OK) == 0) {
        return cr_fail(error, "%s: an unfinished run is here; add --resume, or delete it",
                       checkpoint);
    }
    if (stat(options->output, &file) != 0) {
        return true;
    }
    if (is_file(options->from, &file)) {
        return cr_fail(error, "%s: is the starting model; name another output", options->output);
    }
    return (S_ISREG(file.st_mode) &&
            (!file.st_size ||
             nn_archive_load(&archive, options->output, &dataset->memory, nullptr))) ||
           cr_fail(error, "%s: exists and is no model; name another output", options->output);
}

int cli_train(int argc, char **argv) {
    cr_run_options options = parse(argc, argv);
    cr_dataset dataset = {};
    cr_error error;
    cr_run_result result;
    display shown = {.terminal = isatty(STDERR_FILENO)};
    bool ok = may_write(&options, &dataset, &error);
    for (int i = optind; ok && i < argc; i++) {
        ok = cr_dataset_add(&dataset, argv[i], true, &error);
    }
    ok = ok && cr_run(&options, &dataset, &(cr_run_watcher){show_progress, show_suspect, &shown},
                      &result, &error);
    cr_dataset_free(&dataset);
    clear_line(&shown);
    if (!ok) {
        return cli_fail("%s", error.message);
    }
    if (result.interrupted) {
        return cli_fail("stopped; the same command with --resume goes on from here");
    }
    if (shown.suspects > MAX_LISTED_SUSPECTS) {
        printf("  and %d more\n", shown.suspects - MAX_LISTED_SUSPECTS);
    }
    print_result(&options, &result);
    return shown.unreadable ? CLI_FAILED : CLI_OK;
}
