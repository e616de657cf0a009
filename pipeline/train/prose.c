// A state is the last few letters. A common continuation has an arc, with its discounted share; the
// rest of the mass leaves by an arc that reads nothing, for the state that forgets the first
// letter.
#include "pipeline/train/prose.h"

#include "pipeline/stages/alphabet.h"
#include "pipeline/stages/spelling.h"
#include "pipeline/synth/forms/wording.h"

#include <string.h>

enum { ORDER = 5, LEAST_COUNT = 14, GENERATED_LINES = 20000, ROOT = 0, SPACE = 1, NONE = -1 };

constexpr float KEPT = 0.9F; // of a continuation's share; names break any spelling
// The recognizer has learned some spelling itself, so the n-gram counts for less than its due.
constexpr float WEIGHT = 0.28F;
constexpr float LETTER_BONUS = 0.6F; // keeps a long reading from losing to a short one
constexpr float UNSEEN = -6;         // log probability of a digit or a rare sign

static const char COUNTED[] = "abcdefghijklmnopqrstuvwxyz .,-'&";

typedef struct {
    int letter, length, count;
    int first_child, next_sibling;
    int shorter; // without its first letter
    int state;
} gram;

typedef struct {
    gram *grams;
    int count, capacity;
    cr_arena *arena;
} tree;

static int child_of(tree *t, int parent, int letter) {
    int at = t->grams[parent].first_child;
    while (at != NONE && t->grams[at].letter != letter) {
        at = t->grams[at].next_sibling;
    }
    if (at == NONE) {
        int shorter = parent == ROOT ? ROOT : child_of(t, t->grams[parent].shorter, letter);
        t->grams = cr_arena_grow(t->arena, t->grams, t->count, &t->capacity, sizeof(gram));
        gram *above = &t->grams[parent];
        at = t->count++;
        t->grams[at] =
            (gram){letter, above->length + 1, 0, NONE, above->first_child, shorter, NONE};
        above->first_child = at;
    }
    return at;
}

static int context_after(const tree *t, int at) {
    return t->grams[at].length < ORDER ? at : t->grams[at].shorter;
}

// A line starts after a space and ends with one.
static void count_line(tree *t, const char *utf8) {
    const char *text = cr_to_alphabet(utf8, t->arena);
    t->grams[SPACE].count++;
    for (int i = 0, at = SPACE, length = text ? (int)strlen(text) : -1; i <= length; i++) {
        int letter = i < length ? cr_lower_case(text[i]) : ' ';
        at = strchr(COUNTED, letter) ? child_of(t, context_after(t, at), letter) : ROOT;
        for (int seen = at; seen != ROOT; seen = t->grams[seen].shorter) {
            t->grams[seen].count++;
        }
        t->grams[ROOT].count++;
    }
}

static void count_generated(tree *t) {
    synth_lexicon *lexicon = synth_lexicon_open();
    cr_random random = cr_random_stream(0, 0);
    for (int i = 0; i < GENERATED_LINES; i++) {
        count_line(t, synth_say_payee(i % 3 ? CR_PAGE_US : CR_PAGE_INDIA, &random).text);
        count_line(t, synth_say_text(lexicon, 40, &random).text);
    }
    synth_lexicon_free(lexicon);
}

static float score_of(float share) {
    return WEIGHT * logf(share);
}

static void add_arcs(fst_builder *builder, const tree *t, const gram *from) {
    float left = 1;
    for (int at = from->first_child; at != NONE; at = t->grams[at].next_sibling) {
        const gram *next = &t->grams[at];
        if (next->count >= LEAST_COUNT) {
            float share = KEPT * (float)next->count / (float)from->count;
            fst_add_arc(builder,
                        (fst_arc){from->state, t->grams[context_after(t, at)].state, next->letter,
                                  next->letter, score_of(share) + LETTER_BONUS});
            left -= share;
        }
    }
    if (from->length) {
        fst_add_arc(builder, (fst_arc){from->state, t->grams[from->shorter].state, FST_EPSILON,
                                       FST_EPSILON, score_of(left)});
    }
}

// `plain` says which other characters there are, and what each writes.
static fst_graph grammar_of(tree *t, const fst_graph *plain, cr_arena *arena) {
    fst_builder builder = {.arena = arena};
    t->grams[SPACE].state = fst_add_node(&builder, 0);
    for (gram *g = t->grams; g < t->grams + t->count; g++) {
        if (g->state == NONE && g->length < ORDER && g->count >= LEAST_COUNT) {
            g->state = fst_add_node(&builder, 0);
        }
    }
    for (const gram *g = t->grams; g < t->grams + t->count; g++) {
        if (g->state != NONE) {
            add_arcs(&builder, t, g);
        }
    }
    int root = t->grams[ROOT].state;
    for (const fst_arc *arc = plain->arcs; arc < plain->arcs + plain->first[1]; arc++) {
        if (!strchr(COUNTED, arc->input)) {
            fst_add_arc(&builder, (fst_arc){root, root, arc->input, arc->output,
                                            WEIGHT * UNSEEN + LETTER_BONUS});
        }
    }
    return fst_finish(&builder);
}

void cr_count_prose(cr_model *model, const cr_example *const *examples, int count,
                    cr_arena *arena) {
    cr_arena_mark mark = cr_arena_here(arena);
    tree t = {.arena = arena};
    t.grams = cr_arena_grow(arena, nullptr, 0, &t.capacity, sizeof(gram));
    t.grams[t.count++] = (gram){.first_child = NONE, .state = NONE};
    child_of(&t, ROOT, ' ');
    count_generated(&t);
    for (int i = 0; i < count; i++) {
        const char *text = examples[i]->label.values[CR_LABEL_TEXT];
        if (text) {
            count_line(&t, text);
        }
    }
    model->prose.graph =
        grammar_of(&t, &model->grammars[CR_GRAMMAR_TEXT].written, &model->weights.memory);
    cr_arena_rewind(arena, mark);
}
