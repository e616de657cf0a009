// The segment stage: the trunk runs once over a strip, and every span of up to max_span columns
// gets features and a score. Gaps, one column each, pass over ink that is no character.
#ifndef PIPELINE_STAGES_SEGMENT_H
#define PIPELINE_STAGES_SEGMENT_H

#include "pipeline/stages/model.h"

enum { CR_GAP = 0, CR_SPAN = 1 };

typedef struct {
    const cr_recognizer *recognizer;
    nn_tensor spans; // features by [first column][length - 1]
    // A node between each two columns; an arc's input is CR_GAP or CR_SPAN. The weights are
    // normalized: the paths from any node sum to 1.
    fst_graph lattice;
    float *shares; // for each arc, the log of the share of paths through it
    nn_trace trunk, scorer;
    float *gradient; // of the arcs, when training
} cr_segments;

static inline float *cr_span_features(const nn_tensor *spans, const fst_arc *arc) {
    return nn_tensor_at(spans, arc->from, arc->to - arc->from - 1);
}

// Builds and normalizes the lattice, from scores by [first column][length - 1][CR_GAP or CR_SPAN];
// and gives those scores' gradient.
void cr_segments_weigh(cr_segments *segments, const nn_tensor *scores, bool training,
                       cr_arena *arena);
nn_tensor cr_segments_weigh_backward(const cr_segments *segments, cr_arena *arena);

void cr_segment(const cr_recognizer *recognizer, nn_tensor ink, bool training,
                cr_segments *segments, cr_arena *arena);
// Returns the gradient of the spans' features that comes through their scores.
nn_tensor cr_segment_scores_backward(const cr_segments *segments, float *gradients,
                                     cr_arena *arena);
void cr_segment_features_backward(const cr_segments *segments, const nn_tensor *span_gradient,
                                  float *gradients, cr_arena *arena);

#endif
