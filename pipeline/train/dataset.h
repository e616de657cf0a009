// Labelled images from labels files, cash letters and folders. Images stay on disk.
#ifndef PIPELINE_TRAIN_DATASET_H
#define PIPELINE_TRAIN_DATASET_H

#include "pipeline/checkread.h"
#include "pipeline/input/source.h"
#include "pipeline/stages/page.h"
#include "pipeline/train/labels.h"

typedef struct {
    cr_label label;  // with no values in a folder's image
    cr_entry *entry; // for a cash letter's check; else nullptr
} cr_example;

// All zeros is an empty set.
typedef struct {
    int count, capacity;
    cr_example *examples;
    cr_labels labels;
    cr_arena memory;
} cr_dataset;

// `path` is a labels file or a cash letter or, if `unlabelled` ones are wanted, a folder or image.
bool cr_dataset_add(cr_dataset *dataset, const char *path, bool unlabelled, cr_error *error);
void cr_dataset_free(cr_dataset *dataset);

typedef struct {
    cr_image image;
    checkread_field_kind field; // what it is a crop of, or CHECKREAD_WHOLE_CHECK
    int check;                  // which of the checks on the image is meant, from 0
} cr_loaded;

// The error names the file.
bool cr_example_load(const cr_example *example, cr_loaded *loaded, cr_arena *arena,
                     cr_error *error);

// The label of a field, where `amount` stands in for both sides. nullptr if it is not known.
const char *cr_example_label(const cr_example *example, checkread_field_kind field);

#endif
