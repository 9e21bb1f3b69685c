#include "tools/report/report.h"

#include "report/format.h"

#include <string.h>

enum { STATS_VERSION = 1 };

typedef struct {
    report *all;
    const char *path;
    double main_ns, roots_ns;
    bool is_measured;   /* this unit */
    guint first_thread; /* of this unit */
} loader;

static json_t *load_json(const char *path, int version)
{
    g_autofree char *text = NULL;
    gsize size = 0;
    GError *error = NULL;
    if (!g_file_get_contents(path, &text, &size, &error))
        fail("%s", error->message);
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t skipped = g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
    json_error_t problem;
    json_t *value = json_loadb(text + skipped, size - skipped, 0, &problem);
    if (!value)
        fail("%s:%d: not valid JSON: %s", path, problem.line, problem.text);
    json_int_t found = json_integer_value(json_object_get(value, "version"));
    if (found != version)
        fail("%s: it has version %lld, and this par-report reads version %d", path, (long long)found,
             version);
    return value;
}

static void unpack(const char *path, json_t *value, const char *format, ...)
{
    json_error_t problem;
    va_list arguments;
    va_start(arguments, format);
    int status = json_vunpack_ex(value, &problem, 0, format, arguments);
    va_end(arguments);
    if (status != 0)
        fail("%s: not what libpar writes: %s", path, problem.text);
}

place read_place(const char *path, json_t *owner)
{
    place where = {0};
    unpack(path, owner, "{s{ss si si}}", "place", "file", &where.file, "line", &where.line, "column",
           &where.column);
    return where;
}

static void load_site(loader *state, json_t *value)
{
    site *one = g_new0(site, 1);
    json_t *plan = NULL, *refusal = NULL;
    one->where = read_place(state->path, value);
    unpack(state->path, value, "{ss ss sF sF sF sF so so so}", "function", &one->function, "subject",
           &one->subject, "runs", &one->runs, "iterations", &one->iterations, "time_ns", &one->time_ns,
           "nested", &one->nested, "plan", &plan, "refusal", &refusal, "graph", &one->graph);
    if (json_is_null(plan))
        unpack(state->path, refusal, "{ss}", "reason", &one->reason);
    else
        unpack(state->path, plan, "{ss ss ss sF sF sb sF so}", "name", &one->name, "pattern", &one->pattern,
               "shape", &one->shape, "serial", &one->serial, "work", &one->work, "waits", &one->waits, "lead",
               &one->lead, "overlaps", &one->overlaps);
    one->edit = json_string_value(json_object_get(refusal, "edit"));
    g_ptr_array_add(state->all->sites, one);
}

static void load_remark(loader *state, json_t *value)
{
    remark *said = g_new0(remark, 1);
    said->where = read_place(state->path, value);
    unpack(state->path, value, "{ss ss}", "kind", &said->kind, "text", &said->text);
    g_ptr_array_add(state->all->remarks, said);
}

static void load_thread(loader *state, json_t *value)
{
    GPtrArray *threads = state->all->threads;
    program_thread *thread = g_new0(program_thread, 1);
    json_t *parent = NULL;
    unpack(state->path, value, "{so sb sb}", "parent", &parent, "many", &thread->is_many, "joined",
           &thread->is_joined);
    thread->routine = json_string_value(json_object_get(value, "routine"));
    thread->start = read_place(state->path, value);
    if (json_is_integer(parent) && (guint64)json_integer_value(parent) < threads->len - state->first_thread)
        thread->parent = threads->pdata[state->first_thread + json_integer_value(parent)];
    g_ptr_array_add(threads, thread);
}

static void load_root(loader *state, json_t *value)
{
    const char *symbol = NULL;
    double time = 0;
    unpack(state->path, value, "{ss sF}", "symbol", &symbol, "time_ns", &time);
    state->roots_ns += time;
    state->main_ns += state->is_measured && g_str_equal(symbol, "main") ? time : 0;
}

static void load_each(loader *state, json_t *unit, const char *key, void (*load)(loader *, json_t *))
{
    json_t *list = json_object_get(unit, key);
    if (!json_is_array(list))
        fail("%s: not what libpar writes: it has no list of %s", state->path, key);
    for (size_t i = 0; i < json_array_size(list); i++)
        load(state, json_array_get(list, i));
}

static void add_counts(json_t *total, json_t *counts)
{
    for (void *at = json_object_iter(counts); at; at = json_object_iter_next(counts, at)) {
        const char *key = json_object_iter_key(at);
        double sum =
            json_number_value(json_object_get(total, key)) + json_number_value(json_object_iter_value(at));
        json_object_set_new(total, key, json_real(sum));
    }
}

static void load_unit(loader *state)
{
    json_t *unit = load_json(state->path, REPORT_VERSION);
    if (g_strcmp0(json_string_value(json_object_get(unit, "format")), REPORT_FORMAT) != 0)
        fail("%s: not a libpar report", state->path);
    state->all->units++;
    state->is_measured = json_is_true(json_object_get(unit, "measured"));
    /* A unit without functions has nothing to guess. */
    state->all->measured_units += state->is_measured || !json_array_size(json_object_get(unit, "roots"));
    add_counts(state->all->counts, json_object_get(unit, "counts"));
    add_counts(state->all->candidates, json_object_get(unit, "candidates"));
    load_each(state, unit, "roots", load_root);
    load_each(state, unit, "sites", load_site);
    load_each(state, unit, "remarks", load_remark);
    state->first_thread = state->all->threads->len;
    load_each(state, unit, "threads", load_thread);
}

static void load_site_stats(loader *state, json_t *value)
{
    const char *name = NULL, *pattern = NULL;
    site_stats stats = {0};
    unpack(state->path, value, "{ss ss sF sF sF sF sF sF sF s?s}", "site", &name, "pattern", &pattern, "runs",
           &stats.runs, "parallel_runs", &stats.parallel_runs, "guard_failures", &stats.guard_failures,
           "time_ns", &stats.time_ns, "work_ns", &stats.work_ns, "commits", &stats.commits, "retries",
           &stats.retries, "most_conflicts", &stats.most_conflicts);
    /* Sites in one macro share a name, so each entry goes to the first that has none yet. */
    site *last = NULL;
    for (guint i = 0; i < state->all->sites->len; i++) {
        site *one = state->all->sites->pdata[i];
        if (g_strcmp0(one->name, name) != 0 || !g_str_equal(one->pattern, pattern))
            continue;
        if (one->stats.runs == 0) {
            one->stats = stats;
            return;
        }
        last = one;
    }
    /* A reordered nest has an entry for its guard, and then one for each parallel step. */
    if (last) {
        last->stats.work_ns += stats.work_ns;
        last->stats.parallel_runs =
            MAX(last->stats.parallel_runs, MIN(last->stats.runs, stats.parallel_runs));
    }
}

static void load_stats(loader *state)
{
    json_t *stats = load_json(state->path, STATS_VERSION);
    unpack(state->path, stats, "{si}", "threads", &state->all->stats_threads);
    state->all->stats_threads = MAX(state->all->stats_threads, 1);
    load_each(state, stats, "sites", load_site_stats);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static GPtrArray *list_files(const char *directory)
{
    GError *error = NULL;
    g_autoptr(GDir) folder = g_dir_open(directory, 0, &error);
    if (!folder)
        fail("%s", error->message);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder))
        if (g_str_has_suffix(name, REPORT_SUFFIX))
            g_ptr_array_add(paths, g_build_filename(directory, name, NULL));
    if (paths->len == 0)
        fail("%s holds no reports; compile with -fplugin-arg-libpar-report=%s", directory, directory);
    g_ptr_array_sort(paths, by_text);
    return paths;
}

report load_report(const char *directory, const char *stats_file, int cores)
{
    report all = {.sites = g_ptr_array_new(),
                  .remarks = g_ptr_array_new(),
                  .threads = g_ptr_array_new(),
                  .counts = json_object(),
                  .candidates = json_object(),
                  .cores = cores};
    loader state = {.all = &all};
    g_autoptr(GPtrArray) paths = list_files(directory);
    for (guint i = 0; i < paths->len; i++) {
        state.path = paths->pdata[i];
        load_unit(&state);
    }
    state.path = stats_file;
    if (stats_file)
        load_stats(&state);

    /* Only a measured main() includes the time that it spends in other units. */
    all.program_ns = state.main_ns > 0 ? state.main_ns : state.roots_ns;
    return all;
}
