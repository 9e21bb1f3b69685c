#include "report/sketch.h"

#include "ir/query.h"
#include "plan/dependences.h"
#include "report/values.h"

#include <glib.h>
#include <string.h>

typedef struct {
    ir_location place;
    const char *part;
    double weight;
} sketch_node;

typedef struct {
    const plan *site;
    VEC(sketch_node) nodes;
    int32_t *node_of; /* by scope_slot; -1 for a statement that is not drawn */
    json_t *edges;    /* an object, so that its keys drop duplicates */
} sketch;

static const char *part_of(const plan *site, const ir_stmt *stmt)
{
    const role *part = plan_role(site, stmt);
    if (!site->pattern)
        return "sequential";
    if (part->in_head)
        return "head";
    return part->ordered || !part->in_body ? "tail" : "body";
}

static int32_t add_node(sketch *drawing, const ir_stmt *stmt)
{
    if (!stmt->location.line || stmt->op == IR_PHI || stmt->op == IR_JUMP || stmt->op == IR_CLOBBER)
        return -1;
    sketch_node wanted = {stmt->location, part_of(drawing->site, stmt), plan_weight(drawing->site, stmt)};
    VEC_EACH(known, drawing->nodes) {
        if (known.place.line == wanted.place.line && g_strcmp0(known.place.file, wanted.place.file) == 0 &&
            g_str_equal(known.part, wanted.part)) {
            drawing->nodes.at[known_index].weight += wanted.weight;
            return (int32_t)known_index;
        }
    }
    VEC_PUSH(drawing->site->area->memory, drawing->nodes, wanted);
    return (int32_t)drawing->nodes.count - 1;
}

static void set_edge(sketch *drawing, const char *key, int32_t from, int32_t to, const char *kind)
{
    json_object_set_new(drawing->edges, key, json_pack("{si si ss}", "from", from, "to", to, "kind", kind));
}

static void add_edge(sketch *drawing, const ir_stmt *from, const ir_stmt *to, const char *kind)
{
    const scope *area = drawing->site->area;
    int32_t a = drawing->node_of[scope_slot(area, from)], b = drawing->node_of[scope_slot(area, to)];
    if (a < 0 || b < 0 || (a == b && g_str_equal(kind, "flow")))
        return;
    g_autofree char *key = g_strdup_printf("%d %d %s", a, b, kind);
    set_edge(drawing, key, a, b, kind);
}

/* Looks through statements that are not drawn. `seen` has two marks for each: by whether a carry led there.
 */
static void follow(sketch *drawing, const ir_stmt *source, const ir_stmt *stmt, bool carried, bool *seen)
{
    const scope *area = drawing->site->area;
    VEC_EACH(next, drawing->site->dependences->followers[scope_slot(area, stmt)]) {
        bool crosses = carried || scope_carries(area, next);
        uint32_t slot = scope_slot(area, next);
        if (seen[2 * slot + crosses])
            continue;
        seen[2 * slot + crosses] = true;
        if (drawing->node_of[slot] >= 0)
            add_edge(drawing, source, next, crosses ? "carried" : "flow");
        else
            follow(drawing, source, next, crosses, seen);
    }
}

/* One edge for each pair of nodes, whichever way round; a conflict hides a guard. */
static void add_meeting(sketch *drawing, conflict pair)
{
    const scope *area = drawing->site->area;
    int32_t a = drawing->node_of[scope_slot(area, pair.a->top)],
            b = drawing->node_of[scope_slot(area, pair.b->top)];
    g_autofree char *key = g_strdup_printf("%d %d", MIN(a, b), MAX(a, b));
    bool is_certain = pair.how == MEET_ANYWHERE;
    if (a >= 0 && b >= 0 && (is_certain || (drawing->site->pattern && !json_object_get(drawing->edges, key))))
        set_edge(drawing, key, a, b, is_certain ? "conflict" : "guarded");
}

static void add_edges(sketch *drawing)
{
    const scope *area = drawing->site->area;
    size_t marks = 2 * (size_t)area->id_span;
    bool *seen = ARENA_ARRAY(area->memory, bool, marks);
    VEC_EACH(stmt, area->stmts) {
        memset(seen, 0, marks * sizeof *seen);
        if (drawing->node_of[scope_slot(area, stmt)] >= 0)
            follow(drawing, stmt, stmt, false, seen);
    }
    VEC_EACH(pair, drawing->site->dependences->found)
        add_meeting(drawing, pair);
}

json_t *sketch_site(const plan *site)
{
    if (!site || !site->dependences)
        return json_null();
    const scope *area = site->area;
    sketch drawing = {site, {0}, ARENA_ARRAY(area->memory, int32_t, area->id_span), json_object()};
    VEC_EACH(stmt, area->stmts)
        drawing.node_of[scope_slot(area, stmt)] = add_node(&drawing, stmt);
    add_edges(&drawing);

    json_t *nodes = json_array(), *edges = json_array(), *edge = NULL;
    VEC_EACH(node, drawing.nodes)
        json_array_append_new(nodes, json_pack("{so ss sf}", "place", json_place(node.place), "part",
                                               node.part, "time_ns", node.weight));
    const char *key = NULL;
    json_object_foreach(drawing.edges, key, edge) json_array_append(edges, edge);
    json_decref(drawing.edges);
    return json_pack("{so so}", "nodes", nodes, "edges", edges);
}
