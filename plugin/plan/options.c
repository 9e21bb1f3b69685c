#include "plan/options.h"

#include "rules/files.h"

#include <glib.h>
#include <string.h>

typedef struct {
    const char *key;
    const char *forms;
    const char *meaning;
    /* Returns false if the value, which may be NULL, is malformed. */
    bool (*set)(options *settings, const char *value);
} argument;

static bool set_threshold(options *settings, const char *value)
{
    static const struct {
        const char *suffix;
        double nanoseconds;
    } units[] = {{"", 1e6}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};

    if (!value)
        return false;
    /* strtod alone would also take signs, exponents, hexadecimal and "inf". */
    const char *suffix = value + strspn(value, "0123456789.");
    char *end = NULL;
    double number = g_ascii_strtod(value, &end);
    if (end == value || end != suffix)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        double nanoseconds = number * units[i].nanoseconds;
        if (strcmp(suffix, units[i].suffix) != 0 || nanoseconds >= (double)INT64_MAX)
            continue;
        /* Zero turns the cost model off, so nothing else may round to it. */
        settings->threshold_ns = number > 0 ? MAX((uint64_t)(nanoseconds + 0.5), 1) : 0;
        settings->threshold_given = true;
        return true;
    }
    return false;
}

static bool set_scope(options *settings, const char *value)
{
    bool marked = g_strcmp0(value, "marked") == 0;
    if (!marked && g_strcmp0(value, "all") != 0)
        return false;
    settings->only_marked = marked;
    return true;
}

static bool set_rules(options *settings, const char *value)
{
    if (!value || !*value)
        return false;
    rules_add_file(settings, value);
    return true;
}

static bool set_races(options *settings, const char *value)
{
    settings->races = !value;
    return !value;
}

static bool set_report(options *settings, const char *value)
{
    settings->report_directory = value;
    return value && *value;
}

static bool set_help(options *settings, const char *value)
{
    if (value)
        return false;
    settings->help = true;
    return true;
}

static const argument arguments[] = {
    {"threshold", "threshold=NUMBER[us|ms|s]",
     "The least duration of a call, or of a whole loop, that is worth sharing. A bare number is\n"
     "      milliseconds, and may have a fraction. 0 runs every safe site in parallel, for tests.",
     set_threshold},
    {"scope", "scope=all|marked", "Consider every function (the default), or only those marked parallelise.",
     set_scope},
    {"rules", "rules=FILE",
     "Also apply this rule file; may be repeated. A bare name, such as timers, finds an installed one.",
     set_rules},
    {"races", "races", "Warn about data races in the program's own threads.", set_races},
    {"report", "report=DIR", "Write each unit's plan there as JSON, for par-report.", set_report},
    {"help", "help", "List these arguments.", set_help},
};

options options_default(void)
{
    return (options){.threshold_ns = DEFAULT_THRESHOLD_NS};
}

const char *options_set(arena *memory, options *settings, const char *key, const char *value)
{
    const char *written = value ? arena_printf(memory, "%s=%s", key, value) : key;
    const char *all_forms = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++) {
        const argument *known = &arguments[i];
        if (strcmp(key, known->key) == 0)
            return known->set(settings, value)
                       ? NULL
                       : arena_printf(memory, "malformed argument '%s'; the accepted form is %s", written,
                                      known->forms);
        all_forms = all_forms ? arena_printf(memory, "%s, %s", all_forms, known->forms) : known->forms;
    }
    return arena_printf(memory, "unknown argument '%s'; the accepted forms are %s", written, all_forms);
}

const char *options_help(arena *memory)
{
    const char *help = "libpar's arguments:\n";
    for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++)
        help = arena_printf(memory, "%s  -fplugin-arg-libpar-%s\n      %s\n", help, arguments[i].forms,
                            arguments[i].meaning);
    return arena_printf(memory, "%sThe default threshold is %gus.\n", help, DEFAULT_THRESHOLD_NS / 1e3);
}
