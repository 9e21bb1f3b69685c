/* The actions that a rule can apply. */
#ifndef LIBPAR_RULES_VERBS_H
#define LIBPAR_RULES_VERBS_H

#include "rules/nodes.h"
#include "rules/proposal.h"

typedef struct rule_verb {
    const char *name;
    uint32_t subject; /* the kinds of its first argument */
    action proposes;
} rule_verb;

/* Ends with a NULL name. */
extern const rule_verb rule_verbs[];

#endif
