// A span's features are relu(first column + last column + mean column + length), where the trunk's
// last layer has already projected each column for each of the three roles.
#include "pipeline/stages/segment.h"

#include "base/common.h"
#include "fst/paths.h"

#include <string.h>

constexpr float SCORE_BOUND = 60; // far beyond what training gives; keeps any model finite

CR_VECTORIZED static void span_features(const nn_tensor *columns, const float *lengths,
                                        const nn_tensor *spans, cr_arena *arena) {
    int size = spans->channels;
    float *restrict sum = CR_TAKE(arena, float, size);
    for (int start = 0; start < spans->width; start++) {
        const float *restrict first = nn_tensor_at(columns, start, 0);
        memset(sum, 0, sizeof(float) * size);
        for (int n = 0; n < spans->height; n++) {
            // Spans past the end repeat the last column; no arc uses them.
            const float *restrict last =
                nn_tensor_at(columns, cr_min(start + n, spans->width - 1), 0) + size;
            float *restrict features = nn_tensor_at(spans, start, n), share = 1.0F / (n + 1);
            for (int k = 0; k < size; k++) {
                sum[k] += last[size + k];
                features[k] =
                    cr_maxf(first[k] + last[k] + share * sum[k] + lengths[n * size + k], 0);
            }
        }
    }
}

// The place of an arc's score among the scorer's outputs.
static int score_index(const fst_arc *arc, int max_span) {
    return 2 * (arc->from * max_span + arc->to - arc->from - 1) + arc->input;
}

static fst_graph build_lattice(const nn_tensor *scores, cr_arena *arena) {
    fst_builder builder = {.arena = arena, .arc_capacity = scores->width * (scores->height + 1)};
    builder.graph.arcs = CR_TAKE(arena, fst_arc, builder.arc_capacity);
    for (int from = 0; from < scores->width; from++) {
        fst_add_node(&builder, FST_NEVER);
        for (int length = 0; length <= cr_min(scores->height, scores->width - from); length++) {
            fst_arc arc = {from, from + cr_max(length, 1), length ? CR_SPAN : CR_GAP, 0, 0};
            arc.weight = cr_clampf(scores->values[score_index(&arc, scores->height)], -SCORE_BOUND,
                                   SCORE_BOUND);
            fst_add_arc(&builder, arc);
        }
    }
    fst_add_node(&builder, 0);
    return fst_finish(&builder);
}

void cr_segments_weigh(cr_segments *segments, const nn_tensor *scores, bool training,
                       cr_arena *arena) {
    fst_graph lattice = segments->lattice = build_lattice(scores, arena);
    const float *ahead = fst_scores_to_end(&lattice, arena);
    for (fst_arc *arc = lattice.arcs; arc < lattice.arcs + lattice.arc_count; arc++) {
        arc->weight += ahead[arc->to] - ahead[arc->from];
    }
    const float *behind = fst_scores_from_start(&lattice, arena);
    segments->shares = CR_TAKE(arena, float, lattice.arc_count);
    for (int i = 0; i < lattice.arc_count; i++) {
        segments->shares[i] = behind[lattice.arcs[i].from] + lattice.arcs[i].weight;
    }
    segments->gradient = training ? CR_ZEROS(arena, float, lattice.arc_count) : nullptr;
}

void cr_segment(const cr_recognizer *recognizer, nn_tensor ink, bool training,
                cr_segments *segments, cr_arena *arena) {
    segments->recognizer = recognizer;
    nn_tensor columns =
        nn_net_forward(&recognizer->trunk, ink, training ? &segments->trunk : nullptr, arena);
    segments->spans =
        nn_tensor_new(arena, columns.width, recognizer->shape.max_span, columns.channels / 3);
    span_features(&columns, recognizer->lengths->values, &segments->spans, arena);
    nn_tensor scores = nn_net_forward(&recognizer->scorer, segments->spans,
                                      training ? &segments->scorer : nullptr, arena);
    cr_segments_weigh(segments, &scores, training, arena);
}

// Normalizing took the forward score of all paths from each path, and every loss is made of whole
// paths, so what leaves the first node tells how often that score counts.
nn_tensor cr_segments_weigh_backward(const cr_segments *segments, cr_arena *arena) {
    const fst_graph *lattice = &segments->lattice;
    nn_tensor back = nn_tensor_zeros(arena, segments->spans.width, segments->spans.height, 2);
    float paths = 0;
    for (int i = 0; i < lattice->first[1]; i++) {
        paths += segments->gradient[i];
    }
    for (int i = 0; i < lattice->arc_count; i++) {
        back.values[score_index(&lattice->arcs[i], back.height)] =
            segments->gradient[i] - paths * expf(cr_maxf(segments->shares[i], -60));
    }
    return back;
}

nn_tensor cr_segment_scores_backward(const cr_segments *segments, float *gradients,
                                     cr_arena *arena) {
    nn_tensor back = segments->spans;
    back.values =
        nn_net_backward(&segments->recognizer->scorer, &segments->scorer,
                        cr_segments_weigh_backward(segments, arena).values, gradients, true, arena);
    return back;
}

CR_VECTORIZED void cr_segment_features_backward(const cr_segments *segments,
                                                const nn_tensor *span_gradient, float *gradients,
                                                cr_arena *arena) {
    const nn_tensor *spans = &segments->spans;
    int size = spans->channels;
    nn_tensor columns = nn_tensor_zeros(arena, spans->width, 1, 3 * size);
    float *sum = CR_TAKE(arena, float, size);
    float *lengths = gradients + segments->recognizer->lengths->offset;
    for (int start = 0; start < spans->width; start++) {
        float *first = nn_tensor_at(&columns, start, 0);
        memset(sum, 0, sizeof(float) * size);
        for (int n = cr_min(spans->height, spans->width - start) - 1; n >= 0; n--) {
            float *last = nn_tensor_at(&columns, start + n, 0) + size, share = 1.0F / (n + 1);
            const float *features = nn_tensor_at(spans, start, n);
            const float *back = nn_tensor_at(span_gradient, start, n);
#pragma omp simd
            for (int k = 0; k < size; k++) {
                float gradient = features[k] > 0 ? back[k] : 0;
                first[k] += gradient;
                last[k] += gradient;
                sum[k] += share * gradient;
                last[size + k] += sum[k];
                lengths[n * size + k] += gradient;
            }
        }
    }
    nn_net_backward(&segments->recognizer->trunk, &segments->trunk, columns.values, gradients,
                    false, arena);
}
