// A bootstrap draws as many examples as there are, with replacement, and computes the figure again;
// the middle 95% of the results are its interval. The seed is fixed, so that a report repeats.
#include "pipeline/train/scores.h"

#include "base/random.h"

#include <stdlib.h>

enum { DRAWS = 1000, TAIL_DRAWS = DRAWS / 40, SEED = 1 };

constexpr double Z = 1.959964; // standard deviations that hold 95%
static const cr_share NO_SHARE = {NAN, NAN, NAN};

cr_field_scores cr_score_field(const cr_outcome *outcomes, int count, checkread_field_kind kind) {
    cr_field_scores scores = {};
    for (int i = 0; i < count; i++) {
        const cr_mark *mark = &outcomes[i].marks[kind];
        if (mark->labelled) {
            scores.labelled++;
            scores.right += mark->right;
            scores.payable += !mark->blank;
            scores.accepted += mark->accepted;
            scores.accepted_wrong += mark->accepted && !mark->right;
            scores.accepted_blank += mark->accepted && !mark->right && mark->blank;
            scores.edits += mark->edits;
            scores.length += mark->length;
        }
    }
    return scores;
}

cr_share cr_share_of(long count, long total) {
    if (!total) {
        return NO_SHARE;
    }
    double share = (double)count / total, middle = count + Z * Z / 2;
    double spread = Z * sqrt(count * (1 - share) + Z * Z / 4);
    return (cr_share){share, count ? (middle - spread) / (total + Z * Z) : 0,
                      count < total ? (middle + spread) / (total + Z * Z) : 1};
}

int cr_checks_to_prove(double misread_rate) {
    return (int)ceil(Z * Z * (1 - misread_rate) / misread_rate);
}

// A field's labelled marks, most confident first, each counted some number of times.
typedef struct {
    int count;
    cr_mark *marks;
    int *times;
} sample;

static int by_falling_confidence(const void *a, const void *b) {
    float left = ((const cr_mark *)a)->confidence, right = ((const cr_mark *)b)->confidence;
    return (left < right) - (left > right);
}

static sample sample_of(const cr_outcome *outcomes, int count, checkread_field_kind kind,
                        cr_arena *arena) {
    sample all = {0, CR_TAKE(arena, cr_mark, count), CR_TAKE(arena, int, count)};
    for (int i = 0; i < count; i++) {
        all.marks[all.count] = outcomes[i].marks[kind];
        all.times[all.count] = 1;
        all.count += outcomes[i].marks[kind].labelled;
    }
    qsort(all.marks, (size_t)all.count, sizeof(cr_mark), by_falling_confidence);
    return all;
}

static cr_curve curve_of(const sample *all, cr_arena *arena) {
    cr_curve curve = {.points = CR_TAKE(arena, cr_curve_point, all->count)};
    cr_curve_point point = {};
    for (int i = 0; i < all->count; i++) {
        const cr_mark *mark = &all->marks[i];
        curve.payable += mark->blank ? 0 : all->times[i];
        if (mark->eligible) {
            // No threshold parts equal confidences.
            curve.count += !curve.count || mark->confidence != point.threshold;
            point.threshold = mark->confidence;
            *(mark->right ? &point.right : &point.wrong) += all->times[i];
            curve.points[curve.count - 1] = point;
        }
    }
    return curve;
}

cr_curve cr_read_curve(const cr_outcome *outcomes, int count, cr_arena *arena) {
    sample all = sample_of(outcomes, count, CHECKREAD_WHOLE_CHECK, arena);
    return curve_of(&all, arena);
}

typedef struct {
    long count, total;
} ratio;

typedef ratio figure(const sample *all, double setting, cr_arena *arena);

static ratio read_rate(const sample *all, double misread_rate, cr_arena *arena) {
    cr_curve curve = curve_of(all, arena);
    ratio best = {0, curve.payable};
    for (const cr_curve_point *p = curve.points; p < curve.points + curve.count; p++) {
        best.count = p->wrong <= misread_rate * (p->right + p->wrong) ? p->right : best.count;
    }
    return best;
}

static ratio error_rate(const sample *all, double, cr_arena *) {
    ratio errors = {};
    for (int i = 0; i < all->count; i++) {
        errors.count += (long)all->times[i] * all->marks[i].edits;
        errors.total += (long)all->times[i] * all->marks[i].length;
    }
    return errors;
}

static int by_size(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static cr_share bootstrap(sample all, figure *compute, double setting, cr_arena *arena) {
    ratio seen = compute(&all, setting, arena);
    if (!seen.total) {
        return NO_SHARE;
    }
    double value = (double)seen.count / seen.total, draws[DRAWS];
    cr_random random = {SEED};
    cr_arena_mark mark = cr_arena_here(arena);
    for (int draw = 0; draw < DRAWS; draw++) {
        memset(all.times, 0, sizeof(int) * (size_t)all.count);
        for (int i = 0; i < all.count; i++) {
            all.times[cr_below(&random, all.count)]++;
        }
        ratio drawn = compute(&all, setting, arena);
        draws[draw] = drawn.total ? (double)drawn.count / drawn.total : value;
        cr_arena_rewind(arena, mark);
    }
    qsort(draws, DRAWS, sizeof *draws, by_size);
    // Examples that are all alike make every draw the same, and that is no certainty.
    cr_share least = cr_share_of(seen.count < seen.total ? seen.count : seen.total, seen.total);
    return (cr_share){value, fmin(draws[TAIL_DRAWS], least.low),
                      fmax(draws[DRAWS - 1 - TAIL_DRAWS], least.high)};
}

cr_share cr_character_errors(const cr_outcome *outcomes, int count, checkread_field_kind kind,
                             cr_arena *arena) {
    return bootstrap(sample_of(outcomes, count, kind, arena), error_rate, 0, arena);
}

cr_share cr_read_rate_at(const cr_outcome *outcomes, int count, checkread_field_kind kind,
                         double misread_rate, cr_arena *arena) {
    return bootstrap(sample_of(outcomes, count, kind, arena), read_rate, misread_rate, arena);
}
