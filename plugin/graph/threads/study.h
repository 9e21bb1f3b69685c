/* What the race finder's stages share: study.c finds where threads start and what pointers lead to, walk.c
   what is running and locked at each access, claims.c which memory is one thread's own, and races.c
   compares the accesses. */
#ifndef LIBPAR_GRAPH_THREADS_STUDY_H
#define LIBPAR_GRAPH_THREADS_STUDY_H

#include "graph/pointsto_model.h"
#include "graph/threads/primitives.h"
#include "graph/threads/races.h"

#include <glib.h>

typedef struct thread thread;
typedef struct moment moment;
typedef VEC(thread *) threads;
typedef VEC(pt_context *) pt_contexts;

struct thread {
    abstract_thread shown;
    uint32_t slot; /* its index in the study's threads, and in a moment */
    thread *parent;
    pt_context *context;      /* of its start */
    pt_contexts entries;      /* of its routines */
    const moment *before;     /* its parent's state where it starts */
    const moment *end;        /* its own, where it ends; NULL if it never does */
    const pt_region *barrier; /* the first that it waits at */
    bool is_reached;
};

/* One scalar, of which there is only one. `region` is NULL for none. */
typedef struct {
    const pt_region *region;
    int64_t offset;
} sole_variable;

typedef struct {
    const pt_region *region;
    pt_span span;
    sole_variable holder; /* the pointer to it was loaded from there */
    bool is_shared;       /* the read side */
    bool is_uncertain;    /* the pointer had other places too */
    uint32_t slot;
} lock;

typedef struct {
    thread *by;
    pt_context *context;
    const ir_stmt *stmt;
    const moment *when; /* merged over all the ways to reach it */
} visit;

/* A start or a join that a statement makes, itself or in its callees. */
typedef struct {
    const ir_stmt *stmt;
    thread *subject;
    bool joins;
} thread_event;

typedef VEC(thread_event) thread_events;

typedef struct {
    pt_contexts *callees; /* by statement id */
    thread *runner;       /* the first thread to enter it */
    bool has_several_runners;
    bool is_recursive, has_events;
    thread_events events;
    struct claim *claims; /* by value id, and then those of the locals' contents */
} context_facts;

typedef struct {
    const unit_graph *graph;
    arena *memory;
    pt_model *model;
    primitive *primitives;   /* by function id */
    bool *is_routine;        /* by function id */
    bool *is_global;         /* by region id: a global, or reachable from one */
    context_facts *contexts; /* by context id */
    threads threads;
    GHashTable *handles; /* from the region that stands for a handle's value, to its thread */
    pt_node *results;    /* of all threads */
    VEC(lock *) locks;
    VEC(visit *) visits; /* of the statements that may access memory */
    GHashTable *moments;
    race_findings *findings;
} study;

/* study.c */

/* NULL if the unit starts no thread, or is too large, in which case the findings say so. */
study *study_new(const unit_graph *graph, race_findings *findings);
primitive study_primitive(const study *all, const ir_stmt *stmt);
context_facts *study_context(const study *all, const pt_context *context);
pt_contexts study_callees(const study *all, const pt_context *context, const ir_stmt *call);
pt_places study_places(const study *all, const pt_context *context, ir_operand pointer);
/* The bytes at `span` from one of the pointer's places. */
pt_span study_span(const pt_place *place, ir_operand pointer, pt_span span);
/* The thread that the start makes in this context. */
thread *study_started(const study *all, const pt_context *context, const ir_stmt *start);
/* The threads whose handle the join may be given. */
threads study_joined(const study *all, const pt_context *context, const ir_stmt *join);
/* Whether a region stands for several objects that may be alive at once. */
bool study_is_many(const study *all, const pt_region *region);
/* The variable that a pointer was loaded from, here or in a caller, give or take a constant offset. */
sole_variable study_holder(const study *all, const pt_context *context, ir_operand pointer);
bool study_same_variable(sole_variable a, sole_variable b);
/* The thread that made a region which no global leads to, or NULL. Each instance of it has its own. */
const thread *study_keeper(const study *all, const pt_region *region);

/* walk.c */

void walk_threads(study *all);

/* order.c */

/* Whether `subject` or an ancestor of it may be running. Returns that one's state, or 0. */
uint16_t order_running(const moment *when, const thread *subject);
/* Whether any statements of the two may run at once, under one instance of `keeper` unless that is NULL. */
bool order_threads_overlap(const thread *a, const thread *b, const thread *keeper);
/* Whether a loop of joins runs at least as often as the loop that starts the thread, as far as is known. */
bool order_joins_all(const ir_loop *joining, const thread *subject);

#endif
