// Pairs of nodes are expanded in the order of their left node. Between two matches the right's
// epsilons must come before the left's, so that no path is counted twice.
#include "fst/compose.h"

#include "base/common.h"

#include <string.h>

enum { NONE = -1, ACTIVE_PAIRS = 5 }; // at a left node, for each unit of the beam

typedef struct {
    int left, right;
    bool left_moved; // by an epsilon, since the last match
    float score;     // of the best path here so far
    int next_waiting;
    int first_arc, end_arc, last_incoming;
    int number; // in the result
} pair;

typedef struct {
    int from, to, next_incoming;
    fst_origin origin;
} link;

typedef struct {
    const fst_graph *left, *right;
    cr_arena *arena;
    pair *pairs;
    link *links;
    int pair_count, pair_capacity, link_count, link_capacity;
    int *slots, slot_count; // a hash table of pairs
    int *waiting;           // for each left node, a list of pairs to expand
    float *best;            // for each left node
    int earliest, furthest; // left nodes that may have pairs waiting
    float least;
    int *queue, queue_count, queue_capacity;
    int with_output[FST_LABELS], *next_with_output; // the current left node's arcs, by label
    float best_with_output[FST_LABELS];             // and the best of their weights
} search;

static int *find_slot(const search *s, int left, int right, bool left_moved) {
    uint32_t hash = ((uint32_t)left * 0x9e3779b1U + (uint32_t)right * 2 + left_moved) * 0x85ebca6bU;
    for (uint32_t at = hash ^ hash >> 15;; at++) {
        int *slot = &s->slots[at & (uint32_t)(s->slot_count - 1)];
        if (*slot == NONE) {
            return slot;
        }
        const pair *there = &s->pairs[*slot];
        if (there->left == left && there->right == right && there->left_moved == left_moved) {
            return slot;
        }
    }
}

static int *list_of_none(int count, cr_arena *arena) {
    return memset(CR_TAKE(arena, int, count), 0xff, sizeof(int) * count);
}

static int reach(search *s, int left, int right, bool left_moved, float score) {
    if (2 * s->pair_count >= s->slot_count) {
        s->slot_count = cr_max(4 * s->slot_count, 2048);
        s->slots = list_of_none(s->slot_count, s->arena);
        for (int i = 0; i < s->pair_count; i++) {
            *find_slot(s, s->pairs[i].left, s->pairs[i].right, s->pairs[i].left_moved) = i;
        }
    }
    int *slot = find_slot(s, left, right, left_moved);
    if (*slot == NONE) {
        s->pairs =
            cr_arena_grow(s->arena, s->pairs, s->pair_count, &s->pair_capacity, sizeof(pair));
        *slot = s->pair_count++;
        s->pairs[*slot] =
            (pair){left, right, left_moved, score, s->waiting[left], 0, 0, NONE, NONE};
        s->waiting[left] = *slot;
        s->earliest = cr_min(s->earliest, left);
        s->furthest = cr_max(s->furthest, left);
    }
    s->pairs[*slot].score = cr_maxf(s->pairs[*slot].score, score);
    s->best[left] = cr_maxf(s->best[left], score);
    return *slot;
}

static inline void follow(search *s, int from, fst_origin origin, bool left_moved) {
    const pair *here = &s->pairs[from];
    const fst_arc *left = origin.left == NONE ? nullptr : &s->left->arcs[origin.left];
    const fst_arc *right = origin.right == NONE ? nullptr : &s->right->arcs[origin.right];
    float score = here->score + (left ? left->weight : 0) + (right ? right->weight : 0);
    if (score < s->least) {
        return;
    }
    int to =
        reach(s, left ? left->to : here->left, right ? right->to : here->right, left_moved, score);
    if (s->link_count == s->link_capacity) {
        s->links =
            cr_arena_grow(s->arena, s->links, s->link_count, &s->link_capacity, sizeof(link));
    }
    s->links[s->link_count] = (link){from, to, s->pairs[to].last_incoming, origin};
    s->pairs[to].last_incoming = s->link_count++;
}

static void expand(search *s, int from) {
    pair here = s->pairs[from];
    const fst_graph *right = s->right;
    int first_link = s->link_count;
    bool has_epsilon = false, can_stay = right->finals[here.right] > FST_NEVER;
    for (int r = right->first[here.right]; r < right->first[here.right + 1]; r++) {
        int label = right->arcs[r].input;
        has_epsilon |= label == FST_EPSILON;
        can_stay |= label != FST_EPSILON;
        if (label != FST_EPSILON) {
            if (here.score + s->best_with_output[label] + right->arcs[r].weight < s->least) {
                continue;
            }
            for (int l = s->with_output[label]; l != NONE; l = s->next_with_output[l]) {
                follow(s, from, (fst_origin){l, r}, false);
            }
        } else if (!here.left_moved) {
            follow(s, from, (fst_origin){NONE, r}, false);
        }
    }
    for (int l = s->with_output[FST_EPSILON]; can_stay && l != NONE; l = s->next_with_output[l]) {
        follow(s, from, (fst_origin){l, NONE}, has_epsilon);
    }
    s->pairs[from].first_arc = first_link;
    s->pairs[from].end_arc = s->link_count;
}

static float least_score(const search *s, int node, float beam) {
    if (beam == FST_NO_BEAM) {
        return FST_NEVER;
    }
    float best = FST_NEVER;
    for (int ahead = node; ahead <= s->furthest; ahead++) {
        best = cr_maxf(best, s->best[ahead]);
    }
    enum { STEPS = 32 };
    int counts[STEPS] = {}, kept = 0, step = 0;
    for (int i = s->waiting[node]; i != NONE; i = s->pairs[i].next_waiting) {
        float below = (best - s->pairs[i].score) / beam;
        if (below < 1) {
            counts[(int)(below * STEPS)]++;
        }
    }
    while (step < STEPS && (float)kept < ACTIVE_PAIRS * beam) {
        kept += counts[step++];
    }
    return best - beam * step / STEPS;
}

static void enqueue(search *s, int index) {
    s->queue = cr_arena_grow(s->arena, s->queue, s->queue_count, &s->queue_capacity, sizeof(int));
    s->queue[s->queue_count++] = index;
}

// The right's epsilons join pairs of one left node. A pair must have its best score before it is
// expanded, or the beam would judge all that follows it by a worse path.
static void settle_scores(search *s, int node) {
    const fst_graph *right = s->right;
    s->queue_count = 0;
    for (int i = s->waiting[node]; i != NONE; i = s->pairs[i].next_waiting) {
        if (!s->pairs[i].left_moved && s->pairs[i].score >= s->least) {
            enqueue(s, i);
        }
    }
    for (int done = 0; done < s->queue_count; done++) {
        pair here = s->pairs[s->queue[done]];
        const fst_arc *end = right->arcs + right->first[here.right + 1];
        for (const fst_arc *arc = right->arcs + right->first[here.right]; arc < end; arc++) {
            if (arc->input == FST_EPSILON && here.score + arc->weight >= s->least) {
                int to = reach(s, node, arc->to, false, FST_NEVER);
                if (here.score + arc->weight > s->pairs[to].score) {
                    s->pairs[to].score = here.score + arc->weight;
                    enqueue(s, to);
                }
            }
        }
    }
}

static void expand_node(search *s, int node, float beam) {
    const fst_graph *left = s->left;
    for (int l = left->first[node + 1] - 1; l >= left->first[node]; l--) {
        int label = left->arcs[l].output;
        s->next_with_output[l] = s->with_output[label];
        s->with_output[label] = l;
        s->best_with_output[label] = cr_maxf(s->best_with_output[label], left->arcs[l].weight);
    }
    s->least = least_score(s, node, beam);
    if (beam != FST_NO_BEAM) {
        settle_scores(s, node);
    }
    while (s->waiting[node] != NONE) {
        int from = s->waiting[node];
        s->waiting[node] = s->pairs[from].next_waiting;
        if (s->pairs[from].score >= s->least) {
            expand(s, from);
        }
    }
    for (int l = left->first[node]; l < left->first[node + 1]; l++) {
        s->with_output[left->arcs[l].output] = NONE;
        s->best_with_output[left->arcs[l].output] = FST_NEVER;
    }
}

static float final_weight(const search *s, const pair *at) {
    return s->left->finals[at->left] + s->right->finals[at->right];
}

enum { LIVE = -2, VISITED = -3 };

// Marks the pairs from which an end can be reached, and counts them and their arcs.
static int mark_live(search *s, int *stack, int *arcs) {
    int count = 0;
    for (int i = 0; i < s->pair_count; i++) {
        if (final_weight(s, &s->pairs[i]) > FST_NEVER) {
            s->pairs[i].number = LIVE;
            stack[count++] = i;
        }
    }
    for (int done = 0; done < count; done++) {
        for (int i = s->pairs[stack[done]].last_incoming; i != NONE;
             i = s->links[i].next_incoming) {
            ++*arcs;
            if (s->pairs[s->links[i].from].number == NONE) {
                s->pairs[s->links[i].from].number = LIVE;
                stack[count++] = s->links[i].from;
            }
        }
    }
    return count;
}

// Lists the live pairs in reverse order of leaving a depth-first search: a topological order.
static int *number_live(search *s, int *stack, int count) {
    int *order = CR_TAKE(s->arena, int, count), *cursors = CR_TAKE(s->arena, int, count), depth = 0;
    stack[0] = 0;
    cursors[0] = s->pairs[0].first_arc;
    s->pairs[0].number = VISITED;
    while (depth >= 0) {
        pair *here = &s->pairs[stack[depth]];
        if (cursors[depth] == here->end_arc) {
            here->number = --count;
            order[count] = stack[depth--];
            continue;
        }
        int to = s->links[cursors[depth]++].to;
        if (s->pairs[to].number == LIVE) {
            s->pairs[to].number = VISITED;
            stack[++depth] = to;
            cursors[depth] = s->pairs[to].first_arc;
        }
    }
    return order;
}

static fst_graph collect(search *s, cr_arena *arena) {
    int *stack = CR_TAKE(s->arena, int, s->pair_count), arcs = 0;
    fst_graph result = {.node_count = mark_live(s, stack, &arcs)};
    if (!result.node_count) {
        return result;
    }
    const int *order = number_live(s, stack, result.node_count);
    result.first = CR_TAKE(arena, int, result.node_count + 1);
    result.finals = CR_TAKE(arena, float, result.node_count);
    result.arcs = CR_TAKE(arena, fst_arc, arcs);
    result.origins = CR_TAKE(arena, fst_origin, arcs);
    for (int node = 0; node < result.node_count; node++) {
        const pair *here = &s->pairs[order[node]];
        result.first[node] = result.arc_count;
        result.finals[node] = final_weight(s, here);
        for (const link *l = s->links + here->first_arc; l < s->links + here->end_arc; l++) {
            fst_arc arc = {node, s->pairs[l->to].number, FST_EPSILON, FST_EPSILON, 0};
            if (arc.to == NONE) {
                continue;
            }
            if (l->origin.left != NONE) {
                arc.input = s->left->arcs[l->origin.left].input;
                arc.weight += s->left->arcs[l->origin.left].weight;
            }
            if (l->origin.right != NONE) {
                arc.output = s->right->arcs[l->origin.right].output;
                arc.weight += s->right->arcs[l->origin.right].weight;
            }
            result.origins[result.arc_count] = l->origin;
            result.arcs[result.arc_count++] = arc;
        }
    }
    result.first[result.node_count] = result.arc_count;
    return result;
}

fst_graph fst_compose(const fst_graph *left, const fst_graph *right, float beam, cr_arena *arena) {
    if (!left->node_count || !right->node_count) {
        return (fst_graph){};
    }
    search s = {.left = left, .right = right, .arena = cr_arena_scratch(arena)};
    s.links = cr_arena_grow(s.arena, nullptr, 0, &s.link_capacity, sizeof(link));
    s.waiting = list_of_none(left->node_count, s.arena);
    s.next_with_output = CR_TAKE(s.arena, int, left->arc_count);
    memset(s.with_output, 0xff, sizeof s.with_output);
    for (int label = 0; label < FST_LABELS; label++) {
        s.best_with_output[label] = FST_NEVER;
    }
    s.best = CR_TAKE(s.arena, float, left->node_count);
    for (int node = 0; node < left->node_count; node++) {
        s.best[node] = FST_NEVER;
    }
    reach(&s, 0, 0, false, 0);
    while (s.earliest <= s.furthest) {
        if (s.waiting[s.earliest] == NONE) {
            s.earliest++;
        } else {
            expand_node(&s, s.earliest, beam);
        }
    }
    return collect(&s, arena);
}

void fst_compose_backward(const fst_graph *result, const float *gradient, float *left_gradient,
                          float *right_gradient) {
    for (int i = 0; i < result->arc_count; i++) {
        if (left_gradient && result->origins[i].left != NONE) {
            left_gradient[result->origins[i].left] += gradient[i];
        }
        if (right_gradient && result->origins[i].right != NONE) {
            right_gradient[result->origins[i].right] += gradient[i];
        }
    }
}
