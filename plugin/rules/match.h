/* Finds where a rule's query holds. */
#ifndef LIBPAR_RULES_MATCH_H
#define LIBPAR_RULES_MATCH_H

#include "plan/options.h"
#include "rules/facts.h"

/* Along flow* and data*, only this many of the nearest nodes that meet their own conditions are tried. */
enum { MATCH_HORIZON = 64 };

typedef struct {
    node_graph *nodes;
    const options *settings;
    const rule *rule;
    node *bound[RULE_MAX_NODES];
} rule_match;

typedef void match_visitor(const rule_match *match, void *context);

/* Visits each choice of the nodes that the rule's actions mention, perhaps more than once. */
void rules_match(node_graph *nodes, const options *settings, const rule *sought, match_visitor *visit,
                 void *context);
rule_value match_value(const rule_match *match, const rule_term *term);
node *match_subject(const rule_match *match, const rule_action *applied);

#endif
