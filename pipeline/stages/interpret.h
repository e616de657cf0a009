// The interpret stage: a line's character lattice, composed with a grammar, against a garbage path
// that reads any characters and yields no value. Together the two have a probability of 1.
#ifndef PIPELINE_STAGES_INTERPRET_H
#define PIPELINE_STAGES_INTERPRET_H

#include "pipeline/stages/recognize.h"
#include "pipeline/stages/values.h"

// How far below the best a character, and a partial path, may score and still be kept.
typedef struct {
    float depth, beam;
    bool wild; // misspellings are allowed
} cr_search;

typedef struct {
    cr_grammar_kind kind;
    const cr_grammar *grammar;
    const fst_graph *constraint; // a user's grammar over this one's output, or nullptr
} cr_language;

typedef struct {
    cr_language language;
    const cr_line *line;
    fst_graph characters;
    fst_graph written;  // by the grammar
    fst_graph readings; // the same after the constraint
    float garbage;      // its log score
    float total;        // log of the summed scores of the readings and the garbage
    float *gradient;    // of `characters`, when training
    float total_gradient;
} cr_interpretation;

void cr_interpret(const cr_language *language, const cr_line *line, cr_search search,
                  cr_interpretation *result, cr_arena *arena);

// The paths of one value.
typedef struct {
    float score;       // its log probability, or FST_NEVER
    fst_graph paths;   // arcs read the characters as written
    fst_graph grammar; // if the beam had lost the value: the grammar held to it
} cr_support;

// With `insist`, a value that the beam has lost is searched for again; its score is then in
// addition to the total, and small beside it. Not with a constraint.
cr_support cr_interpret_value(const cr_interpretation *interpretation, const char *value,
                              bool insist, cr_arena *arena);
// The likeliest values; returns how many.
int cr_interpret_best(const cr_interpretation *interpretation, int wanted, cr_value *values,
                      cr_arena *arena);

// Each adds `scale` times the gradient of a log probability: of a value, or of the garbage.
void cr_support_backward(cr_interpretation *interpretation, const cr_support *support, float scale,
                         float *gradients, cr_arena *arena);
void cr_garbage_backward(cr_interpretation *interpretation, float scale, float *gradients,
                         cr_arena *arena);
// Passes all that on to the line's gradient.
void cr_interpret_backward(cr_interpretation *interpretation, float *gradients, cr_arena *arena);

#endif
