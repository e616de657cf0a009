#include "fst/paths.h"

#include <string.h>

// Paths this far below the total change no float.
constexpr float NEGLIGIBLE = -18;

static float *scores_of_never(int count, cr_arena *arena) {
    float *scores = CR_TAKE(arena, float, count);
    for (int i = 0; i < count; i++) {
        scores[i] = FST_NEVER;
    }
    return scores;
}

float *fst_scores_to_end(const fst_graph *lattice, cr_arena *arena) {
    float *scores = CR_TAKE(arena, float, lattice->node_count);
    for (int node = lattice->node_count - 1; node >= 0; node--) {
        const fst_arc *begin = lattice->arcs + lattice->first[node];
        const fst_arc *end = lattice->arcs + lattice->first[node + 1];
        float best = lattice->finals[node];
        for (const fst_arc *arc = begin; arc < end; arc++) {
            float score = arc->weight + scores[arc->to];
            best = score > best ? score : best;
        }
        float sum = lattice->finals[node] > FST_NEVER ? expf(lattice->finals[node] - best) : 0;
        for (const fst_arc *arc = begin; arc < end; arc++) {
            float below = arc->weight + scores[arc->to] - best;
            sum += below == 0 ? 1 : below > NEGLIGIBLE ? expf(below) : 0;
        }
        scores[node] = sum > 1 ? best + logf(sum) : best;
    }
    return scores;
}

float *fst_scores_from_start(const fst_graph *lattice, cr_arena *arena) {
    float *scores = scores_of_never(lattice->node_count + 1, arena);
    scores[0] = 0;
    for (int i = 0; i < lattice->arc_count; i++) {
        const fst_arc *arc = &lattice->arcs[i];
        scores[arc->to] = fst_log_add(scores[arc->to], scores[arc->from] + arc->weight);
    }
    return scores;
}

float fst_forward(const fst_graph *lattice, cr_arena *arena) {
    return lattice->node_count ? fst_scores_to_end(lattice, arena)[0] : FST_NEVER;
}

// The paths' shares flow from the start, and split at each node.
float fst_forward_backward(const fst_graph *lattice, float scale, float *gradient,
                           cr_arena *arena) {
    const float *ahead = fst_scores_to_end(lattice, arena);
    if (!lattice->node_count || ahead[0] == FST_NEVER) {
        return FST_NEVER;
    }
    float *shares = CR_ZEROS(arena, float, lattice->node_count);
    shares[0] = 1;
    for (int node = 0; node < lattice->node_count; node++) {
        for (int i = lattice->first[node]; shares[node] > 1e-9F && i < lattice->first[node + 1];
             i++) {
            const fst_arc *arc = &lattice->arcs[i];
            float below = arc->weight + ahead[arc->to] - ahead[node];
            if (below > NEGLIGIBLE) {
                float share = shares[node] * expf(below);
                shares[arc->to] += share;
                gradient[i] += scale * share;
            }
        }
    }
    return ahead[0];
}

fst_sequence fst_viterbi(const fst_graph *lattice, cr_arena *arena) {
    float *scores = scores_of_never(lattice->node_count + 1, arena);
    int *next = CR_TAKE(arena, int, lattice->node_count);
    for (int node = lattice->node_count - 1; node >= 0; node--) {
        scores[node] = lattice->finals[node];
        next[node] = -1;
        for (int i = lattice->first[node]; i < lattice->first[node + 1]; i++) {
            float score = lattice->arcs[i].weight + scores[lattice->arcs[i].to];
            if (score > scores[node]) {
                scores[node] = score;
                next[node] = i;
            }
        }
    }
    fst_sequence path = {scores[0], 0, CR_TAKE(arena, int, lattice->node_count)};
    for (int arc = lattice->node_count ? next[0] : -1; arc >= 0;
         arc = next[lattice->arcs[arc].to]) {
        path.items[path.count++] = arc;
    }
    return path;
}

void fst_viterbi_backward(const fst_sequence *path, float scale, float *gradient) {
    for (int i = 0; i < path->count; i++) {
        gradient[path->items[i]] += scale;
    }
}

// An output so far: `before`, then `label` unless that is epsilon.
typedef struct prefix {
    uint64_t hash;
    float score;
    int label;
    const struct prefix *before;
} prefix;

typedef struct {
    prefix *items;
    int count;
} shortlist;

static void offer(shortlist *list, int wanted, prefix offered, cr_arena *arena) {
    if (!list->items) {
        list->items = CR_TAKE(arena, prefix, wanted);
    }
    int worst = 0;
    for (int i = 0; i < list->count; i++) {
        if (list->items[i].hash == offered.hash) {
            list->items[i].score = fst_log_add(list->items[i].score, offered.score);
            return;
        }
        worst = list->items[i].score < list->items[worst].score ? i : worst;
    }
    if (list->count < wanted) {
        list->items[list->count++] = offered;
    } else if (offered.score > list->items[worst].score) {
        list->items[worst] = offered;
    }
}

static prefix extend(const prefix *before, int label, float weight) {
    prefix longer = *before;
    longer.score += weight;
    if (label != FST_EPSILON) {
        longer.hash = (before->hash + (uint64_t)label) * 0x9e3779b97f4a7c15U;
        longer.hash ^= longer.hash >> 29;
        longer.label = label;
        longer.before = before;
    }
    return longer;
}

static fst_sequence spell(const prefix *last, cr_arena *arena) {
    fst_sequence sequence = {.score = last->score};
    for (const prefix *at = last; at->before; at = at->before) {
        sequence.count++;
    }
    sequence.items = CR_TAKE(arena, int, sequence.count);
    for (int i = sequence.count - 1; last->before; i--, last = last->before) {
        sequence.items[i] = last->label;
    }
    return sequence;
}

int fst_best_outputs(const fst_graph *lattice, int wanted, fst_sequence *outputs, cr_arena *arena) {
    const float *ahead = fst_scores_to_end(lattice, arena);
    if (!lattice->node_count || ahead[0] == FST_NEVER) {
        return 0;
    }
    float least = fst_viterbi(lattice, arena).score + NEGLIGIBLE;
    shortlist *lists = CR_ZEROS(arena, shortlist, lattice->node_count), ended = {};
    offer(&lists[0], wanted, (prefix){.hash = 1}, arena);
    for (int node = 0; node < lattice->node_count; node++) {
        for (int k = 0; k < lists[node].count; k++) {
            const prefix *here = &lists[node].items[k];
            if (here->score + lattice->finals[node] > least) {
                offer(&ended, wanted, extend(here, FST_EPSILON, lattice->finals[node]), arena);
            }
            for (int i = lattice->first[node]; i < lattice->first[node + 1]; i++) {
                const fst_arc *arc = &lattice->arcs[i];
                if (here->score + arc->weight + ahead[arc->to] > least) {
                    offer(&lists[arc->to], wanted, extend(here, arc->output, arc->weight), arena);
                }
            }
        }
    }
    for (int i = 0; i < ended.count; i++) {
        int place = i;
        for (; place > 0 && outputs[place - 1].score < ended.items[i].score; place--) {
            outputs[place] = outputs[place - 1];
        }
        outputs[place] = spell(&ended.items[i], arena);
    }
    return ended.count;
}
