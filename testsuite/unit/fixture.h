/* What unit tests of the analyses share: reading IR from text. */
#ifndef LIBPAR_TESTSUITE_UNIT_FIXTURE_H
#define LIBPAR_TESTSUITE_UNIT_FIXTURE_H

#include "ir/text.h"
#include "suite.h"

#include <check.h>
#include <glib.h>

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

#endif
