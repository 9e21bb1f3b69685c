/* What a loop's plan would be, for those who only ask. */
#ifndef LIBPAR_PLAN_CHOOSE_LOOPS_H
#define LIBPAR_PLAN_CHOOSE_LOOPS_H

#include "plan/chooser.h"

/* The plan that would pay if every action were allowed, or NULL. The caller frees its arena. */
plan *choose_as_if_speculating(const chooser *state, const ir_loop *loop);

#endif
