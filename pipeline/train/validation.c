#include "pipeline/train/validation.h"

#include "base/common.h"
#include "base/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { OTHER_SEED = 20270104 };

constexpr double MISREAD_RATE = 0.001;
constexpr double WRONG_CONFIDENCE_COST = 4;
constexpr float LOWEST_THRESHOLD = 0.9F;

static double error_of(const cr_mark *mark, checkread_field_kind kind) {
    if (kind == CHECKREAD_TEXT || kind == CHECKREAD_PAYEE) {
        return fmin((double)mark->edits / cr_max(mark->length, 1), 1);
    }
    double sure = mark->confidence;
    if (mark->right) {
        return mark->blank ? 0 : (1 - sure) * (1 - sure) / 2;
    }
    bool amount = kind == CHECKREAD_WHOLE_CHECK;
    return (amount && mark->blank ? 0 : 1) + (amount ? WRONG_CONFIDENCE_COST : 1) * sure * sure;
}

static int by_falling_confidence(const void *a, const void *b) {
    float left = ((const cr_mark *)a)->confidence, right = ((const cr_mark *)b)->confidence;
    return (left < right) - (left > right);
}

// Walks down the checks in order of confidence. Above the present threshold the misread rate need
// only be met; below it, it must be proved, with 95% confidence.
static float calibrate(const cr_outcome *outcomes, int count, float present, cr_arena *arena) {
    cr_mark *marks = CR_TAKE(arena, cr_mark, count);
    int eligible = 0, wrong = 0;
    for (int i = 0; i < count; i++) {
        marks[eligible] = outcomes[i].marks[CHECKREAD_WHOLE_CHECK];
        eligible += marks[eligible].labelled && marks[eligible].eligible;
    }
    qsort(marks, (size_t)eligible, sizeof *marks, by_falling_confidence);
    float threshold = present, above_first_wrong = 1;
    bool met = true;
    for (int i = 0; i < eligible && marks[i].confidence >= LOWEST_THRESHOLD; i++) {
        if (!marks[i].right && wrong++ <= MISREAD_RATE * i + 1e-9 && met) {
            above_first_wrong = (1 + marks[i].confidence) / 2;
        }
        if (marks[i].confidence >= present) {
            met = wrong <= MISREAD_RATE * (i + 1);
            threshold = met ? present : above_first_wrong;
        } else if (wrong + 2 * sqrt(wrong) + 3 <= MISREAD_RATE * (i + 1)) {
            threshold = marks[i].confidence;
        }
    }
    return threshold;
}

cr_verdict cr_validate(const cr_model *model, const cr_example *const *examples, int count,
                       int threads, cr_arena *arena) {
    cr_arena_mark mark = cr_arena_here(arena);
    cr_reader reader = cr_reader_of(model, &(checkread_options){});
    cr_outcome *outcomes = CR_TAKE(arena, cr_outcome, count);
    cr_evaluate(&reader, examples, count, threads, outcomes, nullptr, nullptr);
    cr_verdict verdict = {.threshold = calibrate(outcomes, count, model->threshold, arena)};
    for (int kind = 0; kind < CHECKREAD_FIELD_KINDS; kind++) {
        verdict.fields[kind] = cr_score_field(outcomes, count, (checkread_field_kind)kind);
        for (int i = 0; i < count; i++) {
            const cr_mark *field = &outcomes[i].marks[kind];
            verdict.error +=
                field->labelled ? error_of(field, (checkread_field_kind)kind) / count : 0;
        }
    }
    cr_arena_rewind(arena, mark);
    return verdict;
}

typedef struct {
    cr_reader reader;
    const synth_assets *assets;
    atomic_int accepted, wrong;
    cr_arena arenas[CR_MAX_THREADS];
} others;

static void read_other(void *context, int index, int thread) {
    others *all = context;
    cr_arena *arena = &all->arenas[thread];
    cr_random random = cr_random_stream(OTHER_SEED, (uint64_t)index);
    synth_sample *check = CR_TAKE(arena, synth_sample, 1);
    checkread_item *items = CR_TAKE(arena, checkread_item, CR_MAX_REGIONS);
    synth_check(all->assets, &(synth_mix){.differ = 0.15F}, &random, arena, check);
    cr_read_image(&all->reader, &check->image, arena, items);
    if (items->decision == CHECKREAD_ACCEPT) {
        all->accepted++;
        all->wrong += items->amounts[0].cents != check->courtesy_cents ||
                      items->amounts[0].cents != check->legal_cents;
    }
    cr_arena_reset(arena);
}

void cr_validate_others(const cr_model *model, const synth_assets *assets, int count, int threads,
                        cr_verdict *verdict) {
    others all = {.reader = cr_reader_of(model, &(checkread_options){}), .assets = assets};
    cr_parallel(read_other, &all, count, threads);
    for (int i = 0; i < CR_MAX_THREADS; i++) {
        cr_arena_free(&all.arenas[i]);
    }
    verdict->other_checks = count;
    verdict->other_accepted = all.accepted;
    verdict->other_wrong = all.wrong;
}

// The margins are what chance alone moves these counts by.
bool cr_has_forgotten(const cr_verdict *before, const cr_verdict *after) {
    return after->other_accepted < before->other_accepted - before->other_checks / 16 ||
           after->other_wrong > before->other_wrong + 1;
}
