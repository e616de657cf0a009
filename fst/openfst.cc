// OpenFst's weights are costs, the negatives of our scores.
#include <fst/arcsort.h>
#include <fst/compose.h>
#include <fst/connect.h>
#include <fst/determinize.h>
#include <fst/encode.h>
#include <fst/minimize.h>
#include <fst/rmepsilon.h>
#include <fst/shortest-distance.h>
#include <fst/vector-fst.h>

#include <mutex>
#include <stdexcept>
#include <vector>

#include "fst/openfst.h"

namespace {

using Machine = fst::StdVectorFst;

void stop_errors_from_exiting() {
    static std::once_flag once;
    std::call_once(once, [] { FLAGS_fst_error_fatal = false; });
}

template <class Arc> fst::VectorFst<Arc> to_machine(const fst_graph &graph) {
    fst::VectorFst<Arc> machine;
    for (int node = 0; node < graph.node_count; node++) {
        machine.SetFinal(machine.AddState(), -graph.finals[node]);
        machine.SetStart(0);
    }
    for (int i = 0; i < graph.arc_count; i++) {
        const fst_arc &arc = graph.arcs[i];
        machine.AddArc(arc.from, Arc(arc.input, arc.output, -arc.weight, arc.to));
    }
    return machine;
}

// Expands a lazy machine, which could otherwise grow without practical bound.
Machine expand_within_limits(const fst::Fst<fst::StdArc> &lazy) {
    size_t nodes = 0;
    size_t arcs = 0;
    for (fst::StateIterator<fst::Fst<fst::StdArc>> state(lazy); !state.Done(); state.Next()) {
        arcs += lazy.NumArcs(state.Value());
        if (++nodes > FST_MAX_GRAMMAR_NODES || arcs > FST_MAX_GRAMMAR_ARCS) {
            throw std::length_error("it grows too large");
        }
    }
    return Machine(lazy);
}

Machine optimize(const fst_graph &grammar) {
    Machine machine = expand_within_limits(fst::StdRmEpsilonFst(to_machine<fst::StdArc>(grammar)));
    fst::Connect(&machine);
    if (machine.NumStates() == 0) {
        throw std::invalid_argument("it accepts nothing");
    }
    fst::EncodeMapper<fst::StdArc> encoder(fst::kEncodeLabels | fst::kEncodeWeights, fst::ENCODE);
    fst::Encode(&machine, &encoder);
    machine = expand_within_limits(fst::DeterminizeFst<fst::StdArc>(machine));
    fst::Minimize(&machine);
    fst::Decode(&machine, encoder);
    if (machine.Properties(fst::kError, false) != 0) {
        throw std::runtime_error("OpenFst cannot optimize it");
    }
    return machine;
}

void copy_out(const Machine &machine, std::vector<fst_arc> &arcs, std::vector<float> &finals) {
    int start = machine.Start();
    auto swap_start = [start](int node) { return node == start ? 0 : node == 0 ? start : node; };
    for (int node = 0; node < machine.NumStates(); node++) {
        finals.push_back(-machine.Final(swap_start(node)).Value());
        for (fst::ArcIterator<Machine> at(machine, swap_start(node)); !at.Done(); at.Next()) {
            const fst::StdArc &arc = at.Value();
            arcs.push_back(
                {node, swap_start(arc.nextstate), arc.ilabel, arc.olabel, -arc.weight.Value()});
        }
    }
}

template <class Arc> float total_score(const fst_graph &left, const fst_graph &right) {
    fst::VectorFst<Arc> sorted = to_machine<Arc>(right);
    fst::VectorFst<Arc> composed;
    fst::ArcSort(&sorted, fst::ILabelCompare<Arc>());
    fst::Compose(to_machine<Arc>(left), sorted, &composed);
    return composed.NumStates() == 0 ? FST_NEVER : -fst::ShortestDistance(composed).Value();
}

} // namespace

bool fst_optimize(const fst_graph *grammar, fst_graph *optimized, cr_arena *arena,
                  cr_error *error) {
    if (fst_has_silent_loop(grammar, arena)) {
        return cr_fail(error, "the grammar cannot be used: it has a loop that reads nothing");
    }
    // The arena may jump when memory runs out, which must not skip destructors: these outlive it.
    static thread_local std::vector<fst_arc> arcs;
    static thread_local std::vector<float> finals;
    try {
        stop_errors_from_exiting();
        arcs.clear();
        finals.clear();
        copy_out(optimize(*grammar), arcs, finals);
    } catch (const std::exception &failure) {
        return cr_fail(error, "the grammar cannot be used: %s", failure.what());
    }
    fst_builder builder = {arena, {}, 0, 0};
    for (float final : finals) {
        fst_add_node(&builder, final);
    }
    for (const fst_arc &arc : arcs) {
        fst_add_arc(&builder, arc);
    }
    *optimized = fst_finish(&builder);
    return true;
}

fst_reference_scores fst_reference_compose(const fst_graph *left, const fst_graph *right) {
    try {
        stop_errors_from_exiting();
        return {total_score<fst::LogArc>(*left, *right), total_score<fst::StdArc>(*left, *right)};
    } catch (const std::exception &) {
        return {NAN, NAN};
    }
}
