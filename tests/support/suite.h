// What each test program supplies: one libcheck suite.
#pragma once

#include <check.h>
#include <math.h>
#include <stdbool.h>

Suite *test_suite(void);

Suite *suite_of(const char *name, const TTest *const *tests, size_t count);

// Ends the program so that CTest reports it as skipped. For test_suite(), when the suite's data is absent.
_Noreturn void skip_suite(const char *why);

// Defines test_suite() from the START_TEST names that follow.
#define TEST_SUITE(name, ...) TEST_SUITE_IF(true, "", name, __VA_ARGS__)

// The same, for a suite that is skipped unless `condition` holds.
#define TEST_SUITE_IF(condition, why_skipped, name, ...)                                                               \
    Suite *test_suite(void) {                                                                                          \
        if (!(condition)) skip_suite(why_skipped);                                                                     \
        const TTest *const tests[] = {__VA_ARGS__};                                                                    \
        return suite_of(name, tests, sizeof tests / sizeof(const TTest *));                                            \
    }

#define assert_near(found, wanted, relative)                                                                           \
    ck_assert_double_eq_tol(found, wanted, fabs((double)(wanted)) * (relative) + 1e-12)
