#include "runtime/record.h"

#include "runtime/module.h"
#include "runtime/pool.h"

#include <inttypes.h>
#include <string.h>

static latch lock; /* guards the list */
static record *records;
static record **records_end = &records;
static char *statistics_path;

/* Now, since the program may change its environment. */
__attribute__((constructor)) static void read_settings(void)
{
    const char *path = secure_getenv("PAR_STATS");
    statistics_path = path && *path ? strdup(path) : NULL;
}

static bool has_system_library(const par_site *site)
{
    for (unsigned i = 0; i < site->library_count; i++)
        if (!module_is_system(site->library[i]))
            return false;
    return true;
}

static void free_record(record *unused)
{
    free((char *)unused->site.name);
    free((char *)unused->site.pattern);
    free((char *)unused->site.locations);
    free(unused);
}

/* A second thread makes every later getc() and putc() take a lock, however much a site is wanted. */
static uint64_t pool_price(const par_site *site)
{
    if (module_streams_characters((uintptr_t)site->body))
        return 20 * MILLISECOND;
    return site->flags & PAR_WANTED ? 0 : 2 * MILLISECOND;
}

static record *make_record(const par_site *site)
{
    record *made = allocate_lines(sizeof *made);
    if (!made)
        return NULL;
    made->site = *site;
    made->site.name = strdup(site->name);
    made->site.pattern = strdup(site->pattern);
    made->site.locations = strdup(site->locations ? site->locations : "");
    if (!made->site.name || !made->site.pattern || !made->site.locations) {
        free_record(made);
        return NULL;
    }
    made->code = module_segment((uintptr_t)site->body);
    for (unsigned r = 0; r < site->region_count; r++)
        made->treatments |= 1U << site->regions[r].treatment;
    for (unsigned i = 0; i < site->footprint.access_count; i++)
        made->placed |= site->footprint.accesses[i].regions;
    made->usable = pool_serves(site->flags) && has_system_library(site);
    made->governor.pool_price_ns = pool_price(site);
    return made;
}

record *record_of(par_site *site)
{
    /* Acquire, and release below: the pointer publishes the record. */
    record *found = __atomic_load_n(&site->record, __ATOMIC_ACQUIRE);
    /* Not under our lock: this takes the loader's, which a constructor that begins a run already holds. */
    record *made = found ? NULL : make_record(site);
    if (!made)
        return found;
    latch_take(&lock);
    found = site->record;
    if (!found) {
        *records_end = made;
        records_end = &made->next;
        __atomic_store_n(&site->record, made, __ATOMIC_RELEASE);
    }
    latch_drop(&lock);
    if (!found)
        return made;
    free_record(made);
    return found;
}

#define COUNTER(name) #name, offsetof(tally, name)
static const struct {
    const char *name;
    size_t offset;
} counters[] = {
    {COUNTER(runs)},           {COUNTER(parallel_runs)}, {COUNTER(tasks)},   {COUNTER(tasks_elsewhere)},
    {COUNTER(guard_failures)}, {COUNTER(bails)},         {COUNTER(commits)}, {COUNTER(retries)},
    {COUNTER(time_ns)},        {COUNTER(work_ns)},       {COUNTER(span_ns)}, {COUNTER(head_ns)},
    {COUNTER(tail_ns)}};

static uint64_t *counter(tally *counts, size_t index)
{
    return (uint64_t *)((char *)counts + counters[index].offset);
}

void record_count(record *site, tally *counts)
{
    for (size_t i = 0; i < COUNT_OF(counters); i++)
        *counter(&site->tally, i) += *counter(counts, i);
    for (unsigned r = 0; r < site->site.region_count; r++)
        site->tally.conflicts[r] += counts->conflicts[r];
    *counts = (tally){0};
}

static void write_string(FILE *file, const char *before, const char *text, const char *stops)
{
    (void)fprintf(file, "%s\"", before);
    for (const unsigned char *at = (const unsigned char *)text; !strchr(stops, *at); at++)
        (void)fprintf(file, *at < ' ' || *at == '"' || *at == '\\' ? "\\u%04x" : "%c", *at);
    (void)fputc('"', file);
}

static void write_worst_location(FILE *file, const record *site, const tally *counts)
{
    const char *worst = NULL, *line = site->site.locations;
    uint64_t most_conflicts = 0;
    for (unsigned r = 0; *line && r < site->site.region_count; r++, line = strchr(line, '\n') + 1) {
        worst = counts->conflicts[r] > most_conflicts ? line : worst;
        most_conflicts = most(most_conflicts, counts->conflicts[r]);
    }
    if (worst)
        write_string(file, ",\"most_conflicts\":", worst, "\n");
}

static void write_site(FILE *file, record *site)
{
    latch_take(&site->lock);
    tally counts = site->tally;
    latch_drop(&site->lock);
    write_string(file, "\n{\"site\":", site->site.name, "");
    write_string(file, ",\"pattern\":", site->site.pattern, "");
    write_worst_location(file, site, &counts);
    for (size_t i = 0; i < COUNT_OF(counters); i++)
        (void)fprintf(file, ",\"%s\":%" PRIu64, counters[i].name, *counter(&counts, i));
    (void)fputs(site->next ? "}," : "}", file);
}

void record_write_statistics(void)
{
    FILE *file = statistics_path ? fopen(statistics_path, "we") : NULL;
    if (!file)
        return;
    (void)fprintf(file, "{\"version\":1,\"threads\":%u", pool_threads());
    write_string(file, ",\"pool\":", pool_status(), "");
    (void)fputs(",\"sites\":[", file);
    latch_take(&lock);
    for (record *each = records; each; each = each->next)
        write_site(file, each);
    latch_drop(&lock);
    (void)fputs("]}\n", file);
    (void)fclose(file);
}

void record_reset_in_child(void)
{
    statistics_path = NULL; /* the file is the parent's */
    latch_drop(&lock);
    for (record *each = records; each; each = each->next)
        latch_drop(&each->lock);
}
