/* par-report: ranks the decisions that the plugin's report=DIR argument wrote. */
#include "tools/report/report.h"

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "par-report: %s\n", message);
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    char *page = NULL, *stats = NULL;
    int cores = (int)g_get_num_processors();
    const GOptionEntry entries[] = {
        {"html", 0, 0, G_OPTION_ARG_FILENAME, &page, "Also write one self-contained page", "FILE"},
        {"stats", 0, 0, G_OPTION_ARG_FILENAME, &stats, "Show this PAR_STATS file beside the prediction",
         "FILE"},
        {"cores", 0, 0, G_OPTION_ARG_INT, &cores, "Predict for N cores in place of this machine's", "N"},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new("DIR");
    g_option_context_set_summary(context, "Ranks the plan that -fplugin-arg-libpar-report=DIR wrote.");
    g_option_context_add_main_entries(context, entries, NULL);
    GError *error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        fail("%s; see --help", error->message);
    if (argc != 2)
        fail("name one folder of reports; see --help");
    if (cores < 1)
        fail("--cores must be at least 1");

    report all = load_report(argv[1], stats, cores);
    rank_sites(&all);
    print_report(&all);
    if (page)
        write_page(&all, page);
    if (fflush(stdout) != 0)
        fail("cannot write to standard output");
    return EXIT_SUCCESS;
}
