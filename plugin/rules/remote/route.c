/* The control flow that a scout follows. */
#include "rules/remote/route.h"

#include "ir/query.h"

bool route_is_reply(const route *path, const ir_value *value)
{
    return value && value->definition && path->points[value->definition->id].send;
}

/* The way out of an outermost loop is never taken, so that a scout may guess that the loop goes on. */
bool route_follows(const route *path, const ir_edge *edge)
{
    const ir_loop *loop = edge->from->loop;
    while (loop && loop->outer)
        loop = loop->outer;
    if (loop && path->sends_within[loop->id] && !ir_loop_contains(loop, edge->to))
        return false;
    return edge->kind == IR_NORMAL_EDGE && path->leads_on[edge->to->id];
}

static bool route_has_send(const route *path, const ir_block *block)
{
    VEC_EACH(stmt, block->stmts)
        if (path->points[stmt->id].send)
            return true;
    return false;
}

bool route_touches(const route *path, const ir_block *block)
{
    return path->leads_on[block->id] || route_has_send(path, block);
}

bool route_skips(const route *path, const ir_block *block)
{
    return block->loop && !path->sends_within[block->loop->id];
}

/* The statement of the block, from the one with this id on, past which no send can be found; or NULL. */
static const ir_stmt *first_stop(const route *path, const ir_block *block, uint32_t id)
{
    const ir_stmt *last = ir_terminator(block);
    for (; id <= last->id; id++) {
        if (path->points[id].send)
            return NULL;
        if (path->points[id].does.stops)
            return path->function->stmts.at[id];
    }
    VEC_EACH(edge, block->successors)
        if (route_follows(path, edge))
            return NULL;
    return last;
}

const ir_stmt *route_obstacle(const route *path, const ir_stmt *after)
{
    const ir_stmt *stop = first_stop(path, after->block, after->id + 1);
    for (uint32_t steps = path->function->blocks.count; stop && steps; steps--) {
        const ir_block *next = NULL;
        VEC_EACH(edge, stop->block->successors)
            if (edge->kind == IR_NORMAL_EDGE && (!next || graph_doomed(path->site->nodes->graph, next)))
                next = edge->to;
        const ir_stmt *later = next ? first_stop(path, next, next->stmts.at[0]->id) : NULL;
        if (path->points[stop->id].does.stops || !later)
            break;
        stop = later;
    }
    return stop;
}

/* Gaps. */

static void add_way(const route *path, gap *found, const ir_edge *edge)
{
    if (route_follows(path, edge))
        VEC_PUSH(path->site->memory, found->ends, (ir_edge *)edge);
    else
        found->may_leave |= edge->kind == IR_NORMAL_EDGE;
}

/* Takes in a block, or the whole loop that it heads. */
static void absorb(const route *path, gap *found, const ir_block *start)
{
    const ir_loop *loop = start->loop && start->loop->header == start ? start->loop : NULL;
    ir_blocks blocks = loop ? loop->blocks : (ir_blocks){(ir_block **)&start, 1};
    VEC_EACH(block, blocks) {
        if (!path->leads_on[block->id])
            continue;
        VEC_PUSH(path->site->memory, found->blocks, block);
        VEC_EACH(edge, block->successors)
            if (!loop || !ir_loop_contains(loop, edge->to) || !route_follows(path, edge))
                add_way(path, found, edge);
    }
}

/* The earliest block that a gap's ends lead forward to; NULL if they have met, or cannot. */
static const ir_block *next_to_absorb(gap *found)
{
    const ir_block *earliest = NULL;
    bool met = true;
    VEC_EACH(edge, found->ends) {
        met &= edge->to == found->ends.at[0]->to;
        if (edge->to->id > edge->from->id && (!earliest || edge->to->id < earliest->id))
            earliest = edge->to;
    }
    if (!met && !earliest)
        found->ends.count = 0;
    return met ? NULL : earliest;
}

gap route_gap(const route *path, const ir_block *start)
{
    gap found = {0};
    if (route_skips(path, start))
        absorb(path, &found, start);
    else
        VEC_EACH(edge, start->successors)
            add_way(path, &found, edge);
    for (const ir_block *next = next_to_absorb(&found); next; next = next_to_absorb(&found)) {
        bool is_header = next->loop && next->loop->header == next;
        if (route_has_send(path, next) || (is_header && !route_skips(path, next)))
            return (gap){0};
        ir_edges ends = found.ends;
        found.ends = (ir_edges){0};
        VEC_EACH(edge, ends)
            if (edge->to != next)
                VEC_PUSH(path->site->memory, found.ends, edge);
        absorb(path, &found, next);
    }
    return found;
}

static void place_sends(route *path)
{
    VEC_EACH(send, path->sends) {
        path->points[send->subject->stmt->id].send = send;
        for (const ir_loop *loop = send->subject->stmt->block->loop; loop; loop = loop->outer)
            path->sends_within[loop->id] = true;
    }
}

route *route_new(action_site *site, applications sends)
{
    arena *memory = site->memory;
    ir_function *function = sends.at[0]->subject->function;
    route *path = ARENA_NEW(memory, route);
    *path = (route){.site = site,
                    .function = function,
                    .sends = sends,
                    .points = ARENA_ARRAY(memory, waypoint, function->stmts.count),
                    .leads_on = ARENA_ARRAY(memory, bool, function->blocks.count),
                    .sends_within = ARENA_ARRAY(memory, bool, function->loops.count),
                    .is_needed = ARENA_ARRAY(memory, bool, function->values.count),
                    .is_private = ARENA_ARRAY(memory, bool, function->unit->objects.count)};
    place_sends(path);
    VEC_EACH(stmt, function->stmts)
        if (!path->points[stmt->id].send)
            path->points[stmt->id].does = manners_of(path, stmt);
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t id = function->blocks.count; id-- > 0;) {
            const ir_block *block = function->blocks.at[id];
            if (!path->leads_on[id] && !first_stop(path, block, block->stmts.at[0]->id))
                grew = path->leads_on[id] = true;
        }
    }
    route_slice(path);
    return path;
}
