#include "tests/support/suite.h"

#include "tests/support/files.h"

#include <stdio.h>
#include <stdlib.h>

// Only a guard against a hang: no test measures speed.
enum { TIMEOUT_S = 180 };

Suite *suite_of(const char *name, const TTest *const *tests, size_t count) {
    Suite *suite = suite_create(name);
    TCase *cases = tcase_create(name);
    tcase_set_timeout(cases, TIMEOUT_S);
    tcase_add_checked_fixture(cases, test_files_begin, test_files_end);
    for (size_t i = 0; i < count; i++) tcase_add_test(cases, tests[i]);
    suite_add_tcase(suite, cases);
    return suite;
}

void skip_suite(const char *why) {
    printf("skipped: %s\n", why);
    temp_root_remove();
    exit(ATMOS_SKIPPED_STATUS);
}

int main(void) {
    temp_root_create();
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    temp_root_remove();
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
