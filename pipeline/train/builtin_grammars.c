#include "fst/grammar.h"
#include "fst/openfst.h"
#include "pipeline/train/fresh_model.h"

#include <string.h>
#include <zlib.h>

static const char COURTESY_RULES[] = {
#embed "../../models/grammars/courtesy.grammar" suffix(, 0)
};
static const char LEGAL_RULES[] = {
#embed "../../models/grammars/legal.grammar" suffix(, 0)
};
static const char DATE_RULES[] = {
#embed "../../models/grammars/date.grammar" suffix(, 0)
};
static const char STRING_RULES[] = {
#embed "../../models/grammars/strings.grammar" suffix(, 0)
};

static const struct {
    const char *rules;
    float garbage[CR_GARBAGE_WEIGHTS];
} SOURCES[CR_GRAMMAR_KINDS] = {
    [CR_GRAMMAR_COURTESY] = {COURTESY_RULES, {-7, -0.5F}},
    [CR_GRAMMAR_LEGAL] = {LEGAL_RULES, {-6, -1.2F}},
    [CR_GRAMMAR_DATE_US] = {DATE_RULES, {-7, -0.5F}},
    [CR_GRAMMAR_DATE_CANADA] = {DATE_RULES, {-7, -0.5F}},
    [CR_GRAMMAR_DATE_INDIA] = {DATE_RULES, {-7, -0.5F}},
    [CR_GRAMMAR_DIGITS] = {STRING_RULES, {-8, -0.5F}},
    [CR_GRAMMAR_MICR] = {STRING_RULES, {-20, 0}},
    [CR_GRAMMAR_TEXT] = {STRING_RULES, {-20, 0}},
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
