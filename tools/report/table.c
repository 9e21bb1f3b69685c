#include "tools/report/report.h"

static const double HOT_SHARE = 0.01;

static char *describe_place(place where)
{
    g_autofree char *base = g_path_get_basename(where.file);
    return g_strdup_printf("%s:%d:%d", base, where.line, where.column);
}

char *describe_site(const report *all, const site *one)
{
    g_autofree char *where = describe_place(one->where);
    return g_strdup_printf("%s: %s in %s, %.1f%% of the run", where, one->subject, one->function,
                           100 * site_share(all, one));
}

/* This machine's, and then the two others unless they are the same. Ends with 0. */
static void list_cores(const report *all, int cores[static 4])
{
    static const int others[] = {8, 64};
    *cores++ = all->cores;
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (others[i] != all->cores)
            *cores++ = others[i];
    *cores = 0;
}

char *describe_basis(const report *all)
{
    GString *text = g_string_new("");
    if (all->measured_units == all->units)
        g_string_printf(text, "Times are measured: %.4g ms in the profile.", all->program_ns / 1e6);
    else
        g_string_printf(text, "Times are guessed in %d of %d units; -fprofile-use would measure them.",
                        all->units - all->measured_units, all->units);
    int cores[4];
    list_cores(all, cores);
    for (const int *count = cores; *count; count++)
        g_string_append_printf(
            text, count == cores ? " All sites together gain %.2fx at %d cores" : ", %.2fx at %d",
            total_gain(all, *count), *count);
    return g_string_free(g_string_append_c(text, '.'), false);
}

bool is_hot(const report *all, const site *one)
{
    return site_share(all, one) >= HOT_SHARE;
}

bool is_warning(const remark *said)
{
    return !g_str_equal(said->kind, "optimized") && !g_str_equal(said->kind, "missed");
}

static GPtrArray *add_row(GPtrArray *rows)
{
    GPtrArray *row = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(rows, row);
    return row;
}

static GPtrArray *new_rows(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
}

G_GNUC_PRINTF(2, 3) static void add_cell(GPtrArray *row, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(row, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void add_headings(const report *all, GPtrArray *row, const int *cores)
{
    static const char *const fixed[] = {"Site", "Function", "What", "Pattern", "Share"};
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        add_cell(row, "%s", fixed[i]);
    for (; *cores; cores++)
        add_cell(row, "Gain at %d", *cores);
    if (!all->stats_threads)
        return;
    add_cell(row, "Predicted at %d", all->stats_threads);
    add_cell(row, "Measured");
    add_cell(row, "Parallel runs");
    add_cell(row, "Failed guards");
    add_cell(row, "Commits");
    add_cell(row, "Retries");
    add_cell(row, "Most conflicts");
}

static void add_stats(const report *all, GPtrArray *row, const site *one)
{
    const site_stats *stats = &one->stats;
    add_cell(row, "%.2fx", site_speedup(one, all->stats_threads));
    /* The statistics hold no work that the original code did, as it does beside an early start. */
    bool is_mostly_tasks = stats->parallel_runs >= 0.9 * stats->runs && stats->guard_failures == 0;
    if (is_mostly_tasks && stats->time_ns > 0 && !g_str_equal(one->shape, "early"))
        add_cell(row, "%.2fx", stats->work_ns / stats->time_ns);
    else
        add_cell(row, "-");
    add_cell(row, "%.0f of %.0f", stats->parallel_runs, stats->runs);
    add_cell(row, "%.0f", stats->guard_failures);
    add_cell(row, "%.0f", stats->commits);
    add_cell(row, "%.0f", stats->retries);
    add_cell(row, "%s", stats->most_conflicts ? stats->most_conflicts : "-");
}

GPtrArray *ranking_rows(const report *all, guint least_shown)
{
    int cores[4];
    list_cores(all, cores);
    GPtrArray *rows = new_rows();
    add_headings(all, add_row(rows), cores);
    for (guint i = 0; i < all->sites->len; i++) {
        const site *one = all->sites->pdata[i];
        if (one->reason)
            break;
        if (i >= least_shown && !is_hot(all, one))
            continue;
        GPtrArray *row = add_row(rows);
        g_ptr_array_add(row, describe_place(one->where));
        add_cell(row, "%s", one->function);
        add_cell(row, "%s", one->subject);
        add_cell(row, "%s", one->pattern);
        add_cell(row, "%.1f%%", 100 * site_share(all, one));
        for (const int *count = cores; *count; count++)
            add_cell(row, "%.2fx", program_gain(all, one, *count));
        if (all->stats_threads)
            add_stats(all, row, one);
    }
    return rows;
}

static void add_threads(const report *all, GPtrArray *rows, const program_thread *parent, int depth)
{
    for (guint i = 0; i < all->threads->len; i++) {
        const program_thread *thread = all->threads->pdata[i];
        if (thread->parent != parent)
            continue;
        GPtrArray *row = add_row(rows);
        add_cell(row, "%*s%s", 2 * depth, "", thread->routine ? thread->routine : "(in another unit)");
        g_ptr_array_add(row, parent ? describe_place(thread->start) : g_strdup("-"));
        add_cell(row, "%s", thread->is_many ? "many" : "one");
        add_cell(row, "%s", !parent ? "-" : thread->is_joined ? "always" : "not always");
        add_threads(all, rows, thread, depth + 1);
    }
}

GPtrArray *thread_rows(const report *all)
{
    static const char *const headings[] = {"Routine", "Started at", "At once", "Joined"};
    GPtrArray *rows = new_rows(), *row = add_row(rows);
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        add_cell(row, "%s", headings[i]);
    add_threads(all, rows, NULL, 0);
    return rows;
}

static void add_count(GPtrArray *rows, const char *prefix, const char *name, const json_t *count)
{
    GPtrArray *row = add_row(rows);
    add_cell(row, "%s%s", prefix, name);
    add_cell(row, "%.0f", json_number_value(count));
}

GPtrArray *count_rows(const report *all)
{
    static const char *const counts[][2] = {{"functions", "functions"},
                                            {"read_only_functions", "read-only functions"},
                                            {"calls", "calls"},
                                            {"loops", "loops"}};
    GPtrArray *rows = new_rows(), *headings = add_row(rows);
    add_cell(headings, "What");
    add_cell(headings, "Count");
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        add_count(rows, "", counts[i][1], json_object_get(all->counts, counts[i][0]));
    for (void *at = json_object_iter(all->candidates); at; at = json_object_iter_next(all->candidates, at))
        add_count(rows, "candidates for ", json_object_iter_key(at), json_object_iter_value(at));
    return rows;
}

char *describe_remark(const remark *said)
{
    g_autofree char *where = said->where.line ? describe_place(said->where) : g_strdup("libpar");
    return g_strdup_printf("%s: %s: %s", where, said->kind, said->text);
}
