/* Summaries of functions, and doomed blocks. */
#include "graph/effects.h"

#include "fixture.h"

static const char prelude[] = "object @global static size 8\n"
                              "object @own static size 8 thread_local\n"
                              "object @local local $f size 8\n"
                              "function $exit():void from_system no_return\n"
                              "function $puts():i32 builtin\n"
                              "function $malloc():ptr builtin\n"
                              "function $memset():ptr builtin\n"
                              "function $other():void visible\n";

static const struct {
    uint32_t effects;
    const char *text;
} summaries[] = {
    /* Its own locals are not effects. */
    {0, "function $f(%p:ptr, %n:i32):void\n"
        "b0:\n"
        "[@local]:i32 = copy %n\n"
        "call $memset(@local, 0:i32, 8:u64)\n"
        "return\n"},
    /* Memory and the library. */
    {EFFECT_READS | EFFECT_WRITES | EFFECT_ALLOCATES | EFFECT_OUTPUT, "function $f(%p:ptr, %n:i32):void\n"
                                                                      "b0:\n"
                                                                      "[@global]:ptr = call $malloc(8:u64)\n"
                                                                      "call $puts(%p)\n"
                                                                      "return\n"},
    /* A thread-local. */
    {EFFECT_WRITES | EFFECT_THREAD, "function $f(%p:ptr, %n:i32):void\n"
                                    "b0:\n"
                                    "[@own]:i32 = copy %n\n"
                                    "return\n"},
    /* A volatile access. */
    {EFFECT_WRITES | EFFECT_UNKNOWN, "function $f(%p:ptr, %n:i32):void\n"
                                     "b0:\n"
                                     "[%p]:i32 volatile = copy %n\n"
                                     "return\n"},
    /* A call through a pointer. */
    {EFFECT_INDIRECT, "function $f(%p:ptr, %n:i32):void\n"
                      "b0:\n"
                      "call %p()\n"
                      "return\n"},
    /* What a doomed path does is left out. */
    {EFFECT_FAILS, "function $f(%p:ptr, %n:i32):void\n"
                   "b0:\n"
                   "branch lt %n, 0:i32 to b1, b2\n"
                   "b1:\n"
                   "call $other()\n"
                   "call $exit(1:i32)\n"
                   "jump\n"
                   "b2:\n"
                   "return\n"},
    /* So is a path through a function that only fails, though it is not marked. */
    {EFFECT_FAILS, "function $f(%p:ptr, %n:i32):void\n"
                   "b0:\n"
                   "branch lt %n, 0:i32 to b1, b2\n"
                   "b1:\n"
                   "call $puts(%p)\n"
                   "call $die()\n"
                   "jump to b2\n"
                   "b2:\n"
                   "return\n"
                   "function $die():void\n"
                   "b0:\n"
                   "call $exit(1:i32)\n"
                   "jump\n"},
    /* And an exception's handler. */
    {EFFECT_ALLOCATES | EFFECT_FAILS, "function $f(%p:ptr, %n:i32):void\n"
                                      "b0:\n"
                                      "call $malloc(8:u64) may_throw\n"
                                      "jump to b2, b1 exception\n"
                                      "b1:\n"
                                      "call $other()\n"
                                      "jump to b2\n"
                                      "b2:\n"
                                      "return\n"},
    /* A main loop that ends in exit is not doomed. */
    {EFFECT_WRITES | EFFECT_LOOPS | EFFECT_FAILS, "function $f(%p:ptr, %n:i32):void\n"
                                                  "b0:\n"
                                                  "[@global]:i32 = copy %n\n"
                                                  "jump to b1\n"
                                                  "b1:\n"
                                                  "branch lt %n, 0:i32 to b2, b3\n"
                                                  "b2:\n"
                                                  "jump to b1\n"
                                                  "b3:\n"
                                                  "call $exit(0:i32)\n"
                                                  "jump\n"},
    /* A callee that the linker may replace. */
    {EFFECT_UNKNOWN, "function $f(%p:ptr, %n:i32):void\n"
                     "b0:\n"
                     "call $weak()\n"
                     "return\n"
                     "function $weak():void replaceable\n"
                     "b0:\n"
                     "return\n"},
    /* The user's word for a callee. */
    {EFFECT_READS | EFFECT_WRITES, "function $f(%p:ptr, %n:i32):void\n"
                                   "b0:\n"
                                   "call $vouched()\n"
                                   "return\n"
                                   "function $vouched():void independent\n"
                                   "b0:\n"
                                   "call $other()\n"
                                   "return\n"},
};

START_TEST(summarises)
{
    ir_unit *unit = parse_parts(prelude, summaries[_i].text);
    const function_summary summary = graph_new(unit)->summaries[function_named(unit, "f")->id];
    ck_assert_uint_eq(summary.effects, summaries[_i].effects);
    ck_assert_int_eq(summary.unknown != NULL, (summary.effects & EFFECT_UNKNOWN) != 0);
    arena_free(unit->memory);
}
END_TEST

START_TEST(components)
{
    ir_unit *unit = parse_parts(prelude, "function $f():void\n"
                                         "b0:\n"
                                         "call $even()\n"
                                         "return\n"
                                         "function $even():void\n"
                                         "b0:\n"
                                         "call $odd()\n"
                                         "return\n"
                                         "function $odd():void\n"
                                         "b0:\n"
                                         "call $even()\n"
                                         "call $leaf()\n"
                                         "return\n"
                                         "function $leaf():void\n"
                                         "b0:\n"
                                         "call $other()\n"
                                         "return\n");
    const unit_graph *graph = graph_new(unit);
    const function_summary top = graph->summaries[function_named(unit, "f")->id];
    const function_summary even = graph->summaries[function_named(unit, "even")->id];
    const function_summary odd = graph->summaries[function_named(unit, "odd")->id];
    const function_summary leaf = graph->summaries[function_named(unit, "leaf")->id];
    ck_assert(even.is_recursive && odd.is_recursive && !top.is_recursive && !leaf.is_recursive);
    ck_assert(leaf.component < odd.component && odd.component == even.component &&
              even.component < top.component);
    ck_assert_uint_eq(top.effects, EFFECT_UNKNOWN | EFFECT_RECURSES);
    ck_assert_ptr_eq(top.unknown, function_named(unit, "leaf")->stmts.at[0]);
    ck_assert_uint_eq(even.callers.count, 2);
    arena_free(unit->memory);
}
END_TEST

START_TEST(long_chain_of_calls)
{
    enum { LENGTH = 20000 };
    g_autoptr(GString) text = g_string_new("function $f():void\nb0:\ncall $g0()\nreturn\n");
    for (int i = 0; i < LENGTH; i++)
        g_string_append_printf(text, "function $g%d():void\nb0:\ncall $g%d()\nreturn\n", i, i + 1);
    g_string_append_printf(text, "function $g%d():void\nb0:\ncall $malloc(8:u64)\nreturn\n", LENGTH);
    ir_unit *unit = parse_parts(prelude, text->str);
    ck_assert_uint_eq(graph_new(unit)->summaries[function_named(unit, "f")->id].effects, EFFECT_ALLOCATES);
    arena_free(unit->memory);
}
END_TEST

int main(void)
{
    TCase *cases = tcase_create("summaries");
    tcase_set_timeout(cases, 60);
    tcase_add_loop_test(cases, summarises, 0, G_N_ELEMENTS(summaries));
    tcase_add_test(cases, components);
    tcase_add_test(cases, long_chain_of_calls);
    return run_cases("effects", cases);
}
