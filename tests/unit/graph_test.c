// The stages as one graph: its gradient, and that it learns.
#include "base/common.h"
#include "pipeline/stages/hmm.h"
#include "pipeline/stages/reader.h"
#include "pipeline/train/fresh_model.h"
#include "pipeline/train/line_lessons.h"
#include "pipeline/train/stepper.h"
#include "pipeline/train/value_lessons.h"
#include "tests/unit/gradient.h"
#include "tests/unit/unit.h"

// How far finite differences move the loss. Further, they meet its jumps at the edges of beams.
constexpr float LOSS_STEP = 0.0005F;

typedef struct {
    cr_model *model;
    synth_sample page;
    cr_value amount;
    cr_targets targets;
    cr_pupil pupil;
    const cr_check *first;  // as read before any weight was moved
    const float *gradients; // of that reading
} bench;

// The loss has no gradient in the boxes' geometry, so only their scores may follow the weights.
static void hold_geometry(const cr_check *first, const cr_located *located, cr_arena *arena) {
    size_t bytes = sizeof(float) * nn_tensor_size(&located->cells);
    const float *moved = memcpy(cr_arena_take(arena, bytes), located->cells.values, bytes);
    memcpy(located->cells.values, first->located.cells.values, bytes);
    for (const cr_field *side = first->amounts; side < first->amounts + CR_SIDES; side++) {
        for (int i = 0; i < side->look_count; i++) {
            int source = side->looks[i]->box.source;
            float change = moved[source] - first->located.cells.values[source];
            // The cells along its line move with a peak, or one of them would take its place.
            int row = source / CR_LOCATOR_CHANNELS % CR_CELLS_DOWN;
            for (int cell = 0; i == 0 && cell < CR_CELLS_ACROSS * CR_CELLS_DOWN; cell++) {
                located->cells.values[cell * CR_LOCATOR_CHANNELS + source % CR_LOCATOR_CHANNELS] +=
                    abs(cell % CR_CELLS_DOWN - row) <= 1 ? change : 0;
            }
            located->cells.values[source] = moved[source];
        }
    }
}

static double check_loss(void *context) {
    bench *b = context;
    cr_arena *arena = &b->pupil.arena;
    cr_arena_mark mark = cr_arena_here(arena);
    cr_model_refresh_grammars(b->model);
    cr_check *check = CR_ZEROS(arena, cr_check, 1);
    check->page.image = b->page.image;
    cr_locate(&b->model->locator, &b->page.image, true, &check->located, arena);
    if (b->first) {
        hold_geometry(b->first, &check->located, arena);
    }
    double loss = cr_learn_check(&b->pupil, check, &b->targets, &CR_UNCHANGED);
    if (b->first) {
        cr_arena_rewind(arena, mark);
    } else {
        cr_pupil_teach_locator(&b->pupil, &check->located);
        b->first = check;
    }
    return loss;
}

static nn_parameter *named(cr_model *model, const char *name) {
    nn_parameter *parameter = model->weights.parameters;
    while (strcmp(parameter->name, name) != 0) {
        ck_assert(++parameter < model->weights.parameters + model->weights.count);
    }
    return parameter;
}

static void take_gradient(bench *b, cr_arena *arena) {
    b->first = nullptr;
    b->gradients = b->pupil.gradients = CR_ZEROS(arena, float, b->model->weights.total);
    b->pupil.frozen = 0;
    check_loss(b);
    // From here on only the loss is wanted.
    b->pupil.gradients = CR_ZEROS(arena, float, b->model->weights.total);
    b->pupil.frozen = CR_FREEZE_RECOGNIZER;
}

static void lower_amount_scores(cr_model *model, float by) {
    nn_parameter *bias = model->locator.layers[model->locator.count - 1].bias;
    bias->values[CR_LINE_COURTESY] -= by;
    bias->values[CR_LINE_LEGAL] -= by;
}

// In float32, and made unsure in every stage: a model that is right has no gradient to test.
static cr_model *unsure_model(cr_arena *arena) {
    nn_archive archive;
    ck_assert(cr_model_archive(nullptr, &archive, arena, nullptr));
    cr_model *model = cr_model_open(&archive, nullptr, false, nullptr);
    for (int i = 0; i < model->weights.count; i++) {
        model->weights.parameters[i].packed = (nn_packed){};
    }
    nn_parameter *classifier = named(model, "writing.classifier.0.weight");
    for (int i = 0; i < nn_parameter_size(classifier); i++) {
        classifier->values[i] *= 0.6F;
    }
    lower_amount_scores(model, 6);
    return model;
}

static const char *const PARTS[] = {"decision.weights",        "grammar.courtesy.learned",
                                    "grammar.legal.learned",   "writing.classifier.0.weight",
                                    "writing.scorer.0.weight", "writing.lengths",
                                    "writing.trunk.0.weight",  "locator.0.weight"};

static float length_of(const nn_parameter *part, const float *gradients) {
    float square = 0;
    for (int i = 0; i < nn_parameter_size(part); i++) {
        square += gradients[part->offset + i] * gradients[part->offset + i];
    }
    return sqrtf(square);
}

// Finite differences can tell nothing about a gradient that is lost in rounding.
static bool is_doubtful_everywhere(const bench *b) {
    bool doubtful = b->first && b->first->joint.candidates[0].confidence > 0.3;
    for (int i = 0; doubtful && i < CR_COUNT(PARTS); i++) {
        doubtful = length_of(named(b->model, PARTS[i]), b->gradients) > 0.02F;
    }
    return doubtful;
}

// A small amount is a short line, and quick.
static void draw_small_amount(const synth_assets *assets, cr_random *random, cr_arena *arena,
                              synth_sample *page) {
    cr_arena_mark mark = cr_arena_here(arena);
    do {
        cr_arena_rewind(arena, mark);
        synth_check(assets, &(synth_mix){}, random, arena, page);
    } while (page->legal_cents != page->courtesy_cents || page->legal_cents <= 0 ||
             page->legal_cents > 9999);
}

START_TEST(the_amounts_gradient_reaches_every_stage) {
    cr_arena arena = {};
    synth_assets *assets = synth_assets_open(&(synth_sources){}, nullptr);
    bench *b = CR_ZEROS(&arena, bench, 1);
    b->model = unsure_model(&arena);
    b->pupil.model = b->model;
    b->targets.values[CHECKREAD_WHOLE_CHECK] = b->targets.values[CHECKREAD_COURTESY] =
        b->targets.values[CHECKREAD_LEGAL] = b->amount.text;
    cr_random random = {4};
    for (int tries = 0; !is_doubtful_everywhere(b); tries++) {
        ck_assert_msg(tries < 30, "on no check does the gradient reach every stage");
        draw_small_amount(assets, &random, &arena, &b->page);
        b->amount = cr_money(b->page.courtesy_cents);
        take_gradient(b, &arena);
    }
    for (int i = 0; i < CR_COUNT(PARTS); i++) {
        // Only far below 0 do a line's cells keep their shares of its geometry as they move.
        if (strstr(PARTS[i], "locator")) {
            lower_amount_scores(b->model, 8);
            take_gradient(b, &arena);
        }
        nn_parameter *part = named(b->model, PARTS[i]);
        float step = cr_minf(LOSS_STEP / length_of(part, b->gradients), 0.0075F);
        assert_gradient(part->name, check_loss, b, part->values, b->gradients + part->offset,
                        nn_parameter_size(part), step, 0.1);
    }
    cr_arena_free(&b->pupil.arena);
    cr_model_free(b->model);
    synth_assets_free(assets);
    cr_arena_free(&arena);
}
END_TEST

static double digits_loss(void *context) {
    bench *b = context;
    cr_cut cut = cr_usual_cut(b->page.lines->frame);
    return cr_learn_crop(&b->pupil, &b->page.image, &cut, CHECKREAD_DIGITS, b->amount.text, false);
}

START_TEST(the_hmm_matches_finite_differences) {
    cr_arena arena = {};
    bench *b = CR_ZEROS(&arena, bench, 1);
    b->pupil.model = b->model = unsure_model(&arena);
    b->page.image = cr_image_new(&arena, 24, 40, 255);
    for (int y = 10; y < 30; y++) {
        memset(b->page.image.pixels + y * 24 + y / 2, 0, 3);
    }
    b->page.lines->frame = (cr_frame){6, 18, 20, 30, 0};
    b->amount = (cr_value){"1"};
    ck_assert(cr_model_add_hmm(b->model));
    nn_parameter_randomize(named(b->model, "hmm.0.weight"), 0.01F, &(cr_random){1});
    named(b->model, "hmm.0.bias")->values[CR_HMM_EMISSIONS - 1] = 2;
    b->gradients = b->pupil.gradients = CR_ZEROS(&arena, float, b->model->weights.total);
    digits_loss(b);
    b->pupil.gradients = CR_ZEROS(&arena, float, b->model->weights.total);
    const char *const names[] = {"hmm.0.bias", "hmm.0.weight", "writing.trunk.0.weight"};
    for (int i = 0; i < CR_COUNT(names); i++) {
        nn_parameter *part = named(b->model, names[i]);
        float length = length_of(part, b->gradients);
        ck_assert_float_gt(length, 0.05F);
        assert_gradient(part->name, digits_loss, b, part->values, b->gradients + part->offset,
                        nn_parameter_size(part), LOSS_STEP / length, 0.05);
    }
    cr_arena_free(&b->pupil.arena);
    cr_model_free(b->model);
    cr_arena_free(&arena);
}
END_TEST

static void micr_lesson(const void *assets, cr_pupil *pupil) {
    synth_sample *crop = CR_TAKE(&pupil->arena, synth_sample, 1);
    synth_crop(assets, SYNTH_CROP_MICR, &(synth_mix){}, &pupil->random, &pupil->arena, crop);
    cr_learn_generated_line(pupil, &crop->image, crop->lines, true);
}

static cr_model *trained_on_micr(const synth_assets *assets, int steps, uint64_t seed) {
    cr_model *model = cr_model_fresh(CR_SMALL_SIZE, seed, nullptr);
    cr_stepper *stepper =
        cr_stepper_new(model, &(cr_stepper_plan){micr_lesson, assets, 2, 80, seed, 0, 1});
    for (int step = 1; step <= steps; step++) {
        cr_stepper_step(stepper, step, 0.02F * (1 - (step - 1.0F) / steps), &(cr_tally){});
    }
    cr_stepper_free(stepper);
    return model;
}

START_TEST(a_small_model_learns_to_read_from_scratch) {
    enum { LINES = 30 };
    cr_arena arena = {};
    synth_assets *assets = synth_assets_open(&(synth_sources){}, nullptr);
    cr_model *model = trained_on_micr(assets, 500, 1);
    synth_sample *crop = CR_TAKE(&arena, synth_sample, 1);
    cr_random random = {99};
    int right = 0;
    for (int i = 0; i < LINES; i++) {
        synth_crop(assets, SYNTH_CROP_MICR, &(synth_mix){}, &random, &arena, crop);
        cr_field field = cr_field_for(model, CHECKREAD_MICR, CHECKREAD_LOCALE_AUTO, &crop->image,
                                      nullptr, &arena);
        cr_cut cut = cr_usual_cut(crop->lines->frame);
        cr_field_read_crop(&field, &cut);
        right += field.reading_count && strcmp(field.readings->value.text, crop->lines->text) == 0;
    }
    ck_assert_int_ge(right, LINES / 2);
    cr_model_free(model);
    synth_assets_free(assets);
    cr_arena_free(&arena);
}
END_TEST

START_TEST(digits_alone_teach_an_untrained_recognizer) {
    cr_model *model = cr_model_fresh(CR_SMALL_SIZE, 1, nullptr);
    cr_pupil pupil = {.model = model};
    pupil.gradients = CR_ZEROS(&pupil.arena, float, model->weights.total);
    cr_image crop = cr_image_new(&pupil.arena, 120, 40, 200);
    cr_cut cut = cr_usual_cut((cr_frame){10, 110, 20, 21, 0});
    cr_learn_crop(&pupil, &crop, &cut, CHECKREAD_DIGITS, "1207", false);
    const float *biases = pupil.gradients + named(model, "writing.classifier.0.bias")->offset;
    ck_assert_float_lt(biases[7], -0.5F);
    ck_assert_float_gt(biases[8], 0);
    cr_arena_free(&pupil.arena);
    cr_model_free(model);
}
END_TEST

START_TEST(the_seed_settles_the_weights) {
    synth_assets *assets = synth_assets_open(&(synth_sources){}, nullptr);
    cr_arena arena = {};
    uint32_t checksums[3];
    for (int i = 0; i < 3; i++) {
        cr_model *model = trained_on_micr(assets, 5, i < 2 ? 1 : 2);
        nn_archive_writer writer = {.arena = &arena};
        cr_model_put(model, NN_FLOAT32, &writer);
        nn_archive archive = nn_archive_finish(&writer);
        checksums[i] = nn_archive_checksum(&archive);
        cr_model_free(model);
    }
    ck_assert(checksums[0] == checksums[1] && checksums[1] != checksums[2]);
    cr_arena_free(&arena);
    synth_assets_free(assets);
}
END_TEST

UNIT_MAIN(the_hmm_matches_finite_differences, the_amounts_gradient_reaches_every_stage,
          a_small_model_learns_to_read_from_scratch, digits_alone_teach_an_untrained_recognizer,
          the_seed_settles_the_weights)
