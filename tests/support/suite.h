// What each test program supplies: one libcheck suite.
#pragma once

#include <check.h>
#include <math.h>

Suite *test_suite(void);

Suite *suite_of(const char *name, const TTest *const *tests, size_t count);

// Defines test_suite() from the START_TEST names that follow.
#define TEST_SUITE(name, ...)                                                                                          \
    Suite *test_suite(void) {                                                                                          \
        const TTest *const tests[] = {__VA_ARGS__};                                                                    \
        return suite_of(name, tests, sizeof tests / sizeof(const TTest *));                                            \
    }

#define assert_near(found, wanted, relative)                                                                           \
    ck_assert_double_eq_tol(found, wanted, fabs((double)(wanted)) * (relative) + 1e-12)
