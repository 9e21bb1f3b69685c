#include "rules/early.h"

#include "rules/files.h"
#include "rules/match.h"
#include "rules/remote/route.h"
#include "rules/verbs.h"

typedef struct {
    action_site site;
    bool matched;
} early_round;

static bool is_repeat(applications earlier, const rule_action *applied)
{
    VEC_EACH(other, earlier)
        if (other->action == applied)
            return true;
    return false;
}

static void hold_functions(early_round *round, const rule_match *match)
{
    VEC_EACH(named, match->rule->query->nodes) {
        const node *found = match->bound[named->slot];
        VEC_PUSH(round->site.memory, round->site.asked.held,
                 (found->callee ? found->callee : found)->function);
    }
}

static void record(const rule_match *match, void *context)
{
    early_round *round = context;
    arena *memory = round->site.memory;
    round->matched = true;
    for (uint32_t i = 0; i < match->rule->actions.count; i++) {
        const rule_action *applied = &match->rule->actions.at[i];
        node *subject = match_subject(match, applied);
        if (verb_proposals(applied->verb, subject))
            hold_functions(round, match);
        if (is_repeat(round->site.by_node[subject->id], applied))
            continue;
        application *made = ARENA_NEW(memory, application);
        *made = (application){.rule = match->rule, .action = applied, .subject = subject};
        for (uint32_t position = 1; position < applied->arguments.count; position++)
            VEC_PUSH(memory, made->values, match_value(match, applied->arguments.at[position]));
        VEC_PUSH(memory, round->site.by_node[subject->id], made);
    }
}

static void match_file(early_round *round, const options *settings, const rule_file *file)
{
    arena *memory = round->site.memory;
    VEC_EACH(each, file->rules) {
        round->matched = false;
        rules_match(round->site.nodes, settings, each, record, round);
        if (round->matched)
            continue;
        const char *text = arena_printf(memory, "%s matches nothing in %s", rule_title(memory, each),
                                        round->site.nodes->graph->unit->file);
        VEC_PUSH(memory, *round->site.said, (remark){.kind = REMARK_MISSED, .text = text});
    }
}

static bool clash(const application *first, const application *second)
{
    const rule_verb *a = first->action->verb, *b = second->action->verb;
    /* One rule declares a call's effects in several parts. */
    if (a->write == write_effects && b->write == write_effects)
        return first->rule != second->rule;
    return (a->replaces && b->replaces) || (a->trait | b->trait) == (IR_PARALLELISE | IR_NO_PARALLELISE);
}

static bool check_claims(action_site *site, applications here)
{
    VEC_EACH(later, here)
        for (uint32_t i = 0; i < later_index; i++)
            if (clash(here.at[i], later)) {
                action_say(site, later, REMARK_ERROR, "%s claims the same site, with '%s'",
                           rule_title(site->memory, here.at[i]->rule), here.at[i]->action->name.text);
                return false;
            }
    return true;
}

static void apply(action_site *site, const application *applied)
{
    const rule_verb *verb = applied->action->verb;
    ir_function *function = applied->subject->function;
    if (applied->subject->kind == NODE_FUNCTION)
        function->traits |= verb->trait;
    if (applied->subject->kind == NODE_LOOP && verb_vouches(verb))
        rules_note_loop(site->rules, applied->action, applied->subject->loop);
    if (!verb->write || !function->blocks.count)
        return;
    if (function->traits & IR_IRREGULAR)
        action_say(site, applied, REMARK_WARNING, "skipped, because '%s' uses setjmp or irregular jumps",
                   function->name);
    else
        verb->write(site, applied);
}

/* Detours at one place run in the order of their making. So nodes go in program order, what replaces one
   comes after what precedes it, and a function's last words come after those of the nodes in it. */
static void apply_all(action_site *site)
{
    VEC_EACH(each, site->nodes->all) {
        applications here = site->by_node[each->id];
        if (!check_claims(site, here))
            continue;
        VEC_EACH(applied, here)
            if (!applied->action->verb->replaces)
                apply(site, applied);
        VEC_EACH(applied, here)
            if (applied->action->verb->replaces)
                apply(site, applied);
    }
    action_finish(site);
}

static action_site open_site(ir_unit *unit, const options *settings, draft *code, remarks *said)
{
    unit_graph *graph = graph_new(unit);
    node_graph *nodes = nodes_new(graph, cost_new(graph));
    nodes->rules = settings->rules;
    return (action_site){.memory = unit->memory,
                         .nodes = nodes,
                         .code = code,
                         .said = said,
                         .directory = settings->runtime_directory,
                         .rules = settings->rules,
                         .by_node = ARENA_ARRAY(unit->memory, applications, nodes->all.count)};
}

inlining rules_apply_early(ir_unit *unit, const options *settings, draft *code, remarks *said)
{
    early_round round = {.site = open_site(unit, settings, code, said)};
    VEC_EACH(file, settings->rules->files)
        match_file(&round, settings, file);
    apply_all(&round.site);
    return round.site.asked;
}

inlining rules_apply_batches(ir_unit *unit, const options *settings, draft *code, remarks *said)
{
    action_site site = open_site(unit, settings, code, said);
    batches_write(&site);
    return site.asked;
}
