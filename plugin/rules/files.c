#include "rules/files.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>

static rule_file *read_file(arena *memory, const char *path)
{
    /* One byte more than a file may have, so that an endless one is refused too. */
    char *bytes = g_malloc(RULE_MAX_BYTES + 1);
    FILE *stream = fopen(path, "rb");
    size_t size = stream ? fread(bytes, 1, RULE_MAX_BYTES + 1, stream) : 0;
    int problem = !stream || ferror(stream) ? errno : 0;
    if (stream)
        (void)fclose(stream);
    rule_file *file = rules_parse(memory, path, bytes, problem ? 0 : size);
    g_free(bytes);
    if (problem)
        file->error = arena_printf(memory, "cannot read the rule file %s: %s", path, g_strerror(problem));
    return file;
}

void rules_add_file(options *settings, const char *name)
{
    if (!settings->rules) {
        arena *memory = arena_new();
        settings->rules = ARENA_NEW(memory, rule_set);
        settings->rules->memory = memory;
    }
    rule_set *set = settings->rules;
    const char *path = strpbrk(name, "/.") ? arena_printf(set->memory, "%s", name)
                                           : arena_printf(set->memory, "%s/libpar/%s.rules",
                                                          settings->runtime_directory, name);
    VEC_EACH(earlier, set->files)
        if (!strcmp(earlier->name, path))
            return;
    VEC_PUSH(set->memory, set->files, read_file(set->memory, path));
}

/* The loops of one macro differ only in depth. */
static char *place_of(const ir_loop *loop)
{
    unsigned depth = 0;
    for (const ir_loop *outer = loop->outer; outer; outer = outer->outer)
        depth++;
    return g_strdup_printf("%s %u %u %u", loop->header->function->symbol, loop->location.line,
                           loop->location.column, depth);
}

void rules_note_loop(rule_set *rules, const rule_action *action, const ir_loop *loop)
{
    VEC_PUSH(rules->memory, rules->loops,
             (loop_use){action, arena_own(rules->memory, place_of(loop), g_free)});
}

bool rules_meant_loop(const rule_set *rules, const rule_action *action, const ir_loop *loop)
{
    g_autofree char *place = place_of(loop);
    VEC_EACH(noted, rules->loops)
        if (noted.action == action && g_str_equal(noted.place, place))
            return true;
    return false;
}
