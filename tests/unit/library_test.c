#include "base/common.h"
#include "base/file.h"
#include "pipeline/api/picture.h"
#include "pipeline/checkread.h"
#include "tests/unit/unit.h"

#include <glob.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 4, MAX_SAMPLES = 32, MAX_SAMPLE_BYTES = 1 << 24 };

typedef struct {
    checkread_reader *reader;
    const glob_t *samples;
    checkread_result results[MAX_SAMPLES];
} reading;

static void *read_files(void *argument) {
    reading *work = argument;
    for (size_t i = 0; i < work->samples->gl_pathc; i++) {
        checkread_read_file(work->reader, work->samples->gl_pathv[i], &work->results[i], nullptr);
    }
    return nullptr;
}

static void expect_same(const checkread_result *one, const checkread_result *other) {
    ck_assert_int_eq(one->count, 1);
    ck_assert_int_eq(other->count, 1);
    ck_assert_int_ne(one->items->decision, CHECKREAD_ERROR);
    ck_assert_int_eq(one->items->amounts[0].cents, other->items->amounts[0].cents);
    for (int kind = 0; kind < CHECKREAD_FIELD_KINDS; kind++) {
        ck_assert_str_eq(one->items->fields[kind].text, other->items->fields[kind].text);
        ck_assert_double_eq(one->items->fields[kind].confidence,
                            other->items->fields[kind].confidence);
    }
}

START_TEST(threads_that_share_a_reader_read_files_as_one_thread_reads_memory) {
    glob_t samples;
    ck_assert_int_eq(glob("samples/*.{tif,png,jpg}", GLOB_BRACE, nullptr, &samples), 0);
    ck_assert_uint_le(samples.gl_pathc, MAX_SAMPLES);
    checkread_reader *reader = checkread_open(nullptr, nullptr);
    ck_assert_ptr_nonnull(reader);
    reading work[THREADS];
    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++) {
        work[t] = (reading){.reader = reader, .samples = &samples};
        ck_assert_int_eq(pthread_create(&threads[t], nullptr, read_files, &work[t]), 0);
    }
    for (int t = 0; t < THREADS; t++) {
        pthread_join(threads[t], nullptr);
    }
    cr_arena arena = {};
    for (size_t i = 0; i < samples.gl_pathc; i++) {
        size_t size = 0;
        char *bytes = cr_file_read(samples.gl_pathv[i], MAX_SAMPLE_BYTES, &size, &arena, nullptr);
        checkread_result alone;
        ck_assert(checkread_read_memory(reader, bytes, size, &alone, nullptr));
        for (int t = 0; t < THREADS; t++) {
            expect_same(&alone, &work[t].results[i]);
            checkread_result_free(&work[t].results[i]);
        }
        checkread_result_free(&alone);
    }
    cr_arena_free(&arena);
    checkread_close(reader);
    globfree(&samples);
}
END_TEST

START_TEST(failures_come_back_as_messages) {
    checkread_error error;
    ck_assert_ptr_null(checkread_open(&(checkread_options){.model = "missing.model"}, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "missing.model"));

    checkread_reader *reader = checkread_open(nullptr, nullptr);
    checkread_result result;
    ck_assert(!checkread_read_memory(reader, "", 0, &result, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "empty"));
    ck_assert(!checkread_read_file(reader, "missing.tif", &result, nullptr));
    ck_assert_int_eq(result.count, 0);
    checkread_close(reader);
}
END_TEST

static cr_point turned(float x, float y, float angle) {
    return (cr_point){500 + x * cosf(angle) - y * sinf(angle),
                      500 + x * sinf(angle) + y * cosf(angle)};
}

START_TEST(a_picture_marks_a_field_where_it_lies_on_the_upright_check) {
    cr_arena arena = {};
    cr_image page = cr_image_new(&arena, 1000, 1000, 200);
    const float angles[] = {0, 0.25F, -0.25F, 1.57F, 1.8F, 3.14F, 4.6F};
    const float signs[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    for (int i = 0; i < CR_COUNT(angles); i++) {
        checkread_item item = {};
        cr_point low = {1000, 1000};
        cr_point high = {0, 0};
        for (int c = 0; c < 4; c++) {
            cr_point check = turned(400 * signs[c][0], 180 * signs[c][1], angles[i]);
            item.corners[c][0] = check.x;
            item.corners[c][1] = check.y;
            cr_point line = turned(-50 + 250 * signs[c][0], 40 + 20 * signs[c][1], angles[i]);
            low = (cr_point){cr_minf(low.x, line.x), cr_minf(low.y, line.y)};
            high = (cr_point){cr_maxf(high.x, line.x), cr_maxf(high.y, line.y)};
        }
        item.fields[CHECKREAD_LEGAL] = (checkread_field){
            .present = true,
            .box = {(int)low.x, (int)low.y, (int)(high.x - low.x), (int)(high.y - low.y)}};
        checkread_picture picture = cr_picture_make(&page, &item, &arena);
        ck_assert_ptr_nonnull(picture.jpeg);
        ck_assert_int_eq(picture.width, 800);
        checkread_box box = picture.boxes[CHECKREAD_LEGAL];
        ck_assert_int_le(abs(box.x - 100) + abs(box.y - 200), 3);
        ck_assert_int_le(abs(box.width - 500) + abs(box.height - 40), 3);
        free(picture.jpeg);
    }
    cr_arena_free(&arena);
}
END_TEST

UNIT_MAIN(threads_that_share_a_reader_read_files_as_one_thread_reads_memory,
          failures_come_back_as_messages,
          a_picture_marks_a_field_where_it_lies_on_the_upright_check)
