/* Rules as they were written. The parser fills in the first fields of each struct, and check.c the rest. */
#ifndef LIBPAR_RULES_SYNTAX_H
#define LIBPAR_RULES_SYNTAX_H

#include "ir/arena.h"

#include <stdbool.h>

enum { RULE_MAX_NESTING = 32, RULE_MAX_NODES = 16, RULE_MAX_BYTES = 1 << 20 };

typedef struct rule rule;
typedef struct rule_term rule_term;
typedef struct rule_query rule_query;
typedef struct rule_condition rule_condition;
typedef VEC(rule_condition *) rule_conditions;
typedef VEC(rule_term *) rule_terms;

/* A byte offset in the file's text. */
typedef uint32_t rule_place;

typedef struct {
    const char *text;
    rule_place place;
} rule_word;

typedef VEC(rule_word) rule_words;

typedef enum { TYPE_TRUTH, TYPE_NUMBER, TYPE_DURATION, TYPE_TEXT, TYPE_NODE } rule_type;
typedef enum { TERM_LITERAL, TERM_THRESHOLD, TERM_NODE, TERM_FACT } rule_term_kind;

struct rule_term {
    rule_term_kind kind;
    rule_word word; /* a node's name, or a literal's text */
    rule_word member;
    bool indexed;  /* a fact with `number` in parentheses after it */
    double number; /* durations are in nanoseconds */
    rule_type type;
    uint32_t slot;
    const struct rule_fact *fact;
};

/* (name:kind|kind "wildcard"), of which any part may be missing. */
typedef struct {
    rule_word name;
    rule_words kinds;
    const char *wildcard;
    uint32_t slot; /* where a match keeps the node */
} rule_node;

typedef struct {
    rule_word name;
    bool closure;
    rule_node *from, *to;
    const struct rule_relation *relation;
} rule_edge;

/* Binds one node: by following `edge` from a node that is bound, or else by trying every node. */
typedef struct {
    uint32_t slot;
    const rule_edge *edge;
    rule_conditions own;   /* about this node alone */
    rule_conditions joint; /* about it and those bound earlier */
} rule_step;

struct rule_query {
    VEC(rule_node *) nodes;
    VEC(rule_edge *) edges;
    rule_condition *where;
    rule_conditions given; /* need none of the steps */
    VEC(rule_step) steps;
};

typedef enum {
    CONDITION_ALL,
    CONDITION_ANY,
    CONDITION_NOT,
    CONDITION_FACT,
    CONDITION_COMPARE,
    CONDITION_LIKE,
    CONDITION_MATCHES,
    CONDITION_PATH,
    CONDITION_EDGE /* between two nodes that are bound; only check.c makes these */
} rule_condition_kind;

/* A comparison is the set of outcomes that satisfy it. */
enum { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4 };

struct rule_condition {
    rule_condition_kind kind;
    rule_conditions parts;
    rule_term *left, *right;
    unsigned orders;
    rule_word source; /* of a regular expression */
    void *expression; /* its GRegex */
    rule_query *path;
    const rule_edge *edge;
    uint32_t slots; /* the set of those that it needs bound */
};

typedef struct {
    rule_word name;
    rule_terms arguments;
    const struct rule_verb *verb;
} rule_action;

typedef VEC(rule_action) rule_actions;

typedef struct {
    const char *name;
    const char *text; /* without a byte-order mark, and with every line ended by \n alone */
    VEC(rule *) rules;
    const char *error; /* the first mistake: its place, its line and a caret */
    arena *memory;
} rule_file;

struct rule {
    rule_word name;
    rule_query *query;
    rule_actions actions;
    const rule_file *file;
    uint32_t kinds[RULE_MAX_NODES]; /* by slot: a set of node_kind */
    uint32_t captured;              /* the slots that actions mention */
};

/* Parses and checks. A file with an error has no rules. */
rule_file *rules_parse(arena *memory, const char *name, const char *bytes, size_t size);
/* "file:line:column" */
const char *rules_locate(const rule_file *file, rule_place place);
/* Records a mistake, unless there is one already. Returns false. */
bool rules_fail(rule_file *file, rule_place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* "a, b or c" */
const char *rules_list(arena *memory, rule_words choices);

/* The two halves of rules_parse. */
void rules_read_grammar(rule_file *file);
bool rules_check(rule_file *file, rule *checked);

#endif
