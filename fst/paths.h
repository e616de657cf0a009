// Sums and searches over the paths of a lattice. Each costs time in proportion to the arcs.
#ifndef FST_PATHS_H
#define FST_PATHS_H

#include "fst/graph.h"

// For each node, the log of the summed scores of all paths from it to an end.
float *fst_scores_to_end(const fst_graph *lattice, cr_arena *arena);
// The same for all paths from the start to it.
float *fst_scores_from_start(const fst_graph *lattice, cr_arena *arena);

// The log of the summed scores of all paths, or FST_NEVER.
float fst_forward(const fst_graph *lattice, cr_arena *arena);
// Returns the forward score, and adds `scale` times its gradient: each arc's share of the paths.
float fst_forward_backward(const fst_graph *lattice, float scale, float *gradient, cr_arena *arena);

typedef struct {
    float score; // FST_NEVER if there is no path
    int count;
    int *items;
} fst_sequence;

// The arcs of the best path.
fst_sequence fst_viterbi(const fst_graph *lattice, cr_arena *arena);
void fst_viterbi_backward(const fst_sequence *path, float scale, float *gradient);

// The best `wanted` output sequences, each scored by the sum over the paths that spell it; returns
// how many there are. Every node keeps its `wanted` best prefixes, so a score may fall short of
// the exact sum where more compete. Costs wanted squared for each arc.
int fst_best_outputs(const fst_graph *lattice, int wanted, fst_sequence *outputs, cr_arena *arena);

#endif
