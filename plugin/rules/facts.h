/* What a rule can ask about a node. */
#ifndef LIBPAR_RULES_FACTS_H
#define LIBPAR_RULES_FACTS_H

#include "rules/nodes.h"
#include "rules/syntax.h"

/* Truths are 0 and 1. What only the running program knows has an operand, and NAN for its number. */
typedef struct {
    double number;
    const char *text;
    ir_operand operand;
} rule_value;

/* As a fact's detail: the rule gives the detail, in parentheses. */
enum { FACT_INDEXED = INT32_MAX };
/* Likewise: it is a name in the source. */
enum { FACT_IDENTIFIER = INT32_MAX - 1 };

typedef struct rule_fact {
    const char *name;
    uint32_t kinds;
    rule_type type;
    rule_value (*get)(const node_graph *nodes, const node *subject, uint32_t detail);
    uint32_t detail;
} rule_fact;

/* Ends with a NULL name. */
extern const rule_fact rule_facts[];

/* Counted from 1. */
rule_value node_argument(const node_graph *nodes, const node *call, uint32_t position);
duration node_duration(const node_graph *nodes, const node *subject);
ir_location node_location(const node *subject);

#endif
