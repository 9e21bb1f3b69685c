/* The reports of all units, as par-report holds them until it exits. doc/reports.md describes the files. */
#ifndef LIBPAR_TOOLS_REPORT_H
#define LIBPAR_TOOLS_REPORT_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct {
    const char *file;
    int line, column;
} place;

typedef struct {
    double runs, parallel_runs, guard_failures, commits, retries, time_ns, work_ns;
    const char *most_conflicts; /* or NULL */
} site_stats;

typedef struct {
    place where;
    const char *function, *subject;
    double runs, iterations, time_ns, nested;
    const char *name, *pattern, *shape; /* NULL if it was refused */
    double serial, work, lead;
    int waits;
    json_t *overlaps;
    const char *reason, *edit; /* the first is NULL if it runs in parallel */
    json_t *graph;
    site_stats stats; /* zeroes if PAR_STATS does not list it */
} site;

typedef struct {
    place where;
    const char *kind, *text;
} remark;

typedef struct program_thread {
    const struct program_thread *parent;
    const char *routine; /* NULL if it is in another unit */
    place start;
    int is_many, is_joined;
} program_thread;

typedef struct {
    GPtrArray *sites; /* ranked: those that run in parallel, and then the refused */
    GPtrArray *remarks, *threads;
    json_t *counts, *candidates; /* summed over the units */
    int units, measured_units;
    double program_ns;
    int cores;
    int stats_threads; /* 0 without a PAR_STATS file */
} report;

/* Prints "par-report: " and the message, and exits with 1. */
G_NORETURN void fail(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* load.c. `stats_file` may be NULL. */
report load_report(const char *directory, const char *stats_file, int cores);
/* The "place" of a JSON object that came from `path`. */
place read_place(const char *path, json_t *owner);

/* predict.c. */
double site_share(const report *all, const site *one);
/* How many times faster the site itself gets, and the whole program by this site alone. */
double site_speedup(const site *one, int cores);
double program_gain(const report *all, const site *one, int cores);
/* The same by all sites together. */
double total_gain(const report *all, int cores);
void rank_sites(report *all);

/* sources.c. The lines of a file as UTF-8, or NULL if it cannot be read. */
const GPtrArray *source_lines(const char *file);
/* "" if there is no such line. */
const char *source_line(place where);

/* table.c: the wording that the terminal and the page share. A row is a GPtrArray of strings, and the
   first holds the headings. */
enum {
    RANKING_TEXT_COLUMNS = 4,
    THREAD_TEXT_COLUMNS = 4,
    COUNT_TEXT_COLUMNS = 1
}; /* the columns after these hold numbers */
/* Past the first `least_shown` sites, only hot ones. */
GPtrArray *ranking_rows(const report *all, guint least_shown);
GPtrArray *thread_rows(const report *all);
GPtrArray *count_rows(const report *all);
char *describe_basis(const report *all);
char *describe_site(const report *all, const site *one);
/* Whether a site takes enough of the run for its refusal to be spelt out. */
bool is_hot(const report *all, const site *one);
bool is_warning(const remark *said);
char *describe_remark(const remark *said);

/* drawing.c. The <svg> element, or NULL if the graph is too large to draw. */
char *draw_graph(json_t *graph);

void print_report(const report *all);
void write_page(const report *all, const char *file);

#endif
