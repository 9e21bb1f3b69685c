/* The actions that a rule can apply. */
#ifndef LIBPAR_RULES_VERBS_H
#define LIBPAR_RULES_VERBS_H

#include "rules/actions/actions.h"
#include "rules/proposal.h"

enum { LOOP_ACTIONS = (1 << ACTION_COUNT) - 1 - (1 << ACTION_RUN_AHEAD) - (1 << ACTION_FORK) };

enum { USE_READS = 1 << 0, USE_WRITES = 1 << 1, USE_WHOLE = 1 << 2, USE_ASKS = 1 << 3 };

typedef struct rule_verb {
    const char *name;
    /* A letter for each argument after the first: t for quoted text, n for a count, i for one or 0, d for a
       duration, v for any value. After the last, * lets it repeat and ? lets it be left out. */
    const char *arguments;
    const char *usage;
    uint32_t subject;  /* the kinds of its first argument */
    uint32_t proposes; /* a set of the planner's actions */
    uint32_t trait;    /* the attribute that it gives a function */
    bool replaces;     /* the subject, so no other action may */
    bool intrudes;     /* it runs the user's code, or saves the program's state */
    bool sets;         /* an IR_OPERATION that changes its relation */
    uint32_t use;      /* what it declares a call to do with a pointer, or with its server */
    action_writer *write;
    /* Tells the planner of each name that it was given. */
    void (*mark)(ir_loop *loop, const char *wildcard);
} rule_verb;

/* Ends with a NULL name. */
extern const rule_verb rule_verbs[];

/* The set of the planner's actions that a verb asks for on this subject. */
uint32_t verb_proposals(const rule_verb *verb, const node *subject);
/* Whether it gives the user's word about a loop, which the planner does not check. */
bool verb_vouches(const rule_verb *verb);

#endif
