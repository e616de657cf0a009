#include "pipeline/stages/reader.h"

#include "base/common.h"
#include "base/file.h"
#include "fst/grammar.h"
#include "fst/openfst.h"
#include "pipeline/stages/alphabet.h"

#include <stdlib.h>
#include <time.h>

enum { MAX_GRAMMAR_BYTES = 16 << 20 };

constexpr double SURE_FIELD = 0.98;
constexpr float DOUBTFUL_CROP = -0.05F;

cr_reader cr_reader_of(const cr_model *model, const checkread_options *options) {
    time_t now = time(nullptr);
    struct tm day;
    localtime_r(&now, &day);
    int today = (day.tm_year + 1900) * 10000 + (day.tm_mon + 1) * 100 + day.tm_mday;
    bool given = options->min_confidence > 0;
    return (cr_reader){.model = model,
                       .field = options->field,
                       .locale = options->locale,
                       .threshold = given ? options->min_confidence : model->threshold,
                       .rules = {nullptr, options->today ? options->today : today,
                                 given ? options->min_confidence : SURE_FIELD}};
}

static bool read_grammar(const char *path, fst_graph *grammar, cr_arena *arena, cr_error *error) {
    const char *text = cr_file_read_text(path, MAX_GRAMMAR_BYTES, arena, error);
    cr_error cause;
    fst_graph parsed;
    if (!text || !fst_parse_text(text, &parsed, arena, &cause)) {
        return text && cr_fail(error, "%s: %s", path, cause.message);
    }
    for (fst_arc *arc = parsed.arcs; arc < parsed.arcs + parsed.arc_count; arc++) {
        arc->input = cr_lower_case(arc->input);
    }
    return fst_optimize(&parsed, grammar, arena, &cause) ||
           cr_fail(error, "%s: %s", path, cause.message);
}

static bool load(cr_reader *reader, const checkread_options *options, cr_error *error) {
    nn_archive archive;
    cr_error cause;
    if (!cr_model_archive(options->model, &archive, &reader->memory, error)) {
        return false;
    }
    cr_model *model = cr_model_open(&archive, nullptr, false, &cause);
    cr_arena memory = reader->memory;
    cr_arena_free(&memory);
    if (!model) {
        reader->memory = memory;
        return cr_fail(error, "%s: %s", options->model ? options->model : "built in",
                       cause.message);
    }
    *reader = cr_reader_of(model, options);
    reader->owned = model;
    reader->memory = memory;
    if (options->payees) {
        cr_payees *payees = CR_TAKE(&reader->memory, cr_payees, 1);
        reader->rules.payees = payees;
        if (!cr_payees_read(options->payees, payees, &reader->memory, error)) {
            return false;
        }
    }
    return !options->grammar ||
           read_grammar(options->grammar, &reader->constraint, &reader->memory, error);
}

cr_reader *cr_reader_open(const checkread_options *options, cr_error *error) {
    if (options->grammar && options->field != CHECKREAD_DIGITS &&
        options->field != CHECKREAD_TEXT) {
        cr_fail(error, "a grammar is for the digits and text fields only");
        return nullptr;
    }
    cr_reader *volatile reader = calloc(1, sizeof *reader);
    jmp_buf exhausted;
    if (!reader) {
        cr_fail(error, "out of memory");
        return nullptr;
    }
    if (setjmp(exhausted)) {
        cr_fail(error, "out of memory");
    } else {
        reader->memory.exhausted = &exhausted;
        if (load(reader, options, error)) {
            reader->memory.exhausted = nullptr;
            return reader;
        }
    }
    cr_reader_free(reader);
    return nullptr;
}

void cr_reader_free(cr_reader *reader) {
    if (reader) {
        cr_model_free(reader->owned);
        cr_arena_free(&reader->memory);
        free(reader);
    }
}

cr_field *cr_read_crop(const cr_reader *reader, const cr_image *image, cr_arena *arena) {
    cr_field *field = CR_TAKE(arena, cr_field, 1);
    *field = cr_field_for(reader->model, reader->field, reader->locale, image, nullptr, arena);
    if (reader->constraint.node_count) { // it alone says what is likely
        field->language.constraint = &reader->constraint;
    } else {
        cr_field_use_prose(field, reader->model);
    }
    cr_cut cut = cr_cut_of_crop(image, arena);
    cr_field_read_crop(field, &cut);
    if (cr_field_best_score(field) < DOUBTFUL_CROP) {
        cr_field_look_again(field);
    }
    return field;
}

cr_check *cr_read_region(const cr_reader *reader, const cr_image *image, const cr_region *region,
                         cr_arena *arena) {
    cr_check *check = cr_check_locate(reader->model, image, region, false, arena);
    cr_check_read(check, reader->model, reader->locale, reader->threshold, arena);
    return check;
}

int cr_read_regions(const cr_reader *reader, const cr_image *image, cr_region *regions,
                    int proposed, cr_arena *arena, checkread_item items[CR_MAX_REGIONS]) {
    int count = 0;
    float likeliest = -1;
    for (int i = 0; i < proposed; i++) {
        cr_arena_mark mark = cr_arena_here(arena);
        const cr_check *check = cr_read_region(reader, image, &regions[i], arena);
        // A region with no check, such as a stub, is an item only if no other holds one.
        bool found = !(check->reasons & CHECKREAD_REASON_NO_CHECK) && cr_check_is_convincing(check);
        if (found || (!count && check->front > likeliest)) {
            likeliest = check->front;
            regions[count] = regions[i];
            cr_item_from_check(check, image, &reader->rules, &items[count]);
        }
        count += found;
        cr_arena_rewind(arena, mark);
    }
    if (count && proposed == CR_MAX_REGIONS) {
        *items = (checkread_item){.decision = CHECKREAD_ERROR};
        cr_fail(&items->error, "the page may hold more than %d checks; scan fewer at a time",
                CR_MAX_REGIONS - 1);
        return 1;
    }
    return cr_max(count, 1);
}

int cr_read_image(const cr_reader *reader, const cr_image *image, cr_arena *arena,
                  checkread_item items[CR_MAX_REGIONS]) {
    if (reader->field != CHECKREAD_WHOLE_CHECK) {
        cr_item_from_crop(cr_read_crop(reader, image, arena), reader->field, &reader->rules, items);
        return 1;
    }
    cr_region regions[CR_MAX_REGIONS];
    int proposed = cr_page_find(image, arena, regions);
    return cr_read_regions(reader, image, regions, proposed, arena, items);
}
