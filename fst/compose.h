// Composition that remembers where each arc came from, so that gradients can go back.
#ifndef FST_COMPOSE_H
#define FST_COMPOSE_H

#include "fst/graph.h"

#define FST_NO_BEAM INFINITY

// Matches the outputs of `left` with the inputs of `right`; epsilons may be on both sides, and
// each pair of paths appears once. Every node of the result lies on a path, and if it has no
// cycle it is a lattice. The arcs need no sorting.
//
// A finite `beam` needs `left` to be a lattice whose paths from any node sum to about 1: a partial
// path is dropped when it scores that much below the best one that has come as far, and the beam
// narrows where too many pairs of nodes remain. Costs the right's arcs at each pair that is kept.
fst_graph fst_compose(const fst_graph *left, const fst_graph *right, float beam, cr_arena *arena);

// Adds the result's gradient to those of the operands; either may be nullptr.
void fst_compose_backward(const fst_graph *result, const float *gradient, float *left_gradient,
                          float *right_gradient);

#endif
