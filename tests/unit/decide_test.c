// What the default model must send to review, on seeded generated checks.
#include "base/common.h"
#include "pipeline/stages/reader.h"
#include "pipeline/synth/synth.h"
#include "tests/unit/unit.h"

enum { CHECKS = 24 };

static bool is_struck(const synth_sample *check) {
    return check->legal_cents < 0;
}

static bool differs(const synth_sample *check) {
    return check->legal_cents != check->courtesy_cents;
}

static bool is_payable(const synth_sample *check) {
    return check->legal_cents > 0 && !differs(check);
}

static int count_accepted(synth_mix mix, bool (*wanted)(const synth_sample *)) {
    cr_arena arena = {};
    synth_assets *assets = synth_assets_open(&(synth_sources){}, nullptr);
    nn_archive archive;
    ck_assert(cr_model_archive(nullptr, &archive, &arena, nullptr));
    cr_model *model = cr_model_open(&archive, nullptr, false, nullptr);
    cr_reader reader = cr_reader_of(model, &(checkread_options){});
    cr_random random = {11};
    int accepted = 0;
    for (int read = 0; read < CHECKS; cr_arena_reset(&arena)) {
        synth_sample *check = CR_TAKE(&arena, synth_sample, 1);
        checkread_item *items = CR_TAKE(&arena, checkread_item, CR_MAX_REGIONS);
        synth_check(assets, &mix, &random, &arena, check);
        if (wanted(check)) {
            cr_read_image(&reader, &check->image, &arena, items);
            accepted += items->decision == CHECKREAD_ACCEPT;
            read++;
        }
    }
    cr_model_free(model);
    synth_assets_free(assets);
    cr_arena_free(&arena);
    return accepted;
}

START_TEST(most_sound_checks_are_accepted) {
    ck_assert_int_ge(count_accepted((synth_mix){}, is_payable), CHECKS * 2 / 3);
}
END_TEST

// On a poor scan, a scrawled word can pass for the one that the figures call for.
START_TEST(amounts_that_differ_go_to_review) {
    ck_assert_int_le(count_accepted((synth_mix){.differ = 1}, differs), 1);
}
END_TEST

// A light scribble on one letter can pass for an asterisk.
START_TEST(scribbled_out_words_go_to_review) {
    ck_assert_int_le(count_accepted((synth_mix){.struck = 1}, is_struck), 1);
}
END_TEST

UNIT_MAIN(most_sound_checks_are_accepted, amounts_that_differ_go_to_review,
          scribbled_out_words_go_to_review)
