// What one share of a training step works with, and what it has measured.
#ifndef PIPELINE_TRAIN_PUPIL_H
#define PIPELINE_TRAIN_PUPIL_H

#include "base/common.h"
#include "pipeline/stages/locate.h"
#include "pipeline/stages/model.h"

typedef enum {
    CR_LOSS_BOXES,
    CR_LOSS_GENERATED_TEXT, // these three for each character
    CR_LOSS_SCANNED_TEXT,
    CR_LOSS_MICR,
    CR_LOSS_VALUE,
    CR_LOSS_KINDS
} cr_loss_kind;

typedef struct {
    double sum[CR_LOSS_KINDS], count[CR_LOSS_KINDS];
    long lessons, unreachable; // labels that no path could yield
} cr_tally;

// Parts that are held still. A frozen recognizer still learns from exact text.
enum {
    CR_FREEZE_LOCATOR = 1,
    CR_FREEZE_SEGMENTS = 2,
    CR_FREEZE_RECOGNIZER = 4,
    CR_FREEZE_DECISION = 8
};

typedef struct {
    const cr_model *model;
    unsigned frozen;
    cr_random random;
    cr_arena arena; // reset after each lesson
    float *gradients;
    long work; // done in this step, in columns of writing or their equal
    cr_tally tally;
} cr_pupil;

enum { CR_LOCATOR_WORK = 120, CR_MICR_COLUMNS_PER_WORK = 5 };

static inline void cr_pupil_note(cr_pupil *pupil, cr_loss_kind kind, float loss, int count) {
    if (isfinite(loss)) {
        pupil->tally.sum[kind] += loss;
        pupil->tally.count[kind] += count;
    } else {
        pupil->tally.unreachable++;
    }
}

// A line with few mistakes teaches little, and mostly skips the backward pass.
static inline bool cr_pupil_attends(cr_pupil *pupil, float mistakes) {
    constexpr float HARD_LINE = 0.2F;
    constexpr float EASY_SHARE = 0.15F;
    return cr_chance(&pupil->random, cr_maxf(mistakes / HARD_LINE, EASY_SHARE));
}

static inline void cr_pupil_teach_locator(cr_pupil *pupil, const cr_located *located) {
    if (!(pupil->frozen & CR_FREEZE_LOCATOR)) {
        cr_locate_backward(located, pupil->gradients, &pupil->arena);
    }
    pupil->work += CR_LOCATOR_WORK;
}

#endif
