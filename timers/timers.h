/* What the plugin, instrumented programs and libpartime agree on. doc/profiles.md describes the file.

   Around each timed call or loop:

       wall = 0;
       if (--probe->skip < 0) { cpu = api->start(probe); wall = api->now(); }
       ...
       if (wall) api->stop(probe, wall, cpu); */
#ifndef LIBPAR_TIMERS_TIMERS_H
#define LIBPAR_TIMERS_TIMERS_H

#include <stddef.h>
#include <stdint.h>

/* Its number changes with anything in this header. */
#define PAR_TIMERS_SYMBOL "par_timers_1"
#define PAR_TIMERS_SONAME "libpartime.so.1"

#define PAR_PROFILE_MAGIC "libparT\n"
#define PAR_PROFILE_SUFFIX ".partime"
#define PAR_SUMMARY_SUFFIX ".parcode"
#define PAR_LINKS_SUFFIX ".parlinks"
enum { PAR_PROFILE_VERSION = 1 };

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t count;                 /* of the entries that follow */
    uint64_t name, sources, layout; /* hashes: of the unit's base name, its text, and the entries' keys */
} par_profile_header;

/* Sums over all runs. One that is timed also stands for those skipped before it. */
typedef struct {
    uint64_t key, runs, wall_ns, cpu_ns;
} par_profile_entry;

/* Threads share a probe without locks, as they do GCC's counters; a race only moves a sample. */
typedef struct par_probe {
    int64_t skip; /* INT64_MAX until the unit is attached */
    uint64_t key;
    par_profile_entry *entry;
    uint64_t stride;        /* the runs that the next sample stands for */
    uint64_t runs, wall_ns; /* in this process */
} par_probe;

/* None of these changes errno or the floating-point flags. */
typedef struct {
    /* `summary` may be empty. It has the `defined` functions; each name in the two lists ends with a newline.
     */
    void (*attach)(const char *path, const par_profile_header *header, par_probe *probes, const char *summary,
                   const char *defined, const char *needed);
    uint64_t (*start)(par_probe *probe);
    uint64_t (*now)(void);
    void (*stop)(par_probe *probe, uint64_t wall, uint64_t cpu);
    /* See timers/mining.h. */
    void (*step)(par_probe *row, uint64_t *watched, uint64_t bit);
    void (*leave)(par_probe *row);
    void (*observe)(const void *address, size_t size, uint32_t events, uint32_t line);
} par_timers;

extern const par_timers par_timers_1;

#endif
