/* What unit tests share: reading IR from text, and running. */
#ifndef LIBPAR_TESTSUITE_UNIT_FIXTURE_H
#define LIBPAR_TESTSUITE_UNIT_FIXTURE_H

#include "ir/text.h"

#include <check.h>
#include <glib.h>
#include <stdlib.h>

static inline ir_unit *parse_unit(const char *text)
{
    const char *error = NULL;
    ir_unit *unit = ir_parse(text, &error);
    ck_assert_msg(unit, "%s", error);
    return unit;
}

static inline ir_unit *parse_parts(const char *first, const char *second)
{
    g_autofree char *text = g_strconcat(first, second, NULL);
    return parse_unit(text);
}

static inline ir_function *function_named(const ir_unit *unit, const char *name)
{
    VEC_EACH(function, unit->functions)
        if (g_strcmp0(function->name, name) == 0)
            return function;
    g_error("no function %s", name);
}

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
