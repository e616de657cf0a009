#include "pipeline/cli/read_options.h"

#include "pipeline/cli/arguments.h"
#include "pipeline/cli/commands.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_SHARDS = 1000000 };

static const char HELP[] =
    "Usage: checkread [OPTION...] PATH...\n"
    "Reads handwritten bank checks, and says which amounts can be posted unseen.\n"
    "A PATH is a TIFF, PNG, JPEG, PDF or X9 cash letter, a folder of them, or - for stdin.\n"
    "\n"
    "Reading:\n"
    "  --locale auto|us|ca|in  the checks' country (default auto)\n"
    "  --payees FILE           expected payees, one a line; a match is given as listed\n"
    "  --today YYYY-MM-DD      the day for the stale and post-dated flags\n"
    "  --min-confidence P      accept from this probability up (default: the model's own)\n"
    "  --model FILE            a model from 'checkread train' (default: the built-in one)\n"
    "  --field NAME            the input is a crop of one field: courtesy, legal, date,\n"
    "                          payee, micr, digits or text\n"
    "  --grammar FILE          with --field digits or text: an OpenFst text grammar\n"
    "\n"
    "Results:\n"
    "  --format text|json|csv  default text; json is JSON Lines\n"
    "  -o, --output FILE       write to FILE instead of stdout\n"
    "  --report FILE.html      also write a page on which to key the doubtful checks\n"
    "\n"
    "Batches:\n"
    "  -j, --jobs N            threads (default: all cores); results stay in input order\n"
    "  --files-from FILE       read the paths in FILE, one a line; - for stdin\n"
    "  --resume                go on where a run with the same --output stopped\n"
    "  --shard I/N             read only every Nth file, from the Ith; I is 1 to N\n"
    "\n"
    "  -h, --help              show this help\n"
    "  --version               show the version\n"
    "\n"
    "Other commands, each with its own --help:\n"
    "  checkread train         train a model on labelled checks\n"
    "  checkread eval          measure a model on labelled checks\n"
    "  checkread explain       show how one check was read\n"
    "  checkread synth         generate labelled checks\n"
    "\n"
    "Exit status: 0 when every item was read, whether accepted or not; 1 when an input\n"
    "could not be read or the results not written; 2 for wrong usage.\n";

static const struct option OPTIONS[] = {
    {"format", required_argument, nullptr, 'f'},
    {"locale", required_argument, nullptr, 'l'},
    {"field", required_argument, nullptr, 'F'},
    {"grammar", required_argument, nullptr, 'g'},
    {"payees", required_argument, nullptr, 'p'},
    {"today", required_argument, nullptr, 't'},
    {"model", required_argument, nullptr, 'm'},
    {"min-confidence", required_argument, nullptr, 'c'},
    {"jobs", required_argument, nullptr, 'j'},
    {"files-from", required_argument, nullptr, 'T'},
    {"output", required_argument, nullptr, 'o'},
    {"resume", no_argument, nullptr, 'r'},
    {"shard", required_argument, nullptr, 's'},
    {"report", required_argument, nullptr, 'R'},
    {"version", no_argument, nullptr, 'V'},
    {0},
};

static int parse_today(const char *text) {
    struct tm date = {};
    const char *end = strptime(text, "%Y-%m-%d", &date);
    int day = date.tm_mday;
    timegm(&date); // Turns 30 February into a day of March.
    if (!end || *end || date.tm_mday != day || date.tm_year < 0) {
        cli_usage_error("--today takes a date such as 2026-03-14, not '%s'", text);
    }
    return (date.tm_year + 1900) * 10000 + (date.tm_mon + 1) * 100 + day;
}

static void parse_shard(char *text, cli_read_options *options) {
    char *slash = strchr(text, '/');
    if (!slash) {
        cli_usage_error("--shard takes I/N, such as 1/4, not '%s'", text);
    }
    *slash = '\0';
    options->shards = (int)cli_integer("N of --shard I/N", slash + 1, 1, MAX_SHARDS);
    options->shard = (int)cli_integer("I of --shard I/N", text, 1, options->shards) - 1;
    *slash = '/';
}

static void take(int option, cli_read_options *options) {
    checkread_options *reader = &options->reader;
    switch (option) {
    case 'f':
        options->format = cli_choice("--format", optarg, "text|json|csv");
        break;
    case 'l':
        reader->locale = cli_choice("--locale", optarg, "auto|us|ca|in");
        break;
    case 'F':
        reader->field = CHECKREAD_COURTESY +
                        cli_choice("--field", optarg, "courtesy|legal|date|payee|micr|digits|text");
        break;
    case 'g':
        reader->grammar = optarg;
        break;
    case 'p':
        reader->payees = optarg;
        break;
    case 't':
        reader->today = parse_today(optarg);
        break;
    case 'm':
        reader->model = optarg;
        break;
    case 'c':
        // To the library, 0 means the model's own threshold.
        reader->min_confidence = cli_number("--min-confidence", optarg, 0, 1) + FLT_MIN;
        break;
    case 'j':
        options->jobs = cli_jobs(optarg);
        break;
    case 'T':
        if (options->files_from) {
            cli_usage_error("--files-from can be given only once");
        }
        options->files_from = optarg;
        break;
    case 'o':
        options->output = strcmp(optarg, "-") == 0 ? nullptr : optarg;
        break;
    case 'r':
        options->resume = true;
        break;
    case 's':
        parse_shard(optarg, options);
        break;
    case 'R':
        options->report = optarg;
        break;
    default:
        puts("checkread " CHECKREAD_VERSION);
        exit(fflush(stdout) == 0 ? CLI_OK : CLI_FAILED);
    }
}

static void check_together(const cli_read_options *options) {
    int images_on_stdin = 0;
    for (char **path = options->paths; *path; path++) {
        images_on_stdin += strcmp(*path, "-") == 0;
    }
    checkread_field_kind field = options->reader.field;
    if (!options->paths[0] && !options->files_from) {
        cli_usage_error("name a file or a folder of checks to read");
    }
    if (images_on_stdin + (options->files_from && strcmp(options->files_from, "-") == 0) > 1) {
        cli_usage_error("stdin (-) can be read only once");
    }
    if (options->reader.grammar && field != CHECKREAD_DIGITS && field != CHECKREAD_TEXT) {
        cli_usage_error("--grammar needs --field digits or --field text");
    }
    if (options->resume && !options->output) {
        cli_usage_error("--resume needs --output FILE");
    }
    if (options->resume && images_on_stdin) {
        cli_usage_error("--resume cannot tell how much of stdin was read before; name a file");
    }
}

cli_read_options cli_read_options_parse(int argc, char **argv) {
    cli_read_options options = {.jobs = cli_jobs(nullptr), .shards = 1};
    for (int option; (option = cli_next_option(argc, argv, OPTIONS, HELP)) != -1;) {
        take(option, &options);
    }
    options.paths = argv + optind;
    check_together(&options);
    return options;
}
