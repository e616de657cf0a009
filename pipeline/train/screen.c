#include "pipeline/train/screen.h"

#include "base/parallel.h"
#include "pipeline/train/evaluate.h"

#include <unistd.h>

constexpr float SURE_SIDE = 0.9F;

typedef struct {
    const cr_example **examples;
    cr_reader reader;
    bool *suspect;
    cr_arena arenas[CR_MAX_THREADS];
} screening;

void cr_report_suspect(const cr_example *example, cr_suspect_report *report, void *context) {
    cr_arena arena = {};
    cr_loaded loaded;
    cr_error cause;
    bool loads = cr_example_load(example, &loaded, &arena, &cause);
    report(context, example, loads ? nullptr : cause.message);
    cr_arena_free(&arena);
}

static void examine(void *context, int index, int thread) {
    screening *all = context;
    const cr_example *example = all->examples[index];
    cr_arena *arena = &all->arenas[thread];
    const char *amount = cr_example_label(example, CHECKREAD_WHOLE_CHECK);
    cr_loaded loaded;
    if (all->reader.model && amount && *amount) {
        checkread_item item;
        cr_outcome outcome =
            cr_evaluate_one(&all->reader, example, &item, &loaded.image, arena, nullptr);
        const cr_mark *mark = &outcome.marks[CHECKREAD_WHOLE_CHECK];
        all->suspect[index] =
            outcome.failed || (mark->accepted && !mark->right &&
                               item.fields[CHECKREAD_COURTESY].confidence > SURE_SIDE &&
                               item.fields[CHECKREAD_LEGAL].confidence > SURE_SIDE);
    } else {
        all->suspect[index] = !cr_example_load(example, &loaded, arena, nullptr);
    }
    cr_arena_reset(arena);
}

static void leave_out(cr_part *part, const bool *suspect, cr_suspect_report *report,
                      void *context) {
    int kept = 0;
    for (int i = 0; i < part->count; i++) {
        if (suspect[i]) {
            cr_report_suspect(part->examples[i], report, context);
        } else {
            part->examples[kept++] = part->examples[i];
        }
    }
    part->count = kept;
}

void cr_screen(cr_split *split, const cr_model *model, int threads, cr_suspect_report *report,
               void *context) {
    cr_arena arena = {};
    bool *missing = CR_TAKE(&arena, bool, split->training.count);
    for (int i = 0; i < split->training.count; i++) {
        const cr_example *example = split->training.examples[i];
        missing[i] = !example->entry && access(example->label.path, R_OK) != 0;
    }
    leave_out(&split->training, missing, report, context);

    screening all = {.examples = split->validation.examples,
                     .suspect = CR_TAKE(&arena, bool, split->validation.count)};
    if (model) {
        all.reader = cr_reader_of(model, &(checkread_options){});
    }
    cr_parallel(examine, &all, split->validation.count, threads);
    leave_out(&split->validation, all.suspect, report, context);
    for (int i = 0; i < CR_MAX_THREADS; i++) {
        cr_arena_free(&all.arenas[i]);
    }
    cr_arena_free(&arena);
}
