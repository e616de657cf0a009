// The page stage, on drawn scenes whose geometry is known.
#include "pipeline/stages/page.h"

#include "base/common.h"
#include "base/random.h"
#include "pipeline/image/warp.h"
#include "pipeline/stages/page_parts.h"
#include "tests/unit/unit.h"

enum { WIDTH = 720, HEIGHT = 320, INK = 30, WHITE = 255, TINT = 215, MICR_PITCH = 14 };

static void fill(cr_image *image, int left, int top, int width, int height, int grey) {
    for (int y = top; y < top + height; y++) {
        memset(image->pixels + y * image->width + left, grey, width);
    }
}

// Upright strokes at uneven steps stand for writing.
static void scribble(cr_image *image, int left, int top, int right, int height) {
    cr_random random = cr_random_stream(1, left + top);
    for (int x = left; x < right; x += 4 + cr_below(&random, 7)) {
        fill(image, x, top, 2, height, INK);
    }
}

// It has no frame, and its MICR line stands apart in a white band.
static cr_image draw_check(int tint, cr_arena *arena) {
    cr_image check = cr_image_new(arena, WIDTH, HEIGHT, WHITE);
    fill(&check, 0, 0, WIDTH, 266, tint);
    scribble(&check, 24, 16, 220, 12);
    scribble(&check, 620, 16, 696, 12);
    scribble(&check, 460, 56, 600, 16);
    for (int y = 104; y < 230; y += 50) {
        scribble(&check, 90, y, 500 - y, 18);
        fill(&check, 24, y + 22, 672, 2, INK);
    }
    for (int x = 150; x < 560; x += MICR_PITCH) {
        fill(&check, x, 288, 7, 13, INK);
    }
    return check;
}

static cr_region placed(float x, float y, float width, float degrees) {
    cr_point along = cr_heading(degrees * CR_DEGREE);
    cr_region region = {{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}};
    for (int i = 0; i < 4; i++) {
        float u = region.corners[i].x * width / 2;
        float v = region.corners[i].y * width / 2 * HEIGHT / WIDTH;
        region.corners[i] =
            (cr_point){x + u * along.x - v * along.y, y + u * along.y + v * along.x};
    }
    return region;
}

// Throws each pixel of the sheet onto the scene, in parts small enough to leave no holes.
static void lay(cr_image *scene, const cr_image *sheet, const cr_region *where) {
    float map[9];
    cr_homography_onto(where->corners, 2 * sheet->width, 2 * sheet->height, map);
    for (int y = 0; y < 2 * sheet->height; y++) {
        for (int x = 0; x < 2 * sheet->width; x++) {
            cr_point to = cr_homography_apply(map, (cr_point){x + 0.5F, y + 0.5F});
            scene->pixels[(int)to.y * scene->width + (int)to.x] =
                sheet->pixels[y / 2 * sheet->width + x / 2];
        }
    }
}

// The region holds all of the check's ink, has at most a tenth more on any side, and is level.
static bool frames(const cr_region *region, const cr_region *check) {
    cr_region ink = cr_region_part(check, 0.04F, 0.055F, 0.96F, 0.94F);
    cr_region most = cr_region_part(check, -0.1F, -0.1F, 1.1F, 1.1F);
    bool good = true;
    for (int i = 0; i < 4; i++) {
        good &=
            cr_region_holds(region, ink.corners[i]) && cr_region_holds(&most, region->corners[i]);
    }
    const cr_point *a = region->corners;
    const cr_point *b = check->corners;
    float turn = atan2f(a[1].y - a[0].y + a[2].y - a[3].y, a[1].x - a[0].x + a[2].x - a[3].x) -
                 atan2f(b[1].y - b[0].y + b[2].y - b[3].y, b[1].x - b[0].x + b[2].x - b[3].x);
    return good && fabsf(sinf(turn)) < CR_DEGREE;
}

static void expect_checks(const cr_image *scene, const cr_region *checks, int count,
                          cr_arena *arena) {
    cr_region regions[CR_MAX_REGIONS];
    ck_assert_int_eq(cr_page_find(scene, arena, regions), count);
    for (int i = 0; i < count; i++) {
        ck_assert_msg(frames(&regions[i], &checks[i]), "check %d, with a corner at %.0f, %.0f", i,
                      checks[i].corners[0].x, checks[i].corners[0].y);
    }
}

static cr_page only_page(const cr_image *scene, cr_arena *arena) {
    cr_region regions[CR_MAX_REGIONS];
    ck_assert_int_eq(cr_page_find(scene, arena, regions), 1);
    return cr_page_cut(scene, regions, arena);
}

START_TEST(a_filled_image_is_not_copied) {
    cr_arena arena = {};
    cr_image check = draw_check(TINT, &arena);
    cr_page page = only_page(&check, &arena);
    ck_assert_ptr_eq(page.image.pixels, check.pixels);
    cr_point point = {100, 30};
    ck_assert_float_lt(cr_distance(cr_page_to_source(&page, point), point), 0.01F);
    cr_arena_free(&arena);
}
END_TEST

START_TEST(faint_writing_in_a_filled_image_is_kept) {
    cr_arena arena = {};
    cr_image check = draw_check(TINT, &arena);
    fill(&check, 0, 0, WIDTH, 50, TINT);
    fill(&check, 500, 20, 100, 2, TINT - 20);
    ck_assert_ptr_eq(only_page(&check, &arena).image.pixels, check.pixels);
    cr_arena_free(&arena);
}
END_TEST

START_TEST(a_sideways_check_loses_no_sharpness) {
    cr_arena arena = {};
    cr_image check = draw_check(TINT, &arena);
    cr_image scene = cr_image_new(&arena, HEIGHT, WIDTH, 0);
    lay(&scene, &check, &(cr_region){{{0, WIDTH}, {0, 0}, {HEIGHT, 0}, {HEIGHT, WIDTH}}});
    cr_page page = only_page(&scene, &arena);
    page = cr_page_turn(&page, &arena);
    ck_assert_int_eq(page.image.width, WIDTH);
    ck_assert_mem_eq(page.image.pixels, check.pixels, (size_t)WIDTH * HEIGHT);
    cr_point source = cr_page_to_source(&page, (cr_point){100, 30});
    ck_assert_float_lt(cr_distance(source, (cr_point){30, WIDTH - 100}), 0.01F);
    cr_arena_free(&arena);
}
END_TEST

START_TEST(a_negative_is_inverted) {
    cr_arena arena = {};
    cr_image check = draw_check(WHITE, &arena);
    cr_image negative = cr_page_invert(&check, &arena);
    ck_assert_mem_eq(only_page(&negative, &arena).image.pixels, check.pixels,
                     (size_t)WIDTH * HEIGHT);
    cr_image scene = cr_image_new(&arena, 1000, 900, 0);
    cr_region where = placed(500, 400, WIDTH, 8);
    lay(&scene, &negative, &where);
    expect_checks(&scene, &where, 1, &arena);
    cr_arena_free(&arena);
}
END_TEST

START_TEST(a_dim_photograph_is_no_negative) {
    cr_arena arena = {};
    cr_image check = draw_check(50, &arena);
    fill(&check, 0, 250, WIDTH, 70, 80);
    fill(&check, 300, 0, 6, HEIGHT, WHITE); // a glint
    cr_region whole = cr_region_whole(&check);
    ck_assert_ptr_eq(cr_page_cut(&check, &whole, &arena).image.pixels, check.pixels);
    cr_arena_free(&arena);
}
END_TEST

START_TEST(skew_is_found_on_any_surround) {
    const int surrounds[] = {0, 128, WHITE};
    cr_arena arena = {};
    cr_random random = {1};
    for (int i = 0; i < 18; i++) {
        cr_image check = draw_check(i % 2 == 0 ? TINT : WHITE, &arena);
        cr_image scene = cr_image_new(&arena, 860, 560, surrounds[i % 3]);
        cr_region where = placed(430, 280, WIDTH, cr_uniform(&random, -15, 15));
        lay(&scene, &check, &where);
        expect_checks(&scene, &where, 1, &arena);
        cr_arena_reset(&arena);
    }
    cr_arena_free(&arena);
}
END_TEST

// Halftone makes marks everywhere, and their own grid must not pass for level lines.
START_TEST(skew_is_found_under_halftone) {
    cr_arena arena = {};
    cr_random random = {2};
    cr_image check = draw_check(WHITE, &arena);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        check.pixels[i] = cr_chance(&random, 0.2F) ? 0 : check.pixels[i];
    }
    cr_image scene = cr_image_new(&arena, 900, 700, WHITE);
    cr_region where = placed(450, 350, WIDTH, 6);
    lay(&scene, &check, &where);
    expect_checks(&scene, &where, 1, &arena);
    cr_arena_free(&arena);
}
END_TEST

static cr_image draw_desk(int width, int height, cr_random *random, cr_arena *arena) {
    cr_image desk = cr_image_new(arena, width, height, 0);
    int grey = 50 + cr_below(random, 110);
    for (int y = 0; y < height; y += 10) {
        fill(&desk, 0, y, width, 10, grey + cr_below(random, 30));
    }
    return desk;
}

START_TEST(perspective_is_found_on_a_grained_desk_in_shadow) {
    cr_arena arena = {};
    cr_random random = {3};
    for (int i = 0; i < 8; i++) {
        cr_image check = draw_check(TINT, &arena);
        cr_image scene = draw_desk(1100, 800, &random, &arena);
        cr_region where = placed(550, 400, 800, cr_uniform(&random, -12, 12));
        for (int k = 0; k < 4; k++) {
            where.corners[k].x += cr_uniform(&random, -25, 25);
            where.corners[k].y += cr_uniform(&random, -20, 20);
        }
        lay(&scene, &check, &where);
        for (int at = 0; at < scene.width * scene.height; at++) {
            bool shaded = at % scene.width + at / scene.width > 1100;
            scene.pixels[at] = scene.pixels[at] * (shaded ? 6 : 10) / 10;
        }
        cr_page page = only_page(&scene, &arena);
        for (int k = 0; k < 4; k++) {
            ck_assert_float_lt(cr_distance(page.region.corners[k], where.corners[k]), 12);
        }
        cr_arena_reset(&arena);
    }
    cr_arena_free(&arena);
}
END_TEST

START_TEST(several_checks_come_in_reading_order) {
    const int grids[][2] = {{1, 3}, {2, 2}, {2, 4}};
    cr_arena arena = {};
    cr_random random = {4};
    for (int i = 0; i < 9; i++) {
        int columns = grids[i / 3][0];
        int rows = grids[i / 3][1];
        cr_image check = draw_check(i % 3 == 0 ? TINT : WHITE, &arena);
        cr_image scene = cr_image_new(&arena, 820 * columns, 400 * rows, i % 3 == 2 ? 0 : WHITE);
        cr_region places[CR_MAX_REGIONS];
        for (int k = 0; k < columns * rows; k++) {
            int row = k / columns;
            float skew = i % 3 == 2 ? 0 : cr_uniform(&random, -3, 3);
            places[k] = placed(410 + k % columns * 820, 200 + row * 400, WIDTH, skew);
            lay(&scene, &check, &places[k]);
        }
        expect_checks(&scene, places, columns * rows, &arena);
        cr_arena_reset(&arena);
    }
    cr_arena_free(&arena);
}
END_TEST

static void expect_once(const cr_image *scene, const cr_region *check, cr_arena *arena) {
    cr_region regions[CR_MAX_REGIONS];
    int count = cr_page_find(scene, arena, regions);
    int framing = 0;
    int touching = 0;
    for (int i = 0; i < count; i++) {
        framing += frames(&regions[i], check);
        touching += cr_region_holds(&regions[i], cr_region_centre(check));
    }
    ck_assert_int_eq(framing, 1);
    ck_assert_int_eq(touching, 1);
}

START_TEST(a_check_is_parted_from_its_stubs) {
    cr_arena arena = {};
    cr_random random = {5};
    for (int i = 0; i < 6; i++) {
        cr_image check = draw_check(i < 3 ? TINT : WHITE, &arena);
        cr_image sheet = cr_image_new(&arena, WIDTH, 3 * HEIGHT, WHITE);
        for (int y = 0; y < sheet.height; y += 20) {
            for (int x = 30; x < 660 && y % HEIGHT > 20 && y % HEIGHT < 240; x += 140) {
                scribble(&sheet, x, y, x + 90, 8);
            }
        }
        memcpy(sheet.pixels + i % 3 * WIDTH * HEIGHT, check.pixels, (size_t)WIDTH * HEIGHT);
        cr_region outline = cr_region_whole(&sheet);
        cr_region where = cr_region_part(&outline, 0, i % 3 / 3.0F, 1, (i % 3 + 1) / 3.0F);
        expect_once(&sheet, &where, &arena);

        cr_image desk = draw_desk(1000, 1200, &random, &arena);
        outline = (cr_region){{{170, 100}, {850, 130}, {880, 1090}, {120, 1060}}};
        lay(&desk, &sheet, &outline);
        where = cr_region_part(&outline, 0, i % 3 / 3.0F, 1, (i % 3 + 1) / 3.0F);
        expect_once(&desk, &where, &arena);
        cr_arena_reset(&arena);
    }
    cr_arena_free(&arena);
}
END_TEST

START_TEST(a_large_region_is_averaged_down) {
    cr_arena arena = {};
    cr_image stripes = cr_image_new(&arena, 3500, 200, 100);
    for (int x = 0; x < stripes.width; x += 2) {
        fill(&stripes, x, 0, 1, stripes.height, 200);
    }
    cr_region region = {{{50, 0}, {3450, 0}, {3450, 200}, {50, 200}}};
    cr_page page = cr_page_cut(&stripes, &region, &arena);
    ck_assert_int_eq(page.image.width, 1700);
    ck_assert_int_eq(page.image.height, 100);
    ck_assert_mem_eq(page.image.pixels, cr_image_new(&arena, 1700, 100, 150).pixels, 170000);
    cr_arena_free(&arena);
}
END_TEST

START_TEST(any_image_gives_a_page) {
    const int sides[] = {1, 2, 3, 63, 64, 150, 561, 1900};
    cr_arena arena = {};
    cr_random random = {6};
    for (int i = 0; i < 2 * CR_COUNT(sides) * CR_COUNT(sides); i++) {
        int width = sides[i % CR_COUNT(sides)];
        int height = sides[i / CR_COUNT(sides) % CR_COUNT(sides)];
        cr_image image = cr_image_new(&arena, width, height, cr_below(&random, 2) * WHITE);
        for (int blots = cr_below(&random, 60); blots > 0; blots--) {
            int left = cr_below(&random, width);
            int top = cr_below(&random, height);
            int most = cr_chance(&random, 0.2F) ? height - top : cr_min(height - top, 8);
            fill(&image, left, top, 1 + cr_below(&random, width - left),
                 1 + cr_below(&random, most), cr_below(&random, 256));
        }
        cr_region regions[CR_MAX_REGIONS];
        int count = cr_page_find(&image, &arena, regions);
        ck_assert(count >= 1 && count <= CR_MAX_REGIONS);
        for (int k = 0; k < count; k++) {
            cr_page page = cr_page_cut(&image, &regions[k], &arena);
            ck_assert(page.image.height >= 1 && page.image.width >= page.image.height);
            page = cr_page_turn(&page, &arena);
            cr_point corner = cr_page_to_source(&page, (cr_point){0, 0});
            ck_assert_float_lt(cr_distance(corner, regions[k].corners[2]), 0.01F);
        }
        cr_arena_reset(&arena);
    }
    cr_arena_free(&arena);
}
END_TEST

UNIT_MAIN(a_filled_image_is_not_copied, faint_writing_in_a_filled_image_is_kept,
          a_sideways_check_loses_no_sharpness, a_negative_is_inverted,
          a_dim_photograph_is_no_negative, skew_is_found_on_any_surround,
          skew_is_found_under_halftone, perspective_is_found_on_a_grained_desk_in_shadow,
          several_checks_come_in_reading_order, a_check_is_parted_from_its_stubs,
          a_large_region_is_averaged_down, any_image_gives_a_page)
