// The recognize stage: each plausible span gets a probability for each character.
#ifndef PIPELINE_STAGES_RECOGNIZE_H
#define PIPELINE_STAGES_RECOGNIZE_H

#include "pipeline/stages/segment.h"

typedef struct {
    cr_segments segments;
    int *rows;         // for each segment arc, its row of `classes`, or -1
    nn_tensor classes; // log probabilities
    nn_trace classifier;
    float *gradient; // of the classes, when training
} cr_line;

// Runs both stages. Spans whose log share of the paths is below -depth are not classified.
void cr_recognize(const cr_recognizer *recognizer, nn_tensor ink, float depth, bool training,
                  cr_line *line, cr_arena *arena);

// The character lattice, pruned to `depth`. An arc reads a character and writes it in lower case;
// a gap reads and writes nothing. With `wild`, each span also writes FST_ANY, at its own score.
// An arc's origins are its segment arc and its place in `classes`, or -1.
fst_graph cr_character_lattice(const cr_line *line, float depth, bool wild, cr_arena *arena);
// Adds a character lattice's gradient to the line's.
void cr_character_lattice_backward(const cr_line *line, const fst_graph *lattice,
                                   const float *gradient);

// Takes the line's gradient back through both stages. Frozen segment scores pass none on.
void cr_recognize_backward(const cr_line *line, bool scores_frozen, float *gradients,
                           cr_arena *arena);

#endif
