// checkread synth: generated checks or field crops, as image files with a labels.csv.
#include "base/arena.h"
#include "base/error.h"
#include "base/random.h"
#include "pipeline/cli/arguments.h"
#include "pipeline/cli/commands.h"
#include "pipeline/image/encode.h"
#include "pipeline/image/image.h"
#include "pipeline/stages/alphabet.h"
#include "pipeline/stages/kinds.h"
#include "pipeline/synth/forms/phrase.h"
#include "pipeline/synth/synth.h"

#include <csv.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static const char HELP[] =
    "Usage: checkread synth --count N --output DIR [OPTION...]\n"
    "Draw made-up checks, and write them to DIR with a labels.csv. No file is overwritten.\n"
    "\n"
    "  --count N            how many images\n"
    "  -o, --output DIR     the folder, which is made if it is missing\n"
    "  --seed N             the same seed gives the same images (default 1)\n"
    "  --field KIND         crops of courtesy, legal, date, payee, micr, digits or text\n"
    "  --data DIR           public handwriting sets to draw with (default: built-in strokes)\n"
    "  --fonts DIR          the folder whose node_modules holds the fonts that the data lists\n"
    "  --held-out           use only the writers and fonts that training never sees\n"
    "  --differ P           share of checks whose figures and words disagree (default 0)\n"
    "  --blank P            chance that a field is blank (default 0)\n"
    "  --other P            share of pages that are backs or no checks (default 0)\n"
    "  --raised-cents       keep only figures with raised or stacked cents\n"
    "  --image-format KIND  png, jpeg, tiff or mixed (default): JPEG for grey images, and\n"
    "                       Group 4 TIFF or PNG for black and white ones\n";

enum {
    WHOLE_CHECK = -1,
    MIXED_FORMATS = CR_ENCODE_TIFF + 1,
    MAX_COUNT = 10000000,
    MAX_DRAWS = 2000
};

typedef struct {
    int count;
    uint64_t seed;
    const char *output;
    int field;  // a synth_crop_kind, or WHOLE_CHECK
    int format; // a cr_encode_format, or MIXED_FORMATS
    bool raised_cents;
    synth_sources sources;
    synth_mix mix;
} synth_options;

static void take_option(synth_options *options, int option) {
    switch (option) {
    case 'n':
        options->count = (int)cli_integer("--count", optarg, 1, MAX_COUNT);
        break;
    case 's':
        options->seed = (uint64_t)cli_integer("--seed", optarg, 0, INT64_MAX);
        break;
    case 'o':
        options->output = optarg;
        break;
    case 'f':
        options->field =
            cli_choice("--field", optarg, "courtesy|legal|date|payee|micr|digits|text");
        break;
    case 'd':
        options->sources.data = optarg;
        break;
    case 'F':
        options->sources.fonts = optarg;
        break;
    case 'H':
        options->sources.held_out = true;
        break;
    case 'D':
        options->mix.differ = (float)cli_number("--differ", optarg, 0, 1);
        break;
    case 'b':
        options->mix.blank = (float)cli_number("--blank", optarg, 0, 1);
        break;
    case 'O':
        options->mix.other = (float)cli_number("--other", optarg, 0, 1);
        break;
    case 'r':
        options->raised_cents = true;
        break;
    default:
        options->format = cli_choice("--image-format", optarg, "png|jpeg|tiff|mixed");
    }
}

static synth_options parse_options(int argc, char **argv) {
    static const struct option OPTIONS[] = {{"count", required_argument, nullptr, 'n'},
                                            {"seed", required_argument, nullptr, 's'},
                                            {"output", required_argument, nullptr, 'o'},
                                            {"field", required_argument, nullptr, 'f'},
                                            {"data", required_argument, nullptr, 'd'},
                                            {"fonts", required_argument, nullptr, 'F'},
                                            {"held-out", no_argument, nullptr, 'H'},
                                            {"differ", required_argument, nullptr, 'D'},
                                            {"blank", required_argument, nullptr, 'b'},
                                            {"other", required_argument, nullptr, 'O'},
                                            {"raised-cents", no_argument, nullptr, 'r'},
                                            {"image-format", required_argument, nullptr, 'i'},
                                            {0}};
    synth_options options = {.seed = 1, .field = WHOLE_CHECK, .format = MIXED_FORMATS};
    for (int option; (option = cli_next_option(argc, argv, OPTIONS, HELP)) != -1;) {
        take_option(&options, option);
    }
    if (optind < argc) {
        cli_usage_error("synth takes no operand, but got '%s'", argv[optind]);
    }
    if (options.count == 0 || !options.output) {
        cli_usage_error("synth needs --count and --output");
    }
    if (options.field != WHOLE_CHECK &&
        options.mix.differ + options.mix.blank + options.mix.other > 0) {
        cli_usage_error("--differ, --blank and --other are for whole checks, not for --field");
    }
    if (options.raised_cents && options.field != WHOLE_CHECK &&
        options.field != SYNTH_CROP_COURTESY) {
        cli_usage_error("--raised-cents is for whole checks or --field courtesy");
    }
    return options;
}

// A crop is of no use in labels.csv without a value, nor with the one that stands for a blank.
static bool is_wanted(const synth_options *options, const synth_sample *sample) {
    if (options->raised_cents || options->field == SYNTH_CROP_COURTESY) {
        return sample->courtesy_cents >= 0 && (sample->raised_cents || !options->raised_cents);
    }
    if (options->field == SYNTH_CROP_LEGAL) {
        return sample->legal_cents >= 0;
    }
    return options->field != SYNTH_CROP_TEXT || strcasecmp(sample->lines[0].text, "none") != 0;
}

static bool draw(const synth_options *options, const synth_assets *assets, int index,
                 cr_arena *arena, synth_sample *sample, cr_error *error) {
    cr_random random = cr_random_stream(options->seed, (uint64_t)index);
    for (int draws = 0; draws < MAX_DRAWS; draws++) {
        cr_arena_reset(arena);
        if (options->field == WHOLE_CHECK) {
            synth_check(assets, &options->mix, &random, arena, sample);
        } else {
            synth_crop(assets, (synth_crop_kind)options->field, &(synth_mix){}, &random, arena,
                       sample);
        }
        if (is_wanted(options, sample)) {
            return true;
        }
    }
    return cr_fail(error, "--blank and --other leave too few checks with raised cents");
}

static const synth_line *find_line(const synth_sample *sample, cr_line_kind kind) {
    for (int i = 0; i < sample->line_count; i++) {
        if (sample->lines[i].kind == kind) {
            return &sample->lines[i];
        }
    }
    return nullptr;
}

static void put_cell(FILE *labels, const char *text) {
    (void)fputc(',', labels);
    // Failures show in ferror, which close_file checks.
    (void)(strpbrk(text, ",\"") ? csv_fwrite(labels, text, strlen(text)) : fputs(text, labels));
}

// A field that is there but has no value, being struck out, is unknown and not blank.
static void put_cents(FILE *labels, int64_t cents, bool written) {
    synth_phrase cell = {};
    if (cents >= 0) {
        phrase_add(&cell, "%" PRId64 ".%02d", cents / 100, (int)(cents % 100));
    }
    put_cell(labels, written ? cell.text : "none");
}

static void put_date(FILE *labels, int date) {
    synth_phrase cell = {};
    phrase_add(&cell, "%d-%02d-%02d", date / 10000, date / 100 % 100, date % 100);
    put_cell(labels, date != 0 ? cell.text : "none");
}

static void put_line(FILE *labels, const synth_line *line) {
    put_cell(labels, line ? line->text : "none");
}

static void put_words(FILE *labels, const synth_sample *sample) {
    const synth_line *first = find_line(sample, CR_LINE_LEGAL);
    const synth_line *second = find_line(sample, CR_LINE_LEGAL_SECOND);
    synth_phrase cell = {};
    if (first && sample->legal_cents >= 0) {
        phrase_add(&cell, "%s%s%s", first->text, second ? " " : "", second ? second->text : "");
    }
    for (char *at = cell.text; *at; at++) {
        *at = (char)(*at < CR_RAISED_ZERO + 10 ? *at - CR_RAISED_ZERO + '0' : *at);
    }
    put_cell(labels, cell.text);
}

static void put_digits(FILE *labels, const char *text) {
    synth_phrase cell = {};
    for (; *text; text++) {
        phrase_add(&cell, "%.*s", *text >= '0' && *text <= '9', text);
    }
    put_cell(labels, cell.text);
}

static void put_check(FILE *labels, const synth_sample *sample) {
    int64_t cents = sample->courtesy_cents;
    put_cents(labels, cents, cents >= 0 && cents == sample->legal_cents);
    put_cents(labels, cents, find_line(sample, CR_LINE_COURTESY));
    put_cents(labels, sample->legal_cents, find_line(sample, CR_LINE_LEGAL));
    put_words(labels, sample);
    put_date(labels, sample->date);
    put_line(labels, find_line(sample, CR_LINE_PAYEE));
    if (sample->kind == CR_PAGE_NO_CHECK) { // a deposit slip has a MICR line
        put_cell(labels, "");
    } else {
        put_line(labels, find_line(sample, CR_LINE_MICR));
    }
    put_cell(labels, find_line(sample, CR_LINE_SIGNATURE) ? "yes" : "no");
}

static void put_row(FILE *labels, const char *name, int field, const synth_sample *sample) {
    (void)fputs(name, labels);
    if (field == WHOLE_CHECK) {
        put_check(labels, sample);
    } else if (field == SYNTH_CROP_COURTESY || field == SYNTH_CROP_LEGAL) {
        put_cents(labels, field == SYNTH_CROP_LEGAL ? sample->legal_cents : sample->courtesy_cents,
                  true);
    } else if (field == SYNTH_CROP_DATE) {
        put_date(labels, sample->date);
    } else if (field == SYNTH_CROP_DIGITS) {
        put_digits(labels, sample->lines[0].text);
    } else {
        put_line(labels, &sample->lines[0]);
    }
    (void)fputc('\n', labels);
}

static cr_encode_format pick_format(int format, const cr_image *image, int index) {
    if (format != MIXED_FORMATS) {
        return (cr_encode_format)format;
    }
    for (int i = 0; i < image->width * image->height; i++) {
        if (image->pixels[i] != 0 && image->pixels[i] != 255) {
            return CR_ENCODE_JPEG;
        }
    }
    return index % 3 == 0 ? CR_ENCODE_PNG : CR_ENCODE_TIFF;
}

// Never replaces a file: the folder may hold a user's own scans and labels.
static FILE *create_file(const char *folder, const char *name, cr_error *error) {
    char path[PATH_MAX];
    errno = ENAMETOOLONG;
    FILE *file = snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "wbx")
                                                                               : nullptr;
    if (!file) {
        cr_fail(error, "cannot create %s/%s: %s", folder, name, strerror(errno));
    }
    return file;
}

static bool close_file(FILE *file, const char *folder, const char *name, cr_error *error) {
    bool written = !ferror(file);
    return (fclose(file) == 0 && written) ||
           cr_fail(error, "cannot write %s/%s: %s", folder, name, strerror(errno));
}

static bool write_samples(const synth_options *options, const synth_assets *assets, FILE *labels,
                          cr_arena *arena, cr_error *error) {
    static const char *const COLUMNS[] = {"courtesy", "legal",  "date", "payee",
                                          "micr",     "digits", "text"};
    static const char *const EXTENSIONS[] = {"png", "jpg", "tif"};
    bool whole = options->field == WHOLE_CHECK;
    (void)fprintf(labels, "file,%s\n",
                  whole ? "amount,courtesy,legal,legal_text,date,payee,micr,signed"
                        : COLUMNS[options->field]);
    int width = snprintf(nullptr, 0, "%d", options->count);
    for (int i = 1; i <= options->count; i++) {
        synth_sample sample;
        if (!draw(options, assets, i, arena, &sample, error)) {
            return false;
        }
        cr_encoding encoding = {.format = pick_format(options->format, &sample.image, i)};
        cr_encoded encoded;
        if (!cr_image_encode(&sample.image, encoding, arena, &encoded, error)) {
            return false;
        }
        synth_phrase name = {};
        phrase_add(&name, "%s-%0*d.%s", whole ? "check" : COLUMNS[options->field], width, i,
                   EXTENSIONS[encoding.format]);
        FILE *file = create_file(options->output, name.text, error);
        if (!file) {
            return false;
        }
        (void)fwrite(encoded.bytes, 1, encoded.size, file);
        if (!close_file(file, options->output, name.text, error)) {
            return false;
        }
        put_row(labels, name.text, options->field, &sample);
    }
    return true;
}

static bool write_folder(const synth_options *options, const synth_assets *assets,
                         cr_error *error) {
    if (mkdir(options->output, 0777) != 0 && errno != EEXIST) {
        return cr_fail(error, "cannot create %s: %s", options->output, strerror(errno));
    }
    FILE *labels = create_file(options->output, "labels.csv", error);
    if (!labels) {
        return false;
    }
    cr_arena arena = {};
    bool written = write_samples(options, assets, labels, &arena, error);
    cr_arena_free(&arena);
    return close_file(labels, options->output, "labels.csv", written ? error : nullptr) && written;
}

int cli_synth(int argc, char **argv) {
    synth_options options = parse_options(argc, argv);
    cr_error error;
    synth_assets *assets = synth_assets_open(&options.sources, &error);
    bool done = assets && write_folder(&options, assets, &error);
    synth_assets_free(assets);
    return done ? CLI_OK : cli_fail("%s", error.message);
}
