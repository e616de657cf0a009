// The line's `spans` hold the forward scores, by [first column][length - 1][class][state].
// Transitions have no weights of their own: a state's bias is its price for each column.
#include "pipeline/stages/hmm.h"

#include "base/common.h"
#include "nn/loss.h"

enum { GAP_EMISSION = CR_HMM_EMISSIONS - 1 };

constexpr float IMPOSSIBLE = -1e4F; // finite, so that differences of it are numbers

// The score of all ways to come into `state` for the span's last column.
static float arriving(const float *before, int state) {
    if (!before) {
        return state % CR_HMM_STATES ? IMPOSSIBLE : 0;
    }
    return state % CR_HMM_STATES ? fst_log_add(before[state], before[state - 1]) : before[state];
}

static int last_state(int class) {
    return (class + 1) * CR_HMM_STATES - 1;
}

void cr_hmm_recognize(const cr_recognizer *recognizer, nn_tensor ink, bool training, cr_line *line,
                      cr_arena *arena) {
    cr_segments *segments = &line->segments;
    segments->recognizer = recognizer;
    nn_tensor columns =
        nn_net_forward(&recognizer->trunk, ink, training ? &segments->trunk : nullptr, arena);
    nn_tensor emissions =
        nn_net_forward(&recognizer->scorer, columns, training ? &segments->scorer : nullptr, arena);
    int width = columns.width, longest = recognizer->shape.max_span;
    segments->spans = nn_tensor_zeros(arena, width, longest, GAP_EMISSION);
    line->classes = nn_tensor_zeros(arena, 1, width * longest, CR_HMM_CLASSES);
    nn_tensor scores = nn_tensor_zeros(arena, width, longest, 2);
    for (int start = 0; start < width; start++) {
        nn_tensor_at(&scores, start, 0)[CR_GAP] = nn_tensor_at(&emissions, start, 0)[GAP_EMISSION];
        for (int n = 0; n < cr_min(longest, width - start); n++) {
            float *forward = nn_tensor_at(&segments->spans, start, n);
            float *classes = nn_tensor_at(&line->classes, 0, start * longest + n);
            for (int state = 0; state < GAP_EMISSION; state++) {
                forward[state] = arriving(n ? forward - GAP_EMISSION : nullptr, state) +
                                 nn_tensor_at(&emissions, start + n, 0)[state];
            }
            for (int c = 0; c < CR_HMM_CLASSES; c++) {
                classes[c] = forward[last_state(c)];
            }
            nn_log_softmax(classes, CR_HMM_CLASSES);
            nn_tensor_at(&scores, start, n)[CR_SPAN] = forward[last_state(0)] - classes[0];
        }
    }
    cr_segments_weigh(segments, &scores, training, arena);
    line->rows = CR_TAKE(arena, int, segments->lattice.arc_count);
    for (int i = 0; i < segments->lattice.arc_count; i++) {
        const fst_arc *arc = &segments->lattice.arcs[i];
        line->rows[i] = arc->input == CR_SPAN ? arc->from * longest + arc->to - arc->from - 1 : -1;
    }
    line->gradient = training ? CR_ZEROS(arena, float, nn_tensor_size(&line->classes)) : nullptr;
}

void cr_hmm_backward(const cr_line *line, float *gradients, cr_arena *arena) {
    const cr_segments *segments = &line->segments;
    int width = segments->spans.width, longest = segments->spans.height;
    nn_tensor scores = cr_segments_weigh_backward(segments, arena);
    nn_tensor emissions = nn_tensor_zeros(arena, width, 1, CR_HMM_EMISSIONS);
    for (int start = 0; start < width; start++) {
        nn_tensor_at(&emissions, start, 0)[GAP_EMISSION] = nn_tensor_at(&scores, start, 0)[CR_GAP];
        float back[GAP_EMISSION] = {}; // of the forward scores at this length
        for (int n = cr_min(longest, width - start) - 1; n >= 0; n--) {
            int row = (start * longest + n) * CR_HMM_CLASSES;
            nn_log_softmax_backward(line->classes.values + row, line->gradient + row,
                                    CR_HMM_CLASSES);
            for (int c = 0; c < CR_HMM_CLASSES; c++) {
                back[last_state(c)] +=
                    line->gradient[row + c] +
                    nn_tensor_at(&scores, start, n)[CR_SPAN] * expf(line->classes.values[row + c]);
            }
            const float *before = n ? nn_tensor_at(&segments->spans, start, n - 1) : nullptr;
            for (int state = 0; state < GAP_EMISSION; state++) {
                nn_tensor_at(&emissions, start + n, 0)[state] += back[state];
                if (before && state % CR_HMM_STATES) {
                    float moved = back[state] * expf(before[state - 1] - arriving(before, state));
                    back[state - 1] += moved;
                    back[state] -= moved;
                }
            }
        }
    }
    float *columns = nn_net_backward(&segments->recognizer->scorer, &segments->scorer,
                                     emissions.values, gradients, true, arena);
    nn_net_backward(&segments->recognizer->trunk, &segments->trunk, columns, gradients, false,
                    arena);
}
