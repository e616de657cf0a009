// Two ways to write a grammar down. Both give a graph for fst_optimize; errors name the line.
#ifndef FST_GRAMMAR_H
#define FST_GRAMMAR_H

#include "base/error.h"
#include "fst/graph.h"

// Rules of the form `name = expression ;`, each using only earlier ones:
//
//     "abc"   reads these bytes; \xNN is any byte      a b     one after the other
//     'abc'   the same, misspelt at a price            a | b   either
//     [a-c]   reads one of these                       a? a* a+
//     [a-c]!  and writes it too                        ( a )
//     .       reads FST_ANY                            <2.5>   costs this much
//     {abc}   writes these bytes                       # ...   a comment
bool fst_parse_rules(const char *source, const char *wanted, fst_graph *grammar, cr_arena *arena,
                     cr_error *error);

// OpenFst's text format: `from to input [output] [cost]` and `state [cost]`, starting at the first
// line's state. A label is one character, <space> or <eps>.
bool fst_parse_text(const char *source, fst_graph *grammar, cr_arena *arena, cr_error *error);

// Adds a path from `from` to `to` that reads `word`, or at a price a misspelling of it.
void fst_add_word(fst_builder *builder, int from, int to, const char *word, int length);

#endif
