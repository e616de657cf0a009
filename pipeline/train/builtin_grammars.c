#include "base/embed.h"
#include "fst/grammar.h"
#include "fst/openfst.h"
#include "pipeline/train/fresh_model.h"

#include <string.h>
#include <zlib.h>

CR_EMBED(cr_courtesy_rules, "models/grammars/courtesy.grammar");
CR_EMBED(cr_legal_rules, "models/grammars/legal.grammar");
CR_EMBED(cr_date_rules, "models/grammars/date.grammar");
CR_EMBED(cr_string_rules, "models/grammars/strings.grammar");

static const struct {
    const char *rules;
    float garbage[CR_GARBAGE_WEIGHTS];
} SOURCES[CR_GRAMMAR_KINDS] = {
    [CR_GRAMMAR_COURTESY] = {cr_courtesy_rules, {-7, -0.5F}},
    [CR_GRAMMAR_LEGAL] = {cr_legal_rules, {-6, -1.2F}},
    [CR_GRAMMAR_DATE_US] = {cr_date_rules, {-7, -0.5F}},
    [CR_GRAMMAR_DATE_CANADA] = {cr_date_rules, {-7, -0.5F}},
    [CR_GRAMMAR_DATE_INDIA] = {cr_date_rules, {-7, -0.5F}},
    [CR_GRAMMAR_DIGITS] = {cr_string_rules, {-8, -0.5F}},
    [CR_GRAMMAR_MICR] = {cr_string_rules, {-20, 0}},
    [CR_GRAMMAR_TEXT] = {cr_string_rules, {-20, 0}},
};

bool cr_builtin_grammars(cr_grammar *grammars, cr_arena *arena, cr_error *error) {
    for (int kind = 0; kind < CR_GRAMMAR_KINDS; kind++) {
        cr_grammar *grammar = &grammars[kind];
        fst_graph parsed;
        cr_error cause;
        if (!fst_parse_rules(SOURCES[kind].rules, cr_grammar_names[kind], &parsed, arena, &cause) ||
            !fst_optimize(&parsed, &grammar->written, arena, &cause)) {
            return cr_fail(error, "grammar %s: %s", cr_grammar_names[kind], cause.message);
        }
        // Of the graph and not the text, so that a new comment does not discard what was learned.
        grammar->source_checksum =
            (int32_t)crc32_z(0, (const void *)parsed.arcs, sizeof(fst_arc) * parsed.arc_count);
        grammar->garbage = CR_ZEROS(arena, nn_parameter, 1);
        grammar->garbage->values = memcpy(CR_TAKE(arena, float, CR_GARBAGE_WEIGHTS),
                                          SOURCES[kind].garbage, sizeof SOURCES[kind].garbage);
    }
    return true;
}
