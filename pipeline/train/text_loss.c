// This is the character lattice composed with the text, built directly: a node for each column and
// each number of characters read, and only the arcs that the text can use.
#include "pipeline/train/text_loss.h"

#include "base/common.h"
#include "fst/paths.h"

#include <string.h>

constexpr float MAX_STRAY = 2.6F;  // columns
constexpr float STRAY_COST = 0.5F; // for each squared column
constexpr float SPACE_COLUMNS = 3;

typedef struct {
    int class;
    float left, right;
} target;

static target *aim(const cr_recognizer *recognizer, const char *text, int length,
                   const cr_extents *extents, cr_arena *arena) {
    target *targets = CR_ZEROS(arena, target, length);
    for (int i = 0; i < length; i++) {
        const char *found = strchr(recognizer->alphabet, text[i]);
        if (!found) {
            return nullptr;
        }
        targets[i].class = (int)(found - recognizer->alphabet);
        if (extents) {
            float left = extents->left[i], right = extents->right[i];
            right = text[i] == ' ' ? cr_minf(right, left + SPACE_COLUMNS) : right;
            float half = cr_clampf(right - left, 1, recognizer->shape.max_span) / 2;
            targets[i].left = (left + right) / 2 - half;
            targets[i].right = (left + right) / 2 + half;
        }
    }
    return targets;
}

// An arc's input is its segment arc, and its output its place in the classes, or -1.
static fst_graph paths_of(const cr_line *line, const char *text, const cr_extents *extents,
                          cr_arena *arena) {
    const fst_graph *spans = &line->segments.lattice;
    int length = (int)strlen(text), states = length + 1, classes = line->classes.channels;
    const target *targets = aim(line->segments.recognizer, text, length, extents, arena);
    if (!targets || length >= spans->node_count) {
        return (fst_graph){};
    }
    fst_builder builder = {.arena = arena};
    bool *reached = CR_ZEROS(arena, bool, spans->node_count *states);
    reached[0] = true;
    for (int node = 0; node < spans->node_count * states; node++) {
        int column = node / states, read = node % states;
        fst_add_node(&builder, read == length ? spans->finals[column] : FST_NEVER);
        float early = extents && read < length ? targets[read].left - column : 0;
        if (!reached[node] || early < -MAX_STRAY || length - read >= spans->node_count - column) {
            continue;
        }
        for (int i = spans->first[column]; i < spans->first[column + 1]; i++) {
            const fst_arc *span = &spans->arcs[i];
            fst_arc arc = {node, span->to * states + read, i, -1, span->weight};
            if (span->input == CR_SPAN) {
                float late = extents && read < length ? span->to - targets[read].right : 0;
                if (read == length || line->rows[i] < 0 || early > MAX_STRAY ||
                    fabsf(late) > MAX_STRAY) {
                    continue;
                }
                arc.to++;
                arc.output = line->rows[i] * classes + targets[read].class;
                arc.weight +=
                    line->classes.values[arc.output] - STRAY_COST * (early * early + late * late);
            }
            reached[arc.to] = true;
            fst_add_arc(&builder, arc);
        }
    }
    return fst_finish(&builder);
}

float cr_align_text(const cr_line *line, const char *text, fst_arc *spans, cr_arena *arena) {
    fst_graph paths = paths_of(line, text, nullptr, arena);
    fst_sequence best = fst_viterbi(&paths, arena);
    for (int i = 0; i < best.count; i++) {
        const fst_arc *span = &line->segments.lattice.arcs[paths.arcs[best.items[i]].input];
        if (span->input == CR_SPAN) {
            *spans++ = *span;
        }
    }
    return -best.score;
}

float cr_text_loss(const cr_line *line, const char *text, const cr_extents *extents, float scale,
                   cr_arena *arena) {
    fst_graph paths = paths_of(line, text, extents, arena);
    float *gradient = CR_ZEROS(arena, float, paths.arc_count);
    float score = fst_forward_backward(&paths, -scale, gradient, arena);
    for (int i = 0; line->gradient && i < paths.arc_count; i++) {
        line->segments.gradient[paths.arcs[i].input] += gradient[i];
        if (paths.arcs[i].output >= 0) {
            line->gradient[paths.arcs[i].output] += gradient[i];
        }
    }
    return -score;
}
