#include "base/random.h"
#include "pipeline/cli/pool.h"
#include "tests/unit/unit.h"

#include <unistd.h>

enum { JOBS = 300, MAX_SLOTS = 9 };

typedef struct {
    int inputs[MAX_SLOTS], outputs[MAX_SLOTS];
    int finished, in_order, stop_at;
} squares;

static void square(void *context, int slot) {
    squares *work = context;
    usleep((unsigned)cr_below(&(cr_random){work->inputs[slot]}, 100));
    work->outputs[slot] = work->inputs[slot] * work->inputs[slot];
}

static bool collect(void *context, int slot) {
    squares *work = context;
    work->in_order += work->outputs[slot] == work->finished * work->finished;
    return ++work->finished != work->stop_at;
}

START_TEST(jobs_finish_in_order_until_one_stops_the_pool) {
    cr_random random = {1};
    for (int round = 0; round < 16; round++) {
        squares work = {.stop_at = round % 2 ? 1 + cr_below(&random, JOBS) : JOBS + 1};
        cli_pool_plan plan = {1 + cr_below(&random, 5), 1 + cr_below(&random, MAX_SLOTS), &work,
                              square, collect};
        cli_pool *pool = cli_pool_new(&plan);
        int submitted = 0;
        for (int slot; submitted < JOBS && (slot = cli_pool_take(pool)) >= 0;) {
            work.inputs[slot] = submitted++;
            cli_pool_submit(pool);
        }
        cli_pool_close(pool);
        ck_assert_int_eq(work.finished, round % 2 ? work.stop_at : JOBS);
        ck_assert_int_eq(work.in_order, work.finished);
        ck_assert_int_le(submitted, work.finished + plan.slots);
    }
}
END_TEST

UNIT_MAIN(jobs_finish_in_order_until_one_stops_the_pool)
