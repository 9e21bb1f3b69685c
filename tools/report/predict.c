/* What sites would win on some number of cores. Memory bandwidth and uneven tasks are left out. */
#include "tools/report/report.h"

#include "abi/abi.h"
#include "plan/saving.h"

/* What runs inside another site's tasks is that site's. Samples can overshoot. */
double site_share(const report *all, const site *one)
{
    return all->program_ns > 0 ? fmin(one->runs * one->time_ns * (1 - one->nested) / all->program_ns, 1) : 0;
}

/* Plays an early start through, after those that it overlaps. Each goes to the first free worker, unless the
   program needs it before one is free. Times are multiples of its own. */
static double early_time_left(const site *one, int cores)
{
    size_t earlier = json_array_size(one->overlaps), workers = MIN((size_t)cores - 1, earlier + 1);
    double *free_at = g_new0(double, workers);
    double now = one->lead, left = 1;
    for (size_t i = 0; i < earlier; i++)
        now -= json_number_value(json_array_get(one->overlaps, i));
    for (size_t i = 0; i <= earlier; i++) {
        double length = i < earlier ? json_number_value(json_array_get(one->overlaps, i)) : 1,
               *first = free_at;
        for (size_t worker = 1; worker < workers; worker++)
            first = free_at[worker] < *first ? &free_at[worker] : first;
        left = *first < now ? fmax((*first += length) - now, 0) : length;
        now += left;
    }
    g_free(free_at);
    return left;
}

/* The part of its own time for which the program still waits. */
static double time_left(const site *one, int cores)
{
    if (!one->shape || cores == 1)
        return 1;
    cores += one->waits ? PAR_BLOCKING_THREADS : 0;
    double left = g_str_equal(one->shape, "recursion") ? 1.0 / cores
                  : g_str_equal(one->shape, "loop")    ? loop_time_left(one->serial, one->iterations, cores)
                                                       : early_time_left(one, cores);
    return fmin(left * one->work + LAUNCH_NS / fmax(one->time_ns, 1), 1);
}

static double saving(const report *all, const site *one, int cores)
{
    return site_share(all, one) * (1 - time_left(one, cores));
}

/* Shares can add up to more than the whole, so the gain is held to what the best site has. */
static double gain_of(const report *all, double saved, int cores)
{
    double least_left = 1.0 / cores;
    for (guint i = 0; i < all->sites->len; i++)
        least_left = fmin(least_left, time_left(all->sites->pdata[i], cores) +
                                          (((site *)all->sites->pdata[i])->lead > 0));
    return 1 / fmax(1 - saved, least_left);
}

double site_speedup(const site *one, int cores)
{
    /* An early start is judged together with the work that it overlaps. */
    return (one->lead + 1) / (one->lead + time_left(one, cores));
}

double program_gain(const report *all, const site *one, int cores)
{
    return gain_of(all, saving(all, one, cores), cores);
}

double total_gain(const report *all, int cores)
{
    double saved = 0;
    for (guint i = 0; i < all->sites->len; i++)
        saved += saving(all, all->sites->pdata[i], cores);
    return gain_of(all, saved, cores);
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
