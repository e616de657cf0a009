#include "base/common.h"
#include "pipeline/synth/surface/bitonal.h"
#include "pipeline/synth/surface/filter.h"
#include "pipeline/synth/surface/font_files.h"
#include "pipeline/synth/surface/paper.h"
#include "pipeline/synth/surface/print.h"
#include "pipeline/synth/surface/scanner.h"
#include "tests/unit/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int at(const cr_image *image, int x, int y) {
    return image->pixels[y * image->width + x];
}

static float mean(const cr_image *image, int left, int top, int right, int bottom) {
    float sum = 0;
    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++) {
            sum += at(image, x, y);
        }
    }
    return sum / ((right - left) * (bottom - top));
}

static bool same(const cr_image *a, const cr_image *b) {
    return a->width == b->width && a->height == b->height &&
           memcmp(a->pixels, b->pixels, (size_t)a->width * (size_t)a->height) == 0;
}

static synth_fonts *stock_fonts(void) {
    cr_error error = {{0}};
    synth_fonts *fonts = synth_fonts_open(&(synth_sources){}, &error);
    ck_assert_msg(fonts != nullptr, "%s", error.message);
    return fonts;
}

// Characters run from left to right inside the cover, and each has ink in its span.
static void check_spans(const synth_ink *ink) {
    const synth_line *line = &ink->line;
    int count = (int)strlen(line->text);
    ck_assert(line->frame.left == line->left[0] && line->frame.right == line->right[count - 1]);
    for (int i = 0; i < count; i++) {
        ck_assert(line->left[i] >= 0 && line->left[i] <= line->right[i]);
        ck_assert(line->right[i] + 1 <= ink->cover.width);
        ck_assert(i == 0 || line->left[i] >= line->left[i - 1]);
        ck_assert(line->text[i] == ' ' || mean(&ink->cover, (int)line->left[i], 0,
                                               (int)line->right[i] + 1, ink->cover.height) > 0);
    }
}

START_TEST(print_labels_leave_out_the_markup) {
    static const char *const cases[][2] = {
        {"$1,234.56", "1,234.56"},         {"^ 2,70,000/-", "2,70,000/-"},
        {"12{56}", "12\x15\x16"},          {"12{xx|}", "12xx"},
        {"12 {05|100}", "12 \x10\x15"},    {"Ten and _ {56/100}", "Ten and \x15\x16/100"},
        {"_ Ten  ~ only _", "Ten ~ only"},
    };
    synth_fonts *fonts = stock_fonts();
    cr_arena arena = {};
    for (int seed = 0; seed < 300; seed++) {
        cr_random random = cr_random_stream(1, seed);
        synth_typeface face = synth_typeface_pick(fonts, seed % 2, &random);
        const char *const *texts = cases[seed % CR_COUNT(cases)];
        synth_request request = {texts[0], cr_uniform(&random, 12, 40), 0, 0};
        request.max_width = cr_uniform(&random, 120, 600);
        synth_ink ink;
        synth_print(fonts, &face, &request, &random, &arena, &ink);
        ck_assert_str_eq(ink.line.text, texts[1]);
        check_spans(&ink);
        ck_assert_float_le(ink.line.frame.right - ink.line.frame.left, request.max_width + 1);
        cr_arena_reset(&arena);
    }
    cr_arena_free(&arena);
    synth_fonts_free(fonts);
}
END_TEST

START_TEST(print_keeps_to_the_size_and_the_comb) {
    synth_fonts *fonts = stock_fonts();
    cr_arena arena = {};
    cr_random random = {2};
    for (int trial = 0; trial < 30; trial++) {
        synth_typeface face = {.font = synth_typeface_pick(fonts, false, &random).font, .width = 1};
        synth_ink ink;
        synth_print(fonts, &face, &(synth_request){"E1HT", 30, 0, 50}, &random, &arena, &ink);
        const synth_line *line = &ink.line;
        for (int i = 1; i < 4; i++) {
            ck_assert_float_eq_tol(line->left[i] + line->right[i],
                                   line->left[0] + line->right[0] + 100 * i, 0.1F);
        }
        int top = (int)(line->frame.middle - 15);
        ck_assert(mean(&ink.cover, 0, 0, ink.cover.width, top - 3) == 0);
        ck_assert(mean(&ink.cover, 0, top, ink.cover.width, top + 2) > 0);
        ck_assert(mean(&ink.cover, 0, top + 28, ink.cover.width, top + 30) > 0);
        ck_assert(mean(&ink.cover, 0, top + 33, ink.cover.width, ink.cover.height) == 0);
    }
    synth_ink ink;
    synth_print_devanagari(fonts, &(synth_request){"or bearer", 20, 80, 0}, &random, &arena, &ink);
    ck_assert_str_eq(ink.line.text, "");
    ck_assert_float_le(ink.line.frame.right - ink.line.frame.left, 80.1F);
    ck_assert(mean(&ink.cover, 0, 0, ink.cover.width, ink.cover.height) > 10);
    cr_arena_free(&arena);
    synth_fonts_free(fonts);
}
END_TEST

START_TEST(micr_has_eight_positions_an_inch) {
    cr_arena arena = {};
    for (int seed = 0; seed < 100; seed++) {
        cr_random random = cr_random_stream(3, seed);
        synth_ink ink;
        synth_print_micr(&(synth_request){"T0123456789 AUD T", 0.117F * 200, 0, 0}, &random, &arena,
                         &ink);
        ck_assert_str_eq(ink.line.text, "T0123456789AUDT");
        check_spans(&ink);
        ck_assert_float_eq_tol(ink.line.right[14] - ink.line.right[0], 2 * 200, 0.1F);
    }
    cr_arena_free(&arena);
}
END_TEST

START_TEST(held_out_fonts_are_apart) {
    char folder[] = P_tmpdir "/surface-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(folder));
    cr_error error;
    ck_assert_ptr_null(synth_fonts_open(&(synth_sources){.data = folder}, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "fonts.csv"));
    rmdir(folder);

    cr_arena arena = {};
    synth_font_file *trained;
    synth_font_file *held;
    int trained_count = synth_find_fonts(&(synth_sources){}, "print", &arena, &trained, nullptr);
    int held_count =
        synth_find_fonts(&(synth_sources){.held_out = true}, "print", &arena, &held, nullptr);
    ck_assert(held_count > 0 && trained_count > 4 * held_count);
    for (int i = 0; i < trained_count * held_count; i++) {
        ck_assert_str_ne(trained[i / held_count].path, held[i % held_count].path);
    }
    cr_arena_free(&arena);
}
END_TEST

START_TEST(marks_have_their_weight_and_are_clipped) {
    cr_arena arena = {};
    cr_image page = cr_image_new(&arena, 40, 20, 200);
    synth_rule(&page, (cr_point){-50, 4.2F}, (cr_point){90, 15.7F}, 2, 1);
    ck_assert_float_eq_tol(mean(&page, 0, 0, 40, 20), 180, 0.5F);

    page = cr_image_new(&arena, 40, 20, 200);
    cr_image cover = cr_image_new(&arena, 10, 10, 255);
    synth_lay_ink(&page, &cover, -5, 15, 0.5F);
    synth_lay_ink(&page, &cover, 45, -20, 1);
    synth_shade(&page, (cr_point){30, -9}, (cr_point){99, 5}, 250, 0.5F);
    for (int i = 0; i < 40 * 20; i++) {
        int x = i % 40;
        int y = i / 40;
        ck_assert_int_eq(at(&page, x, y), x < 5 && y >= 15 ? 100 : x >= 30 && y < 5 ? 225 : 200);
    }
    cr_arena_free(&arena);
}
END_TEST

START_TEST(warp_and_filters_move_nothing_unasked) {
    cr_arena arena = {};
    cr_random random = {4};
    cr_image page = cr_image_new(&arena, 300, 24, 0);
    for (int i = 0; i < 300 * 24; i++) {
        page.pixels[i] = (uint8_t)cr_below(&random, 256);
    }
    cr_image copy =
        synth_warp(&page, (const float[]){2, 0, 0, 0, 2, 0, 0, 0, 2}, 300, 24, 9, &arena);
    cr_image moved =
        synth_warp(&page, (const float[]){1, 0, 0.5F, 0, 1, 20, 0, 0, 1}, 300, 24, 9, &arena);
    synth_compress(&copy, 0.01F);
    for (int y = 0; y < 24; y++) {
        for (int x = 0; x < 299; x++) {
            ck_assert_int_le(abs(at(&copy, x, y) - at(&page, x, y)), 1);
            int expected = y < 4 ? (at(&page, x, y + 20) + at(&page, x + 1, y + 20)) / 2 : 9;
            ck_assert_int_le(abs(at(&moved, x, y) - expected), 1);
        }
    }
    cr_image dot = cr_image_new(&arena, 9, 9, 0);
    dot.pixels[4 * 9 + 4] = 255;
    synth_blur(&dot, 1, &arena);
    ck_assert_float_eq_tol(at(&dot, 4, 4), 255 / 6.283F, 3);
    ck_assert(at(&dot, 3, 4) == at(&dot, 5, 4) && at(&dot, 4, 3) == at(&dot, 4, 5));
    cr_arena_free(&arena);
}
END_TEST

enum { STROKES = 12, STROKE_STEP = 24 };

// Upright pen strokes two pixels wide.
static void write_strokes(cr_image *page, float darkness) {
    for (int i = 1; i <= STROKES; i++) {
        synth_rule(page, (cr_point){i * STROKE_STEP, 10}, (cr_point){i * STROKE_STEP, 40}, 2,
                   darkness);
    }
}

// How much of the light between the strokes they take away.
static float stroke_contrast(const cr_image *page, int reach) {
    float on = 0;
    float off = 0;
    for (int x = STROKE_STEP; x <= STROKES * STROKE_STEP; x += STROKE_STEP) {
        on += mean(page, x - reach, 14, x + reach, 36);
        off += mean(page, x + 9, 14, x + 15, 36);
    }
    return 1 - on / cr_maxf(off, 1);
}

START_TEST(scans_leave_writing_in_place_and_legible) {
    enum { TRIALS = 400 };
    cr_arena arena = {};
    int bitonal = 0;
    int lost = 0;
    int lost_in_distress = 0;
    for (int seed = 0; seed < TRIALS; seed++) {
        cr_random random = cr_random_stream(5, seed);
        cr_image page = cr_image_new(&arena, 320, 50, 255);
        write_strokes(&page, 1);
        cr_image distressed = synth_distress(&page, &random, &arena);
        ck_assert(distressed.width == 320 && distressed.height == 50);
        lost_in_distress += stroke_contrast(&distressed, 5) < 0.03F;

        synth_paper(&page, 180, &random, &arena);
        write_strokes(&page, 0.65F);
        synth_scan(&page, 180, (synth_frailty){28, 1}, &random, &arena);
        lost += stroke_contrast(&page, 1) < 0.2F;
        int greys = 0;
        for (int i = 0; i < 320 * 50; i++) {
            greys += page.pixels[i] % 255 != 0;
        }
        bitonal += greys == 0;
        cr_arena_reset(&arena);
    }
    ck_assert_int_le(lost, TRIALS / 50);
    ck_assert_int_le(lost_in_distress, TRIALS / 50);
    ck_assert(bitonal > 0.3 * TRIALS && bitonal < 0.5 * TRIALS);
    cr_arena_free(&arena);
}
END_TEST

START_TEST(threshold_keeps_a_faint_pen_beside_black_print) {
    cr_arena arena = {};
    for (int seed = 0; seed < 100; seed++) {
        cr_random random = cr_random_stream(6, seed);
        cr_image page = cr_image_new(&arena, 320, 100, 210);
        write_strokes(&page, 0.42F);
        synth_rule(&page, (cr_point){0, 70}, (cr_point){320, 70}, 3, 1);
        synth_threshold(&page, 200, (synth_frailty){28, 1}, &random, &arena);
        ck_assert_float_gt(stroke_contrast(&page, 1), 0.7F);
    }
    cr_arena_free(&arena);
}
END_TEST

static cr_image any_page(int seed, cr_arena *arena) {
    cr_random random = cr_random_stream(7, seed);
    int width = (int)cr_log_uniform(&random, 1, 500);
    cr_image page = cr_image_new(arena, width, (int)cr_log_uniform(&random, 1, 200), 0);
    float dpi = cr_uniform(&random, 60, 400);
    cr_point corner = {cr_uniform(&random, -20, 20), -3};
    cr_point opposite = {cr_uniform(&random, -5, 200), page.height};
    synth_paper(&page, dpi, &random, arena);
    synth_emblem(&page, corner, opposite, &random, arena);
    synth_border(&page, corner, opposite, dpi, &random, arena);
    synth_scan(&page, dpi, (synth_frailty){28, 1}, &random, arena);
    return synth_distress(&page, &random, arena);
}

START_TEST(a_seed_gives_one_page_at_any_size) {
    enum { DIRTY_BYTES = 1 << 18 };
    cr_arena first = {};
    cr_arena second = {};
    for (int seed = 0; seed < 400; seed++) {
        // What the arena held before must not show.
        memset(cr_arena_take(&second, DIRTY_BYTES), 255 - seed, DIRTY_BYTES);
        cr_arena_reset(&second);
        cr_image one = any_page(seed, &first);
        cr_image other = any_page(seed, &second);
        ck_assert(same(&one, &other));
        cr_arena_reset(&first);
        cr_arena_reset(&second);
    }
    cr_arena_free(&first);
    cr_arena_free(&second);
}
END_TEST

UNIT_MAIN(print_labels_leave_out_the_markup, print_keeps_to_the_size_and_the_comb,
          micr_has_eight_positions_an_inch, held_out_fonts_are_apart,
          marks_have_their_weight_and_are_clipped, warp_and_filters_move_nothing_unasked,
          scans_leave_writing_in_place_and_legible, threshold_keeps_a_faint_pen_beside_black_print,
          a_seed_gives_one_page_at_any_size)
