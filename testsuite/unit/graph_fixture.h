/* What the tests of the library table, effects and points-to share. */
#ifndef LIBPAR_TESTSUITE_UNIT_GRAPH_FIXTURE_H
#define LIBPAR_TESTSUITE_UNIT_GRAPH_FIXTURE_H

#include "graph_reader.h"

#include <check.h>
#include <glib.h>
#include <stdlib.h>

static inline ir_unit *parse_parts(const char *first, const char *second)
{
    g_autofree char *text = g_strconcat(first, second, NULL);
    return read_unit(text);
}

static inline ir_function *function_named(const ir_unit *unit, const char *name)
{
    VEC_EACH(function, unit->functions)
        if (g_strcmp0(function->name, name) == 0)
            return function;
    g_error("no function %s", name);
}

static inline int run_cases(const char *name, TCase *cases)
{
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, cases);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
