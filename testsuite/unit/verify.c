/* The check of plans. Each case plans a program, sees that plan pass, spoils it, and sees it caught. */
#include "verify/verify.h"
#include "plan/fork.h"
#include "planning.h"

/* Programs. */

#define EACH(name, phis, body)                                                                               \
    "function $" name "(%to:ptr, %from:ptr, %n:i64):void visible\n" LOOP(phis, body, " return\n")
#define WORK " %1:u64 = call $stir(%x, %n) at 20\n"
#define STIR                                                                                                 \
    "function $stir(%seed:u64, %n:i64):u64 visible no_parallelise\n" LOOP(                                   \
        " %h:u64 = phi b0 %seed, b2 %h.next\n", " %1:u64 = div %seed, %h\n %h.next:u64 = mod %1, %h\n",      \
        " return %h\n")
#define LOAD " %x:u64 = copy [%from + %i * 8]:u64\n"

static const char map[] = STIR EACH("map", "", LOAD WORK " [%to + %i * 8]:u64 = copy %1\n");

static const char digest[] =
    STIR "object @last static size 8\n" EACH("digest", "",
                                             LOAD WORK " %2:u64 = copy [@last]:u64\n %3:u64 = mul %2, %1\n"
                                                       " [@last]:u64 = copy %3\n");

static const char histogram[] = STIR "object @counts static size 128\n" EACH(
    "histogram", "",
    LOAD WORK " %bin:u64 = and %1, 15:u64\n %2:u64 = copy [@counts + %bin * 8]:u64\n"
              " %3:u64 = add %2, 1:u64\n [@counts + %bin * 8]:u64 = copy %3\n");

static const char generate[] = STIR "object @state static size 8\n" EACH(
    "generate", "",
    " %2:u64 = copy [@state]:u64\n %x:u64 = mul %2, 5:u64\n [@state]:u64 = copy %x\n" WORK
    " [%to + %i * 8]:u64 = copy %1\n");

static const char look_up[] = STIR EACH("look_up", "",
                                        " %x:u64 = convert %i\n" WORK " %2:u64 = copy [%from + %1 * 8]:u64\n"
                                        " [%to + %i * 8]:u64 = copy %2\n");

static const char hand_out[] = STIR
    "function $use(%v:u64):void\n" EACH("hand_out", "", " %x:u64 = convert %i\n" WORK " call $use(%1)\n");

#define FILL                                                                                                 \
    STIR "function $fill(%p:ptr, %n:i64):void visible\nb0:\n"                                                \
         " %1:u64 = call $stir(3:u64, %n)\n [%p]:u64 = copy %1\n return\n"

static const char fill_both[] = FILL "function $both(%a:ptr, %b:ptr, %n:i64):void visible\nb0:\n"
                                     " call $fill(%a, %n)\n call $fill(%b, %n)\n return\n";

/* The task for %c reads the cell early. The task that fills it starts once the program has read it. */
static const char read_then_fill[] = FILL "function $both(%cell:ptr, %n:i64):u64 visible\nb0:\n"
                                          " %a:i64 = call $stir(3:u64, %n)\n %old:u64 = copy [%cell]:u64\n"
                                          " %b:u64 = call $stir(4:u64, %a)\n %c:u64 = call $stir(%old, %n)\n"
                                          " call $fill(%cell, %a)\n %r:u64 = add %b, %c\n return %r\n";

static const char reread[] = FILL "function $both(%cell:ptr, %n:i64):u64 visible\nb0:\n"
                                  " %a:u64 = call $stir(3:u64, %n)\n %old:i64 = copy [%cell]:i64\n"
                                  " %r:u64 = add %a, %a\n call $fill(%cell, %old)\n return %r\n";

static const char fibonacci[] =
    "function $fib(%n:i64):i64 visible\nb0:\n branch lt %n, 2:i64 to b1, b2\nb1:\n return %n\n"
    "b2:\n %1:i64 = sub %n, 1:i64\n %a:i64 = call $fib(%1)\n %2:i64 = sub %n, 2:i64\n"
    " %b:i64 = call $fib(%2)\n %r:i64 = add %a, %b\n return %r\n"
    "function $start(%n:i64):i64 visible\nb0:\n %r:i64 = call $fib(%n)\n return %r\n";

static const char halves[] =
    "function $halve(%a:ptr, %lo:i64, %hi:i64):void visible\n"
    "b0:\n %size:i64 = sub %hi, %lo\n branch lt %size, 2:i64 to b1, b2\nb1:\n return\n"
    "b2:\n %half:i64 = div %size, 2:i64\n %mid:i64 = add %lo, %half\n"
    " call $halve(%a, %lo, %mid)\n call $halve(%a, %mid, %hi)\n"
    " [%a + %mid * 8]:i64 = copy %size\n return\n"
    "function $start(%a:ptr, %n:i64):void visible\nb0:\n call $halve(%a, 0:i64, %n)\n return\n";

/* Ways to spoil a plan. */

static void drop_guards(plan *site)
{
    site->tables->checks.count = 0;
}

static void weaken_guards(plan *site)
{
    for (uint32_t i = 0; i < site->tables->checks.count; i++)
        site->tables->checks.at[i].demand = PAR_APART_ACROSS;
}

static void drop_windows(plan *site)
{
    VEC_EACH(made, site->facts->all)
        site->handlings[made->id].region = NO_REGION;
}

static void empty_windows(plan *site)
{
    for (uint32_t i = 0; i < site->tables->spans.count; i++)
        site->tables->spans.at[i].regions = 0;
}

static void only_buffer(plan *site)
{
    for (uint32_t i = 0; i < site->regions.count; i++)
        site->regions.at[i].treatment = PAR_BUFFERED;
}

static void drop_fences(plan *site)
{
    VEC_EACH(made, site->facts->all)
        site->handlings[made->id].fences = 0;
}

static void drop_head(plan *site)
{
    VEC_EACH(stmt, site->area->stmts)
        plan_role(site, stmt)->in_head = false;
}

static void share_tail(plan *site)
{
    VEC_EACH(stmt, site->area->stmts)
        *plan_role(site, stmt) = (role){.in_body = true};
}

static void write_in_tail(plan *site)
{
    VEC_EACH(made, site->facts->all)
        *plan_role(site, made->top) = (role){.in_body = !made->writes, .in_tail = made->writes};
}

static void drop_joins(plan *site)
{
    VEC_EACH(stmt, site->forks->context->function->stmts)
        site->forks->joins[stmt->id] = 0;
}

static void drop_range_checks(plan *site)
{
    VEC_EACH(stmt, site->forks->context->function->stmts)
        site->forks->pending[stmt->id] = 0;
}

static const struct {
    const char *text;
    void (*spoil)(plan *site);
    const char *first, *second;
} cases[] = {
    {map, drop_guards, "a body writes 'to\\[\\]'", "^a body reads 'from\\[\\]'"},
    {digest, share_tail, "a body writes 'last\\[\\]'", "^a body reads"},
    {digest, write_in_tail, "the tail writes 'last\\[\\]'", "^a body reads 'last\\[\\]'"},
    {histogram, drop_windows, "a body writes 'counts\\[\\]'", "^a body reads 'counts\\[\\]'"},
    {histogram, empty_windows, "a body writes 'counts\\[\\]'", "^a body reads"},
    {histogram, only_buffer, "a body writes 'counts\\[\\]'", "^a body reads 'counts\\[\\]'"},
    {generate, drop_head, "a body writes 'state\\[\\]'", "^a body reads 'state\\[\\]'"},
    {look_up, drop_fences, "a body writes 'to\\[\\]'", "^a body reads 'from\\[\\]'"},
    {hand_out, share_tail, "a body runs unknown code", "^a body uses what that code can reach"},
    {fill_both, drop_guards, "the program writes 'p\\[\\]'", "^the task writes 'p\\[\\]'"},
    {fill_both, weaken_guards, "the program writes 'p\\[\\]'", "^the task writes 'p\\[\\]'"},
    {reread, drop_windows, "the task writes 'p\\[\\]'", "^the program reads 'cell\\[\\]'"},
    {read_then_fill, drop_windows, "the task writes 'p\\[\\]'", "^an earlier task reads 'cell\\[\\]'"},
    {fibonacci, drop_joins, "a forked call delivers its result", "^its caller uses the result"},
    {halves, drop_joins, "a forked call writes 'a\\[\\]'", "^its caller writes 'a\\[\\]'"},
    {halves, drop_range_checks, "a forked call writes 'a\\[\\]'", "^its sibling writes 'a\\[\\]'"},
};

START_TEST(a_spoilt_plan_is_caught)
{
    plan_text(cases[_i].text);
    expect_remark(REMARK_OPTIMISED, "runs in parallel");
    said = (remarks){0};
    verify_plans(chosen, &said);
    ck_assert_msg(!said.count, "%s", said.at[0].text);

    cases[_i].spoil(VEC_LAST(chosen));
    verify_plans(chosen, &said);
    expect_remark(REMARK_ERROR, cases[_i].first);
    expect_remark(REMARK_NOTE, cases[_i].second);
}
END_TEST

int main(void)
{
    TCase *spoilt = tcase_create("spoilt");
    tcase_add_checked_fixture(spoilt, NULL, tear_down);
    tcase_add_loop_test(spoilt, a_spoilt_plan_is_caught, 0, G_N_ELEMENTS(cases));
    return run_cases("verify", spoilt);
}
