/* What tests of plans share: planning IR that is written as text. */
#ifndef LIBPAR_TESTSUITE_UNIT_PLANNING_H
#define LIBPAR_TESTSUITE_UNIT_PLANNING_H

#include "fixture.h"
#include "plan/choose.h"

static ir_unit *unit;
static plans chosen;
static remarks said;

static inline void tear_down(void)
{
    arena_free(unit->memory);
}

static inline const char *spell_base(const ir_unit *owner, const ir_ref *ref)
{
    const char *name = ref->base.kind == IR_VALUE ? ref->base.value->name : ref->base.object->name;
    return arena_printf(owner->memory, "%s[]", name);
}

/* Plans every safe site, however short. */
static inline void plan_text(const char *text)
{
    unit = parse_unit(text);
    unit->spell = spell_base;
    said = (remarks){0};
    options settings = options_default();
    ck_assert_ptr_null(options_set(unit->memory, &settings, "threshold", "0"));
    const unit_graph *graph = graph_new(unit);
    cost_model *costs = cost_new(graph);
    proposals proposed = rules_propose(graph, costs, &settings, &said);
    chosen = choose_sites(graph, costs, &settings, proposed, &said,
                          journal_new(graph, costs, &settings, proposed));
}

static inline void expect_remark(remark_kind kind, const char *pattern)
{
    const char *all = "";
    VEC_EACH(one, said) {
        if (one.kind == kind && g_regex_match_simple(pattern, one.text, 0, 0))
            return;
        all = arena_printf(unit->memory, "%s\n%s", all, one.text);
    }
    ck_abort_msg("no remark matches '%s' among:%s", pattern, all);
}

/* The blocks of `for (i = 0; i < n; i++)`. */
#define LOOP(phis, body, end)                                                                                \
    "b0:\n jump to b1\n"                                                                                     \
    "b1:\n %i:i64 = phi b0 0:i64, b2 %i.next\n" phis " branch lt %i, %n to b2 odds 990, b3 odds 10\n"        \
    "b2:\n" body " %i.next:i64 = add %i, 1:i64\n jump to b1\n"                                               \
    "b3:\n" end

#endif
