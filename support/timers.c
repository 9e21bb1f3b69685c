/* The table of timers: a row for each name, printed when the process that loaded us exits. */
#include "support/support.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

struct par_timer {
    par_timer *next;
    _Atomic int64_t count, total_ns;
    char name[]; /* a copy, since the unit may be unloaded before we print */
};

/* Rows are only ever added, with no lock that a fork or a signal handler could find held. */
static _Atomic(par_timer *) rows;
static pid_t owner;

int64_t timers_start(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static par_timer *find_row(const char *name)
{
    size_t size = strlen(name) + 1;
    for (;;) {
        par_timer *first = rows;
        for (par_timer *row = first; row; row = row->next)
            if (!strcmp(row->name, name))
                return row;
        par_timer *added = calloc(1, sizeof *added + size);
        if (!added)
            return NULL;
        memcpy(added->name, name, size);
        added->next = first;
        if (atomic_compare_exchange_strong(&rows, &first, added))
            return added;
        free(added);
    }
}

void timers_stop(_Atomic(par_timer *) *slot, const char *name, int64_t start)
{
    int64_t elapsed = timers_start() - start;
    par_timer *row = *slot;
    if (!row) {
        int saved = errno;
        *slot = row = find_row(name);
        errno = saved;
    }
    if (row) {
        row->count++;
        row->total_ns += elapsed;
    }
}

static int longest_first(const void *a, const void *b)
{
    int64_t first = (*(par_timer *const *)a)->total_ns, second = (*(par_timer *const *)b)->total_ns;
    return (first < second) - (first > second);
}

__attribute__((constructor)) static void note_owner(void)
{
    owner = getpid();
}

__attribute__((destructor)) static void print_table(void)
{
    par_timer *first = rows;
    size_t count = 0;
    for (const par_timer *row = first; row; row = row->next)
        count++;
    par_timer **sorted = count && getpid() == owner ? calloc(count, sizeof(par_timer *)) : NULL;
    if (!sorted)
        return;
    for (size_t i = 0; first; first = first->next)
        sorted[i++] = first;
    qsort(sorted, count, sizeof(par_timer *), longest_first);
    dprintf(STDERR_FILENO, "%12s %12s %12s  %s\n", "count", "total ms", "mean us", "libpar timers");
    for (size_t i = 0; i < count; i++) {
        int64_t runs = sorted[i]->count;
        double total = (double)sorted[i]->total_ns;
        dprintf(STDERR_FILENO, "%12" PRId64 " %12.3f %12.3f  %s\n", runs, total / 1e6,
                total / 1e3 / (double)runs, sorted[i]->name);
    }
    free(sorted);
}
