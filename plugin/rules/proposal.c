/* Turns matches of the patterns into proposals for the planner. */
#include "rules/proposal.h"

#include "ir/query.h"
#include "rules/match.h"
#include "rules/verbs.h"

static const char builtin_patterns[] = {
#include "rules/patterns.inc"
};

enum { LOOP_ACTIONS = (1 << ACTION_COUNT) - 1 - (1 << ACTION_RUN_AHEAD) - (1 << ACTION_FORK) };

typedef struct {
    uint32_t *asked; /* by node id: a set of actions */
    proposals made;
} collection;

static bool in_scope(const rule_match *match, const node *subject)
{
    uint32_t traits = subject->function->traits;
    if (!subject->function->blocks.count || traits & (IR_NO_PARALLELISE | IR_IRREGULAR))
        return false;
    if (match->settings->only_marked && !(traits & IR_PARALLELISE))
        return false;
    return !subject->stmt || !graph_doomed(match->nodes->graph, subject->stmt->block);
}

static void collect(const rule_match *match, void *context)
{
    collection *found = context;
    VEC_EACH(applied, match->rule->actions) {
        const node *subject = match_subject(match, &applied);
        action asked = applied.verb->proposes;
        if (found->asked[subject->id] & 1U << asked || !in_scope(match, subject))
            continue;
        found->asked[subject->id] |= 1U << asked;
        VEC_PUSH(match->nodes->memory, found->made,
                 (proposal){asked, match->rule->name.text, subject->function, subject->loop,
                            subject->kind == NODE_CALL ? subject->stmt : NULL});
    }
}

static bool asks_about_loops(const rule *pattern)
{
    VEC_EACH(applied, pattern->actions)
        if (LOOP_ACTIONS & 1U << applied.verb->proposes)
            return true;
    return false;
}

static collection collect_all(node_graph *nodes, const options *settings, const rule_file *patterns,
                              bool only_loops)
{
    collection found = {.asked = ARENA_ARRAY(nodes->memory, uint32_t, nodes->all.count)};
    VEC_EACH(pattern, patterns->rules)
        if (!only_loops || asks_about_loops(pattern))
            rules_match(nodes, settings, pattern, collect, &found);
    return found;
}

static const char *spell_duration(arena *memory, double time)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; time >= 999.5 && unit + 1 < sizeof units / sizeof *units; unit++)
        time /= 1000;
    return arena_printf(memory, "%.3g %s", time, units[unit]);
}

/* The threshold alone kept a loop out if the patterns take it once there is none. */
static void explain_short_loops(node_graph *nodes, const options *settings, const rule_file *patterns,
                                const collection *found, remarks *said)
{
    options lenient = *settings;
    lenient.threshold_ns = 0;
    collection possible = collect_all(nodes, &lenient, patterns, true);
    VEC_EACH(each, nodes->all) {
        if (!each->loop || each->loop->outer || found->asked[each->id] & LOOP_ACTIONS ||
            !(possible.asked[each->id] & LOOP_ACTIONS))
            continue;
        const char *text =
            arena_printf(nodes->memory, "loop stays sequential: it takes about %s, and the threshold is %s",
                         spell_duration(nodes->memory, node_duration(nodes, each).typical),
                         spell_duration(nodes->memory, (double)settings->threshold_ns));
        VEC_PUSH(nodes->memory, *said,
                 (remark){REMARK_MISSED, each->function, ir_terminator(each->loop->header), text});
    }
}

proposals rules_propose_from(const rule_file *patterns, const unit_graph *graph, cost_model *costs,
                             const options *settings, remarks *said)
{
    if (patterns->error)
        VEC_PUSH(graph->unit->memory, *said, (remark){.kind = REMARK_ERROR, .text = patterns->error});
    node_graph *nodes = nodes_new(graph, costs);
    collection found = collect_all(nodes, settings, patterns, false);
    explain_short_loops(nodes, settings, patterns, &found, said);
    return found.made;
}

proposals rules_propose(const unit_graph *graph, cost_model *costs, const options *settings, remarks *said)
{
    rule_file *patterns =
        rules_parse(graph->unit->memory, "patterns.def", builtin_patterns, sizeof builtin_patterns);
    return rules_propose_from(patterns, graph, costs, settings, said);
}
