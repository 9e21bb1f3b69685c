/* The call or loop that a decision is about. */
#ifndef LIBPAR_PLAN_SUBJECT_H
#define LIBPAR_PLAN_SUBJECT_H

#include "plan/plan.h"

/* Exactly one is not NULL. */
typedef struct {
    const ir_loop *loop;
    const ir_stmt *call;
} site_subject;

/* `at` is where the decision's remark points. `site` may be NULL. */
site_subject subject_of(const plan *site, const ir_stmt *at);
ir_timing subject_timing(site_subject what);

#endif
