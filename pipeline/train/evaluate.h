// Reads labelled examples and compares, as `eval` and validation do.
#ifndef PIPELINE_TRAIN_EVALUATE_H
#define PIPELINE_TRAIN_EVALUATE_H

#include "pipeline/stages/reader.h"
#include "pipeline/train/dataset.h"

// One field of one example. The amount is under CHECKREAD_WHOLE_CHECK.
typedef struct {
    bool labelled;
    bool blank; // by its label; for the amount, "must go to review"
    bool right; // case, spaces and punctuation aside
    bool accepted;
    bool eligible; // a lower threshold could accept it
    float confidence;
    int edits, length; // characters to change, of the label's, with case and accents folded
} cr_mark;

typedef struct {
    bool failed; // the image did not load; its labels then count as unread
    cr_mark marks[CHECKREAD_FIELD_KINDS];
    int64_t cents; // the amount read, or -1
} cr_outcome;

// Also gives the item, and the image that its boxes are in. The error names the file.
cr_outcome cr_evaluate_one(const cr_reader *reader, const cr_example *example, checkread_item *item,
                           cr_image *image, cr_arena *arena, cr_error *error);

// `advanced`, if not nullptr, is called after each example, from any thread.
void cr_evaluate(const cr_reader *reader, const cr_example *const *examples, int count, int threads,
                 cr_outcome *outcomes, void (*advanced)(void *), void *context);

#endif
