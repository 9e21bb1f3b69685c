/* Resolves a rule's names against the tables, and checks its kinds and types. */
#include "rules/facts.h"
#include "rules/order.h"
#include "rules/verbs.h"

#include <glib.h>
#include <string.h>

typedef struct {
    rule_file *file;
    rule *checked;
    const char *names[RULE_MAX_NODES]; /* by slot; NULL when anonymous or out of scope */
    uint32_t slot_count;
} checker;

typedef struct {
    const char *name;
    node_kind kind;
} kind_name;

static const kind_name kind_names[] = {
    {"function", NODE_FUNCTION}, {"loop", NODE_LOOP},   {"call", NODE_CALL},
    {"read", NODE_READ},         {"write", NODE_WRITE}, {0},
};

static const char *const type_names[] = {
    [TYPE_TRUTH] = "a fact that is true or false",
    [TYPE_NUMBER] = "a number",
    [TYPE_DURATION] = "a duration such as 10ms",
    [TYPE_TEXT] = "text",
    [TYPE_NODE] = "a node",
};

/* Every table's rows start with their name. */
static const void *find_row(checker *state, rule_word word, const char *what, const void *table, size_t size)
{
    rule_words choices = {0};
    for (const char *row = table;; row += size) {
        const char *name = NULL;
        memcpy(&name, row, sizeof name);
        if (!name)
            break;
        if (!strcmp(name, word.text))
            return row;
        VEC_PUSH(state->file->memory, choices, (rule_word){.text = name});
    }
    rules_fail(state->file, word.place, "unknown %s '%s'; expected %s", what, word.text,
               rules_list(state->file->memory, choices));
    return NULL;
}

#define FIND(state, word, what, table) find_row(state, word, what, table, sizeof *(table))

static bool require_kinds(checker *state, uint32_t slot, uint32_t allowed, rule_word user, rule_place place)
{
    if (!(state->checked->kinds[slot] & ~allowed))
        return true;
    rule_words choices = {0};
    for (const kind_name *row = kind_names; row->name; row++)
        if (row->kind & allowed)
            VEC_PUSH(state->file->memory, choices, (rule_word){.text = row->name});
    return rules_fail(state->file, place, "expected a %s for '%s'", rules_list(state->file->memory, choices),
                      user.text);
}

static bool find_slot(const checker *state, const char *name, uint32_t *slot)
{
    for (*slot = 0; *slot < state->slot_count; ++*slot)
        if (name && state->names[*slot] && !strcmp(state->names[*slot], name))
            return true;
    return false;
}

static bool is_count(double number)
{
    return number >= 1 && number <= INT32_MAX && number == (int32_t)number;
}

static bool check_term(checker *state, rule_term *term, uint32_t *slots)
{
    if (term->kind != TERM_NODE && term->kind != TERM_FACT)
        return true;
    if (!find_slot(state, term->word.text, &term->slot))
        return rules_fail(state->file, term->word.place, "expected a node from 'match', and '%s' is not one",
                          term->word.text);
    *slots |= 1U << term->slot;
    if (term->kind == TERM_NODE)
        return true;
    term->fact = FIND(state, term->member, "fact", rule_facts);
    if (!term->fact)
        return false;
    term->type = term->fact->type;
    if (term->fact->detail == FACT_INDEXED && !is_count(term->number))
        return rules_fail(state->file, term->member.place, "expected a position from 1, as in %s(1)",
                          term->member.text);
    if (term->fact->detail != FACT_INDEXED && term->indexed)
        return rules_fail(state->file, term->member.place, "expected no position after '%s'",
                          term->member.text);
    return require_kinds(state, term->slot, term->fact->kinds, term->member, term->word.place);
}

static bool require_type(checker *state, const rule_term *term, rule_type type)
{
    return term->type == type || rules_fail(state->file, term->word.place, "expected %s, not %s",
                                            type_names[type], type_names[term->type]);
}

/* (c:call "x") is short for: where c.name like "x". */
static bool add_wildcard(checker *state, rule_query *query, const rule_node *named)
{
    arena *memory = state->file->memory;
    rule_word member = {"name", named->name.place};
    const rule_fact *fact = FIND(state, member, "fact", rule_facts);
    rule_term *terms = ARENA_ARRAY(memory, rule_term, 2);
    terms[0] = (rule_term){.kind = TERM_FACT, .type = TYPE_TEXT, .slot = named->slot, .fact = fact};
    terms[1] = (rule_term){.type = TYPE_TEXT, .word.text = named->wildcard};
    rule_condition *like = ARENA_NEW(memory, rule_condition);
    *like = (rule_condition){CONDITION_LIKE, .left = terms, .right = terms + 1, .slots = 1U << named->slot};
    VEC_PUSH(memory, query->given, like);
    return require_kinds(state, named->slot, fact->kinds, member, member.place);
}

static bool check_node(checker *state, rule_query *query, rule_node *each)
{
    rule_word name = each->name;
    if (find_slot(state, name.text, &each->slot))
        return !each->kinds.count ||
               rules_fail(state->file, name.place, "'%s' has a kind already; expected (%s)", name.text,
                          name.text);
    if (!each->kinds.count)
        return rules_fail(state->file, name.place, "'%s' is new; expected a kind, as in (%s:call)", name.text,
                          name.text);
    if (state->slot_count == RULE_MAX_NODES)
        return rules_fail(state->file, name.place, "a rule may have at most %d nodes", RULE_MAX_NODES);
    state->names[state->slot_count++] = name.text;
    VEC_EACH(word, each->kinds) {
        const kind_name *row = FIND(state, word, "kind", kind_names);
        if (!row)
            return false;
        state->checked->kinds[each->slot] |= row->kind;
    }
    return !each->wildcard || add_wildcard(state, query, each);
}

static bool check_edge(checker *state, rule_edge *edge)
{
    edge->relation = FIND(state, edge->name, "edge", rule_relations);
    if (!edge->relation)
        return false;
    if (edge->relation->holds && !edge->closure)
        return rules_fail(state->file, edge->name.place, "expected '%s*': this edge is always a whole path",
                          edge->name.text);
    return require_kinds(state, edge->from->slot, edge->relation->from, edge->name, edge->from->name.place) &&
           require_kinds(state, edge->to->slot, edge->relation->to, edge->name, edge->to->name.place);
}

static bool check_paths(checker *state, rule_query *query)
{
    VEC_EACH(each, query->nodes)
        if (!check_node(state, query, each))
            return false;
    VEC_EACH(edge, query->edges)
        if (!check_edge(state, edge))
            return false;
    return true;
}

/* The nodes that a path in a condition introduces are its own. */
static bool check_inner_path(checker *state, rule_condition *condition)
{
    uint32_t outer_count = state->slot_count;
    if (!check_paths(state, condition->path))
        return false;
    VEC_EACH(each, condition->path->nodes)
        if (each->slot < outer_count)
            condition->slots |= 1U << each->slot;
    for (uint32_t slot = outer_count; slot < state->slot_count; slot++)
        state->names[slot] = NULL;
    return rules_order(state->file, condition->path, condition->slots, 0);
}

static void release_expression(void *expression)
{
    g_regex_unref(expression);
}

/* It reads bytes, since a program's strings need not be UTF-8. */
static bool compile_expression(checker *state, rule_condition *condition)
{
    g_autoptr(GError) problem = NULL;
    condition->expression = g_regex_new(condition->source.text, G_REGEX_RAW | G_REGEX_DOTALL, 0, &problem);
    if (!condition->expression)
        return rules_fail(state->file, condition->source.place, "expected a regular expression: %s",
                          problem->message);
    arena_own(state->file->memory, condition->expression, release_expression);
    return true;
}

static bool check_condition(checker *state, rule_condition *condition)
{
    VEC_EACH(part, condition->parts) {
        if (!check_condition(state, part))
            return false;
        condition->slots |= part->slots;
    }
    if (condition->path)
        return check_inner_path(state, condition);
    if (!condition->left)
        return true;
    if (!check_term(state, condition->left, &condition->slots))
        return false;
    if (condition->kind == CONDITION_MATCHES)
        return require_type(state, condition->left, TYPE_TEXT) && compile_expression(state, condition);
    if (!condition->right)
        return require_type(state, condition->left, TYPE_TRUTH);
    if (condition->kind == CONDITION_LIKE && !require_type(state, condition->left, TYPE_TEXT))
        return false;
    return check_term(state, condition->right, &condition->slots) &&
           require_type(state, condition->right, condition->left->type);
}

static bool check_argument(checker *state, rule_term *term, char form)
{
    if (!check_term(state, term, &state->checked->captured))
        return false;
    if (form == 'n' && (term->kind != TERM_LITERAL || term->type != TYPE_NUMBER || !is_count(term->number)))
        return rules_fail(state->file, term->word.place, "expected a whole number from 1");
    if (form == 'i' &&
        (term->kind != TERM_LITERAL || term->type != TYPE_NUMBER || !is_count(term->number + 1)))
        return rules_fail(state->file, term->word.place, "expected a whole number");
    if (form == 't' && (term->kind != TERM_LITERAL || term->type != TYPE_TEXT || !*term->word.text))
        return rules_fail(state->file, term->word.place, "expected a name in double quotes");
    if (form == 'd')
        return require_type(state, term, TYPE_DURATION);
    return term->type != TYPE_NODE ||
           rules_fail(state->file, term->word.place, "expected a fact, such as %s.line", term->word.text);
}

static bool check_arguments(checker *state, const rule_action *applied)
{
    const char *form = applied->verb->arguments;
    rule_place place = applied->name.place;
    uint32_t i = 1;
    for (; i < applied->arguments.count && *form; i++) {
        if (!check_argument(state, applied->arguments.at[i], *form))
            return false;
        form += form[1] == '?' ? 2 : form[1] != '*';
    }
    if (i < applied->arguments.count)
        place = applied->arguments.at[i]->word.place;
    else if (!*form || form[1] == '*' || form[1] == '?')
        return true;
    return rules_fail(state->file, place, "expected %s(%s)", applied->name.text, applied->verb->usage);
}

static bool check_action(checker *state, rule_action *applied)
{
    applied->verb = FIND(state, applied->name, "action", rule_verbs);
    rule_term *subject = applied->arguments.at[0];
    if (!applied->verb || !check_term(state, subject, &state->checked->captured) ||
        !require_type(state, subject, TYPE_NODE) ||
        !require_kinds(state, subject->slot, applied->verb->subject, applied->name, subject->word.place))
        return false;
    return check_arguments(state, applied);
}

bool rules_check(rule_file *file, rule *checked)
{
    checker state = {.file = file, .checked = checked};
    rule_query *query = checked->query;
    if (!check_paths(&state, query) || (query->where && !check_condition(&state, query->where)))
        return false;
    for (uint32_t i = 0; i < checked->actions.count; i++)
        if (!check_action(&state, &checked->actions.at[i]))
            return false;
    return rules_order(file, query, 0, checked->captured);
}
