// What the project asks of OpenFst. No exception and no exit crosses this boundary.
#ifndef FST_OPENFST_H
#define FST_OPENFST_H

#ifdef __cplusplus
extern "C" {
#endif

#include "base/error.h"
#include "fst/graph.h"

enum { FST_MAX_GRAMMAR_NODES = 200000, FST_MAX_GRAMMAR_ARCS = 2000000 };

// Removes arcs that neither read nor write, then determinizes and minimizes with labels and weight
// taken as one symbol, so that equal paths count once. Fails on a grammar that accepts nothing,
// that has a loop that reads nothing, or that outgrows the limits above.
bool fst_optimize(const fst_graph *grammar, fst_graph *optimized, cr_arena *arena, cr_error *error);

// OpenFst's own composition and path sums, as the oracle for ours. NaN if it fails.
typedef struct {
    float forward, viterbi;
} fst_reference_scores;

fst_reference_scores fst_reference_compose(const fst_graph *left, const fst_graph *right);

#ifdef __cplusplus
}
#endif

#endif
