/* Backtracking over the steps that order.c chose. */
#include "rules/match.h"

#include "rules/files.h"

#include <fnmatch.h>
#include <glib.h>
#include <math.h>

typedef struct {
    rule_match *match;
    const rule_query *query;
    uint32_t wanted; /* slots for which every choice matters */
    match_visitor *visit;
    void *context;
} search;

typedef struct {
    const search *within;
    uint32_t step;
    uint32_t wanted; /* those that this step and later ones bind */
    uint32_t tried;
    bool found;
} attempt;

static bool run_query(const search *within);

node *match_subject(const rule_match *match, const rule_action *applied)
{
    return match->bound[applied->arguments.at[0]->slot];
}

static double threshold_for(const rule_match *match)
{
    const node *first = match->bound[match->rule->query->steps.at[0].slot];
    bool opted_in = first && first->function->traits & IR_PARALLELISE;
    return opted_in && !match->settings->threshold_given ? 0 : (double)match->settings->threshold_ns;
}

rule_value match_value(const rule_match *match, const rule_term *term)
{
    switch (term->kind) {
    case TERM_THRESHOLD:
        return (rule_value){.number = threshold_for(match)};
    case TERM_NODE:
        return (rule_value){.number = match->bound[term->slot]->id};
    case TERM_FACT:
        return term->fact->get(match->nodes, match->bound[term->slot],
                               term->indexed ? (uint32_t)term->number : term->fact->detail);
    default:
        return (rule_value){.number = term->number, .text = term->word.text};
    }
}

/* Edges. */

typedef struct {
    GHashTable *seen;
    GQueue queue;
} frontier;

static bool enqueue(node *found, void *context)
{
    frontier *reached = context;
    if (g_hash_table_add(reached->seen, found))
        g_queue_push_tail(&reached->queue, found);
    return false;
}

static bool walk_edge(const node_graph *nodes, const rule_edge *edge, node *start, bool forward,
                      node_visitor *visit, void *context)
{
    const rule_relation *relation = edge->relation;
    if (!edge->closure || relation->holds)
        return relation->walk(nodes, start, forward, visit, context);
    frontier reached = {g_hash_table_new(NULL, NULL), G_QUEUE_INIT};
    node *next = start;
    do {
        relation->walk(nodes, next, forward, enqueue, &reached);
        next = g_queue_pop_head(&reached.queue);
    } while (next && !visit(next, context));
    g_queue_clear(&reached.queue);
    g_hash_table_unref(reached.seen);
    return next != NULL;
}

static bool is_same(node *found, void *sought)
{
    return found == sought;
}

static bool edge_holds(const rule_match *match, const rule_edge *edge)
{
    node *from = match->bound[edge->from->slot], *to = match->bound[edge->to->slot];
    if (edge->relation->holds)
        return edge->relation->holds(match->nodes, from, to);
    return walk_edge(match->nodes, edge, to, false, is_same, from);
}

/* Conditions. */

static bool ignores_case(const rule_match *match, const rule_condition *condition)
{
    const rule_fact *fact = condition->left->fact ? condition->left->fact : condition->right->fact;
    return fact && fact->detail == FACT_IDENTIFIER && match->settings->rules &&
           match->settings->rules->is_fortran;
}

static unsigned compare(const rule_match *match, const rule_condition *condition)
{
    rule_value left = match_value(match, condition->left), right = match_value(match, condition->right);
    if (condition->left->type == TYPE_TEXT) {
        left.number = ignores_case(match, condition) ? g_ascii_strcasecmp(left.text, right.text)
                                                     : g_strcmp0(left.text, right.text);
        right.number = 0;
    }
    if (isunordered(left.number, right.number))
        return 0;
    if (left.number < right.number)
        return ORDER_LESS;
    return left.number > right.number ? ORDER_GREATER : ORDER_EQUAL;
}

static bool holds(rule_match *match, const rule_condition *condition);

static bool all_are(rule_match *match, rule_conditions conditions, bool truth)
{
    VEC_EACH(condition, conditions)
        if (holds(match, condition) != truth)
            return false;
    return true;
}

static bool holds(rule_match *match, const rule_condition *condition)
{
    switch (condition->kind) {
    case CONDITION_ALL:
        return all_are(match, condition->parts, true);
    case CONDITION_ANY:
        return !all_are(match, condition->parts, false);
    case CONDITION_NOT:
        return all_are(match, condition->parts, false);
    case CONDITION_FACT:
        return match_value(match, condition->left).number != 0;
    case CONDITION_COMPARE:
        return compare(match, condition) & condition->orders;
    case CONDITION_LIKE:
        return !fnmatch(match_value(match, condition->right).text, match_value(match, condition->left).text,
                        ignores_case(match, condition) ? FNM_CASEFOLD : 0);
    case CONDITION_MATCHES:
        return g_regex_match(condition->expression, match_value(match, condition->left).text, 0, NULL);
    case CONDITION_PATH:
        return run_query(&(search){.match = match, .query = condition->path});
    default:
        return edge_holds(match, condition->edge);
    }
}

/* Steps. */

static bool run_step(const search *within, uint32_t index, uint32_t wanted);

static bool try_node(node *candidate, void *context)
{
    attempt *state = context;
    rule_match *match = state->within->match;
    const rule_step *step = &state->within->query->steps.at[state->step];
    match->bound[step->slot] = candidate;
    if (!(candidate->kind & match->rule->kinds[step->slot]) || !all_are(match, step->own, true))
        return false;
    if (step->edge && step->edge->relation->holds) {
        if (++state->tried > MATCH_HORIZON)
            return true;
        if (!edge_holds(match, step->edge))
            return false;
    }
    if (all_are(match, step->joint, true))
        state->found |= run_step(state->within, state->step + 1, state->wanted & ~(1U << step->slot));
    return state->found && !state->wanted;
}

static bool run_step(const search *within, uint32_t index, uint32_t wanted)
{
    const rule_match *match = within->match;
    if (index == within->query->steps.count) {
        if (within->visit)
            within->visit(match, within->context);
        return true;
    }
    const rule_step *step = &within->query->steps.at[index];
    attempt state = {.within = within, .step = index, .wanted = wanted};
    if (step->edge) {
        bool forward = step->edge->to->slot == step->slot;
        node *start = match->bound[forward ? step->edge->from->slot : step->edge->to->slot];
        walk_edge(match->nodes, step->edge, start, forward, try_node, &state);
    } else {
        VEC_EACH(candidate, match->nodes->all)
            if (try_node(candidate, &state))
                break;
    }
    return state.found;
}

static bool run_query(const search *within)
{
    return all_are(within->match, within->query->given, true) && run_step(within, 0, within->wanted);
}

void rules_match(node_graph *nodes, const options *settings, const rule *sought, match_visitor *visit,
                 void *context)
{
    rule_match match = {.nodes = nodes, .settings = settings, .rule = sought};
    run_query(&(search){&match, sought->query, sought->captured, visit, context});
}
