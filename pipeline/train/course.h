// What a run learns from: the user's examples, mixed with generated ones.
#ifndef PIPELINE_TRAIN_COURSE_H
#define PIPELINE_TRAIN_COURSE_H

#include "pipeline/synth/synth.h"
#include "pipeline/train/dataset.h"
#include "pipeline/train/pupil.h"
#include "pipeline/train/splice.h"

#include <stdatomic.h>

typedef struct {
    const cr_example *const *examples;
    int count;
    atomic_bool *suspect; // for each example: its label was once left out as wrong
    const synth_assets *assets;
    const cr_letters *letters; // cut from the examples, or nullptr
    float generated;           // share of lessons
    float global;              // of those, the share on values
} cr_course;

// A cr_lesson, whose context is a cr_course.
void cr_course_lesson(const void *context, cr_pupil *pupil);

#endif
