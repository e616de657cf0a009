#include "pipeline/train/dataset.h"

#include "pipeline/input/load.h"
#include "pipeline/input/walk.h"
#include "pipeline/stages/values.h"

#include <sys/stat.h>

// An image with one field's label is a crop of that field if it cannot be a whole check.
enum { LEAST_CHECK_HEIGHT = 150 };
constexpr float WIDEST_CHECK = 3.5F;

static const cr_label_kind COLUMNS[CHECKREAD_FIELD_KINDS] = {
    [CHECKREAD_WHOLE_CHECK] = CR_LABEL_AMOUNT, [CHECKREAD_COURTESY] = CR_LABEL_COURTESY,
    [CHECKREAD_LEGAL] = CR_LABEL_LEGAL,        [CHECKREAD_DATE] = CR_LABEL_DATE,
    [CHECKREAD_PAYEE] = CR_LABEL_PAYEE,        [CHECKREAD_MICR] = CR_LABEL_MICR,
    [CHECKREAD_DIGITS] = CR_LABEL_DIGITS,      [CHECKREAD_TEXT] = CR_LABEL_TEXT};

static cr_example *add_example(cr_dataset *dataset, cr_label label) {
    dataset->examples = cr_arena_grow(&dataset->memory, dataset->examples, dataset->count,
                                      &dataset->capacity, sizeof(cr_example));
    dataset->examples[dataset->count] = (cr_example){label, nullptr};
    return &dataset->examples[dataset->count++];
}

static char *copy_text(cr_dataset *dataset, const char *text) {
    return memcpy(CR_TAKE(&dataset->memory, char, strlen(text) + 1), text, strlen(text) + 1);
}

// Returns whether any entry had a record.
static bool add_entries(cr_dataset *dataset, cr_source *source, const char *path) {
    char *kept_path = copy_text(dataset, path);
    bool any_record = false;
    for (cr_entry entry; cr_source_next(source, &entry);) {
        cr_example *example = add_example(dataset, (cr_label){kept_path, entry.number, 0, {0}});
        any_record |= entry.record.present;
        // A record's MICR text lacks the amount field and may hold the bank's own misreads.
        if (entry.record.present && entry.record.micr[0] && !strchr(entry.record.micr, '?')) {
            example->label.values[CR_LABEL_MICR] = copy_text(dataset, entry.record.micr);
        }
        if (entry.record.present && entry.record.cents > 0) {
            example->label.values[CR_LABEL_AMOUNT] =
                copy_text(dataset, cr_money(entry.record.cents).text);
        }
        // An entry keeps its file open, which a folder of single images could not afford.
        if (entry.record.present) {
            *(example->entry = CR_TAKE(&dataset->memory, cr_entry, 1)) = entry;
        } else {
            cr_entry_release(&entry);
        }
    }
    cr_source_close(source);
    return any_record;
}

// A file that does not open stays in the set, so that loading it reports why.
static bool add_file(void *context, const char *path, const cr_error *problem) {
    cr_dataset *dataset = context;
    cr_source *source = problem ? nullptr : cr_source_open(path, nullptr);
    if (source) {
        add_entries(dataset, source, path);
    } else {
        add_example(dataset, (cr_label){copy_text(dataset, path), 1, 0, {0}});
    }
    return true;
}

bool cr_dataset_add(cr_dataset *dataset, const char *path, bool unlabelled, cr_error *error) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        return unlabelled ? cr_walk(path, add_file, dataset)
                          : cr_fail(error, "%s: a folder has no labels; name its labels.csv", path);
    }
    cr_source *source = exists && S_ISREG(status.st_mode) ? cr_source_open(path, nullptr) : nullptr;
    if (source) {
        return add_entries(dataset, source, path) || unlabelled ||
               cr_fail(error, "%s: an image has no labels; name a labels.csv", path);
    }
    int first = dataset->labels.count;
    if (!cr_labels_read(&dataset->labels, path, error)) {
        return false;
    }
    for (int i = first; i < dataset->labels.count; i++) {
        add_example(dataset, dataset->labels.rows[i]);
    }
    return true;
}

void cr_dataset_free(cr_dataset *dataset) {
    for (int i = 0; i < dataset->count; i++) {
        if (dataset->examples[i].entry) {
            cr_entry_release(dataset->examples[i].entry);
        }
    }
    cr_labels_free(&dataset->labels);
    cr_arena_free(&dataset->memory);
}

static checkread_field_kind field_of(const cr_label *label, const cr_image *image) {
    int labelled = 0, field = CHECKREAD_WHOLE_CHECK;
    for (int kind = 0; kind < CHECKREAD_FIELD_KINDS; kind++) {
        labelled += label->values[COLUMNS[kind]] != nullptr;
        field = label->values[COLUMNS[kind]] ? kind : field;
    }
    bool no_check =
        image->height < LEAST_CHECK_HEIGHT || image->width > WIDEST_CHECK * image->height;
    return field >= CHECKREAD_DIGITS || (labelled == 1 && no_check) ? (checkread_field_kind)field
                                                                    : CHECKREAD_WHOLE_CHECK;
}

bool cr_example_load(const cr_example *example, cr_loaded *loaded, cr_arena *arena,
                     cr_error *error) {
    const cr_label *label = &example->label;
    *loaded = (cr_loaded){};
    if (example->entry) {
        cr_scan scan;
        cr_error cause;
        if (!cr_entry_decode(example->entry, arena, &scan, &cause)) {
            return cr_fail(error, "%s: item %d: %s", label->path, label->item, cause.message);
        }
        loaded->image = scan.image;
        return true;
    }
    if (!cr_input_load(label->path, label->item, arena, &loaded->image, error)) {
        // In a file of one page, items are the checks on it.
        if (label->item == 1 || label->item > CR_MAX_REGIONS ||
            cr_input_load(label->path, 2, arena, &loaded->image, nullptr) ||
            !cr_input_load(label->path, 1, arena, &loaded->image, nullptr)) {
            return false;
        }
        loaded->check = label->item - 1;
    }
    loaded->field = field_of(label, &loaded->image);
    return true;
}

const char *cr_example_label(const cr_example *example, checkread_field_kind field) {
    const char *own = example->label.values[COLUMNS[field]];
    const char *amount = example->label.values[CR_LABEL_AMOUNT];
    bool side = field == CHECKREAD_COURTESY || field == CHECKREAD_LEGAL;
    return !own && side && amount && *amount ? amount : own;
}
