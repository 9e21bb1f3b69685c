/* The report as one page, with no script and nothing to fetch. */
#include "tools/report/report.h"

static const char PROLOGUE[] =
    "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<title>libpar report</title><style>\n"
    "body { font: 15px/1.45 sans-serif; color: #222; background: #fff; max-width: 76em; margin: 2em auto; "
    "padding: 0 1em }\n"
    "h3 { font-size: 1em; margin: 0 } a { color: #1a5bb5 } .wide { overflow-x: auto }\n"
    "table { border-collapse: collapse } .number { text-align: right }\n"
    "th, td { padding: .25em .7em; border-bottom: 1px solid #ddd; text-align: left; white-space: pre }\n"
    "section { border-left: 4px solid #2e8b47; padding: .2em 1em; margin: 1.2em 0 }\n"
    "section.refused { border-color: #c62828 } section p { margin: .4em 0 }\n"
    ".key { padding: .1em .5em; border-radius: .3em }\n"
    ".source { font: 13px/1.4 monospace; border: 1px solid #ddd }\n"
    ".line { white-space: pre } .line:target { background: #fff3b0 }\n"
    ".line::before { content: attr(data-line); display: inline-block; width: 5ch; margin-right: 2ch; "
    "text-align: right; color: #777 }\n"
    ".remark { font-family: sans-serif; margin: .15em 1em .15em 7ch; padding: .15em .6em; "
    "background: #fde3e1 }\n"
    ".body, .optimized { background: #cdeed3 } .head { background: #cfe3ff } .tail { background: #ffe6b3 }\n"
    ".carried { color: #8a4fbf } .guarded { color: #2a6fc9 } .conflict { color: #c62828 }\n"
    "</style></head><body>\n<h1>libpar report</h1>\n";

static const char LEGEND[] =
    "<h2>Sites</h2>\n<p>A box is a line of source: <span class=\"key head\">head</span> runs ahead in order, "
    "<span class=\"key body\">body</span> in parallel, and <span class=\"key tail\">tail</span> in order on "
    "the program's own thread. Grey arrows are dependences within one pass, and "
    "<b class=\"carried\">purple</b> ones carry a value to the next iteration. Accesses joined by "
    "<b class=\"guarded\">blue dashes</b> are checked when the program runs. Those joined in "
    "<b class=\"conflict\">red</b> conflict: a parallel site gives each task a copy, or keeps them in "
    "order.</p>\n";

typedef struct {
    const report *all;
    GString *html;
    GPtrArray *files; /* those with a remark, whose places in it name their anchors */
} page;

/* Escapes every argument. */
G_GNUC_PRINTF(2, 3) static void put(page *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(out->html, text);
}

static guint file_number(page *out, const char *file)
{
    guint number = out->files->len;
    if (!g_ptr_array_find_with_equal_func(out->files, file, g_str_equal, &number))
        g_ptr_array_add(out->files, (char *)file);
    return number;
}

static void put_table(page *out, const GPtrArray *rows, guint text_columns, bool links_sites)
{
    put(out, "<div class=\"wide\"><table>\n");
    for (guint i = 0; i < rows->len; i++) {
        const GPtrArray *row = rows->pdata[i];
        const char *tag = i == 0 ? "th" : "td";
        put(out, "<tr>");
        for (guint column = 0; column < row->len; column++) {
            const char *cell = row->pdata[column];
            if (links_sites && i > 0 && column == 0)
                put(out, "<td><a href=\"#site%u\">%s</a></td>", i - 1, cell);
            else
                put(out, "<%s class=\"%s\">%s</%s>", tag, column < text_columns ? "text" : "number", cell,
                    tag);
        }
        put(out, "</tr>\n");
    }
    put(out, "</table></div>\n");
}

static void put_site(page *out, const site *one, guint rank)
{
    g_autofree char *title = describe_site(out->all, one);
    put(out, "<section id=\"site%u\" class=\"%s\"><h3><a href=\"#file%u-%d\">%s</a></h3>\n", rank,
        one->reason ? "refused" : "parallel", file_number(out, one->where.file), one->where.line, title);
    if (one->reason)
        put(out, "<p><b>Stays sequential:</b> %s.</p>\n", one->reason);
    else
        put(out, "<p><b>Runs in parallel</b> as %s.</p>\n", one->pattern);
    if (one->edit)
        put(out, "<p><b>Edit:</b> %s.</p>\n", one->edit);
    if (json_is_object(one->graph)) {
        g_autofree char *svg = draw_graph(one->graph);
        g_string_append_printf(out->html, "<div class=\"wide\">%s</div>\n",
                               svg ? svg : "<p>Its graph is too large to draw.</p>");
    }
    put(out, "</section>\n");
}

static void put_warnings(page *out)
{
    int count = 0;
    for (guint i = 0; i < out->all->remarks->len; i++) {
        const remark *said = out->all->remarks->pdata[i];
        if (!is_warning(said))
            continue;
        if (count++ == 0)
            put(out, "<h2>Warnings</h2>\n");
        g_autofree char *text = describe_remark(said);
        put(out, "<p>%s</p>\n", text);
    }
}

static int by_line(const void *a, const void *b)
{
    return (*(remark *const *)a)->where.line - (*(remark *const *)b)->where.line;
}

static void put_source(page *out, guint number)
{
    const char *file = out->files->pdata[number];
    const GPtrArray *lines = source_lines(file);
    put(out, "<h2>%s</h2>\n", file);
    if (!lines) {
        put(out, "<p>This file cannot be read.</p>\n");
        return;
    }
    g_autoptr(GPtrArray) remarks = g_ptr_array_new();
    for (guint i = 0; i < out->all->remarks->len; i++) {
        remark *said = out->all->remarks->pdata[i];
        if (said->where.line > 0 && g_str_equal(said->where.file, file))
            g_ptr_array_add(remarks, said);
    }
    g_ptr_array_sort(remarks, by_line);
    put(out, "<div class=\"source wide\">\n");
    for (guint line = 1, next = 0; line <= lines->len; line++) {
        put(out, "<div class=\"line\" id=\"file%u-%u\" data-line=\"%u\">%s</div>\n", number, line, line,
            (const char *)lines->pdata[line - 1]);
        for (; next < remarks->len && ((remark *)remarks->pdata[next])->where.line == (int)line; next++) {
            const remark *said = remarks->pdata[next];
            put(out, "<div class=\"remark %s\">%s</div>\n", said->kind, said->text);
        }
    }
    put(out, "</div>\n");
}

void write_page(const report *all, const char *file)
{
    g_autoptr(GString) html = g_string_new(PROLOGUE);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GPtrArray) ranking = ranking_rows(all, all->sites->len);
    g_autoptr(GPtrArray) counts = count_rows(all);
    g_autofree char *basis = describe_basis(all);
    page out = {all, html, files};

    put(&out, "<p>%s</p>\n<h2>%s</h2>\n", basis,
        ranking->len > 1 ? "Runs in parallel" : "Nothing runs in parallel");
    if (ranking->len > 1)
        put_table(&out, ranking, RANKING_TEXT_COLUMNS, true);
    g_string_append(html, all->sites->len ? LEGEND : "");
    for (guint i = 0; i < all->sites->len; i++) {
        const site *one = all->sites->pdata[i];
        if (!one->reason || is_hot(all, one))
            put_site(&out, one, i);
    }
    put_warnings(&out);
    if (all->threads->len) {
        g_autoptr(GPtrArray) threads = thread_rows(all);
        put(&out, "<h2>Threads</h2>\n");
        put_table(&out, threads, THREAD_TEXT_COLUMNS, false);
    }
    put(&out, "<h2>Counts</h2>\n");
    put_table(&out, counts, COUNT_TEXT_COLUMNS, false);
    for (guint i = 0; i < all->remarks->len; i++) {
        const remark *said = all->remarks->pdata[i];
        if (said->where.line > 0)
            file_number(&out, said->where.file);
    }
    for (guint number = 0; number < files->len; number++)
        put_source(&out, number);
    put(&out, "</body></html>\n");

    GError *error = NULL;
    if (!g_file_set_contents_full(file, html->str, (gssize)html->len, G_FILE_SET_CONTENTS_NONE, 0666, &error))
        fail("%s", error->message);
}
