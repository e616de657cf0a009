// A listed name competes with "some other name". How badly it may fit grows with the recognizer's
// own doubt about the line: clear print must match to the letter, and a scrawl need not.
#include "pipeline/stages/payees.h"

#include "base/common.h"
#include "base/file.h"
#include "fst/compose.h"
#include "fst/paths.h"
#include "pipeline/stages/alphabet.h"
#include "pipeline/stages/spelling.h"

#include <stdlib.h>

enum { MAX_LIST_BYTES = 16 << 20, RIVALS = 4 };

constexpr float EDIT = -7;
constexpr float DEPTH = 14;
constexpr float BEAM = 18;
// Log scores; the second is for each unit of doubt.
constexpr float CLEAR_ALLOWANCE = 6.5F;
constexpr float DOUBT_ALLOWANCE = 4;

typedef struct {
    const char *key;
    int number;
} entry;

static bool counts(int character) {
    return (character >= 'a' && character <= 'z') || (character >= '0' && character <= '9');
}

static int by_key(const void *a, const void *b) {
    const entry *left = a, *right = b;
    int order = strcmp(left->key, right->key);
    return order ? order : left->number - right->number;
}

enum { ROOT, END };

// The entries that share their first `depth` characters.
typedef struct {
    int first, end, depth;
} branch;

static void add_arcs(fst_builder *builder, int node, const entry *entries, branch *branches) {
    branch here = branches[node];
    if (!entries[here.first].key[here.depth]) { // of names alike to the letter, the first listed
        fst_add_arc(builder, (fst_arc){node, END, FST_EPSILON, entries[here.first].number + 1, 0});
    }
    fst_add_arc(builder, (fst_arc){node, node, FST_ANY, FST_EPSILON, EDIT});
    for (int first = here.first, next = first; first < here.end; first = next) {
        int letter = (unsigned char)entries[first].key[here.depth];
        while (next < here.end && entries[next].key[here.depth] == letter) {
            next++;
        }
        if (letter) {
            int child = fst_add_node(builder, FST_NEVER);
            branches[child] = (branch){first, next, here.depth + 1};
            fst_add_arc(builder, (fst_arc){node, child, letter, FST_EPSILON, 0});
            fst_add_arc(builder, (fst_arc){node, child, FST_ANY, FST_EPSILON, EDIT});
            fst_add_arc(builder, (fst_arc){node, child, FST_EPSILON, FST_EPSILON, EDIT});
        }
    }
}

// Sized beforehand and built breadth first, so that the arcs of a long list are never copied.
static fst_graph tree_of(const entry *sorted, int count, cr_arena *arena) {
    enum { ARCS_A_NODE = 4 };
    int nodes = END + 1;
    for (int i = 0; i < count; i++) {
        const char *key = sorted[i].key, *before = i ? sorted[i - 1].key : "";
        for (; *key && *key == *before; key++) {
            before++;
        }
        nodes += (int)strlen(key);
    }
    fst_builder builder = {
        .arena = arena, .node_capacity = nodes, .arc_capacity = ARCS_A_NODE * nodes + count};
    builder.graph.finals = CR_TAKE(arena, float, builder.node_capacity);
    builder.graph.arcs = CR_TAKE(arena, fst_arc, builder.arc_capacity);
    cr_arena_mark mark = cr_arena_here(arena);
    branch *branches = CR_TAKE(arena, branch, nodes);
    branches[fst_add_node(&builder, FST_NEVER)] = (branch){0, count, 0};
    fst_add_node(&builder, 0);
    for (int node = ROOT; node < builder.graph.node_count; node++) {
        if (node != END) {
            add_arcs(&builder, node, sorted, branches);
        }
    }
    cr_arena_rewind(arena, mark);
    return fst_finish(&builder);
}

static char *trimmed(char *line) {
    line += strspn(line, " \t");
    for (char *end = strchr(line, 0); end > line && (end[-1] == ' ' || end[-1] == '\t');) {
        *--end = 0;
    }
    return line;
}

bool cr_payees_read(const char *path, cr_payees *payees, cr_arena *arena, cr_error *error) {
    char *text = cr_file_read_text(path, MAX_LIST_BYTES, arena, error);
    entry *entries = nullptr;
    int capacity = 0, name_capacity = 0;
    *payees = (cr_payees){};
    for (int line = 1; text && *text; line++) {
        char *name = text;
        text += strcspn(text, "\r\n");
        size_t ending = text[0] == '\r' && text[1] == '\n' ? 2 : *text != 0;
        *text = 0;
        text += ending;
        name = trimmed(name);
        char *key = cr_to_alphabet(name, arena), *end = key;
        if (!key || strlen(name) >= CR_MAX_VALUE) {
            return cr_fail(error, "%s: line %d: %s", path, line,
                           key ? "a name is at most 255 bytes"
                               : "not UTF-8; save the file as that");
        }
        for (const char *c = key; *c; c++) {
            *end = (char)cr_lower_case(*c);
            end += counts(*end);
        }
        *end = 0;
        if (*key) {
            entries = cr_arena_grow(arena, entries, payees->count, &capacity, sizeof *entries);
            payees->names =
                cr_arena_grow(arena, payees->names, payees->count, &name_capacity, sizeof(char *));
            entries[payees->count] = (entry){key, payees->count};
            payees->names[payees->count++] = name;
        }
    }
    if (!entries) {
        return text && cr_fail(error, "%s: the list has no names", path);
    }
    qsort(entries, (size_t)payees->count, sizeof *entries, by_key);
    payees->tree = tree_of(entries, payees->count, arena);
    return true;
}

// The line's lattice with spaces and punctuation silent.
static fst_graph letters_of(const cr_line *line, bool wild, cr_arena *arena) {
    fst_graph lattice = cr_character_lattice(line, DEPTH, wild, arena);
    for (fst_arc *arc = lattice.arcs; arc < lattice.arcs + lattice.arc_count; arc++) {
        arc->output = counts(arc->output) || arc->output == FST_ANY ? arc->output : FST_EPSILON;
    }
    return lattice;
}

static cr_payee_match match_look(const cr_payees *payees, const cr_look *look, cr_arena *arena) {
    fst_graph plain = letters_of(&look->line, false, arena);
    fst_graph wild = letters_of(&look->line, true, arena);
    fst_graph listed = fst_compose(&wild, &payees->tree, BEAM, arena);
    fst_sequence best[RIVALS];
    float doubt = fst_best_outputs(&plain, RIVALS, best, arena) ? -best[0].score : 0;
    float other = -CLEAR_ALLOWANCE - DOUBT_ALLOWANCE * doubt;
    if (!fst_best_outputs(&listed, RIVALS, best, arena) || best[0].score < other) {
        return (cr_payee_match){};
    }
    return (cr_payee_match){payees->names[best[0].items[0] - 1],
                            expf(best[0].score - fst_log_add(fst_forward(&listed, arena), other))};
}

cr_payee_match cr_payees_match(const cr_payees *payees, const cr_field *field) {
    cr_payee_match best = {};
    cr_payee_match matches[CR_MAX_LOOKS];
    for (int i = 0; i < field->look_count; i++) {
        cr_arena_mark mark = cr_arena_here(field->arena);
        matches[i] = match_look(payees, field->looks[i], field->arena);
        matches[i].confidence *= expf(field->looks[i]->prior);
        cr_arena_rewind(field->arena, mark);
        cr_payee_match sum = {matches[i].name, 0};
        for (int k = 0; k <= i; k++) {
            sum.confidence += matches[k].name == sum.name ? matches[k].confidence : 0;
        }
        best = sum.confidence > best.confidence ? sum : best;
    }
    return best;
}
