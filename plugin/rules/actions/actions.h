/* The actions that add code to the program, and what they share. */
#ifndef LIBPAR_RULES_ACTIONS_ACTIONS_H
#define LIBPAR_RULES_ACTIONS_ACTIONS_H

#include "ir/draft.h"
#include "report/remark.h"
#include "rules/early.h"
#include "rules/facts.h"
#include "rules/files.h"

/* One action of one rule, on one node. */
typedef struct {
    const rule *rule;
    const rule_action *action;
    node *subject;
    VEC(rule_value) values; /* of the arguments after the subject */
    bool read_only;         /* an aggregated call that changes nothing on its server */
} application;

typedef VEC(application *) applications;

typedef struct {
    arena *memory;
    node_graph *nodes;
    draft *code;
    remarks *said;
    const char *directory;
    rule_set *rules;
    inlining asked;
    applications *by_node;
    struct runtime_link *support;
    draft_function *loader;
    VEC(struct farewell) farewells;
    VEC(struct special_clone) clones;
} action_site;

typedef void action_writer(action_site *site, const application *applied);
action_writer write_before, write_after, write_instead, write_timer, write_aggregate, write_checkpoint,
    write_specialise, write_effects, write_private, write_reduction;

/* After GCC's early passes: what a tagged call stands for; else NULL. */
application *aggregate_of(const action_site *site, node *subject);
/* When the planner asks: lets it regroup the terms of the loop's values that have this name. */
void reduction_mark(ir_loop *loop, const char *wildcard);
/* Likewise lets it copy the memory behind the pointer of exactly this name. */
void private_mark(ir_loop *loop, const char *name);

/* "rule 'name' (file:line:column)" */
const char *rule_title(arena *memory, const rule *named);
/* A remark at the subject, which names the rule. */
void action_say(action_site *site, const application *applied, remark_kind kind, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Whether no earlier action on its subject has the same writer. */
bool action_is_first_of_kind(const action_site *site, const application *applied);
/* Whether an action on this node, or inside it, calls or saves anything that the graph does not show. */
bool action_adds_calls(const action_site *site, const node *subject);

typedef struct {
    ir_values values;
    ir_objects objects;
} variables;

/* Those that the action's arguments name. A name that fits none is an error. */
bool action_find_variables(action_site *site, const application *applied, variables *found);
/* Literals and temporaries have a description, or the compiler's own name, which is no identifier. */
bool action_is_variable(const ir_object *object);
/* Sees through copies and casts of a pointer. NULL if it is not a value. */
ir_value *action_pointer_source(ir_operand pointer);

draft_function *action_edit(const action_site *site, const node *subject);
const ir_stmt *action_next_stmt(const ir_stmt *stmt);
bool action_names(const action_site *site, const char *name, const ir_function *function);
/* The function of this name or symbol, declared if the unit has none. */
ir_operand action_function(action_site *site, const char *name);
/* Copies a call, with its arguments and its type, but another callee. */
draft_stmt *action_redirect(draft_block *block, const ir_stmt *call, ir_operand callee);

/* Each adds statements to the block, and leaves it open. */
typedef void block_writer(action_site *site, draft_block *block, const void *context);
void action_on_entry(action_site *site, const node *subject, block_writer *write, const void *context);
/* Wherever the subject ends normally. `context` must last until action_finish. */
void action_on_exit(action_site *site, const node *subject, block_writer *write, const void *context);
void action_finish(action_site *site);

#define SUPPORT_ENTRY(name) offsetof(par_support_api, name)
/* Calls a function of support/support.h, loading the library first if need be. */
ir_operand support_call(action_site *site, draft_block *block, size_t entry, ir_type result,
                        const ir_operand *arguments, size_t count);

#endif
