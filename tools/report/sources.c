/* The user's source files, each read once. */
#include "tools/report/report.h"

#include <string.h>

/* GCC ends a line at LF, CR LF or a lone CR, and ignores a byte order mark. */
static GPtrArray *read_lines(const char *file)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (!g_file_test(file, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(file, &bytes, &size, NULL))
        return NULL;
    g_autofree char *text = g_utf8_make_valid(bytes, (gssize)size);
    GPtrArray *lines = g_ptr_array_new();
    for (const char *at = g_utf8_get_char(text) == 0xfeff ? g_utf8_next_char(text) : text; *at;) {
        size_t length = strcspn(at, "\r\n");
        g_ptr_array_add(lines, g_strndup(at, length));
        at += length;
        at += *at == '\r';
        at += *at == '\n';
    }
    return lines;
}

const GPtrArray *source_lines(const char *file)
{
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(known, file))
        g_hash_table_insert(known, g_strdup(file), read_lines(file));
    return g_hash_table_lookup(known, file);
}

const char *source_line(place where)
{
    const GPtrArray *lines = source_lines(where.file);
    return lines && where.line > 0 && (guint)where.line <= lines->len ? lines->pdata[where.line - 1] : "";
}
