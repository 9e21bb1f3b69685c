/* From bytes to checked rules, or to a message that points at the mistake. */
#include "rules/syntax.h"

#include <glib.h>
#include <stdarg.h>
#include <string.h>

/* Characters quoted on each side of the caret. */
enum { QUOTED = 100 };

static const char *line_start(const rule_file *file, rule_place place)
{
    const char *newline = memrchr(file->text, '\n', place);
    return newline ? newline + 1 : file->text;
}

const char *rules_locate(const rule_file *file, rule_place place)
{
    unsigned line = 1;
    for (rule_place i = 0; i < place; i++)
        line += file->text[i] == '\n';
    const char *start = line_start(file, place);
    long column = g_utf8_strlen(start, file->text + place - start) + 1;
    return arena_printf(file->memory, "%s:%u:%ld", file->name, line, column);
}

static const char *quote_line(const rule_file *file, rule_place place)
{
    const char *at = file->text + place, *start = line_start(file, place), *end = at;
    if (g_utf8_strlen(start, at - start) > QUOTED)
        start = g_utf8_offset_to_pointer(at, -QUOTED);
    for (int i = 0; i < QUOTED && *end && *end != '\n'; i++)
        end = g_utf8_next_char(end);
    char *line = arena_printf(file->memory, "%.*s", (int)(end - start), start);
    for (char *c = line; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    return arena_printf(file->memory, "  %s\n  %*s^", line, (int)g_utf8_strlen(start, at - start), "");
}

bool rules_fail(rule_file *file, rule_place place, const char *format, ...)
{
    if (file->error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    file->error =
        arena_printf(file->memory, "%s: %s\n%s", rules_locate(file, place), message, quote_line(file, place));
    return false;
}

const char *rules_list(arena *memory, rule_words choices)
{
    const char *list = "";
    VEC_EACH(choice, choices) {
        const char *separator = choice_index + 1 == choices.count ? " or " : ", ";
        list = arena_printf(memory, "%s%s%s", list, choice_index ? separator : "", choice.text);
    }
    return list;
}

static const char *clean_text(arena *memory, const char *bytes, size_t size)
{
    g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)size);
    static const char mark[] = "\xEF\xBB\xBF";
    char *text = arena_alloc(memory, strlen(valid) + 1), *to = text;
    for (const char *from = valid + (g_str_has_prefix(valid, mark) ? strlen(mark) : 0); *from; from++)
        if (*from != '\r')
            *to++ = *from;
        else if (from[1] != '\n')
            *to++ = '\n';
    return text;
}

static void check_rules(rule_file *file)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    VEC_EACH(each, file->rules) {
        const rule *earlier = g_hash_table_lookup(names, each->name.text);
        if (earlier)
            rules_fail(file, each->name.place, "'%s' already names the rule at %s", each->name.text,
                       rules_locate(file, earlier->name.place));
        if (file->error || !rules_check(file, each))
            return;
        g_hash_table_insert(names, (char *)each->name.text, each);
    }
}

rule_file *rules_parse(arena *memory, const char *name, const char *bytes, size_t size)
{
    rule_file *file = ARENA_NEW(memory, rule_file);
    *file = (rule_file){.name = name, .text = "", .memory = memory};
    if (size > RULE_MAX_BYTES) {
        file->error = arena_printf(memory, "%s: a rule file may have at most %d bytes", name, RULE_MAX_BYTES);
    } else if (memchr(bytes, 0, size)) {
        file->error = arena_printf(memory, "%s: has NUL bytes, as UTF-16 does; save it as UTF-8", name);
    } else {
        file->text = clean_text(memory, bytes, size);
        rules_read_grammar(file);
        check_rules(file);
    }
    if (file->error)
        file->rules.count = 0;
    return file;
}
