#include "base/common.h"
#include "fst/compose.h"
#include "fst/grammar.h"
#include "fst/openfst.h"
#include "fst/paths.h"
#include "tests/unit/gradient.h"
#include "tests/unit/unit.h"

static cr_arena arena;

static int random_label(cr_random *random) {
    return cr_chance(random, 0.3F) ? FST_EPSILON : 'a' + cr_below(random, 2);
}

// A grammar may loop, but only by arcs that read.
static fst_graph random_graph(bool lattice, cr_random *random) {
    fst_builder builder = {.arena = &arena};
    int nodes = 2 + cr_below(random, 6);
    for (int node = 0; node < nodes; node++) {
        bool final = node == nodes - 1 || cr_chance(random, 0.3F);
        fst_add_node(&builder, final ? cr_normal(random) : FST_NEVER);
    }
    for (int i = 0; i < 4 * nodes; i++) {
        fst_arc arc = {cr_below(random, nodes), cr_below(random, nodes), random_label(random),
                       random_label(random), cr_normal(random)};
        if (arc.from < arc.to || (!lattice && arc.input != FST_EPSILON)) {
            fst_add_arc(&builder, arc);
        }
    }
    return fst_finish(&builder);
}

static void assert_same_score(float ours, float expected) {
    ck_assert_msg(ours == expected || fabsf(ours - expected) < 2e-3F, "%g, not %g", ours, expected);
}

START_TEST(composition_and_path_scores_match_openfst) {
    cr_random random = {1};
    int with_paths = 0;
    for (int trial = 0; trial < 500; trial++) {
        fst_graph left = random_graph(true, &random), right = random_graph(false, &random);
        fst_graph both = fst_compose(&left, &right, FST_NO_BEAM, &arena);
        fst_reference_scores expected = fst_reference_compose(&left, &right);
        assert_same_score(fst_forward(&both, &arena), expected.forward);
        assert_same_score(fst_viterbi(&both, &arena).score, expected.viterbi);
        with_paths += expected.forward > FST_NEVER;

        // A beam only drops paths, and composing in the other order drops none.
        fst_graph pruned = fst_compose(&left, &right, 2, &arena);
        ck_assert(fst_forward(&pruned, &arena) <= expected.forward + 2e-3F);
        fst_graph last = random_graph(false, &random);
        fst_graph early = fst_compose(&both, &last, FST_NO_BEAM, &arena);
        fst_graph grammars = fst_compose(&right, &last, FST_NO_BEAM, &arena);
        fst_graph late = fst_compose(&left, &grammars, FST_NO_BEAM, &arena);
        assert_same_score(fst_forward(&late, &arena), fst_forward(&early, &arena));
        cr_arena_reset(&arena);
    }
    ck_assert_int_gt(with_paths, 200);
    cr_arena_free(&arena);
}
END_TEST

typedef struct {
    fst_graph graphs[2];
    float weights[2][32];
    bool viterbi;
} pair;

static fst_graph composed(pair *p) {
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < p->graphs[side].arc_count; i++) {
            p->graphs[side].arcs[i].weight = p->weights[side][i];
        }
    }
    return fst_compose(&p->graphs[0], &p->graphs[1], FST_NO_BEAM, &arena);
}

static double pair_score(void *context) {
    fst_graph both = composed(context);
    return ((pair *)context)->viterbi ? fst_viterbi(&both, &arena).score
                                      : fst_forward(&both, &arena);
}

START_TEST(graph_gradients_match_finite_differences) {
    cr_random random = {2};
    for (int trial = 0; trial < 100; trial++) {
        pair p = {{random_graph(true, &random), random_graph(false, &random)}, {{0}}, trial % 2};
        fill_normal(p.weights[0], 32, 1, &random);
        fill_normal(p.weights[1], 32, 1, &random);
        fst_graph both = composed(&p);
        if (!both.arc_count) {
            continue;
        }
        float *gradient = CR_ZEROS(&arena, float, both.arc_count), back[2][32] = {{0}};
        if (p.viterbi) {
            fst_sequence path = fst_viterbi(&both, &arena);
            fst_viterbi_backward(&path, 1, gradient);
        } else {
            fst_forward_backward(&both, 1, gradient, &arena);
        }
        fst_compose_backward(&both, gradient, back[0], back[1]);
        for (int side = 0; side < 2; side++) {
            assert_gradient("composition", pair_score, &p, p.weights[side], back[side], 32, 2e-3F,
                            0.01);
        }
    }
    cr_arena_free(&arena);
}
END_TEST

static const char *spelt(const fst_sequence *output) {
    char *text = CR_ZEROS(&arena, char, output->count + 1);
    for (int i = 0; i < output->count; i++) {
        text[i] = (char)output->items[i];
    }
    return text;
}

START_TEST(best_outputs_sum_the_paths_that_spell_them) {
    cr_random random = {3};
    for (int trial = 0; trial < 100; trial++) {
        fst_graph lattice = random_graph(true, &random);
        fst_sequence outputs[256];
        int count = fst_best_outputs(&lattice, CR_COUNT(outputs), outputs, &arena);
        float total = FST_NEVER;
        for (int i = 0; i < count; i++) {
            const char *text = spelt(&outputs[i]);
            fst_graph only = fst_from_strings(&text, 1, &arena);
            assert_same_score(outputs[i].score, fst_reference_compose(&lattice, &only).forward);
            ck_assert(i == 0 || outputs[i].score <= outputs[i - 1].score);
            total = fst_log_add(total, outputs[i].score);
        }
        assert_same_score(total, fst_forward(&lattice, &arena));
    }
    cr_arena_free(&arena);
}
END_TEST

static void assert_reads(const fst_graph *grammar, const char *text, const char *output,
                         float score) {
    fst_graph optimized, input = fst_from_strings(&text, 1, &arena);
    ck_assert(fst_optimize(grammar, &optimized, &arena, nullptr));
    fst_graph both = fst_compose(&input, &optimized, FST_NO_BEAM, &arena);
    fst_sequence best;
    ck_assert_int_eq(fst_best_outputs(&both, 1, &best, &arena), output != nullptr);
    if (output) {
        ck_assert_str_eq(spelt(&best), output);
        assert_same_score(best.score, score);
    }
}

START_TEST(rules_compile) {
    fst_graph grammar;
    ck_assert(fst_parse_rules("d = [0-3]! ; # digits\nall = d+ (\",\" <2> d)* 'end' ;", "all",
                              &grammar, &arena, nullptr));
    assert_reads(&grammar, "12,3,0end", "1230", -4);
    assert_reads(&grammar, "12,end", nullptr, 0);
    ck_assert(fst_parse_rules("a = 'seven'{7} | \"x\" | \"x\";", "a", &grammar, &arena, nullptr));
    assert_reads(&grammar, "seven", "7", 0);
    assert_reads(&grammar,
                 "se\x01"
                 "en",
                 "7", fst_log_add(-5, -10.75F)); // a wrong letter, or an extra and a missing one
    assert_reads(&grammar, "sevn", "7", -5.5F);
    assert_reads(&grammar, "x", "", 0); // equal paths count once
    cr_arena_free(&arena);
}
END_TEST

START_TEST(text_format_takes_acceptors_and_transducers) {
    fst_graph grammar;
    ck_assert(fst_parse_text("3 1 0\r\n\n1\t1 7 2\r\n1 0.5", &grammar, &arena, nullptr));
    assert_reads(&grammar, "077", "077", -4.5F);
    ck_assert(fst_parse_text("0 1 a b\n1 2 <space> <eps> 1\n2\n", &grammar, &arena, nullptr));
    assert_reads(&grammar, "a ", "b", -1);
    cr_arena_free(&arena);
}
END_TEST

START_TEST(bad_grammars_say_why) {
    static const struct {
        bool rules;
        const char *source, *message;
    } CASES[] = {
        {true, "a = \"x\";\nb = c;", "line 2: no earlier rule"},
        {true, "a = a;", "line 1: no earlier rule"},
        {true, "a = (\"x\";", "a ) is missing"},
        {true, "a = \"x", "not closed"},
        {true, "a = {x}*;", "loop that reads nothing"},
        {false, "0 1 a\n1 2 ab\n", "line 2: a label"},
        {false, "0 -1 a", "line 1: a state"},
        {false, "0 1 a nan", "line 1: a cost"},
        {false, "0 1 a", "accepts nothing"},
        {false, "", "accepts nothing"},
    };
    for (int i = 0; i < CR_COUNT(CASES); i++) {
        fst_graph grammar;
        cr_error error;
        bool parsed = CASES[i].rules
                          ? fst_parse_rules(CASES[i].source, "a", &grammar, &arena, &error)
                          : fst_parse_text(CASES[i].source, &grammar, &arena, &error);
        ck_assert(!parsed || !fst_optimize(&grammar, &grammar, &arena, &error));
        ck_assert_msg(strstr(error.message, CASES[i].message), "%s", error.message);
    }
    cr_arena_free(&arena);
}
END_TEST

// Two paths meet by arcs that read nothing, and only the better can afford what follows.
START_TEST(a_beam_judges_a_meeting_of_paths_by_the_better) {
    const char *text = "abc";
    fst_graph line = fst_from_strings(&text, 1, &arena);
    for (int order = 0; order < 2; order++) {
        fst_builder builder = {.arena = &arena};
        for (int node = 0; node < 6; node++) {
            fst_add_node(&builder, node == 5 ? 0 : FST_NEVER);
        }
        const fst_arc arcs[] = {{0, 1, 'a', FST_EPSILON, order ? -8 : 0},
                                {0, 2, 'a', FST_EPSILON, order ? 0 : -8},
                                {1, 3, FST_EPSILON, '1', 0},
                                {2, 3, FST_EPSILON, '2', 0},
                                {3, 4, 'b', FST_EPSILON, -4},
                                {4, 5, 'c', FST_EPSILON, 0}};
        for (int i = 0; i < CR_COUNT(arcs); i++) {
            fst_add_arc(&builder, arcs[i]);
        }
        fst_graph grammar = fst_finish(&builder), both = fst_compose(&line, &grammar, 10, &arena);
        assert_same_score(fst_viterbi(&both, &arena).score, -4);
    }
}
END_TEST

START_TEST(a_grammar_may_have_no_arcs) {
    const char *lines[] = {"", "a"};
    fst_graph parsed, grammar, left = fst_from_strings(lines, 2, &arena);
    ck_assert(fst_parse_text("0 1", &parsed, &arena, nullptr));
    ck_assert(fst_optimize(&parsed, &grammar, &arena, nullptr));
    ck_assert_ptr_nonnull(grammar.arcs);
    fst_graph both = fst_compose(&left, &grammar, 10, &arena);
    assert_same_score(fst_forward(&both, &arena), -1);
}
END_TEST

UNIT_MAIN(a_grammar_may_have_no_arcs, a_beam_judges_a_meeting_of_paths_by_the_better,
          composition_and_path_scores_match_openfst, graph_gradients_match_finite_differences,
          best_outputs_sum_the_paths_that_spell_them, rules_compile,
          text_format_takes_acceptors_and_transducers, bad_grammars_say_why)
