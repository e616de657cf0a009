// New lines in real ink: letters cut from labelled lines, spliced into number words and names.
#ifndef PIPELINE_TRAIN_SPLICE_H
#define PIPELINE_TRAIN_SPLICE_H

#include "base/parallel.h"
#include "pipeline/stages/model.h"
#include "pipeline/synth/forms/wording.h"
#include "pipeline/train/dataset.h"

enum { CR_LETTER_ROWS = 48 };

// A line whose letters are stood upright, so that they part along columns.
typedef struct {
    const char *writer;
    char *text;
    int *cuts;    // character i lies between pixels cuts[2 * i] and cuts[2 * i + 1]
    uint8_t *ink; // by columns of CR_LETTER_ROWS
    float slant;  // as written: pixels to the right for each pixel up
} cr_cut_line;

typedef struct {
    int count;
    cr_cut_line *lines; // one writer's are together
    float share;        // of the examples, that are lines of text
    synth_lexicon *lexicon;
    cr_arena memory[CR_MAX_THREADS];
} cr_letters;

// Aligns the examples that are lines of text with the model. nullptr if there are too few.
cr_letters *cr_letters_cut(const cr_model *model, const cr_example *const *examples, int count,
                           int threads);
void cr_letters_free(cr_letters *letters);

typedef struct {
    cr_image image;
    char *text;
} cr_spliced;

cr_spliced cr_splice(const cr_letters *letters, cr_random *random, cr_arena *arena);

#endif
