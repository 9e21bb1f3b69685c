#include "tools/report/report.h"

#include <stdio.h>

/* A large program has hundreds of sites that hardly run. */
enum { FEWEST_SHOWN = 10 };

/* A name must not be able to send commands to the terminal. */
G_GNUC_PRINTF(1, 2) static void print_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (char *at = text; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = '?';
    puts(text);
}

static long column_width(const GPtrArray *rows, guint column)
{
    long width = 0;
    for (guint i = 0; i < rows->len; i++)
        width = MAX(width, g_utf8_strlen(((GPtrArray *)rows->pdata[i])->pdata[column], -1));
    return width;
}

static void print_table(const GPtrArray *rows, guint text_columns)
{
    guint columns = ((GPtrArray *)rows->pdata[0])->len;
    long *widths = g_new(long, columns);
    for (guint column = 0; column < columns; column++)
        widths[column] = column_width(rows, column);
    for (guint i = 0; i < rows->len; i++) {
        g_autoptr(GString) line = g_string_new("");
        for (guint column = 0; column < columns; column++) {
            const char *cell = ((GPtrArray *)rows->pdata[i])->pdata[column];
            int padding = (int)(widths[column] - g_utf8_strlen(cell, -1));
            int before = column < text_columns ? 0 : padding;
            g_string_append_printf(line, "  %*s%s%*s", before, "", cell, padding - before, "");
        }
        print_line("%s", line->str);
    }
    g_free(widths);
}

static void print_omitted(const report *all, guint shown)
{
    guint parallel = 0;
    for (guint i = 0; i < all->sites->len; i++)
        parallel += !((const site *)all->sites->pdata[i])->reason;
    if (parallel > shown)
        printf("\nOther parallel sites, each under 1%% of the run: %u\n", parallel - shown);
}

static void print_refusals(const report *all)
{
    int hot = 0, cold = 0;
    for (guint i = 0; i < all->sites->len; i++) {
        const site *one = all->sites->pdata[i];
        if (!one->reason || !is_hot(all, one)) {
            cold += one->reason != NULL;
            continue;
        }
        if (hot++ == 0)
            puts("\nRefused");
        g_autofree char *title = describe_site(all, one);
        print_line("  %s", title);
        print_line("      why:  %s", one->reason);
        if (one->edit)
            print_line("      edit: %s", one->edit);
    }
    if (cold)
        printf("\nRefused sites that each take under 1%% of the run: %d\n", cold);
}

static void print_warnings(const report *all)
{
    int printed = 0;
    for (guint i = 0; i < all->remarks->len; i++) {
        const remark *said = all->remarks->pdata[i];
        if (!is_warning(said))
            continue;
        if (printed++ == 0)
            puts("\nWarnings");
        g_autofree char *text = describe_remark(said);
        print_line("  %s", text);
    }
}

void print_report(const report *all)
{
    g_autofree char *basis = describe_basis(all);
    g_autoptr(GPtrArray) ranking = ranking_rows(all, FEWEST_SHOWN);
    g_autoptr(GPtrArray) counts = count_rows(all);
    printf("%s\n\n%s\n", basis, ranking->len > 1 ? "Runs in parallel" : "Nothing runs in parallel.");
    if (ranking->len > 1)
        print_table(ranking, RANKING_TEXT_COLUMNS);
    print_omitted(all, ranking->len - 1);
    print_refusals(all);
    print_warnings(all);
    if (all->threads->len) {
        g_autoptr(GPtrArray) threads = thread_rows(all);
        puts("\nThreads");
        print_table(threads, THREAD_TEXT_COLUMNS);
    }
    puts("\nCounts");
    print_table(counts, COUNT_TEXT_COLUMNS);
}
