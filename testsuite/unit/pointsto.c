/* Points-to. Each case asks about the values named a and b. */
#include "graph/pointsto.h"

#include "fixture.h"
#include "ir/query.h"

static const char prelude[] = "object @x static size 32 address_taken\n"
                              "object @y static size 32 address_taken\n"
                              "object @s static size 32 address_taken\n"
                              "object @t static size 32 address_taken\n"
                              "function $malloc():ptr builtin\n"
                              "function $realloc():ptr builtin\n"
                              "function $memcpy():ptr builtin\n"
                              "function $strtol():i64 from_system\n"
                              "function $qsort():void from_system\n"
                              "function $read():i64 from_system\n"
                              "function $write():i64 from_system\n"
                              "function $other():ptr visible\n";

static ir_operand value_named(const ir_unit *unit, const char *name)
{
    VEC_EACH(function, unit->functions)
        VEC_EACH(value, function->values)
            if (g_strcmp0(value->name, name) == 0)
                return ir_use(value);
    g_error("no value %s", name);
}

typedef enum { NEVER, NOT_NOW, MAY } sharing;

static sharing sharing_in(ir_unit *unit)
{
    pointsto *solution = pointsto_new(unit);
    const ir_operand a = value_named(unit, "a");
    const ir_operand b = value_named(unit, "b");
    const bool now = pointsto_may_share_now(solution, a.value->function, a, b);
    ck_assert_int_eq(now, pointsto_may_share_now(solution, a.value->function, b, a));
    return pointsto_may_share(solution, a, b) + now;
}

static const struct {
    sharing expected;
    const char *text;
} pairs[] = {
    /* Two calls of a wrapper. */
    {NEVER, "function $xmalloc():ptr\n"
            "b0:\n"
            "%m:ptr = call $malloc(8:u64)\n"
            "return %m\n"
            "function $main(%n:u64):i32 visible\n"
            "b0:\n"
            "%a:ptr = call $xmalloc()\n"
            "%b:ptr = call $xmalloc()\n"
            "return\n"},
    /* The same, though other units may call it too. */
    {NEVER, "function $xmalloc():ptr visible\n"
            "b0:\n"
            "%m:ptr = call $malloc(8:u64)\n"
            "return %m\n"
            "function $main(%n:u64):i32 visible\n"
            "b0:\n"
            "%a:ptr = call $xmalloc()\n"
            "%b:ptr = call $xmalloc()\n"
            "return\n"},
    /* What two calls of a constructor hold. */
    {NEVER, "function $xmalloc():ptr\n"
            "b0:\n"
            "%m:ptr = call $malloc(8:u64)\n"
            "return %m\n"
            "function $rows():ptr\n"
            "b0:\n"
            "%r:ptr = call $xmalloc()\n"
            "[%r]:ptr = call $xmalloc()\n"
            "return %r\n"
            "function $main(%n:u64):i32 visible\n"
            "b0:\n"
            "%u:ptr = call $rows()\n"
            "%v:ptr = call $rows()\n"
            "%a:ptr = copy [%u]:ptr\n"
            "%b:ptr = copy [%v]:ptr\n"
            "return\n"},
    /* Two members of an array's elements, after a copy. */
    {NEVER, "function $main(%n:u64):i32 visible\n"
            "b0:\n"
            "%o:u64 = mul %n, 16:u64\n"
            "%e:ptr = add @s, %o\n"
            "[%e]:ptr = copy @x\n"
            "[%e + 8]:ptr = copy @y\n"
            "call $memcpy(@t, @s, %o)\n"
            "%a:ptr = copy [@t + 16]:ptr\n"
            "%b:ptr = copy [@t + 24]:ptr\n"
            "return\n"},
    /* An unknown result, and what was never let out. */
    {NEVER, "function $main(%n:u64):i32 visible\n"
            "b0:\n"
            "%a:ptr = copy @x\n"
            "%b:ptr = call $other(@y)\n"
            "return\n"},
    /* A member that is reached by stepping. */
    {MAY, "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%a:ptr = copy @x\n"
          "[@s + 16]:ptr = copy @x\n"
          "%e:ptr = add @s, %n\n"
          "%b:ptr = copy [%e]:ptr\n"
          "return\n"},
    /* A member that is reached from its neighbour. */
    {MAY, "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%a:ptr = copy @x\n"
          "[@s]:ptr = copy @x\n"
          "%m:ptr = address_of [@s + 8]:ptr\n"
          "%e:ptr = add %m, -8:i64\n"
          "%b:ptr = copy [%e]:ptr\n"
          "return\n"},
    /* A cast, and an unrelated integer. */
    {MAY, "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%a:ptr = copy @x\n"
          "%i:u64 = convert %a\n"
          "%b:ptr = convert %n\n"
          "return\n"},
    /* A union, with arithmetic. */
    {MAY, "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%a:ptr = copy @x\n"
          "[@s]:ptr = copy @x\n"
          "%i:u64 = copy [@s]:u64\n"
          "%j:u64 = xor %i, %n\n"
          "[@t]:u64 = copy %j\n"
          "%b:ptr = copy [@t]:ptr\n"
          "return\n"},
    /* A copy by bytes. */
    {MAY, "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%a:ptr = copy @x\n"
          "[@s]:ptr = copy @x\n"
          "%c:u8 = copy [@s + %n * 1]:u8\n"
          "[@t + %n * 1]:u8 = copy %c\n"
          "%b:ptr = copy [@t]:ptr\n"
          "return\n"},
    /* An unaligned memcpy. */
    {MAY, "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%a:ptr = copy @x\n"
          "[@s + 8]:ptr = copy @x\n"
          "call $memcpy(@t{3}, @s{4}, 20:u64)\n"
          "%b:ptr = copy [@t + 7]:ptr\n"
          "return\n"},
    /* realloc keeps the contents. */
    {MAY, "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%a:ptr = copy @x\n"
          "%u:ptr = call $malloc(8:u64)\n"
          "[%u]:ptr = copy @x\n"
          "%v:ptr = call $realloc(%u, %n)\n"
          "%b:ptr = copy [%v]:ptr\n"
          "return\n"},
    /* strtol's end. */
    {MAY, "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%a:ptr = copy @x\n"
          "call $strtol(@x, @s, 10:i32)\n"
          "%b:ptr = copy [@s]:ptr\n"
          "return\n"},
    /* A pipe. */
    {MAY, "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%a:ptr = copy @x\n"
          "[@s]:ptr = copy @x\n"
          "call $write(1:i32, @s, 8:u64)\n"
          "call $read(0:i32, @t, 8:u64)\n"
          "%b:ptr = copy [@t]:ptr\n"
          "return\n"},
    /* An unknown function may keep what it is led to. */
    {MAY, "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%a:ptr = copy @x\n"
          "[@s]:ptr = copy @x\n"
          "call $other(@s)\n"
          "%b:ptr = call $other()\n"
          "return\n"},
    /* It may store, too. */
    {MAY, "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%a:ptr = copy @x\n"
          "call $other(@x, @s)\n"
          "%b:ptr = copy [@s + 8]:ptr\n"
          "return\n"},
    /* Variable arguments. */
    {MAY, "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%a:ptr = copy @x\n"
          "%b:ptr = call $first(1:i32, @x)\n"
          "return\n"
          "function $first(%count:i32):ptr variadic\n"
          "b0:\n"
          "%r:ptr = opaque\n"
          "return %r\n"},
    /* An asm. */
    {MAY, "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%a:ptr = copy @x\n"
          "%b:ptr = opaque %a\n"
          "return\n"},
    /* An initialiser. */
    {MAY, "object @table static size 16 constant holds @x\n"
          "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%a:ptr = copy @x\n"
          "%b:ptr = copy [@table + 8]:ptr\n"
          "return\n"},
    /* An exported variable. */
    {MAY, "object @shared exported size 8\n"
          "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%a:ptr = copy @x\n"
          "[@shared]:ptr = copy @x\n"
          "%b:ptr = call $other()\n"
          "return\n"},
    /* A callback's result. */
    {MAY, "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%a:ptr = copy @x\n"
          "%b:ptr = call $other($give)\n"
          "return\n"
          "function $give():ptr address_taken\n"
          "b0:\n"
          "return @x\n"},
    /* A comparator's arguments, and sorted elements. */
    {MAY, "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "[@s]:ptr = copy @x\n"
          "call $qsort(@s, 2:u64, 16:u64, $order)\n"
          "return\n"
          "function $order(%l:ptr, %r:ptr):i32 address_taken\n"
          "b0:\n"
          "%a:ptr = copy @x\n"
          "%b:ptr = copy [%r]:ptr\n"
          "return\n"},
    /* A structure that is returned. */
    {MAY, "object @made local $make size 16\n"
          "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%a:ptr = copy @x\n"
          "[@s]:other/16 = call $make()\n"
          "%b:ptr = copy [@s + 8]:ptr\n"
          "return\n"
          "function $make():other/16\n"
          "b0:\n"
          "[@made + 8]:ptr = copy @x\n"
          "return [@made]:other/16\n"},
    /* A result that is built in place. */
    {MAY, "object @made local $make size 16 result\n"
          "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "[@x]:other/16 = call $make(@x) lends_dest\n"
          "return\n"
          "function $make(%a:ptr):other/16\n"
          "b0:\n"
          "%b:ptr = copy @made\n"
          "return [@made]:other/16\n"},
    /* Swapped buffers. */
    {NOT_NOW, "function $xmalloc():ptr\n"
              "b0:\n"
              "%m:ptr = call $malloc(8:u64)\n"
              "return %m\n"
              "function $main(%n:u64):i32 visible\n"
              "b0:\n"
              "%u:ptr = call $xmalloc()\n"
              "%v:ptr = call $xmalloc()\n"
              "jump to b1\n"
              "b1:\n"
              "%a:ptr = phi b0 %u, b2 %b\n"
              "%b:ptr = phi b0 %v, b2 %a\n"
              "branch eq %n, 0:u64 to b2, b3\n"
              "b2:\n"
              "jump to b1\n"
              "b3:\n"
              "return\n"},
    /* Buffers that meet after one turn. */
    {MAY, "function $xmalloc():ptr\n"
          "b0:\n"
          "%m:ptr = call $malloc(8:u64)\n"
          "return %m\n"
          "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%u:ptr = call $xmalloc()\n"
          "%v:ptr = call $xmalloc()\n"
          "jump to b1\n"
          "b1:\n"
          "%a:ptr = phi b0 %u, b2 %b\n"
          "%b:ptr = phi b0 %v, b2 %b\n"
          "branch eq %n, 0:u64 to b2, b3\n"
          "b2:\n"
          "jump to b1\n"
          "b3:\n"
          "return\n"},
    /* The rows of swapped matrices, in a callee. */
    {NOT_NOW, "function $xmalloc():ptr\n"
              "b0:\n"
              "%m:ptr = call $malloc(8:u64)\n"
              "return %m\n"
              "function $rows():ptr\n"
              "b0:\n"
              "%r:ptr = call $xmalloc()\n"
              "[%r]:ptr = call $xmalloc()\n"
              "return %r\n"
              "function $main(%n:u64):i32 visible\n"
              "b0:\n"
              "%u:ptr = call $rows()\n"
              "%v:ptr = call $rows()\n"
              "jump to b1\n"
              "b1:\n"
              "%p:ptr = phi b0 %u, b2 %q\n"
              "%q:ptr = phi b0 %v, b2 %p\n"
              "call $step(%p, %q)\n"
              "branch eq %n, 0:u64 to b2, b3\n"
              "b2:\n"
              "jump to b1\n"
              "b3:\n"
              "return\n"
              "function $step(%from:ptr, %into:ptr):void\n"
              "b0:\n"
              "%a:ptr = copy [%from]:ptr\n"
              "%b:ptr = copy [%into]:ptr\n"
              "return\n"},
    /* Swapped matrices with a row in common. */
    {MAY, "function $xmalloc():ptr\n"
          "b0:\n"
          "%m:ptr = call $malloc(8:u64)\n"
          "return %m\n"
          "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "%u:ptr = call $xmalloc()\n"
          "%v:ptr = call $xmalloc()\n"
          "[%u]:ptr = copy @x\n"
          "[%v]:ptr = copy @x\n"
          "jump to b1\n"
          "b1:\n"
          "%p:ptr = phi b0 %u, b2 %q\n"
          "%q:ptr = phi b0 %v, b2 %p\n"
          "%a:ptr = copy [%p]:ptr\n"
          "%b:ptr = copy [%q]:ptr\n"
          "branch eq %n, 0:u64 to b2, b3\n"
          "b2:\n"
          "jump to b1\n"
          "b3:\n"
          "return\n"},
    /* Arguments that differ in every call. */
    {NOT_NOW, "function $main(%n:u64):i32 visible\n"
              "b0:\n"
              "call $two(@x, @y)\n"
              "call $two(@y, @x)\n"
              "return\n"
              "function $two(%a:ptr, %b:ptr):void\n"
              "b0:\n"
              "return\n"},
    /* Arguments that differ in all calls but one. */
    {MAY, "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "call $two(@x, @y)\n"
          "call $two(@x{8}, @x)\n"
          "return\n"
          "function $two(%a:ptr, %b:ptr):void\n"
          "b0:\n"
          "return\n"},
    /* Arguments that another unit may pass. */
    {MAY, "function $main(%n:u64):i32 visible\n"
          "b0:\n"
          "call $two(@x, @y)\n"
          "return\n"
          "function $two(%a:ptr, %b:ptr):void visible\n"
          "b0:\n"
          "return\n"},
    /* A fresh allocation and a parameter, in a recursion. */
    {NOT_NOW, "function $xmalloc():ptr\n"
              "b0:\n"
              "%m:ptr = call $malloc(8:u64)\n"
              "return %m\n"
              "function $down(%a:ptr):void visible\n"
              "b0:\n"
              "%b:ptr = call $xmalloc()\n"
              "call $down(%b)\n"
              "return\n"},
    /* A cached allocation is not fresh. */
    {MAY, "function $cached():ptr\n"
          "b0:\n"
          "%m:ptr = copy [@s]:ptr\n"
          "return %m\n"
          "function $down(%a:ptr):void visible\n"
          "b0:\n"
          "%b:ptr = call $cached()\n"
          "[@s]:ptr = copy %a\n"
          "return\n"},
    /* A local and a parameter, in a recursion. */
    {NOT_NOW, "object @own local $down size 8 address_taken\n"
              "function $down(%a:ptr):void visible\n"
              "b0:\n"
              "%b:ptr = copy @own\n"
              "call $down(%b)\n"
              "return\n"},
};

START_TEST(shares)
{
    ir_unit *unit = parse_parts(prelude, pairs[_i].text);
    ck_assert_int_eq(sharing_in(unit), pairs[_i].expected);
    arena_free(unit->memory);
}
END_TEST

START_TEST(escapes_by_calling_back)
{
    ir_unit *unit = parse_parts(prelude, "function $main(%n:u64):i32 visible\n"
                                         "b0:\n"
                                         "%a:ptr = call $malloc(8:u64)\n"
                                         "%b:ptr = call $malloc(8:u64)\n"
                                         "[@s]:ptr = copy %a\n"
                                         "[@t]:ptr = copy %b\n"
                                         "call $other($at_exit)\n"
                                         "return\n"
                                         "function $at_exit():void address_taken\n"
                                         "b0:\n"
                                         "call $look()\n"
                                         "return\n"
                                         "function $look():void\n"
                                         "b0:\n"
                                         "%seen:ptr = copy [@s]:ptr\n"
                                         "return\n");
    pointsto *solution = pointsto_new(unit);
    ck_assert(pointsto_escapes(solution, value_named(unit, "a")));
    ck_assert(!pointsto_escapes(solution, value_named(unit, "b")));
    arena_free(unit->memory);
}
END_TEST

START_TEST(finds_functions)
{
    ir_unit *unit =
        parse_parts(prelude, "object @table static size 24 constant holds $one holds @x holds $two\n"
                             "function $main(%n:u64):i32 visible\n"
                             "b0:\n"
                             "%a:ptr = copy [@table + %n * 8]:ptr\n"
                             "%b:ptr = call $other()\n"
                             "return\n"
                             "function $one():void address_taken\n"
                             "b0:\n"
                             "return\n"
                             "function $two():void address_taken\n"
                             "b0:\n"
                             "return\n");
    pointsto *solution = pointsto_new(unit);
    ir_functions targets;
    ck_assert(!pointsto_functions(solution, value_named(unit, "b"), &targets));
    ck_assert(pointsto_functions(solution, value_named(unit, "a"), &targets));
    ck_assert_uint_eq(targets.count, 2);
    ck_assert(targets.at[0] != targets.at[1] && targets.at[0]->blocks.count && targets.at[1]->blocks.count);
    arena_free(unit->memory);
}
END_TEST

/* Each of many loads may yield each of many allocations, which is past the budget. */
START_TEST(gives_up_safely)
{
    enum { MANY = 2000 };
    g_autoptr(GString) text = g_string_new("function $main(%n:u64):i32 visible\n"
                                           "b0:\n"
                                           "%a:ptr = copy [@t]:ptr\n"
                                           "%b:ptr = copy [@t + 8]:ptr\n"
                                           "[@t]:ptr = copy @x\n"
                                           "[@t + 8]:ptr = copy @y\n");
    for (int i = 0; i < MANY; i++)
        g_string_append_printf(text, "[@s]:ptr = call $malloc(8:u64)\n%%v%d:ptr = copy [@s]:ptr\n", i);
    ir_unit *unit = parse_parts(prelude, g_string_append(text, "return\n")->str);
    ck_assert_int_eq(sharing_in(unit), MAY);
    ck_assert(pointsto_escapes(pointsto_new(unit), value_named(unit, "a")));
    arena_free(unit->memory);
}
END_TEST

int main(void)
{
    TCase *cases = tcase_create("questions");
    tcase_set_timeout(cases, 60);
    tcase_add_loop_test(cases, shares, 0, G_N_ELEMENTS(pairs));
    tcase_add_test(cases, escapes_by_calling_back);
    tcase_add_test(cases, finds_functions);
    tcase_add_test(cases, gives_up_safely);
    return run_cases("pointsto", cases);
}
