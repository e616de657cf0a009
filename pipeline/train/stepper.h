// Training steps on several threads. Each pupil learns from its own seeded lessons until it has
// done its share of work, and the gradients are summed in order, so a seed and a thread count
// settle the weights.
#ifndef PIPELINE_TRAIN_STEPPER_H
#define PIPELINE_TRAIN_STEPPER_H

#include "pipeline/train/pupil.h"

// Adds one sample's gradient and work to the pupil's.
typedef void cr_lesson(const void *course, cr_pupil *pupil);

typedef struct {
    cr_lesson *lesson;
    const void *course;
    int threads;
    long work; // for each step, over all threads
    uint64_t seed;
    unsigned frozen;
    float locator_gain; // its rate over the others'
} cr_stepper_plan;

typedef struct cr_stepper cr_stepper;

cr_stepper *cr_stepper_new(cr_model *model, const cr_stepper_plan *plan);
void cr_stepper_free(cr_stepper *stepper);

// `number` counts from 1. Adds what was measured to `tally`.
void cr_stepper_step(cr_stepper *stepper, long number, float rate, cr_tally *tally);

// The optimizer's state, for checkpoints.
void cr_stepper_put(const cr_stepper *stepper, nn_archive_writer *writer);
bool cr_stepper_get(cr_stepper *stepper, const nn_archive *archive);

#endif
