// The built-in grammars, on text in place of ink.
#include "base/common.h"
#include "fst/compose.h"
#include "fst/paths.h"
#include "pipeline/stages/alphabet.h"
#include "pipeline/stages/micr.h"
#include "pipeline/stages/values.h"
#include "pipeline/synth/synth.h"
#include "pipeline/train/fresh_model.h"
#include "pipeline/train/prose.h"
#include "tests/unit/unit.h"

#include <string.h>

static cr_arena arena;
static cr_grammar grammars[CR_GRAMMAR_KINDS];

// The value of the text's best path, or "".
static cr_value value_of(cr_grammar_kind kind, const char *text) {
    if (!grammars[kind].written.node_count) {
        ck_assert(cr_builtin_grammars(grammars, &arena, nullptr));
    }
    cr_arena_mark mark = cr_arena_here(&arena);
    fst_graph line = fst_from_strings(&text, 1, &arena);
    for (int i = 0; i < line.arc_count; i++) {
        line.arcs[i].output = cr_lower_case(line.arcs[i].output);
    }
    fst_graph paths = fst_compose(&line, &grammars[kind].written, FST_NO_BEAM, &arena);
    fst_sequence best[4];
    cr_value value = {""};
    for (int i = 0, count = fst_best_outputs(&paths, 4, best, &arena); i < count; i++) {
        cr_value tokens = {""};
        for (int k = 0; k < best[i].count; k++) {
            tokens.text[k] = (char)best[i].items[k];
        }
        if (cr_value_of(kind, tokens.text, &value)) {
            break;
        }
        value.text[0] = 0;
    }
    cr_arena_rewind(&arena, mark);
    return value;
}

static void assert_values(cr_grammar_kind kind, const char *const (*cases)[2], int count) {
    for (int i = 0; i < count; i++) {
        cr_value value = value_of(kind, cases[i][0]);
        ck_assert_msg(strcmp(value.text, cases[i][1]) == 0, "'%s' is '%s', not '%s'", cases[i][0],
                      value.text, cases[i][1]);
    }
}

START_TEST(figures_have_their_values) {
    static const char *const CASES[][2] = {{"1,234.56", "1234.56"},
                                           {"1234 56/100", "1234.56"},
                                           {"**1234.56", "1234.56"},
                                           {"1234\x15\x16", "1234.56"},
                                           {"80.xx", "80.00"},
                                           {"80 no/100", "80.00"},
                                           {"80.-", "80.00"},
                                           {"80", "80.00"},
                                           {".75", "0.75"},
                                           {"2,70,000/-", "270000.00"},
                                           {"500=00", "500.00"},
                                           {"3/14/26", ""},
                                           {"Smith", ""}};
    assert_values(CR_GRAMMAR_COURTESY, CASES, CR_COUNT(CASES));
}
END_TEST

START_TEST(words_have_their_values) {
    static const char *const CASES[][2] = {
        {"Twelve hundred thirty-four and 56/100", "1234.56"},
        {"ONE THOUSAND TWO HUNDRED THIRTY FOUR DOLLARS AND FIFTY SIX CENTS", "1234.56"},
        {"Exactly fourty and no/100 ---", "40.00"},
        {"Ninty nine only", "99.00"},
        {"Ten and 05/100 U.S. Dollars", "10.05"},
        {"One hundred and five", "105.00"},
        {"Two lacs seventy thousand only", "270000.00"},
        {"Rupees one crore two lakh and paise fifty only", "10200000.50"},
        {"Twenty five cents", "0.25"},
        {"Fifty cts", "0.50"},
        {"Twenty and five cents", "20.05"},
        {"Twenty dollars five cents", "20.05"},
        {"Six and 10/100 cents", "6.10"},
        {"Two thousand three thousand", ""},
        {"Acme Supply", ""}};
    assert_values(CR_GRAMMAR_LEGAL, CASES, CR_COUNT(CASES));
}
END_TEST

START_TEST(dates_follow_the_locale) {
    static const char *const US[][2] = {{"3/4/26", "2026-03-04"},
                                        {"3/5 2024", "2024-03-05"},
                                        {"March 14th, 2026", "2026-03-14"},
                                        {"14 Mar 2026", "2026-03-14"},
                                        {"2/30/2026", ""}};
    static const char *const INDIA[][2] = {{"03042026", "2026-04-03"}, {"3-4-26", "2026-04-03"}};
    assert_values(CR_GRAMMAR_DATE_US, US, CR_COUNT(US));
    assert_values(CR_GRAMMAR_DATE_INDIA, INDIA, CR_COUNT(INDIA));
    assert_text(value_of(CR_GRAMMAR_DATE_CANADA, "2026-03-04").text, "2026-03-04");
    assert_text(value_of(CR_GRAMMAR_DIGITS, "19.133.-").text, "19133");
}
END_TEST

// The two were written apart, so each checks the other.
START_TEST(what_the_generator_writes_has_its_value) {
    enum { LINES = 400 };
    synth_assets *assets = synth_assets_open(&(synth_sources){}, nullptr);
    cr_arena drawing = {};
    cr_random random = {5};
    int wrong = 0;
    for (int i = 0; i < LINES; i++) {
        synth_sample *crop = CR_TAKE(&drawing, synth_sample, 1);
        synth_crop(assets, i % 2 ? SYNTH_CROP_LEGAL : SYNTH_CROP_COURTESY, &(synth_mix){}, &random,
                   &drawing, crop);
        int64_t cents = i % 2 ? crop->legal_cents : crop->courtesy_cents;
        cr_value value =
            value_of(i % 2 ? CR_GRAMMAR_LEGAL : CR_GRAMMAR_COURTESY, crop->lines->text);
        wrong += cents > 0 && strcmp(value.text, cr_money(cents).text) != 0;
        cr_arena_reset(&drawing);
    }
    ck_assert_int_le(wrong, LINES / 100); // a few forms, such as 12 50, are ambiguous
    cr_arena_free(&drawing);
    synth_assets_free(assets);
}
END_TEST

START_TEST(every_spelling_of_an_amount_adds_up_to_it) {
    cr_random random = {6};
    for (int trial = 0; trial < 2000; trial++) {
        cr_value money =
            cr_money((int64_t)cr_log_uniform(&random, 1, 1e9F) * (trial % 2 ? 1 : 100));
        cr_grammar_kind kind = trial % 3 ? CR_GRAMMAR_LEGAL : CR_GRAMMAR_COURTESY;
        cr_value spellings[CR_MAX_SPELLINGS], value;
        int count = cr_spellings_of(kind, money.text, spellings);
        ck_assert_int_gt(count, 0);
        for (int i = 0; i < count; i++) {
            ck_assert(cr_value_of(kind, spellings[i].text, &value));
            ck_assert_str_eq(value.text, money.text);
        }
    }
}
END_TEST

static float prose_score(const cr_model *model, const char *text) {
    fst_graph line = fst_from_strings(&text, 1, &arena);
    fst_graph paths = fst_compose(&line, &model->prose.graph, FST_NO_BEAM, &arena);
    return fst_forward(&paths, &arena);
}

START_TEST(prose_prefers_known_spellings_and_refuses_none) {
    enum { LINES = 50 };
    cr_model *counted = cr_model_fresh(CR_SMALL_SIZE, 1, nullptr);
    cr_example labelled = {.label.values[CR_LABEL_TEXT] = (char[]){"Zxqvy Ltd"}};
    const cr_example *examples[LINES];
    for (int i = 0; i < LINES; i++) {
        examples[i] = &labelled;
    }
    cr_count_prose(counted, examples, LINES, &arena);
    nn_archive_writer writer = {.arena = &arena};
    cr_model_put(counted, NN_BFLOAT16, &writer);
    nn_archive archive = nn_archive_finish(&writer);
    cr_model *model = cr_model_open(&archive, nullptr, false, nullptr);
    ck_assert_float_gt(prose_score(model, "mary smith"), prose_score(model, "mary smilh") + 1);
    ck_assert_float_gt(prose_score(model, "zxqvy"), prose_score(model, "zxqyv") + 1);
    cr_random random = {4};
    for (int trial = 0; trial < 50; trial++) {
        char text[12] = "";
        for (int i = 0; i < 11; i++) { // any character but the last, the scribble
            int any = cr_below(&random, sizeof CR_WRITING_ALPHABET - 2);
            text[i] = (char)cr_lower_case(CR_WRITING_ALPHABET[any]);
        }
        ck_assert_float_gt(prose_score(model, text), -25);
    }
    cr_model_free(model);
    cr_model_free(counted);
}
END_TEST

START_TEST(micr_lines_split_by_their_country) {
    checkread_micr_parts personal = cr_micr_split("T123456780T0012345U1001A0000123456A");
    ck_assert_str_eq(personal.routing, "123456780");
    ck_assert_str_eq(personal.on_us, "0012345U1001");
    ck_assert_str_eq(personal.account, "0012345");
    ck_assert_str_eq(personal.serial, "1001");
    ck_assert_str_eq(personal.amount, "1234.56");
    checkread_micr_parts business = cr_micr_split("U004321UT123456780T0012345U");
    ck_assert_str_eq(business.serial, "004321");
    ck_assert_str_eq(business.account, "0012345");
    ck_assert(cr_routing_is_valid("123456780") && !cr_routing_is_valid("123456781"));
    ck_assert_int_eq(cr_micr_locale("T123456780T0012345U1001"), CHECKREAD_LOCALE_US);
    ck_assert_int_eq(cr_micr_locale("U001UT12345D004T1234D567U"), CHECKREAD_LOCALE_CA);
    ck_assert_int_eq(cr_micr_locale("U123456U500211012T123456U31"), CHECKREAD_LOCALE_IN);
    ck_assert_int_eq(cr_micr_locale("12345"), CHECKREAD_LOCALE_AUTO);
}
END_TEST

UNIT_MAIN(figures_have_their_values, words_have_their_values, dates_follow_the_locale,
          what_the_generator_writes_has_its_value, every_spelling_of_an_amount_adds_up_to_it,
          prose_prefers_known_spellings_and_refuses_none, micr_lines_split_by_their_country)
