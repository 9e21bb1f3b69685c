/* What a site would win on some number of cores. Memory bandwidth and the runtime's own costs are left out.
 */
#include "tools/report/report.h"

#include "plan/saving.h"

/* Samples can overshoot. */
double site_share(const report *all, const site *one)
{
    return all->program_ns > 0 ? fmin(one->runs * one->time_ns / all->program_ns, 1) : 0;
}

/* The part of its own time for which the program still waits. */
static double time_left(const site *one, int cores)
{
    if (!one->shape || cores == 1)
        return 1;
    if (g_str_equal(one->shape, "recursion"))
        return 1.0 / cores;
    if (g_str_equal(one->shape, "loop"))
        return loop_time_left(one->serial, one->iterations, cores);
    /* An early start hides behind the work before it, unless that work has filled every core. */
    return (one->overlaps + 1) % cores == 0 ? 1 : fmax(1 - one->lead, 0);
}

double site_speedup(const site *one, int cores)
{
    /* An early start is judged together with the work that it overlaps. */
    return (one->lead + 1) / (one->lead + time_left(one, cores));
}

double program_gain(const report *all, const site *one, int cores)
{
    double saved = site_share(all, one) * (1 - time_left(one, cores));
    return 1 / fmax(1 - saved, 1.0 / cores);
}

static int by_worth(const void *first, const void *second, void *context)
{
    const report *all = context;
    const site *a = *(site *const *)first, *b = *(site *const *)second;
    if (!a->reason != !b->reason)
        return a->reason ? 1 : -1;
    double lead = program_gain(all, a, all->cores) - program_gain(all, b, all->cores);
    if (lead == 0)
        lead = site_share(all, a) - site_share(all, b);
    return (lead < 0) - (lead > 0);
}

void rank_sites(report *all)
{
    g_ptr_array_sort_with_data(all->sites, by_worth, all);
}
