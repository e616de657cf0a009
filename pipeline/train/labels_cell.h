// One cell of a labels file, from what was typed to the one form of its kind.
#ifndef PIPELINE_TRAIN_LABELS_CELL_H
#define PIPELINE_TRAIN_LABELS_CELL_H

#include "pipeline/train/labels.h"

// What a file's clear cells say about those that could be read two ways.
typedef struct {
    bool decimal_points, decimal_commas;
    int date_orders;
} cr_label_habits;

void cr_label_habits_note(cr_label_habits *habits, cr_label_kind kind, const char *cell);

// These return a string to free, or nullptr with the cause. `cell` is not empty.
char *cr_label_value(cr_label_kind kind, const char *cell, const cr_label_habits *habits,
                     cr_error *error);
// A relative name is taken from the folder of `labels_path`.
char *cr_label_path(const char *labels_path, const char *cell, cr_error *error);

#endif
