// A weighted transducer. Weights are log scores: they add along a path, and higher is better.
// A gradient is a plain array with one float for each arc.
#ifndef FST_GRAPH_H
#define FST_GRAPH_H

#include "base/arena.h"

#include <math.h>
#include <stdint.h>

enum {
    FST_EPSILON = 0,
    FST_ANY = 1,     // what grammars call "some character"; to the algorithms, a label like others
    FST_LABELS = 256 // labels that composition matches are below this
};

#define FST_NEVER (-INFINITY)

typedef struct {
    int32_t from, to, input, output;
    float weight;
} fst_arc;

// The arcs of the two operands that an arc came from, or -1.
typedef struct {
    int left, right;
} fst_origin;

// Node 0 is the start; with no nodes, the graph has no path. In a lattice, every arc leads to a
// higher node.
typedef struct {
    int node_count, arc_count;
    fst_arc *arcs;       // in order of `from`
    int *first;          // node n's arcs are first[n] .. first[n + 1] - 1
    float *finals;       // FST_NEVER where no path may end
    fst_origin *origins; // only in the result of a composition
} fst_graph;

// Starts as all zeros but for the arena.
typedef struct {
    cr_arena *arena;
    fst_graph graph;
    int node_capacity, arc_capacity;
} fst_builder;

int fst_add_node(fst_builder *builder, float final);

static inline void fst_add_arc(fst_builder *builder, fst_arc arc) {
    fst_graph *graph = &builder->graph;
    if (graph->arc_count == builder->arc_capacity) {
        graph->arcs = (fst_arc *)cr_arena_grow(builder->arena, graph->arcs, graph->arc_count,
                                               &builder->arc_capacity, sizeof arc);
    }
    graph->arcs[graph->arc_count++] = arc;
}

// Arcs that were added in order of `from` keep their numbers.
fst_graph fst_finish(fst_builder *builder);

// The lattice that accepts and repeats these byte strings, each once.
fst_graph fst_from_strings(const char *const *strings, int count, cr_arena *arena);

// Whether arcs that read nothing form a loop, which would give one input endless paths.
bool fst_has_silent_loop(const fst_graph *graph, cr_arena *arena);

static inline float fst_log_add(float a, float b) {
    float high = a > b ? a : b, gap = (a > b ? b : a) - high;
    return gap > -16 ? high + logf(1 + expf(gap)) : high; // two FST_NEVERs make a NaN gap
}

#endif
