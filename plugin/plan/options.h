/* The -fplugin-arg-libpar-... arguments. */
#ifndef LIBPAR_PLAN_OPTIONS_H
#define LIBPAR_PLAN_OPTIONS_H

#include "ir/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* Near break-even with a pool that is already awake. */
enum { DEFAULT_THRESHOLD_NS = 10000 };

typedef struct {
    uint64_t threshold_ns;
    bool threshold_given;
    bool only_marked;
    bool races;
    bool checking; /* -fchecking */
    bool help;
    struct rule_set *rules;        /* NULL if no rule file was named */
    const char *report_directory;  /* or NULL */
    const char *runtime_directory; /* where the plugin was loaded from */
} options;

options options_default(void);
/* Returns NULL, or a message that names the argument and the accepted forms. `value` may be NULL. */
const char *options_set(arena *memory, options *settings, const char *key, const char *value);
const char *options_help(arena *memory);

#endif
