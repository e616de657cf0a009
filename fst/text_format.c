// As for fstcompile, four columns are a transducer's arc; but in a file that has arcs of three
// columns, or where the fourth is no label, they are an acceptor's arc and its cost.
#include "fst/grammar.h"
#include "fst/openfst.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_COLUMNS = 5, MAX_WORD = 32, NO_LABEL = -1 };

typedef struct {
    int count;
    char words[MAX_COLUMNS + 1][MAX_WORD];
} row;

static const char *split_line(const char *at, row *columns) {
    static const char BLANKS[] = " \t\r";
    memset(columns, 0, sizeof *columns);
    for (at += strspn(at, BLANKS); *at && *at != '\n'; at += strspn(at, BLANKS)) {
        size_t length = strcspn(at, " \t\r\n");
        if (columns->count <= MAX_COLUMNS) {
            memcpy(columns->words[columns->count++], at, length < MAX_WORD ? length : MAX_WORD - 1);
        }
        at += length;
    }
    return at + (*at == '\n');
}

static int label_of(const char *word) {
    if (strcmp(word, "<eps>") == 0 || strcmp(word, "<epsilon>") == 0) {
        return FST_EPSILON;
    }
    if (strcmp(word, "<space>") == 0) {
        return ' ';
    }
    return word[0] > ' ' && word[0] < 127 && !word[1] ? word[0] : NO_LABEL;
}

// Node 0 is ours, and leads to the start; -1 if the word is no state.
static int node_of(fst_builder *builder, const char *word) {
    char *end;
    long state = strtol(word, &end, 10);
    if (*end || state < 0 || state >= FST_MAX_GRAMMAR_NODES) {
        return -1;
    }
    while (builder->graph.node_count <= state + 1) {
        fst_add_node(builder, FST_NEVER);
    }
    return (int)state + 1;
}

// Returns what is wrong with the row, or nullptr.
static const char *add_row(fst_builder *builder, const row *columns, bool acceptor) {
    bool is_arc = columns->count > 2;
    bool has_output = columns->count == 5 ||
                      (columns->count == 4 && !acceptor && label_of(columns->words[3]) != NO_LABEL);
    char *end;
    float cost = strtof(columns->words[is_arc ? 3 + has_output : 1], &end);
    fst_arc arc = {node_of(builder, columns->words[0]), 0, 0, 0, -cost};
    if (is_arc) {
        arc.to = node_of(builder, columns->words[1]);
        arc.input = label_of(columns->words[2]);
        arc.output = label_of(columns->words[2 + has_output]);
    }
    if (arc.from < 0 || arc.to < 0) {
        return "a state is a whole number from 0 to 199999";
    }
    if (columns->count > MAX_COLUMNS) {
        return "more than five columns";
    }
    if (arc.input == NO_LABEL || arc.output == NO_LABEL) {
        return "a label is one ASCII character, <space> or <eps>";
    }
    if (*end || !(fabsf(cost) < 1000)) {
        return "a cost is a number between -1000 and 1000";
    }
    if (!builder->graph.arc_count) {
        fst_add_arc(builder, (fst_arc){0, arc.from, FST_EPSILON, FST_EPSILON, 0});
    }
    if (is_arc) {
        fst_add_arc(builder, arc);
    } else {
        builder->graph.finals[arc.from] = -cost;
    }
    return nullptr;
}

bool fst_parse_text(const char *source, fst_graph *grammar, cr_arena *arena, cr_error *error) {
    row columns;
    bool acceptor = false;
    for (const char *at = source; *at && !acceptor;) {
        at = split_line(at, &columns);
        acceptor = columns.count == 3;
    }
    fst_builder builder = {.arena = arena};
    fst_add_node(&builder, FST_NEVER);
    for (int line = 1; *source; line++) {
        source = split_line(source, &columns);
        const char *problem = columns.count ? add_row(&builder, &columns, acceptor) : nullptr;
        if (problem) {
            return cr_fail(error, "line %d: %s", line, problem);
        }
    }
    *grammar = fst_finish(&builder);
    return true;
}
