#include "fst/graph.h"

#include <string.h>

int fst_add_node(fst_builder *builder, float final) {
    fst_graph *graph = &builder->graph;
    graph->finals = cr_arena_grow(builder->arena, graph->finals, graph->node_count,
                                  &builder->node_capacity, sizeof final);
    graph->finals[graph->node_count] = final;
    return graph->node_count++;
}

fst_graph fst_finish(fst_builder *builder) {
    fst_graph graph = builder->graph;
    // Counted two places on, so that placing the arcs leaves each node's start in its own.
    graph.first = CR_ZEROS(builder->arena, int, graph.node_count + 2);
    bool in_order = true;
    for (int i = 0; i < graph.arc_count; i++) {
        graph.first[graph.arcs[i].from + 2]++;
        in_order &= i == 0 || graph.arcs[i - 1].from <= graph.arcs[i].from;
    }
    for (int node = 0; node < graph.node_count; node++) {
        graph.first[node + 2] += graph.first[node + 1];
    }
    if (in_order) {
        graph.first++;
        // Even adding 0 to a null pointer is undefined.
        graph.arcs = graph.arcs ? graph.arcs : CR_TAKE(builder->arena, fst_arc, 1);
        return graph;
    }
    graph.arcs = CR_TAKE(builder->arena, fst_arc, graph.arc_count);
    for (int i = 0; i < graph.arc_count; i++) {
        graph.arcs[graph.first[builder->graph.arcs[i].from + 1]++] = builder->graph.arcs[i];
    }
    return graph;
}

fst_graph fst_from_strings(const char *const *strings, int count, cr_arena *arena) {
    fst_builder builder = {.arena = arena};
    fst_add_node(&builder, FST_NEVER);
    for (int i = 0; i < count; i++) {
        int node = 0, arc = 0;
        for (const unsigned char *c = (const unsigned char *)strings[i]; *c; c++) {
            // A node's arcs were all added after the one that leads to it.
            const fst_graph *graph = &builder.graph;
            while (arc < graph->arc_count &&
                   (graph->arcs[arc].from != node || graph->arcs[arc].input != *c)) {
                arc++;
            }
            if (arc == graph->arc_count) {
                fst_add_arc(&builder,
                            (fst_arc){node, fst_add_node(&builder, FST_NEVER), *c, *c, 0});
            }
            node = graph->arcs[arc].to;
        }
        builder.graph.finals[node] = 0;
    }
    return fst_finish(&builder);
}

// Nodes that no silent arc enters are peeled off; a loop is what remains.
bool fst_has_silent_loop(const fst_graph *graph, cr_arena *arena) {
    cr_arena_mark mark = cr_arena_here(arena);
    int *entering = CR_ZEROS(arena, int, graph->node_count);
    int *peeled = CR_TAKE(arena, int, graph->node_count), count = 0;
    for (int i = 0; i < graph->arc_count; i++) {
        entering[graph->arcs[i].to] += graph->arcs[i].input == FST_EPSILON;
    }
    for (int node = 0; node < graph->node_count; node++) {
        if (!entering[node]) {
            peeled[count++] = node;
        }
    }
    for (int done = 0; done < count; done++) {
        for (int i = graph->first[peeled[done]]; i < graph->first[peeled[done] + 1]; i++) {
            if (graph->arcs[i].input == FST_EPSILON && --entering[graph->arcs[i].to] == 0) {
                peeled[count++] = graph->arcs[i].to;
            }
        }
    }
    cr_arena_rewind(arena, mark);
    return count < graph->node_count;
}
