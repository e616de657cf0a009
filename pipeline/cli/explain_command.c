#include "base/common.h"
#include "pipeline/cli/arguments.h"
#include "pipeline/cli/commands.h"
#include "pipeline/cli/inspection.h"
#include "pipeline/input/source.h"
#include "pipeline/output/explain_page.h"
#include "pipeline/stages/reader.h"

#include <limits.h>
#include <unistd.h>

static const char HELP[] =
    "Usage: checkread explain IMAGE --output FILE.html [OPTION...]\n"
    "Writes one page that shows how a check was read: the candidate boxes, the characters\n"
    "found in each, the best readings with their scores, and the decision.\n"
    "\n"
    "  -o, --output FILE.html  the page to write\n"
    "  --item N                which item of the file, as reading numbers them (default 1)\n"
    "\n"
    "These work as in reading: --model FILE, --locale NAME, --payees FILE,\n"
    "--min-confidence P, --field NAME, --grammar FILE.\n";

static const struct option OPTIONS[] = {
    {"output", required_argument, nullptr, 'o'},
    {"item", required_argument, nullptr, 'i'},
    {"field", required_argument, nullptr, 'F'},
    {"grammar", required_argument, nullptr, 'g'},
    CLI_READER_OPTIONS,
    {0},
};

typedef struct {
    cr_reader *reader;
    int wanted; // the item's number
    cr_scan scan;
    cr_explanation explanation;
    cr_arena arena;
} inquiry;

// Returns how many items the image holds, and keeps the graphs of the `wanted` one, from 1.
static int read_up_to(inquiry *asked, int wanted) {
    const cr_reader *reader = asked->reader;
    const cr_image *image = &asked->scan.image;
    cr_explanation *found = &asked->explanation;
    cr_arena *arena = &asked->arena;
    if (reader->field != CHECKREAD_WHOLE_CHECK) {
        found->crop = cr_read_crop(reader, image, arena);
        cr_item_from_crop(found->crop, reader->field, &reader->rules, &found->item);
        return 1;
    }
    cr_region regions[CR_MAX_REGIONS];
    checkread_item *items = CR_TAKE(arena, checkread_item, CR_MAX_REGIONS);
    int proposed = cr_page_find(image, arena, regions);
    int count = cr_read_regions(reader, image, regions, proposed, arena, items);
    if (wanted <= count) {
        found->check = cr_read_region(reader, image, &regions[wanted - 1], arena);
        cr_item_from_check(found->check, image, &reader->rules, &found->item);
    }
    return count;
}

static bool find_item(inquiry *asked, const char *path, cr_error *error) {
    cr_source *source = strcmp(path, "-") == 0 ? cr_source_open_descriptor(STDIN_FILENO, error)
                                               : cr_source_open(path, error);
    if (!source) {
        return false;
    }
    int passed = 0;
    bool decoded = false;
    for (cr_entry entry; passed < asked->wanted && cr_source_next(source, &entry);) {
        cr_arena_reset(&asked->arena);
        // A cash letter's check is one item, and so is a page that fails.
        bool needed = !entry.record.present || passed + 1 == asked->wanted;
        decoded = needed && cr_entry_decode(&entry, &asked->arena, &asked->scan, error);
        passed += decoded ? read_up_to(asked, asked->wanted - passed) : 1;
        cr_entry_release(&entry);
    }
    cr_source_close(source);
    return passed < asked->wanted
               ? cr_fail(error, "there is no item %d: the last is %d", asked->wanted, passed)
               : decoded;
}

static void write_page(FILE *out, void *context) {
    inquiry *asked = context;
    asked->explanation.item.item = asked->wanted;
    asked->explanation.threshold = asked->reader->threshold;
    asked->explanation.kind = asked->reader->field;
    cr_explain_page(out, &asked->explanation, &asked->arena);
}

int cli_explain(int argc, char **argv) {
    checkread_options options = {};
    inquiry asked = {.wanted = 1};
    const char *output = nullptr;
    for (int option; (option = cli_next_option(argc, argv, OPTIONS, HELP)) != -1;) {
        output = option == 'o' ? optarg : output;
        asked.wanted = option == 'i' ? cli_integer("--item", optarg, 1, INT_MAX) : asked.wanted;
        cli_take_reader_option(option, &options);
    }
    if (!output || argc - optind != 1) {
        cli_usage_error("explain needs one IMAGE and --output FILE.html");
    }
    if (options.grammar && options.field < CHECKREAD_DIGITS) {
        cli_usage_error("--grammar needs --field digits or --field text");
    }
    cli_protect_inputs(output, &options, argv + optind);
    cr_error error;
    asked.reader = cr_reader_open(&options, &error);
    if (!asked.reader) {
        return cli_fail("%s", error.message);
    }
    const char *path = asked.explanation.source = argv[optind];
    int status = CLI_OK;
    if (!find_item(&asked, path, &error)) {
        status = cli_fail("%s: %s", path, error.message);
    } else if (!cli_write_page(output, write_page, &asked, &error)) {
        status = cli_fail("%s", error.message);
    }
    cr_arena_free(&asked.arena);
    cr_reader_free(asked.reader);
    return status;
}
