// Each tests/unit/*_test.c is one program: Check tests, then UNIT_MAIN with their names.
#ifndef TESTS_UNIT_UNIT_H
#define TESTS_UNIT_UNIT_H

#include <check.h>

// For text in a returned struct, which ck_assert_str_eq would use after its life has ended.
static inline void assert_text(const char *text, const char *expected) {
    ck_assert_str_eq(text, expected);
}

static inline int unit_run(const char *name, const TTest *const *tests, int count) {
    Suite *suite = suite_create(name);
    TCase *cases = tcase_create(name);
    tcase_set_timeout(cases, 300); // only stops a hang; sanitized builds are slow
    for (int i = 0; i < count; i++) {
        tcase_add_test(cases, tests[i]);
    }
    suite_add_tcase(suite, cases);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}

#define UNIT_MAIN(...)                                                                             \
    int main(void) {                                                                               \
        const TTest *const tests[] = {__VA_ARGS__};                                                \
        return unit_run(__FILE__, tests, (int)(sizeof tests / sizeof(const TTest *)));             \
    }

#endif
