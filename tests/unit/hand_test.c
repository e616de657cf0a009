#include "base/arena.h"
#include "base/common.h"
#include "base/error.h"
#include "base/random.h"
#include "pipeline/image/image.h"
#include "pipeline/stages/alphabet.h"
#include "pipeline/synth/hand/glyphs.h"
#include "pipeline/synth/hand/hand.h"
#include "pipeline/synth/hand/sources.h"
#include "pipeline/synth/ink.h"
#include "pipeline/synth/synth.h"
#include "tests/unit/unit.h"

#include <check.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum { WRITERS = 150, SIZE = 32, INKED = 48 };

typedef struct {
    synth_hands *hands;
    cr_arena arena;
} desk;

static desk desk_open(void) {
    desk d = {.hands = synth_hands_open(&(synth_sources){}, nullptr)};
    ck_assert_ptr_nonnull(d.hands);
    return d;
}

static void desk_close(desk *d) {
    synth_hands_free(d->hands);
    cr_arena_free(&d->arena);
}

static synth_ink write_as(desk *d, int seed, synth_request request) {
    cr_random random = cr_random_stream(1, (uint64_t)seed);
    synth_writer writer = synth_writer_pick(d->hands, (synth_school)(seed % HAND_SCHOOLS), &random);
    synth_ink ink;
    synth_write(d->hands, &writer, &request, &random, &d->arena, &ink);
    return ink;
}

// The bounds of the ink in pixels, with `bottom` as the first row and `top` past the last.
static hand_box ink_bounds(const cr_image *cover) {
    hand_box box = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (int y = 0; y < cover->height; y++) {
        for (int x = 0; x < cover->width; x++) {
            if (cover->pixels[y * cover->width + x] > INKED) {
                box = (hand_box){cr_minf(box.left, (float)x), cr_maxf(box.right, (float)x + 1),
                                 cr_minf(box.bottom, (float)y), cr_maxf(box.top, (float)y + 1)};
            }
        }
    }
    return box;
}

static void check_spans(const synth_ink *ink) {
    const synth_line *line = &ink->line;
    int length = (int)strlen(line->text);
    for (int i = 0; i < length; i++) {
        ck_assert_float_lt(line->left[i], line->right[i]);
        ck_assert_float_ge(line->left[i], i ? line->right[i - 1] : 0);
    }
    ck_assert_float_eq(line->frame.left, line->left[0]);
    ck_assert_float_eq(line->frame.right, line->right[length - 1]);
    ck_assert_float_le(line->frame.right, (float)ink->cover.width);
}

START_TEST(markup_is_drawn_but_not_labelled) {
    static const char *const CASES[][2] = {
        {CR_WRITING_ALPHABET, CR_WRITING_ALPHABET},
        {"$ 1,234.56", "1,234.56"},
        {"^2,70,000/-", "2,70,000/-"},
        {"12{56}", "12\x15\x16"},
        {"12{00|}", "12\x10\x10"},
        {"12{xx|100}", "12xx"},
        {"Ten and {56/100} _", "Ten and \x15\x16/100"},
        {"_ Ten  ~ _ {no|100}", "Ten ~ no"},
    };
    desk d = desk_open();
    for (int seed = 0; seed < WRITERS; seed++) {
        for (int i = 0; i < CR_COUNT(CASES); i++) {
            cr_arena_reset(&d.arena);
            synth_ink ink = write_as(&d, seed, (synth_request){CASES[i][0], SIZE, 2000, 0});
            ck_assert_str_eq(ink.line.text, CASES[i][1]);
            check_spans(&ink);
        }
    }
    desk_close(&d);
}
END_TEST

START_TEST(every_character_leaves_ink_in_its_span) {
    desk d = desk_open();
    for (const char *code = CR_WRITING_ALPHABET; *code; code++) {
        for (int seed = 0; *code != ' ' && seed < 20; seed++) {
            cr_arena_reset(&d.arena);
            const char text[] = {*code, '\0'};
            synth_ink ink = write_as(&d, seed, (synth_request){text, SIZE, 0, 0});
            hand_box box = ink_bounds(&ink.cover);
            float slant_room = 0.6F * SIZE;
            ck_assert_float_lt(box.left, ink.line.right[0] + slant_room);
            ck_assert_float_gt(box.right, ink.line.left[0] - slant_room);
        }
    }
    desk_close(&d);
}
END_TEST

START_TEST(the_frame_is_where_a_digit_is) {
    desk d = desk_open();
    for (int seed = 0; seed < WRITERS; seed++) {
        synth_ink ink = write_as(&d, seed, (synth_request){"8", SIZE, 0, 0});
        hand_box box = ink_bounds(&ink.cover);
        ck_assert_float_eq_tol(ink.line.frame.size, SIZE, 0.01F);
        ck_assert_float_eq_tol(box.top - box.bottom, SIZE, 0.2F * SIZE);
        ck_assert_float_eq_tol((box.top + box.bottom) / 2, ink.line.frame.middle, 0.2F * SIZE);
    }
    desk_close(&d);
}
END_TEST

START_TEST(lines_fit_and_rules_fill_the_room) {
    desk d = desk_open();
    for (int seed = 0; seed < WRITERS; seed++) {
        cr_arena_reset(&d.arena);
        synth_ink tight = write_as(&d, seed, (synth_request){"Seventy thousand only", SIZE, 80, 0});
        ck_assert_int_le(tight.cover.width, 80);
        ck_assert_float_lt(tight.line.frame.size, SIZE);
        check_spans(&tight);
        synth_ink ruled = write_as(&d, seed, (synth_request){"Ten _ {56|100}", SIZE, 900, 0});
        ck_assert_int_le(ruled.cover.width, 900);
        ck_assert_int_ge(ruled.cover.width, 850);
    }
    desk_close(&d);
}
END_TEST

START_TEST(a_comb_has_one_character_in_each_cell) {
    enum { PITCH = 40 };
    desk d = desk_open();
    for (int seed = 0; seed < WRITERS; seed++) {
        synth_line line = write_as(&d, seed, (synth_request){"14 032026", SIZE, 0, PITCH}).line;
        for (int i = 1; line.text[i]; i++) {
            float step = (line.left[i] + line.right[i] - line.left[0] - line.right[0]) / 2;
            ck_assert(line.text[i] == ' ' || fabsf(step - (float)(i * PITCH)) < 0.1F * PITCH);
        }
    }
    desk_close(&d);
}
END_TEST

START_TEST(the_seed_decides_the_ink) {
    desk d = desk_open();
    synth_request request = {"Forty 40", SIZE, 0, 0};
    cr_image first = write_as(&d, 7, request).cover;
    cr_image other = write_as(&d, 8, request).cover;
    cr_image again = write_as(&d, 7, request).cover;
    ck_assert(first.width == again.width && first.height == again.height);
    ck_assert_mem_eq(first.pixels, again.pixels, (size_t)first.width * (size_t)first.height);
    ck_assert(first.width != other.width || first.height != other.height);
    desk_close(&d);
}
END_TEST

START_TEST(a_signature_has_ink_and_no_label) {
    desk d = desk_open();
    cr_random random = {3};
    for (int i = 0; i < WRITERS; i++) {
        synth_writer writer = synth_writer_pick(d.hands, SYNTH_HAND_AMERICAN, &random);
        synth_request request = {i % 2 ? "Ada B. Quill" : "", SIZE, 300, 0};
        synth_ink ink;
        synth_sign(d.hands, &writer, &request, &random, &d.arena, &ink);
        hand_box box = ink_bounds(&ink.cover);
        ck_assert_str_eq(ink.line.text, "");
        ck_assert_int_le(ink.cover.width, 300);
        ck_assert_float_eq_tol(box.left, ink.line.frame.left, SIZE / 2.0F);
        ck_assert_float_eq_tol(box.right, ink.line.frame.right, SIZE / 2.0F);
    }
    desk_close(&d);
}
END_TEST

START_TEST(a_thick_ring_is_traced_along_its_middle) {
    enum { SIDE = 40, RADIUS = 13, HALF_WIDTH = 3 };
    const float centre = SIDE / 2.0F;
    cr_arena arena = {};
    cr_image ring = cr_image_new(&arena, SIDE, SIDE, 0);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            float off = hypotf((float)x + 0.5F - centre, (float)y + 0.5F - centre) - RADIUS;
            ring.pixels[y * SIDE + x] = fabsf(off) < HALF_WIDTH ? UINT8_MAX : 0;
        }
    }
    hand_path path = hand_trace(&ring, INKED, 4, &arena);
    ck_assert_int_gt(path.count, 12);
    for (int i = 0; i < path.count; i++) {
        hand_point point = path.points[i];
        ck_assert(point.starts == (i == 0));
        ck_assert_float_eq_tol(hypotf(point.x - centre, point.y + centre), RADIUS, 1.2F);
        ck_assert_float_eq_tol(point.radius, HALF_WIDTH, 1);
    }
    ck_assert_float_eq(path.points[0].x, path.points[path.count - 1].x);
    cr_arena_free(&arena);
}
END_TEST

START_TEST(a_missing_folder_is_named) {
    cr_error error;
    ck_assert_ptr_null(synth_hands_open(&(synth_sources){.data = "no-such-folder"}, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "no-such-folder/mnist"));
}
END_TEST

UNIT_MAIN(markup_is_drawn_but_not_labelled, every_character_leaves_ink_in_its_span,
          the_frame_is_where_a_digit_is, lines_fit_and_rules_fill_the_room,
          a_comb_has_one_character_in_each_cell, the_seed_decides_the_ink,
          a_signature_has_ink_and_no_label, a_thick_ring_is_traced_along_its_middle,
          a_missing_folder_is_named)
