#include "pipeline/stages/recognize.h"

#include "base/common.h"
#include "fst/compose.h"
#include "nn/loss.h"
#include "pipeline/stages/alphabet.h"
#include "pipeline/stages/hmm.h"

#include <string.h>

enum { MAX_ARCS_AT_NODE = 40 };

void cr_recognize(const cr_recognizer *recognizer, nn_tensor ink, float depth, bool training,
                  cr_line *line, cr_arena *arena) {
    if (recognizer->is_hmm) {
        cr_hmm_recognize(recognizer, ink, training, line, arena);
        return;
    }
    cr_segments *segments = &line->segments;
    cr_segment(recognizer, ink, training, segments, arena);
    const fst_graph *lattice = &segments->lattice;
    int count = 0, size = segments->spans.channels;
    line->rows = CR_TAKE(arena, int, lattice->arc_count);
    for (int i = 0; i < lattice->arc_count; i++) {
        bool kept = lattice->arcs[i].input == CR_SPAN && segments->shares[i] >= -depth;
        line->rows[i] = kept ? count++ : -1;
    }
    // One column of many rows; a spare row of zeros keeps it from being empty.
    nn_tensor chosen = nn_tensor_new(arena, 1, count + 1, size);
    memset(chosen.values + count * size, 0, sizeof(float) * size);
    for (int i = 0; i < lattice->arc_count; i++) {
        if (line->rows[i] >= 0) {
            memcpy(chosen.values + line->rows[i] * size,
                   cr_span_features(&segments->spans, &lattice->arcs[i]), sizeof(float) * size);
        }
    }
    line->classes = nn_net_forward(&recognizer->classifier, chosen,
                                   training ? &line->classifier : nullptr, arena);
    for (int row = 0; row <= count; row++) {
        nn_log_softmax(nn_tensor_at(&line->classes, 0, row), line->classes.channels);
    }
    line->gradient = training ? CR_ZEROS(arena, float, nn_tensor_size(&line->classes)) : nullptr;
}

typedef struct {
    fst_builder builder;
    int origin_capacity;
} lattice_builder;

static void add_arc(lattice_builder *made, fst_arc arc, fst_origin origin) {
    fst_graph *graph = &made->builder.graph;
    graph->origins = cr_arena_grow(made->builder.arena, graph->origins, graph->arc_count,
                                   &made->origin_capacity, sizeof origin);
    graph->origins[graph->arc_count] = origin;
    fst_add_arc(&made->builder, arc);
}

// How deep the arcs from one node may go. Where the recognizer is lost, as on noise, every
// character is about as likely as any other, and the depth shrinks to keep the search bounded.
CR_VECTORIZED static float depth_at(const cr_line *line, int node, float depth) {
    const cr_segments *segments = &line->segments;
    for (;;) {
        int count = 0;
        for (int i = segments->lattice.first[node]; i < segments->lattice.first[node + 1]; i++) {
            float least = -depth - segments->shares[i];
            for (int c = 0, row = line->rows[i];
                 least <= 0 && row >= 0 && c < line->classes.channels; c++) {
                count += line->classes.values[row * line->classes.channels + c] >= least;
            }
        }
        if (count <= MAX_ARCS_AT_NODE) {
            return depth;
        }
        depth -= 1;
    }
}

fst_graph cr_character_lattice(const cr_line *line, float depth, bool wild, cr_arena *arena) {
    constexpr float WILD_SURCHARGE = 5; // about what grammars charge for it
    const cr_segments *segments = &line->segments;
    const char *alphabet = segments->recognizer->alphabet;
    int classes = line->classes.channels;
    lattice_builder made = {.builder = {.arena = arena}};
    float here = depth;
    for (int node = 0; node < segments->lattice.node_count; node++) {
        fst_add_node(&made.builder, segments->lattice.finals[node]);
    }
    for (int i = 0; i < segments->lattice.arc_count; i++) {
        fst_arc span = segments->lattice.arcs[i];
        here = i == segments->lattice.first[span.from] ? depth_at(line, span.from, depth) : here;
        float least = -here - segments->shares[i];
        if (least <= 0 && span.input == CR_GAP) {
            add_arc(&made, span, (fst_origin){i, -1});
        }
        if (least > 0 || line->rows[i] < 0) {
            continue;
        }
        const float *scores = nn_tensor_at(&line->classes, 0, line->rows[i]);
        // Listed without a branch: which classes pass is unpredictable.
        int passing[CR_MAX_ALPHABET] = {}, count = 0;
        for (int c = 0; c < classes; c++) {
            passing[count] = c;
            count += scores[c] >= least;
        }
        int best = count ? passing[0] : 0;
        for (const int *c = passing; c < passing + count; c++) {
            best = scores[*c] > scores[best] ? *c : best;
            add_arc(&made,
                    (fst_arc){span.from, span.to, alphabet[*c], cr_lower_case(alphabet[*c]),
                              span.weight + scores[*c]},
                    (fst_origin){i, line->rows[i] * classes + *c});
        }
        // Scribbled-out ink must not pass for a misspelling.
        if (wild && least < -WILD_SURCHARGE && alphabet[best] != CR_STRUCK) {
            add_arc(&made, (fst_arc){span.from, span.to, alphabet[best], FST_ANY, span.weight},
                    (fst_origin){i, -1});
        }
    }
    return fst_finish(&made.builder);
}

void cr_character_lattice_backward(const cr_line *line, const fst_graph *lattice,
                                   const float *gradient) {
    fst_compose_backward(lattice, gradient, line->segments.gradient, line->gradient);
}

CR_VECTORIZED void cr_recognize_backward(const cr_line *line, bool scores_frozen, float *gradients,
                                         cr_arena *arena) {
    const cr_segments *segments = &line->segments;
    if (segments->recognizer->is_hmm) {
        cr_hmm_backward(line, gradients, arena);
        return;
    }
    int classes = line->classes.channels, size = segments->spans.channels;
    for (int row = 0; row < line->classes.height; row++) {
        nn_log_softmax_backward(line->classes.values + row * classes,
                                line->gradient + row * classes, classes);
    }
    const float *chosen = nn_net_backward(&segments->recognizer->classifier, &line->classifier,
                                          line->gradient, gradients, true, arena);
    nn_tensor back =
        scores_frozen ? nn_tensor_zeros(arena, segments->spans.width, segments->spans.height, size)
                      : cr_segment_scores_backward(segments, gradients, arena);
    for (int i = 0; i < segments->lattice.arc_count; i++) {
        float *features = cr_span_features(&back, &segments->lattice.arcs[i]);
        for (int k = 0, row = line->rows[i]; row >= 0 && k < size; k++) {
            features[k] += chosen[row * size + k];
        }
    }
    cr_segment_features_backward(segments, &back, gradients, arena);
}
