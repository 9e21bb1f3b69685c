/* Reading rules: what is accepted, and what each mistake says. */
#include "rules/syntax.h"

#include "suite.h"

#include <check.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

static arena *memory;

static void set_up(void)
{
    memory = arena_new();
}

static void tear_down(void)
{
    arena_free(memory);
}

static rule_file *parse(const char *text)
{
    return rules_parse(memory, "t.rules", text, strlen(text));
}

static void assert_error(const rule_file *file, const char *part)
{
    ck_assert_msg(file->error && strstr(file->error, part), "'%s' lacks '%s'", file->error, part);
    ck_assert_uint_eq(file->rules.count, 0);
}

static const struct {
    const char *body, *message;
} mistakes[] = {
    {"match (l:loop) apply", ":2:22: expected a name"},
    {"match (l:lop) apply share(l)",
     ":2:10: unknown kind 'lop'; expected function, loop, call, read or write"},
    {"match (l) apply share(l)", ":2:8: 'l' is new"},
    {"match (l:loop), (l:call) apply share(l)", "'l' has a kind already"},
    {"match (l:loop), (c:call) apply share(l)", ":2:18: expected an edge that joins"},
    {"match (l:loop) -[:holds]-> (:call) apply share(l)", "unknown edge 'holds'"},
    {"match (l:loop) -[:flow]-> (:call) apply share(l)", "expected 'flow*'"},
    {"match (c:call) -[:contains]-> (l:loop) apply share(l)", "expected a function or loop for 'contains'"},
    {"match (l:loop \"x\") apply share(l)", "for 'name'"},
    {"match (l:loop) where l.long apply share(l)", ":2:24: unknown fact 'long'"},
    {"match (l:loop) where l.line apply share(l)", "expected a fact that is true or false, not a number"},
    {"match (l:loop) where l.duration > 5 apply share(l)", ":2:35: expected a duration such as 10ms"},
    {"match (l:loop) where l.duration > 5min apply share(l)", "ns, us, ms or s"},
    {"match (l:loop) where l.line like \"1\" apply share(l)", "expected text, not a number"},
    {"match (l:loop) where (l) -[:contains]-> (c:call) apply time(c)", "'c' is not one"},
    {"match (c:call \"f) apply time(c)", ":2:15: expected a closing"},
    {"match (c:call \xE2\x80\x9Cx\xE2\x80\x9D) apply time(c)", "straight double quotes"},
    {"match (c:call) where c.argument = 1 apply time(c)", "expected a position from 1"},
    {"match (c:call) where c.line(1) = 1 apply time(c)", "expected no position"},
    {"match (c:call) apply share(c)", "expected a loop for 'share'"},
    {"match (c:call) apply hurry(c)", "unknown action 'hurry'"},
    {"match (c:call) apply time(c, 1)", ":2:30: expected time("},
    {"match (c:call) apply before(c)", "expected before(node, \"function\", values...)"},
    {"match (c:call) apply before(c, 1)", "expected a name in double quotes"},
    {"match (c:call) apply before(c, \"f\", c)", "expected a fact"},
    {"match (c:call) apply specialise(c, 0.5)", "expected a whole number"},
    {"match (c:call) apply time(c) } rule r { match (c:call) apply time(c)",
     "already names the rule at t.rules:1:6"},
};

START_TEST(a_mistake_says_where_and_what)
{
    assert_error(parse(arena_printf(memory, "rule r {\n%s }", mistakes[_i].body)), mistakes[_i].message);
}
END_TEST

START_TEST(files_read_alike_however_they_were_saved)
{
    static const char *const saved[] = {
        "# caf\xC3\xA9\nrule r {\n match (l:loop) aply\n}\n",
        "\xEF\xBB\xBF# cafe\r\nrule r {\r\n\tmatch\t(l:loop) aply\r\n}",
        "# caf\xE9\rrule\xC2\xA0r {\r match (l:loop) aply\r}\r",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(saved); i++)
        ck_assert_str_eq(parse(saved[i])->error, "t.rules:3:17: expected 'where', 'apply', '-[' or ','\n"
                                                 "   match (l:loop) aply\n"
                                                 "                  ^");
    assert_error(rules_parse(memory, "t.rules", "\xFF\xFEr\0u\0", 6), "UTF-16");
    ck_assert_ptr_null(parse("")->error);
}
END_TEST

static rule_file *parse_repeated(const char *before, int count, const char *after)
{
    GString *text = g_string_new("rule r { match (l:loop) where ");
    for (int i = 0; i < count; i++)
        g_string_append(text, before);
    g_string_append(text, "l.stores");
    for (int i = 0; i < count; i++)
        g_string_append(text, after);
    g_string_append(text, " apply share(l) }");
    return parse(arena_own(memory, g_string_free(text, false), g_free));
}

START_TEST(limits_are_stated)
{
    ck_assert_ptr_null(parse_repeated("not (", RULE_MAX_NESTING, ")")->error);
    ck_assert_ptr_null(parse_repeated("l.stores or l.marked and ", 20000, "")->error);
    assert_error(parse_repeated("(", 100000, ")"), "nest at most 32");
    assert_error(parse_repeated("(l) -[:contains]-> (:call) or ", RULE_MAX_NODES, ""), "at most 16 nodes");
    assert_error(parse_repeated(" ", RULE_MAX_BYTES, ""), "at most 1048576 bytes");
}
END_TEST

START_TEST(matching_starts_at_the_subject_and_tests_early)
{
    const rule_file *file = parse("pattern p { match (a:call) -[:flow*]-> (b:call) "
                                  "where a.line < b.line and b.writes and a.reads apply run_ahead(b) }");
    ck_assert_ptr_null(file->error);
    const rule_step *steps = file->rules.at[0]->query->steps.at;
    ck_assert_str_eq(steps[0].own.at[0]->left->member.text, "writes");
    ck_assert_str_eq(steps[1].own.at[0]->left->member.text, "reads");
    ck_assert_uint_eq(steps[1].joint.count, 1);
}
END_TEST

int main(void)
{
    TCase *cases = tcase_create("syntax");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_add_loop_test(cases, a_mistake_says_where_and_what, 0, G_N_ELEMENTS(mistakes));
    tcase_add_test(cases, files_read_alike_however_they_were_saved);
    tcase_add_test(cases, limits_are_stated);
    tcase_add_test(cases, matching_starts_at_the_subject_and_tests_early);
    return run_cases("rule_syntax", cases);
}
