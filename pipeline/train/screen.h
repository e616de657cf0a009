// Finds the examples that would mislead a run, before it starts.
#ifndef PIPELINE_TRAIN_SCREEN_H
#define PIPELINE_TRAIN_SCREEN_H

#include "pipeline/train/split.h"

// An example that was left out: its image failed with `why`, or if that is nullptr, its label looks
// wrong.
typedef void cr_suspect_report(void *context, const cr_example *example, const char *why);

void cr_report_suspect(const cr_example *example, cr_suspect_report *report, void *context);

// Removes and reports files that are missing, and validation examples that do not load or whose
// amount `model` surely contradicts: one such label would drive the threshold to 1. Without a
// model, labels are trusted. Training examples are judged as they are drawn.
void cr_screen(cr_split *split, const cr_model *model, int threads, cr_suspect_report *report,
               void *context);

#endif
