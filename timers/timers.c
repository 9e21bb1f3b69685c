/* Times every run of a long site, and a sample of the runs of a short one. */
#include "abi/scatter.h"
#include "timers/file.h"
#include "timers/links.h"
#include "timers/mining.h"

#include <errno.h>
#include <stdbool.h>
#include <time.h>

/* A site's first runs are all timed. After them, samples thin out until they are this far apart in the
   site's own time, where reading the clocks costs about 1% at most. */
enum { EXACT_RUNS = 256, SAMPLE_SPACING_NS = 500000 };

#define PEEK(member) __atomic_load_n(&(member), __ATOMIC_RELAXED)
#define POKE(member, value) __atomic_store_n(&(member), value, __ATOMIC_RELAXED)
#define ADD(member, value) __atomic_add_fetch(&(member), value, __ATOMIC_RELAXED)

static uint64_t reading_ns; /* what reading the wall clock adds to a sample */

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t since(uint64_t start, uint64_t end)
{
    return end > start ? end - start : 0;
}

static uint64_t read_clock(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static uint64_t now(void)
{
    return read_clock(CLOCK_MONOTONIC) - mining_stolen_ns;
}

__attribute__((constructor)) static void calibrate(void)
{
    reading_ns = UINT64_MAX;
    for (int i = 0; i < 16; i++) {
        uint64_t before = now();
        reading_ns = least(reading_ns, now() - before);
    }
}

static void attach(const char *path, const par_profile_header *header, par_probe *probes, const char *summary,
                   const char *defined, const char *needed)
{
    int saved = errno;
    par_profile_entry *entries = file_map(path, header, probes);
    for (uint32_t i = 0; entries && i < header->count; i++) {
        probes[i].entry = &entries[i];
        probes[i].stride = 1;
        __atomic_store_n(&probes[i].skip, 0, __ATOMIC_RELEASE);
    }
    if (entries)
        links_add(path, summary, defined, needed);
    errno = saved;
}

/* The run may never stop, if it throws or jumps out. The CPU clock takes a system call, which only a long
   site can afford; 0 stands for no reading. */
static uint64_t start(par_probe *probe)
{
    POKE(probe->skip, (int64_t)PEEK(probe->stride) - 1);
    bool is_long = PEEK(probe->wall_ns) >= PEEK(probe->runs) * SAMPLE_SPACING_NS;
    return is_long ? read_clock(CLOCK_THREAD_CPUTIME_ID) : 0;
}

/* Uneven, so that samples do not fall in step with a pattern in the program. */
static uint64_t next_stride(uint64_t runs, uint64_t wall_ns, uint64_t noise)
{
    uint64_t mean = least(runs / EXACT_RUNS, SAMPLE_SPACING_NS / (wall_ns / runs + 1));
    return 1 + scatter(noise) % (2 * mean + 1);
}

static void stop(par_probe *probe, uint64_t wall, uint64_t cpu)
{
    uint64_t end = now(), wall_ns = since(wall + reading_ns, end);
    /* A child's CPU clock starts again at a fork. */
    uint64_t cpu_ns = cpu ? least(since(cpu, read_clock(CLOCK_THREAD_CPUTIME_ID)), wall_ns) : wall_ns;
    uint64_t weight = PEEK(probe->stride);
    ADD(probe->entry->wall_ns, weight * wall_ns);
    ADD(probe->entry->cpu_ns, weight * cpu_ns);
    ADD(probe->entry->runs, weight);

    uint64_t stride = next_stride(ADD(probe->runs, weight), ADD(probe->wall_ns, weight * wall_ns), end);
    POKE(probe->stride, stride);
    POKE(probe->skip, (int64_t)stride - 1);
}

__attribute__((visibility("default")))
const par_timers par_timers_1 = {attach, start, now, stop, mining_step, mining_leave, mining_observe};
