/* A plan's tasks as the race finder's abstract threads, and what the checks on them share. */
#ifndef LIBPAR_VERIFY_TASKS_H
#define LIBPAR_VERIFY_TASKS_H

#include "graph/threads/moment.h"
#include "plan/plan.h"

/* In the order in which they get to one iteration. */
typedef enum { PART_HEAD, PART_BODY, PART_PROGRAM, PARTS } part;

/* One access, as one part makes it. */
typedef struct {
    const site_access *made;
    part by;
    int8_t region; /* the window that it surely stays inside, or NO_REGION */
    int32_t span;  /* its place in the guard's tables, or NO_SPAN */
} view;

enum { NO_SPAN = -1 };

typedef struct {
    const char *thread;
    const ir_stmt *stmt; /* NULL if there is no race */
    const char *deed;
} race_side;

typedef struct {
    race_side first, second;
} plan_race;

/* tasks.c */

/* Thread 0 starts all the others. */
study *tasks_new(arena *memory, uint32_t count);
const moment *tasks_start(study *all, uint32_t slot, const moment *when);
race_side tasks_side(const plan *site, const char *thread, const site_access *made);

/* protection.c */

view view_of(const plan *site, const site_access *made, part by);
/* Whether two accesses may share a byte, as far as can be told without a guard. */
bool may_meet(const plan *site, const site_access *a, const site_access *b);
bool is_guarded(const plan *site, view a, view b, par_demand demand);
/* Whether a guard, a window or a fence makes it harmless for the two to run out of order. */
bool is_protected(const plan *site, view write, view other);

/* parts.c and siblings.c. Each returns the first race that it finds. */

plan_race race_between_parts(const plan *site);
/* Of two calls that start early, `later` starts while `earlier` runs. */
plan_race race_between_sites(const plan *earlier, const plan *later);
plan_race race_between_siblings(const plan *site);

#endif
