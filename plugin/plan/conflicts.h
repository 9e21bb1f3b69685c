/* Whether two accesses may run at once: yes; yes if a guard holds; or no. */
#ifndef LIBPAR_PLAN_CONFLICTS_H
#define LIBPAR_PLAN_CONFLICTS_H

#include "plan/plan.h"

enum { CONFLICTS_MAX_PAIRS = 40000 };

typedef enum {
    MEET_NEVER,
    MEET_UNLESS_APART,  /* a guard can show that they never do */
    MEET_UNLESS_FENCED, /* `b` is a read that no guard can bound, but it can be checked as it happens */
    MEET_IN_ITERATION,  /* a guard can show, or a rule says, that they only do within an iteration */
    MEET_ANYWHERE
} meeting;

/* `a` writes. */
typedef struct {
    site_access *a, *b;
    meeting how;
} conflict;

typedef VEC(conflict) conflicts;

bool roots_equal(const site_facts *facts, root a, root b);
bool roots_may_share(const site_facts *facts, root a, root b);
/* Every pair that may meet, each write with itself too. False past CONFLICTS_MAX_PAIRS. */
bool conflicts_find(plan *site, conflicts *found);
/* Stops trusting the loads in terms that the site itself may overwrite. */
void conflicts_settle_loads(plan *site);
/* Guards every load that the plan's tables rely on against every write. */
void conflicts_pin_loads(plan *site);

#endif
