/* The actions that add code to the program, and what they share. */
#ifndef LIBPAR_RULES_ACTIONS_ACTIONS_H
#define LIBPAR_RULES_ACTIONS_ACTIONS_H

#include "ir/draft.h"
#include "report/remark.h"
#include "rules/facts.h"

/* One action of one rule, on one node. */
typedef struct {
    const rule *rule;
    const rule_action *action;
    node *subject;
    VEC(rule_value) values; /* of the arguments after the subject */
    bool written;           /* along with an earlier one */
} application;

typedef VEC(application *) applications;

typedef struct {
    arena *memory;
    node_graph *nodes;
    draft *code;
    remarks *said;
    const char *directory;
    applications *by_node;
    struct runtime_link *support;
    draft_function *loader;
    VEC(struct farewell) farewells;
    VEC(struct special_clone) clones;
} action_site;

typedef void action_writer(action_site *site, const application *applied);
action_writer write_before, write_after, write_instead, write_timer, write_aggregate, write_checkpoint,
    write_specialise;

/* "rule 'name' (file:line:column)" */
const char *rule_title(arena *memory, const rule *named);
/* A remark at the subject, which names the rule. */
void action_say(action_site *site, const application *applied, remark_kind kind, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

draft_function *action_edit(const action_site *site, const node *subject);
const ir_stmt *action_next_stmt(const ir_stmt *stmt);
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
