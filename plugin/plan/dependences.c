#include "plan/dependences.h"

#include "ir/query.h"

static void depend(dependences *graph, const ir_stmt *earlier, const ir_stmt *later, bool feeds)
{
    const scope *area = graph->site->area;
    if (earlier == later || !scope_has(area, earlier))
        return;
    VEC_PUSH(area->memory, graph->followers[scope_slot(area, earlier)], later);
    if (feeds)
        VEC_PUSH(area->memory, graph->feeders[scope_slot(area, later)], earlier);
}

typedef struct {
    dependences *graph;
    const ir_stmt *user;
} use_site;

static void depend_on_use(ir_operand use, void *context)
{
    const use_site *where = context;
    if (use.kind == IR_VALUE)
        depend(where->graph, use.value->definition, where->user, true);
}

static void depend_on_control(dependences *graph, const ir_block *block, const ir_stmt *stmt)
{
    ir_stmts controls = scope_controls(graph->site->area, block);
    VEC_EACH(branch, controls)
        depend(graph, branch, stmt, true);
}

static void add_values_and_control(dependences *graph, const ir_stmt *stmt)
{
    const scope *area = graph->site->area;
    ir_visit_uses(stmt, depend_on_use, &(use_site){graph, stmt});
    depend_on_control(graph, stmt->block, stmt);
    if (stmt->op != IR_PHI || scope_carries(area, stmt))
        return;
    VEC_EACH(edge, stmt->block->predecessors) {
        if (!scope_keeps(area, edge))
            continue;
        depend_on_control(graph, edge->from, stmt);
        if (scope_forks_at(area, ir_terminator(edge->from)))
            depend(graph, ir_terminator(edge->from), stmt, true);
    }
}

static void add_memory(dependences *graph, const ir_stmt *writer, const ir_stmt *other, bool other_writes)
{
    if (scope_may_follow(graph->site->area, writer, other))
        depend(graph, writer, other, true);
    if (scope_may_follow(graph->site->area, other, writer))
        depend(graph, other, writer, other_writes);
}

static void add_private_memory(dependences *graph)
{
    const plan *site = graph->site;
    VEC_EACH(writer, site->area->stmts) {
        object_set written = facts_of(site->facts, writer)->writes;
        if (!written)
            continue;
        VEC_EACH(other, site->area->stmts) {
            const conduct *use = facts_of(site->facts, other);
            if (written & (use->reads | use->writes))
                add_memory(graph, writer, other, written & use->writes);
        }
    }
}

dependences *dependences_new(plan *site, conflicts found)
{
    const scope *area = site->area;
    dependences *graph = ARENA_NEW(area->memory, dependences);
    graph->site = site;
    graph->found = found;
    site->dependences = graph;
    graph->feeders = ARENA_ARRAY(area->memory, stmt_list, area->id_span);
    graph->followers = ARENA_ARRAY(area->memory, stmt_list, area->id_span);
    VEC_EACH(stmt, area->stmts)
        add_values_and_control(graph, stmt);
    VEC_EACH(pair, found)
        if (pair.how >= MEET_IN_ITERATION)
            add_memory(graph, pair.a->top, pair.b->top, pair.b->writes);
    add_private_memory(graph);
    return graph;
}

bool *slice_new(const plan *site)
{
    return ARENA_ARRAY(site->area->memory, bool, site->area->id_span);
}

static void spread(const scope *area, const stmt_list *edges, bool *slice, const ir_stmt *stmt)
{
    uint32_t slot = scope_slot(area, stmt);
    if (slice[slot])
        return;
    slice[slot] = true;
    VEC_EACH(next, edges[slot])
        spread(area, edges, slice, next);
}

void slice_backward(const dependences *graph, bool *slice, const ir_stmt *stmt)
{
    spread(graph->site->area, graph->feeders, slice, stmt);
}

void slice_forward(const dependences *graph, bool *slice, const ir_stmt *stmt)
{
    spread(graph->site->area, graph->followers, slice, stmt);
}

double slice_weight(const plan *site, const bool *slice)
{
    double weight = 0;
    VEC_EACH(stmt, site->area->stmts)
        if (slice[scope_slot(site->area, stmt)])
            weight += plan_weight(site, stmt);
    return weight;
}
