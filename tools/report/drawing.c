/* Has Graphviz lay out a site's graph. */
#include "tools/report/report.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_NODES = 80, MOST_EDGES = 400, LABEL_CHARACTERS = 56 };

typedef struct {
    const char *name, *attributes;
} style;

static const style parts[] = {{"head", "fillcolor=\"#cfe3ff\""},
                              {"body", "fillcolor=\"#cdeed3\""},
                              {"tail", "fillcolor=\"#ffe6b3\""},
                              {NULL, "fillcolor=\"#eeeeee\""}};
static const style kinds[] = {{"carried", "color=\"#8a4fbf\" constraint=false"},
                              {"guarded", "color=\"#2a6fc9\" style=dashed dir=none weight=0"},
                              {"conflict", "color=\"#c62828\" penwidth=2 dir=none weight=0"},
                              {NULL, "color=\"#777777\""}};

static const char *style_of(const style *styles, json_t *owner, const char *key)
{
    while (styles->name && g_strcmp0(styles->name, json_string_value(json_object_get(owner, key))) != 0)
        styles++;
    return styles->attributes;
}

/* Graphviz reads backslashes and entities in a label. */
static void append_label(GString *dot, const char *source)
{
    g_autofree char *text = g_strstrip(g_strdup(source));
    const char *at = text;
    for (int count = 0; *at && count < LABEL_CHARACTERS; count++, at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '&')
            g_string_append(dot, "&amp;");
        else if (character == '"' || character == '\\')
            g_string_append_printf(dot, "\\%c", *at);
        else
            g_string_append_unichar(dot, g_unichar_isprint(character) ? character : ' ');
    }
    g_string_append(dot, *at ? "..." : "");
}

static GString *write_dot(json_t *nodes, json_t *edges)
{
    GString *dot = g_string_new("digraph site { bgcolor=transparent ranksep=0.3\n"
                                "node [shape=box style=\"filled,rounded\" fontname=monospace fontsize=10 "
                                "height=0.3 color=\"#999999\"]\n"
                                "edge [arrowsize=0.7]\n");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        json_t *node = json_array_get(nodes, i);
        place where = read_place("a site's graph", node);
        g_string_append_printf(dot, "%zu [%s label=\"%d: ", i, style_of(parts, node, "part"), where.line);
        append_label(dot, source_line(where));
        g_string_append(dot, "\"]\n");
    }
    for (size_t i = 0; i < json_array_size(edges); i++) {
        json_t *edge = json_array_get(edges, i);
        g_string_append_printf(
            dot, "%u -> %u [%s]\n", (unsigned)json_integer_value(json_object_get(edge, "from")),
            (unsigned)json_integer_value(json_object_get(edge, "to")), style_of(kinds, edge, "kind"));
    }
    return g_string_append(dot, "}\n");
}

static char *run_dot(const GString *dot)
{
    g_autofree char *path = NULL;
    GError *error = NULL;
    int descriptor = g_file_open_tmp("par-report-XXXXXX.dot", &path, &error);
    if (descriptor < 0)
        fail("%s", error->message);
    close(descriptor);
    g_autofree char *document = NULL;
    char *command[] = {"dot", "-Tsvg", path, NULL};
    int status = 0;
    bool drawn = g_file_set_contents_full(path, dot->str, -1, G_FILE_SET_CONTENTS_NONE, 0600, &error) &&
                 g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &document, NULL, &status,
                              &error) &&
                 g_spawn_check_wait_status(status, &error);
    g_unlink(path);
    if (!drawn)
        fail("--html needs Graphviz's dot: %s", error->message);
    return g_strdup(strstr(document, "<svg"));
}

char *draw_graph(json_t *graph)
{
    json_t *nodes = json_object_get(graph, "nodes"), *edges = json_object_get(graph, "edges");
    if (json_array_size(nodes) > MOST_NODES || json_array_size(edges) > MOST_EDGES)
        return NULL;
    g_autoptr(GString) dot = write_dot(nodes, edges);
    return run_dot(dot);
}
