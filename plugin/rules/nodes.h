/* The program as rules see it: a tree of functions, loops, calls and accesses, with edges between them. */
#ifndef LIBPAR_RULES_NODES_H
#define LIBPAR_RULES_NODES_H

#include "plan/cost.h"

typedef enum {
    NODE_FUNCTION = 1 << 0,
    NODE_LOOP = 1 << 1,
    NODE_CALL = 1 << 2,
    NODE_READ = 1 << 3, /* of a variable that lives in memory, by its name */
    NODE_WRITE = 1 << 4
} node_kind;

enum {
    NODE_CODE = NODE_FUNCTION | NODE_LOOP | NODE_CALL,
    NODE_ACCESS = NODE_READ | NODE_WRITE,
    NODE_ANY = NODE_CODE | NODE_ACCESS
};

typedef struct node node;
typedef VEC(node *) node_list;

struct node {
    node_kind kind;
    uint32_t id;               /* index in `all`, where a function's nodes follow it in statement order */
    ir_function *function;     /* itself, or the one that it is in */
    ir_loop *loop;             /* if it is one */
    ir_stmt *stmt;             /* a loop's first; NULL for a function */
    const ir_object *variable; /* of an access */
    node *parent;
    node_list children;
    uint32_t rank;     /* index in its parent's children */
    node *callee;      /* of a direct call */
    node_list callers; /* of a function */
    uint32_t effects;
    uint32_t recursive_calls; /* itself, or inside it */
    bool stores;
};

typedef struct {
    const unit_graph *graph;
    cost_model *costs;
    arena *memory;
    node_list all;
    node **functions;             /* by function id */
    const struct rule_set *rules; /* NULL if the user gave none */
    struct reach_cache *reach;
} node_graph;

node_graph *nodes_new(const unit_graph *graph, cost_model *costs);

/* Returns true to end the walk, which then returns true too. */
typedef bool node_visitor(node *found, void *context);

typedef struct rule_relation {
    const char *name;
    uint32_t from, to; /* the kinds at each end */
    /* Visits neighbours, or if there is a `holds`, the candidates for it from the nearest on. */
    bool (*walk)(const node_graph *nodes, node *start, bool forward, node_visitor *visit, void *context);
    /* Only for relations that are their own closure. */
    bool (*holds)(node_graph *nodes, const node *from, const node *to);
} rule_relation;

/* Ends with a NULL name. */
extern const rule_relation rule_relations[];

#endif
