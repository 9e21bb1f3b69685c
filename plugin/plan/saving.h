/* What sharing a loop saves. The planner chooses by it, and par-report predicts with it. */
#ifndef LIBPAR_PLAN_SAVING_H
#define LIBPAR_PLAN_SAVING_H

#include <math.h>

/* Nanoseconds to start and end one parallel run while the pool is awake. */
static const double LAUNCH_NS = 3000;

/* The part of a loop's time that is left. `serial` is the part of an iteration that runs in order. */
static inline double loop_time_left(double serial, double iterations, int cores)
{
    double whole = fmax(round(iterations), 1);
    return fmax(serial, ceil(whole / cores) / whole);
}

#endif
