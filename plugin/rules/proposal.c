/* Turns matches of the patterns into proposals for the planner. */
#include "rules/proposal.h"

#include "ir/query.h"
#include "rules/files.h"
#include "rules/match.h"
#include "rules/verbs.h"

#include <glib.h>

static const char builtin_patterns[] = {
#include "rules/patterns.inc"
};

typedef struct {
    uint32_t *asked; /* by node id: a set of actions */
    proposals made;
    bool requested; /* the rules being matched are the user's */
} collection;

static bool in_scope(const rule_match *match, const node *subject, bool requested)
{
    uint32_t traits = subject->function->traits;
    if (!subject->function->blocks.count || traits & (IR_NO_PARALLELISE | IR_IRREGULAR))
        return false;
    if (match->settings->only_marked && !requested && !(traits & IR_PARALLELISE))
        return false;
    return !subject->stmt || !graph_doomed(match->nodes->graph, subject->stmt->block);
}

/* gfortran keeps names in lower case. */
static const char *as_written(const rule_match *match, const char *name)
{
    bool folds = match->settings->rules && match->settings->rules->is_fortran;
    return folds ? arena_own(match->nodes->memory, g_ascii_strdown(name, -1), g_free) : name;
}

static ir_operation operation_of(const rule_action *applied)
{
    ir_operation declared = {.relation = applied->arguments.at[1]->word.text, .kind = IR_LOOKS_UP};
    if (applied->verb->sets)
        declared.kind = applied->arguments.count > 2 ? IR_SETS_CONSTANT : IR_SETS_ARGUMENT;
    if (declared.kind == IR_SETS_CONSTANT)
        declared.constant = (int64_t)applied->arguments.at[2]->number;
    return declared;
}

static void take_word(const rule_match *match, const rule_action *applied, ir_loop *loop)
{
    if (!match->settings->rules || !rules_meant_loop(match->settings->rules, applied, loop))
        return;
    loop->is_independent |= applied->verb->trait == IR_INDEPENDENT;
    for (uint32_t i = 1; i < applied->arguments.count; i++)
        applied->verb->mark(loop, as_written(match, applied->arguments.at[i]->word.text));
}

static void collect(const rule_match *match, void *context)
{
    collection *found = context;
    VEC_EACH(applied, match->rule->actions) {
        const node *subject = match_subject(match, &applied);
        if (applied.verb->trait == IR_OPERATION)
            subject->function->operation = operation_of(&applied);
        if (!in_scope(match, subject, found->requested))
            continue;
        if (subject->loop && verb_vouches(applied.verb))
            take_word(match, &match->rule->actions.at[applied_index], subject->loop);
        uint32_t fresh = verb_proposals(applied.verb, subject) & ~found->asked[subject->id];
        found->asked[subject->id] |= fresh;
        for (action asked = 0; asked < ACTION_COUNT; asked++)
            if (fresh & 1U << asked)
                VEC_PUSH(match->nodes->memory, found->made,
                         (proposal){asked, match->rule->name.text, subject->function, subject->loop,
                                    subject->kind == NODE_CALL ? subject->stmt : NULL});
    }
}

static void collect_file(node_graph *nodes, const options *settings, const rule_file *file, uint32_t sought,
                         collection *found)
{
    VEC_EACH(each, file->rules) {
        uint32_t proposes = 0;
        VEC_EACH(applied, each->actions)
            proposes |= applied.verb->trait == IR_OPERATION ? LOOP_ACTIONS : applied.verb->proposes;
        if (proposes & sought)
            rules_match(nodes, settings, each, collect, found);
    }
}

static collection collect_all(node_graph *nodes, const options *settings, const rule_file *patterns,
                              uint32_t sought)
{
    collection found = {.asked = ARENA_ARRAY(nodes->memory, uint32_t, nodes->all.count), .requested = true};
    if (settings->rules)
        VEC_EACH(file, settings->rules->files)
            collect_file(nodes, settings, file, sought, &found);
    found.requested = false;
    collect_file(nodes, settings, patterns, sought, &found);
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
    collection possible = collect_all(nodes, &lenient, patterns, LOOP_ACTIONS);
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

proposals rules_propose(const unit_graph *graph, cost_model *costs, const options *settings, remarks *said)
{
    const rule_file *patterns =
        rules_parse(graph->unit->memory, "patterns.def", builtin_patterns, sizeof builtin_patterns);
    if (patterns->error)
        VEC_PUSH(graph->unit->memory, *said, (remark){.kind = REMARK_ERROR, .text = patterns->error});
    node_graph *nodes = nodes_new(graph, costs);
    nodes->rules = settings->rules;
    collection found = collect_all(nodes, settings, patterns, UINT32_MAX);
    explain_short_loops(nodes, settings, patterns, &found, said);
    return found.made;
}
