#include "pipeline/stages/interpret.h"

#include "base/common.h"
#include "fst/compose.h"
#include "fst/paths.h"

#include <string.h>

constexpr float INSISTENT_BEAM = 30;

// Every way to cut the line, at a price for each character.
static fst_graph garbage_paths(const cr_interpretation *interpretation, cr_arena *arena) {
    fst_graph paths = interpretation->line->segments.lattice;
    const fst_arc *arcs = paths.arcs;
    const float *prices = interpretation->language.grammar->garbage->values;
    paths.arcs = CR_TAKE(arena, fst_arc, paths.arc_count);
    for (int i = 0; i < paths.arc_count; i++) {
        paths.arcs[i] = arcs[i];
        paths.arcs[i].weight += (arcs[i].from == 0 ? prices[CR_GARBAGE_START] : 0) +
                                (arcs[i].input == CR_SPAN ? prices[CR_GARBAGE_CHARACTER] : 0);
    }
    return paths;
}

void cr_interpret(const cr_language *language, const cr_line *line, cr_search search,
                  cr_interpretation *result, cr_arena *arena) {
    *result = (cr_interpretation){.language = *language, .line = line};
    result->characters = cr_character_lattice(line, search.depth, search.wild, arena);
    result->written = fst_compose(&result->characters, &language->grammar->graph,
                                  language->constraint ? FST_NO_BEAM : search.beam, arena);
    result->readings = language->constraint
                           ? fst_compose(&result->written, language->constraint, FST_NO_BEAM, arena)
                           : result->written;
    fst_graph garbage = garbage_paths(result, arena);
    result->garbage = fst_forward(&garbage, arena);
    result->total = fst_log_add(fst_forward(&result->readings, arena), result->garbage);
    if (line->gradient) {
        result->gradient = CR_ZEROS(arena, float, result->characters.arc_count);
    }
}

cr_support cr_interpret_value(const cr_interpretation *interpretation, const char *value,
                              bool insist, cr_arena *arena) {
    const cr_language *language = &interpretation->language;
    cr_value spellings[CR_MAX_SPELLINGS];
    const char *strings[CR_MAX_SPELLINGS];
    int count = cr_spellings_of(language->kind, value, spellings);
    for (int i = 0; i < count; i++) {
        strings[i] = spellings[i].text;
    }
    fst_graph only = fst_from_strings(strings, count, arena);
    cr_support support = {.paths =
                              fst_compose(&interpretation->readings, &only, FST_NO_BEAM, arena)};
    if (!support.paths.node_count && insist) {
        support.grammar = fst_compose(&language->grammar->graph, &only, FST_NO_BEAM, arena);
        support.paths =
            fst_compose(&interpretation->characters, &support.grammar, INSISTENT_BEAM, arena);
    }
    support.score = cr_minf(fst_forward(&support.paths, arena) - interpretation->total, 0);
    return support;
}

int cr_interpret_best(const cr_interpretation *interpretation, int wanted, cr_value *values,
                      cr_arena *arena) {
    int searched = wanted + 2; // several outputs may spell one value, or none
    fst_sequence *outputs = CR_TAKE(arena, fst_sequence, searched);
    int found = fst_best_outputs(&interpretation->readings, searched, outputs, arena), count = 0;
    for (int i = 0; i < found && count < wanted; i++) {
        cr_value tokens = {""};
        for (int k = 0; k < outputs[i].count && outputs[i].count < CR_MAX_VALUE; k++) {
            tokens.text[k] = (char)outputs[i].items[k];
        }
        bool fresh = cr_value_of(interpretation->language.kind, tokens.text, &values[count]);
        for (int k = 0; k < count; k++) {
            fresh &= strcmp(values[k].text, values[count].text) != 0;
        }
        count += fresh;
    }
    return count;
}

static float *shares_of(const fst_graph *paths, float scale, cr_arena *arena) {
    float *gradient = CR_ZEROS(arena, float, paths->arc_count);
    fst_forward_backward(paths, scale, gradient, arena);
    return gradient;
}

void cr_support_backward(cr_interpretation *interpretation, const cr_support *support, float scale,
                         float *gradients, cr_arena *arena) {
    float *learned = gradients + interpretation->language.grammar->learned->offset;
    const float *shares = shares_of(&support->paths, scale, arena);
    if (support->grammar.node_count) {
        float *held = CR_ZEROS(arena, float, support->grammar.arc_count);
        fst_compose_backward(&support->paths, shares, interpretation->gradient, held);
        fst_compose_backward(&support->grammar, held, learned, nullptr);
    } else {
        float *readings = CR_ZEROS(arena, float, interpretation->readings.arc_count);
        fst_compose_backward(&support->paths, shares, readings, nullptr);
        fst_compose_backward(&interpretation->readings, readings, interpretation->gradient,
                             learned);
    }
    interpretation->total_gradient -= scale;
}

static void garbage_score_backward(const cr_interpretation *interpretation, float scale,
                                   float *gradients, cr_arena *arena) {
    fst_graph paths = garbage_paths(interpretation, arena);
    const float *shares = shares_of(&paths, scale, arena);
    float *prices = gradients + interpretation->language.grammar->garbage->offset;
    prices[CR_GARBAGE_START] += scale;
    for (int i = 0; i < paths.arc_count; i++) {
        interpretation->line->segments.gradient[i] += shares[i];
        prices[CR_GARBAGE_CHARACTER] += paths.arcs[i].input == CR_SPAN ? shares[i] : 0;
    }
}

void cr_garbage_backward(cr_interpretation *interpretation, float scale, float *gradients,
                         cr_arena *arena) {
    garbage_score_backward(interpretation, scale, gradients, arena);
    interpretation->total_gradient -= scale;
}

void cr_interpret_backward(cr_interpretation *interpretation, float *gradients, cr_arena *arena) {
    float scale = interpretation->total_gradient;
    float garbage = expf(interpretation->garbage - interpretation->total);
    garbage_score_backward(interpretation, scale * garbage, gradients, arena);
    fst_compose_backward(&interpretation->readings,
                         shares_of(&interpretation->readings, scale * (1 - garbage), arena),
                         interpretation->gradient,
                         gradients + interpretation->language.grammar->learned->offset);
    cr_character_lattice_backward(interpretation->line, &interpretation->characters,
                                  interpretation->gradient);
}
