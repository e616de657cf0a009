// Everything that is learned: three nets, the grammars and the decision's few weights. A model
// file holds its own layer shapes and compiled grammars, so it reads the same in later versions.
#ifndef PIPELINE_STAGES_MODEL_H
#define PIPELINE_STAGES_MODEL_H

#include "fst/graph.h"
#include "nn/archive.h"
#include "nn/net.h"

enum { CR_COLUMN_PIXELS = 4, CR_MAX_ALPHABET = 128 };

typedef struct {
    int32_t height;   // of its input, in pixels
    int32_t size;     // of a digit in that input
    int32_t max_span; // in columns
} cr_line_shape;

// The nets of the segment and recognize stages, for one script.
typedef struct {
    cr_line_shape shape;
    const char *alphabet;
    nn_net trunk;          // for each column, what it adds to a span as first, last and inner
    nn_parameter *lengths; // what each length adds to a span
    nn_net scorer;         // a span's score as a character, and as a gap
    nn_net classifier;
    bool
        is_hmm; // the scorer then gives the emissions of hmm.h, and is all there is after the trunk
} cr_recognizer;

typedef enum {
    CR_GRAMMAR_COURTESY,
    CR_GRAMMAR_LEGAL,
    CR_GRAMMAR_DATE_US,
    CR_GRAMMAR_DATE_CANADA,
    CR_GRAMMAR_DATE_INDIA,
    CR_GRAMMAR_DIGITS,
    CR_GRAMMAR_MICR,
    CR_GRAMMAR_TEXT,
    CR_GRAMMAR_KINDS
} cr_grammar_kind;

extern const char *const cr_grammar_names[CR_GRAMMAR_KINDS];

// A garbage path reads any characters and yields no value.
enum { CR_GARBAGE_START, CR_GARBAGE_CHARACTER, CR_GARBAGE_WEIGHTS };

typedef struct {
    fst_graph written; // as compiled
    int32_t source_checksum;
    nn_parameter *learned; // added to each arc's weight; nullptr in the prose
    nn_parameter *garbage; // CR_GARBAGE_WEIGHTS scores
    fst_graph graph;       // with the learned weights
} cr_grammar;

enum {
    CR_DECISION_AGREEMENT,      // how much likelier two sides are to agree than to differ
    CR_DECISION_COURTESY_TRUST, // powers to which each side's probabilities are raised
    CR_DECISION_LEGAL_TRUST,
    CR_DECISION_WEIGHTS
};

typedef struct {
    nn_weights weights;
    nn_net locator;
    cr_recognizer writing, micr;
    cr_recognizer digits; // `writing` again, or an HMM on its trunk
    cr_grammar grammars[CR_GRAMMAR_KINDS];
    cr_grammar prose; // if its graph has nodes, it stands for the text grammar when reading
    nn_parameter *decision;
    float figures_stretch; // widens the figures, so that a small raised digit fills two columns
    float threshold;       // the least confidence that is accepted by default
} cr_model;

// Training gives `grammars`, which take the place of the archive's where their source differs.
// If `blank`, the archive need only hold the nets' shapes, and their weights are 0.
cr_model *cr_model_open(const nn_archive *archive, const cr_grammar *grammars, bool blank,
                        cr_error *error);
// Gives the digits field an HMM whose weights are 0. False if the model has no room.
bool cr_model_add_hmm(cr_model *model);
// The built-in model if `path` is nullptr. The archive's bytes live in `arena`.
bool cr_model_archive(const char *path, nn_archive *archive, cr_arena *arena, cr_error *error);
void cr_model_put(const cr_model *model, nn_element_type matrix_type, nn_archive_writer *writer);
// Call after the grammars' learned weights have changed.
void cr_model_refresh_grammars(cr_model *model);
void cr_model_free(cr_model *model);

#endif
