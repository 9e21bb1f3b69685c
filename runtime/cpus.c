#include "runtime/cpus.h"

#include "runtime/base.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* A thread reserves a stack and one of malloc's arenas. Most of a limit must stay the program's own. */
static unsigned within_memory_limits(uint64_t count)
{
    const uint64_t room_for_a_thread = UINT64_C(4) * 96 * MEGABYTE;
    static const int resources[] = {RLIMIT_AS, RLIMIT_DATA};
    for (size_t i = 0; i < COUNT_OF(resources); i++) {
        struct rlimit limit;
        if (getrlimit(resources[i], &limit) == 0)
            count = least(count, 1 + limit.rlim_cur / room_for_a_thread);
    }
    return (unsigned)least(count, MAX_THREADS);
}

unsigned cpus_requested(void)
{
    const char *text = getenv("PAR_THREADS");
    if (!text)
        return 0;
    char *end = NULL;
    long count = strtol(text, &end, 10);
    return count > 0 && end[strspn(end, " \t\r\n")] == '\0' ? within_memory_limits((uint64_t)count) : 0;
}

/* Reads up to two numbers. Each is left 0 if it is absent or "max". */
static void read_numbers(const char *folder, const char *name, long numbers[2])
{
    char text[PATH_MAX];
    numbers[0] = numbers[1] = 0;
    FILE *file = snprintf(text, sizeof text, "%s/%s", folder, name) < PATH_MAX ? fopen(text, "re") : NULL;
    if (!file)
        return;
    if (fgets(text, sizeof text, file)) {
        char *rest = NULL;
        numbers[0] = strtol(text, &rest, 10);
        numbers[1] = strtol(rest, NULL, 10);
    }
    (void)fclose(file);
}

static unsigned quota_in(const char *folder, bool unified)
{
    long quota[2];
    read_numbers(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", quota);
    if (!unified && quota[0] > 0) {
        long period[2];
        read_numbers(folder, "cpu.cfs_period_us", period);
        quota[1] = period[0];
    }
    if (quota[0] <= 0 || quota[1] <= 0)
        return MAX_THREADS;
    return (unsigned)clamp(((uint64_t)quota[0] + (uint64_t)quota[1] / 2) / (uint64_t)quota[1], 1,
                           MAX_THREADS);
}

/* A group is also bound by those above it. */
static unsigned quota_along(const char *mount, const char *group, bool unified)
{
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s%s/", mount, unified ? "" : "/cpu", group) >= PATH_MAX)
        return MAX_THREADS;
    unsigned count = MAX_THREADS;
    for (char *cut; (cut = strrchr(folder + strlen(mount), '/'));) {
        *cut = '\0';
        count = (unsigned)least(count, quota_in(folder, unified));
    }
    return count;
}

static bool lists_cpu(char *controllers)
{
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

/* The tightest quota, in whole CPUs, of the groups that a file like /proc/self/cgroup lists. */
static unsigned cpus_quota(const char *membership, const char *mount)
{
    unsigned count = MAX_THREADS;
    FILE *file = fopen(membership, "re");
    if (!file)
        return count;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (!group)
            continue;
        bool unified = *controllers == '\0';
        if (unified || lists_cpu(controllers))
            count = (unsigned)least(count, quota_along(mount, group, unified));
    }
    (void)fclose(file);
    return count;
}

unsigned cpus_available(void)
{
    cpu_set_t allowed[8];
    if (sched_getaffinity(0, sizeof allowed, allowed) != 0)
        return 1;
    return within_memory_limits(least((uint64_t)CPU_COUNT_S(sizeof allowed, allowed),
                                      cpus_quota("/proc/self/cgroup", "/sys/fs/cgroup")));
}
