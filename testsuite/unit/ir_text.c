/* The IR's printer and parser, against each other. */
#include "fixture.h"
#include "ir/query.h"

/* Exactly as the printer writes it. */
static const char every_form[] =
    "object @table.0 exported size 16 address_taken aliased holds @1{2} holds $walk.0 at 1:5\n"
    "object @1 static size 8 constant text \"a\\\"#\\n\\303\\251\\\\\" at 2:1\n"
    "object @pair.2 local $walk.0 size 24 at 3:9\n"
    "object @3 imported name \"ns::x\" symbol \"_ZN2ns1xE\" thread_local at 4:1\n"
    "\n"
    "function $walk.0(%p.0:ptr, %n.1:i64, @pair.2):w32 chain %2:wptr visible fuses replaceable at 5:1\n"
    "b0: count 7\n"
    "    %3:f80/16 = convert constant:f64 at 6:1\n"
    "    jump to b1 at 0:0\n"
    "b1: # heads loop 0\n"
    "    %i.4:i64 = phi b0 -9223372036854775808:i64, b3 %i.5 at 0:0\n"
    "    branch lt %i.4, %n.1 to b2 odds 900, b4 odds 100 at 7:3\n"
    "b2: # in loop 0\n"
    "    %6:u1 = copy [%p.0 + -8 + %i.4 * 4 * %n.1 first 1 length 9]:u1 size 4 member 36 volatile partial "
    "packed at 8:3\n"
    "    [@pair.2]:other/24 = call $log.1(%6, [0:ptr + 8 + 2:i32 * 1 * %n.1]:i8, %7:u8) chain %2:wptr "
    "may_throw "
    "lends_dest at 9:3\n"
    "    jump to b3 odds 1000, b4 exception odds 0 at 0:0\n"
    "b3: # in loop 0\n"
    "    %i.5:i64 = add %i.4, 1:i64 at 7:9\n"
    "    jump to b1 at 0:0\n"
    "b4:\n"
    "    [@pair.2]:other/24 = clobber ends_lifetime at 10:1\n"
    "    return -1:w32 at 11:1\n"
    "\n"
    "function $log.1():void symbol \"log_v2\" variadic at 12:1\n";

START_TEST(printing_gives_back_the_text)
{
    ir_unit *unit = parse_unit(every_form);
    ck_assert_str_eq(ir_print(unit), every_form);
    arena_free(unit->memory);
}
END_TEST

START_TEST(the_text_means_what_it_says)
{
    ir_unit *unit = parse_unit(every_form);
    const ir_function *walk = function_named(unit, "walk");
    const ir_ref *ref = walk->blocks.at[2]->stmts.at[0]->args.at[0].ref;
    ck_assert(ref->is_packed && ref->is_partial && ref->is_volatile);
    ck_assert_int_eq(ref->offset, -8);
    ck_assert_ptr_eq(ref->indices.at[0].scale_by.value, walk->parameters.at[1].value);
    ck_assert_str_eq(unit->objects.at[1]->text, "a\"#\n\303\251\\");
    ck_assert_ptr_eq(walk->locals.at[0], unit->objects.at[2]);
    ck_assert_int_eq(walk->locals.at[0]->parameter, 2);
    ck_assert_uint_eq(walk->loops.at[0]->exits.count, 2);
    arena_free(unit->memory);
}
END_TEST

START_TEST(a_text_by_hand_needs_no_ids_order_or_locations)
{
    ir_unit *unit = parse_unit("\xEF\xBB\xBF# Saved on Windows.\r\n"
                               "function $pick(%x:i32):i32\r\n"
                               "begin:\r\n"
                               "\tbranch eq %x, 0:i32 to b_yes, b_no\r\n"
                               "b_end:\r\n"
                               "\t%r:i32 = phi b_no 2:i32, b_yes 1:i32\r\n"
                               "\treturn %r\r\n"
                               "b_no:\r\n"
                               "\tjump to b_end\r\n"
                               "b_yes:\r\n"
                               "\tjump to b_end");
    const ir_function *pick = function_named(unit, "pick");
    const ir_stmt *phi = VEC_LAST(pick->blocks)->stmts.at[0];
    const ir_edge *if_true = pick->blocks.at[0]->successors.at[0];
    ck_assert_int_eq(ir_phi_argument(phi, if_true->to->successors.at[0]).number, 1);
    ck_assert_uint_eq(phi->location.line, 6);
    ck_assert_float_eq(if_true->probability, 0.5F);
    arena_free(unit->memory);
}
END_TEST

#define ENTRY "function $f():void\nb0:\n"

static const struct {
    const char *text, *error;
} faults[] = {
    {"hello", "line 1: expected 'object' or 'function', not 'hello'"},
    {"function $f():void\nfunction $f():void", "line 2: '$f' is declared twice"},
    {"function $f():x3", "line 1: expected a type, not 'x3'"},
    {"object @s static text \"open", "line 1: expected a string, not 'an unfinished string'"},
    {"function $f():void\nreturn", "line 2: expected a block's label, not 'return'"},
    {ENTRY, "line 2: a block must end with its only terminator"},
    {ENTRY "return %x", "line 3: '%x' is not declared"},
    {ENTRY "return 1", "line 3: expected ':' at the end of the line"},
    {ENTRY "return 1:i8 now", "line 3: unexpected 'now'"},
    {ENTRY "return 99999999999999999999:i64",
     "line 3: expected a signed 64-bit number, not '99999999999999999999'"},
    {ENTRY "jump to b0", "line 3: the entry has a predecessor"},
    {ENTRY "jump to b1\nb1:\n%x:i8 = phi b1 0:i8\nreturn",
     "line 5: a PHI names a block that is not a predecessor"},
    {ENTRY "%x:i8 = not %x\nreturn", "line 3: a definition does not dominate its use (statement 0 of f)"},
};

START_TEST(a_fault_is_named_with_its_line)
{
    const char *error = NULL;
    ck_assert_ptr_null(ir_parse(faults[_i].text, &error));
    ck_assert_str_eq(error, faults[_i].error);
}
END_TEST

START_TEST(a_text_cut_short_is_read_or_refused)
{
    for (size_t length = 0; length < sizeof every_form; length++) {
        char *text = g_strndup(every_form, length);
        const char *error = NULL;
        ir_unit *unit = ir_parse(text, &error);
        g_free(text);
        if (unit)
            arena_free(unit->memory);
        else
            ck_assert(g_str_has_prefix(error, "line "));
    }
}
END_TEST

int main(void)
{
    TCase *cases = tcase_create("texts");
    tcase_set_timeout(cases, 60);
    tcase_add_test(cases, printing_gives_back_the_text);
    tcase_add_test(cases, the_text_means_what_it_says);
    tcase_add_test(cases, a_text_by_hand_needs_no_ids_order_or_locations);
    tcase_add_loop_test(cases, a_fault_is_named_with_its_line, 0, G_N_ELEMENTS(faults));
    tcase_add_test(cases, a_text_cut_short_is_read_or_refused);
    return run_cases("ir_text", cases);
}
