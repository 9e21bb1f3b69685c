/* Running a unit test's cases. */
#ifndef LIBPAR_TESTSUITE_UNIT_SUITE_H
#define LIBPAR_TESTSUITE_UNIT_SUITE_H

#include <check.h>
#include <stdlib.h>

/* Returns the program's exit status. */
static inline int run_cases(const char *name, TCase *cases)
{
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, cases);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
