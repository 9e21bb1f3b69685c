/* Data races between the program's own threads. It warns, and licenses nothing: doc/races.md lists what
   it assumes. */
#ifndef LIBPAR_GRAPH_THREADS_RACES_H
#define LIBPAR_GRAPH_THREADS_RACES_H

#include "graph/effects.h"
#include "report/remark.h"

typedef struct abstract_thread abstract_thread;

/* All the threads that one call starts in one calling context, or the thread that enters the unit. */
struct abstract_thread {
    uint32_t id;
    const abstract_thread *parent; /* NULL for a root, as is `start` */
    const ir_stmt *start;
    const ir_stmt *start_caller; /* the call of the function that holds `start`, or NULL */
    const ir_function *routine;  /* the first, if there are several; NULL if it is not in this unit */
    bool is_many;                /* two of them may run at once */
    bool is_joined;              /* always, before its parent ends */
};

typedef struct {
    const abstract_thread *thread;
    const ir_stmt *stmt;
    bool writes;
} racing_access;

typedef struct {
    const char *variable;
    racing_access first, second; /* the first one writes */
} data_race;

typedef struct {
    VEC(const abstract_thread *) threads; /* parents first */
    VEC(data_race) races;                 /* one for each variable and pair of lines */
    bool is_complete;                     /* false if the unit was too large to search fully */
} race_findings;

/* Appends a warning and its notes for each race. */
const race_findings *races_find(const unit_graph *graph, remarks *said);

#endif
