#include "pipeline/train/evaluate.h"

#include "base/common.h"
#include "base/parallel.h"
#include "pipeline/stages/alphabet.h"
#include "pipeline/stages/spelling.h"

#include <ctype.h>

static char *folded(const char *utf8, cr_arena *arena) {
    char *text = cr_to_alphabet(utf8, arena);
    for (char *c = text; c && *c; c++) {
        *c = (char)cr_lower_case(*c);
    }
    return text ? text : CR_ZEROS(arena, char, 1);
}

static bool same_letters(const char *a, const char *b) {
    for (;; a++, b++) {
        while (*a && !isalnum((unsigned char)*a)) {
            a++;
        }
        while (*b && !isalnum((unsigned char)*b)) {
            b++;
        }
        if (*a != *b || !*a) {
            return *a == *b;
        }
    }
}

static int edit_distance(const char *from, const char *to, cr_arena *arena) {
    int length = (int)strlen(to), *row = CR_TAKE(arena, int, length + 1);
    for (int j = 0; j <= length; j++) {
        row[j] = j;
    }
    for (; *from; from++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            int replaced = diagonal + (*from != to[j - 1]);
            diagonal = row[j];
            row[j] = cr_min(replaced, 1 + cr_min(row[j], row[j - 1]));
        }
    }
    return row[length];
}

static cr_mark mark_field(const char *label, const checkread_field *field, cr_arena *arena) {
    const char *wanted = folded(label, arena), *read = folded(field->value, arena);
    return (cr_mark){.labelled = true,
                     .blank = !*label,
                     .right = same_letters(wanted, read),
                     .accepted = field->accepted,
                     .eligible = field->value[0],
                     .confidence = (float)field->confidence,
                     .edits = edit_distance(read, wanted, arena),
                     .length = (int)strlen(wanted)};
}

cr_outcome cr_evaluate_one(const cr_reader *reader, const cr_example *example, checkread_item *item,
                           cr_image *image, cr_arena *arena, cr_error *error) {
    cr_loaded loaded;
    cr_outcome outcome = {.failed = !cr_example_load(example, &loaded, arena, error), .cents = -1};
    *item = (checkread_item){.reasons = CHECKREAD_REASON_NO_CHECK};
    *image = loaded.image;
    if (!outcome.failed) {
        cr_reader own = *reader;
        own.field = loaded.field;
        checkread_item *items = CR_TAKE(arena, checkread_item, CR_MAX_REGIONS);
        if (cr_read_image(&own, image, arena, items) > loaded.check) {
            *item = items[loaded.check];
        }
    }
    for (int kind = CHECKREAD_COURTESY; kind < CHECKREAD_FIELD_KINDS; kind++) {
        const char *label = cr_example_label(example, (checkread_field_kind)kind);
        if (label) {
            outcome.marks[kind] = mark_field(label, &item->fields[kind], arena);
        }
    }
    outcome.cents = item->amount_count ? item->amounts[0].cents : -1;
    const char *amount = cr_example_label(example, CHECKREAD_WHOLE_CHECK);
    outcome.marks[CHECKREAD_WHOLE_CHECK] =
        (cr_mark){.labelled = amount,
                  .blank = amount && !*amount,
                  .right = amount && *amount && cr_cents(amount) == outcome.cents,
                  .accepted = item->decision == CHECKREAD_ACCEPT,
                  .eligible = item->amount_count &&
                              !(item->reasons & ~(unsigned)CHECKREAD_REASON_LOW_CONFIDENCE),
                  .confidence = item->amount_count ? (float)item->amounts[0].confidence : 0};
    return outcome;
}

typedef struct {
    const cr_reader *reader;
    const cr_example *const *examples;
    cr_outcome *outcomes;
    void (*advanced)(void *);
    void *context;
    cr_arena arenas[CR_MAX_THREADS];
} batch;

static void evaluate_at(void *context, int index, int thread) {
    batch *all = context;
    checkread_item item;
    cr_image image;
    all->outcomes[index] = cr_evaluate_one(all->reader, all->examples[index], &item, &image,
                                           &all->arenas[thread], nullptr);
    cr_arena_reset(&all->arenas[thread]);
    if (all->advanced) {
        all->advanced(all->context);
    }
}

void cr_evaluate(const cr_reader *reader, const cr_example *const *examples, int count, int threads,
                 cr_outcome *outcomes, void (*advanced)(void *), void *context) {
    batch all = {reader, examples, outcomes, advanced, context, {{0}}};
    cr_parallel(evaluate_at, &all, count, threads);
    for (int i = 0; i < CR_MAX_THREADS; i++) {
        cr_arena_free(&all.arenas[i]);
    }
}
