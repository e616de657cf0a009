// A labels.csv: which images there are, and what each one says.
#ifndef PIPELINE_TRAIN_LABELS_H
#define PIPELINE_TRAIN_LABELS_H

#include "base/error.h"

#include <stddef.h>

typedef enum {
    CR_LABEL_AMOUNT, // "1234.56", as are courtesy and legal
    CR_LABEL_COURTESY,
    CR_LABEL_LEGAL,
    CR_LABEL_LEGAL_TEXT,
    CR_LABEL_DATE, // "2026-03-14"
    CR_LABEL_PAYEE,
    CR_LABEL_MICR,   // digits, T, A, U and D only
    CR_LABEL_SIGNED, // "yes" or "no"
    CR_LABEL_DIGITS, // digits only
    CR_LABEL_TEXT,
    CR_LABEL_SPLIT, // "train", "val" or "test"
    CR_LABEL_WRITER,
    CR_LABEL_KINDS
} cr_label_kind;

typedef struct {
    char *path; // ready to open
    int item;   // counts from 1
    int line;   // in the labels file
    // UTF-8, in the one form given above. nullptr is unknown, and "" is a blank field ("none").
    char *values[CR_LABEL_KINDS];
} cr_label;

typedef struct {
    int count;
    cr_label *rows;
} cr_labels;

// Appends the file's rows to `labels`, which starts as all zeros. On failure it appends none.
bool cr_labels_read(cr_labels *labels, const char *path, cr_error *error);
// The same for a file that is already in memory.
bool cr_labels_parse(cr_labels *labels, const char *path, const char *text, size_t size,
                     cr_error *error);
void cr_labels_free(cr_labels *labels);

#endif
