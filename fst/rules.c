// Recursive descent that builds as it goes: each part starts at a given node and returns its last.
// A rule is parsed again wherever it is used.
#include "fst/grammar.h"
#include "fst/openfst.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RULES = 128, MAX_DEPTH = 64, MAX_LITERAL = 64 };

constexpr float WRONG_LETTER = -5;
constexpr float MISSING_LETTER = -5.5F;
constexpr float EXTRA_LETTER = -5.25F;

typedef struct {
    const char *name, *body;
    size_t length;
} rule;

typedef struct {
    const char *at, *problem, *problem_at;
    fst_builder builder;
    rule rules[MAX_RULES];
    int rule_count, depth;
} parser;

static void complain(parser *p, const char *problem) {
    if (!p->problem) {
        p->problem = problem;
        p->problem_at = p->at;
    }
}

static char peek(parser *p) {
    while (isspace((unsigned char)*p->at) || *p->at == '#') {
        p->at += *p->at == '#' ? strcspn(p->at, "\n") : 1;
    }
    return p->problem ? '\0' : *p->at;
}

static bool take(parser *p, char wanted) {
    bool there = peek(p) == wanted;
    p->at += there;
    return there;
}

static void join(parser *p, int from, int to) {
    fst_add_arc(&p->builder, (fst_arc){from, to, FST_EPSILON, FST_EPSILON, 0});
}

static int step(parser *p, int from, int input, int output, float weight) {
    int to = fst_add_node(&p->builder, FST_NEVER);
    fst_add_arc(&p->builder, (fst_arc){from, to, input, output, weight});
    return to;
}

static int literal(parser *p, char closer, char *bytes) {
    int length = 0;
    while (*p->at && *p->at != closer && length < MAX_LITERAL) {
        bool escaped = p->at[0] == '\\' && p->at[1] == 'x' && isxdigit((unsigned char)p->at[2]) &&
                       isxdigit((unsigned char)p->at[3]);
        bytes[length++] =
            escaped ? (char)strtol((char[]){p->at[2], p->at[3], 0}, nullptr, 16) : *p->at;
        p->at += escaped ? 4 : 1;
    }
    if (*p->at == closer) {
        p->at++;
    } else {
        complain(p, "a quote or bracket is not closed");
    }
    return length;
}

void fst_add_word(fst_builder *builder, int from, int to, const char *word, int length) {
    int inner = builder->graph.node_count - 1; // inner + i is the node after i letters
    for (int i = 1; i < length; i++) {
        fst_add_node(builder, FST_NEVER);
    }
    for (int i = 0; i < length; i++) {
        int here = i ? inner + i : from, next = i + 1 < length ? inner + i + 1 : to;
        fst_add_arc(builder, (fst_arc){here, next, (unsigned char)word[i], FST_EPSILON, 0});
        if (i > 0) {
            fst_add_arc(builder, (fst_arc){here, here, FST_ANY, FST_EPSILON, EXTRA_LETTER});
        }
        fst_add_arc(builder, (fst_arc){here, next, FST_ANY, FST_EPSILON, WRONG_LETTER});
        if (i > 0 && i + 1 < length) {
            fst_add_arc(builder,
                        (fst_arc){here, i + 2 < length ? inner + i + 2 : to,
                                  (unsigned char)word[i + 1], FST_EPSILON, MISSING_LETTER});
        } else if (i > 2) {
            fst_add_arc(builder, (fst_arc){here, to, FST_EPSILON, FST_EPSILON, MISSING_LETTER});
        }
    }
}

static int one_of(parser *p, int from) {
    char bytes[MAX_LITERAL];
    int length = literal(p, ']', bytes), to = fst_add_node(&p->builder, FST_NEVER);
    bool writes = take(p, '!');
    for (int i = 0; i < length; i++) {
        int low = (unsigned char)bytes[i];
        i += i + 2 < length && bytes[i + 1] == '-' ? 2 : 0;
        for (int label = low; label <= (unsigned char)bytes[i]; label++) {
            fst_add_arc(&p->builder, (fst_arc){from, to, label, writes ? label : FST_EPSILON, 0});
        }
    }
    return to;
}

static size_t name_length(const char *text) {
    return strspn(text, "abcdefghijklmnopqrstuvwxyz_");
}

static int choice(parser *p, int from);

static int use_rule(parser *p, int from, const char *name, size_t length) {
    for (int i = 0; i < p->rule_count; i++) {
        if (p->rules[i].length == length && memcmp(p->rules[i].name, name, length) == 0) {
            const char *after = p->at;
            p->at = p->rules[i].body;
            int to = choice(p, from);
            p->at = after;
            return to;
        }
    }
    complain(p, "no earlier rule has this name");
    return from;
}

static int atom(parser *p, int from) {
    char bytes[MAX_LITERAL], opener = peek(p);
    if (take(p, '"') || take(p, '{')) {
        int length = literal(p, opener == '"' ? '"' : '}', bytes);
        for (int i = 0; i < length; i++) {
            int label = (unsigned char)bytes[i];
            from = step(p, from, opener == '"' ? label : 0, opener == '"' ? 0 : label, 0);
        }
    } else if (take(p, '\'')) {
        int to = fst_add_node(&p->builder, FST_NEVER);
        fst_add_word(&p->builder, from, to, bytes, literal(p, '\'', bytes));
        from = to;
    } else if (take(p, '[')) {
        from = one_of(p, from);
    } else if (take(p, '.')) {
        from = step(p, from, FST_ANY, FST_EPSILON, 0);
    } else if (take(p, '<')) {
        char *end;
        float cost = strtof(p->at, &end);
        p->at = end;
        from = step(p, from, FST_EPSILON, FST_EPSILON, -cost);
        if (!take(p, '>') || !(fabsf(cost) < 1000)) {
            complain(p, "a cost is a number under 1000 between < and >");
        }
    } else if (take(p, '(')) {
        from = choice(p, from);
        if (!take(p, ')')) {
            complain(p, "a ) is missing");
        }
    } else {
        const char *name = p->at;
        p->at += name_length(name);
        from = use_rule(p, from, name, (size_t)(p->at - name));
    }
    return from;
}

static int repeated(parser *p, int from) {
    // Nodes of its own, so that a loop leads back into nothing else.
    int entry = step(p, from, FST_EPSILON, FST_EPSILON, 0), end = atom(p, entry);
    int exit = step(p, end, FST_EPSILON, FST_EPSILON, 0);
    char mark = peek(p);
    if (take(p, '*') || take(p, '+')) {
        join(p, end, entry);
    }
    if (mark == '*' || take(p, '?')) {
        join(p, from, exit);
    }
    if (p->builder.graph.arc_count > FST_MAX_GRAMMAR_ARCS) {
        complain(p, "the grammar grows too large");
    }
    return exit;
}

static int choice(parser *p, int from) {
    int to = fst_add_node(&p->builder, FST_NEVER);
    if (++p->depth > MAX_DEPTH) {
        complain(p, "rules nest too deeply");
    }
    do {
        int end = from;
        while (!strchr("|);", peek(p))) {
            end = repeated(p, end);
        }
        join(p, end, to);
    } while (take(p, '|'));
    p->depth--;
    return to;
}

static int restart(parser *p) {
    p->builder.graph.node_count = p->builder.graph.arc_count = 0;
    return fst_add_node(&p->builder, FST_NEVER);
}

bool fst_parse_rules(const char *source, const char *wanted, fst_graph *grammar, cr_arena *arena,
                     cr_error *error) {
    parser p = {.at = source, .builder = {.arena = arena}};
    while (peek(&p)) {
        rule defined = {.name = p.at, .length = name_length(p.at)};
        p.at += defined.length;
        if (!defined.length || !take(&p, '=')) {
            complain(&p, "a rule starts with a name and =");
        }
        defined.body = p.at;
        choice(&p, restart(&p));
        if (!take(&p, ';') || p.rule_count == MAX_RULES) {
            complain(&p, p.rule_count == MAX_RULES ? "too many rules" : "a ; is missing");
        } else {
            p.rules[p.rule_count++] = defined;
        }
    }
    int end = use_rule(&p, restart(&p), wanted, strlen(wanted));
    if (p.problem) {
        int line = 1;
        for (const char *c = source; c < p.problem_at; c++) {
            line += *c == '\n';
        }
        return cr_fail(error, "line %d: %s", line, p.problem);
    }
    p.builder.graph.finals[end] = 0;
    *grammar = fst_finish(&p.builder);
    return true;
}
