/* The statements that a scout runs to find its way and the arguments of its sends, and the stores that it
   leaves out which could change their outcome. */
#include "rules/remote/route.h"

#include "ir/query.h"

/* A scout copies a private variable each time that it starts, and the program repeats the calls it makes. */
enum { MOST_PRIVATE_BYTES = 4096, DEAREST_CALL_NS = 5000 };
/* About one round trip on a local socket. */
enum { NOTICEABLE_NS = 10000 };

static const unit_graph *graph_of(const route *path)
{
    return path->site->nodes->graph;
}

static bool is_private(const route *path, ir_operand pointer)
{
    return pointer.kind == IR_ADDRESS && path->is_private[pointer.object->id];
}

/* Whether the statement leaves nothing that holds the addresses among its arguments. */
static bool keeps_no_address(const route *path, const ir_stmt *stmt, uint32_t position)
{
    if (path->points[stmt->id].send)
        return position > 0;
    const library_call *known = graph_library(graph_of(path), stmt);
    return known && (known->role == LIBRARY_COMPUTES || known->role == LIBRARY_OUTPUT) &&
           known->ends_in < 0 && known->callback < 0 && !known->spells_pointers &&
           stmt->dest.type.kind != IR_POINTER;
}

static void find_private(route *path)
{
    VEC_EACH(object, path->function->locals)
        path->is_private[object->id] = object->size > 0 && object->size <= MOST_PRIVATE_BYTES;
    VEC_EACH(stmt, path->function->stmts) {
        VEC_EACH(argument, stmt->args) {
            if (stmt->op == IR_ADDRESS_OF && argument.kind == IR_MEMORY)
                argument = argument.ref->base;
            if (argument.kind == IR_ADDRESS && !keeps_no_address(path, stmt, argument_index))
                path->is_private[argument.object->id] = false;
        }
        if (stmt->chain.kind == IR_ADDRESS)
            path->is_private[stmt->chain.object->id] = false;
        if (stmt->lends_dest && stmt->dest.kind == IR_MEMORY && stmt->dest.ref->base.kind == IR_ADDRESS)
            path->is_private[stmt->dest.ref->base.object->id] = false;
    }
}

static bool can_run(const route *path, const ir_stmt *stmt)
{
    const waypoint *point = &path->points[stmt->id];
    if (point->send || point->does.stops || point->does.prints || point->does.demands.count ||
        stmt->op == IR_CLOBBER || !route_touches(path, stmt->block) || route_skips(path, stmt->block))
        return false;
    VEC_EACH(target, point->does.writes)
        if (!is_private(path, target))
            return false;
    if (stmt->op != IR_CALL)
        return true;
    const library_call *known = graph_library(graph_of(path), stmt);
    bool computes = known ? known->role == LIBRARY_COMPUTES && !known->inlined
                          : !(graph_effects(graph_of(path), stmt) & ~(EFFECT_READS | EFFECT_LOOPS)) &&
                                !(ir_callee(stmt)->traits & IR_VARIADIC);
    return computes && cost_of_stmt(path->site->nodes->costs, stmt).typical <= DEAREST_CALL_NS;
}

typedef struct {
    route *path;
    ir_stmts wanted;
} slicer;

static void want(slicer *state, ir_stmt *stmt)
{
    waypoint *point = &state->path->points[stmt->id];
    if (point->runs || !can_run(state->path, stmt))
        return;
    point->runs = true;
    VEC_PUSH(state->path->site->memory, state->wanted, stmt);
}

static void need_local(slicer *state, ir_object *object)
{
    route *path = state->path;
    VEC_EACH(known, path->locals)
        if (known == object)
            return;
    VEC_PUSH(path->site->memory, path->locals, object);
    VEC_EACH(stmt, path->function->stmts)
        VEC_EACH(target, path->points[stmt->id].does.writes)
            if (is_private(path, target) && target.object == object)
                want(state, stmt);
}

static void need(ir_operand use, void *context)
{
    slicer *state = context;
    if (use.kind == IR_ADDRESS && use.object->function)
        need_local(state, use.object);
    if (use.kind != IR_VALUE)
        return;
    state->path->is_needed[use.value->id] = true;
    if (use.value->definition)
        want(state, use.value->definition);
}

static void find_needed(route *path)
{
    slicer state = {.path = path};
    VEC_EACH(stmt, path->function->stmts) {
        if (path->points[stmt->id].send)
            VEC_PUSH(path->site->memory, state.wanted, stmt);
        else if (stmt->op == IR_BRANCH || stmt->op == IR_SWITCH)
            want(&state, stmt);
        if (route_is_reply(path, tested_for_null(stmt)))
            path->is_needed[tested_for_null(stmt)->id] = true;
        VEC_EACH(value, path->points[stmt->id].does.demands)
            path->is_needed[value->id] = true;
    }
    VEC_EACH(stmt, state.wanted)
        ir_visit_uses(stmt, need, &state);
}

/* Doubts. */

static bool may_overlap(const route *path, ir_operand a, ir_operand b)
{
    if (is_private(path, a) || is_private(path, b))
        return a.kind == b.kind && a.object == b.object;
    return pointsto_may_share(graph_of(path)->pointers, a, b);
}

/* Whether a send can follow this argument no further than a constant, or a private variable of text. */
static bool is_shallow(const route *path, ir_operand argument)
{
    if (argument.type.kind != IR_POINTER || argument.kind == IR_INT)
        return true;
    if (!is_private(path, argument))
        return argument.kind == IR_ADDRESS && argument.object->is_constant &&
               !argument.object->initial_addresses.count;
    VEC_EACH(stmt, path->function->stmts) {
        const library_call *known = graph_library(graph_of(path), stmt);
        bool stores_text = known ? known->copies_from < 0
                                 : stmt->dest.type.kind == IR_INTEGER || stmt->dest.type.kind == IR_FLOAT;
        VEC_EACH(target, path->points[stmt->id].does.writes)
            if (!stores_text && may_overlap(path, target, argument))
                return false;
    }
    return argument.object->parameter < 0;
}

static bool reads_far(const route *path, const ir_stmt *send)
{
    VEC_EACH(argument, send->args)
        if (argument_index > 0 && !is_shallow(path, argument))
            return true;
    return false;
}

static bool may_see(const route *path, const ir_stmt *reader, bool is_far, ir_operand target)
{
    const waypoint *point = &path->points[reader->id];
    VEC_EACH(source, point->does.reads)
        if (may_overlap(path, source, target))
            return true;
    if (!point->send)
        return false;
    VEC_EACH(argument, reader->args)
        if (is_private(path, argument) && may_overlap(path, argument, target))
            return true;
    return is_far && !is_private(path, target) &&
           (ir_callee(reader)->blocks.count || pointsto_escapes(graph_of(path)->pointers, target));
}

static bool call_may_trap(const route *path, const ir_stmt *call)
{
    const library_call *known = graph_library(graph_of(path), call);
    if (!known)
        return true;
    VEC_EACH(access, known->accesses) {
        bool is_sized = access.size >= 0 && access.count < 0 && call->args.at[access.size].kind == IR_INT;
        if (!is_sized && (access.writes || access.extent != EXTENT_STRING))
            return true;
    }
    return false;
}

static bool is_delicate(ir_operand operand)
{
    return operand.type.kind == IR_FLOAT || (operand.kind == IR_MEMORY && operand.ref->indices.count);
}

/* Whether it could crash, hang or raise a flag where the program would never have run it. */
static bool may_trap(const route *path, const ir_stmt *stmt)
{
    VEC_EACH(source, path->points[stmt->id].does.reads)
        if (source.kind != IR_ADDRESS)
            return true;
    VEC_EACH(argument, stmt->args)
        if (is_delicate(argument))
            return true;
    if (stmt->op == IR_DIV || stmt->op == IR_MOD)
        return stmt->args.at[1].kind != IR_INT || stmt->args.at[1].number <= 0;
    return is_delicate(stmt->dest) || (stmt->op == IR_CALL && call_may_trap(path, stmt));
}

/* Whether another thread or process could tell that a change to the server came before this statement:
   by its output, by memory that they may share, or by how long it takes. */
static bool can_be_seen(const route *path, const ir_stmt *stmt)
{
    cost_model *costs = path->site->nodes->costs;
    const waypoint *point = &path->points[stmt->id];
    VEC_EACH(target, point->does.writes)
        if (!(target.kind == IR_ADDRESS && target.object->function) &&
            pointsto_escapes(graph_of(path)->pointers, target))
            return true;
    if (route_skips(path, stmt->block) && cost_of_loop(costs, stmt->block->loop).typical > NOTICEABLE_NS)
        return true;
    return point->does.prints || (!point->send && cost_of_stmt(costs, stmt).typical > NOTICEABLE_NS);
}

static void assign_doubts(route *path)
{
    const uint32_t free_bits = 64 - DOUBT_FIRST_FREE;
    uint32_t readers = 0;
    path->guess = DOUBT_SEEN | DOUBT_GUESSED;
    VEC_EACH(reader, path->function->stmts) {
        waypoint *point = &path->points[reader->id];
        point->spoils |= can_be_seen(path, reader) ? DOUBT_SEEN : 0;
        if (reader->op == IR_PHI || (!point->runs && !point->send))
            continue;
        bool is_far = point->send && reads_far(path, reader);
        uint64_t bit = UINT64_C(1) << (DOUBT_FIRST_FREE + readers % free_bits);
        if (point->send ? is_far : may_trap(path, reader))
            path->guess |= point->doubt = bit;
        VEC_EACH(writer, path->function->stmts)
            VEC_EACH(target, path->points[writer->id].does.writes)
                if (route_touches(path, writer->block) && may_see(path, reader, is_far, target))
                    path->points[writer->id].spoils |= point->doubt = bit;
        readers += point->doubt != 0;
        point->doubt |= point->send && !point->send->read_only ? DOUBT_SEEN : 0;
    }
}

void route_slice(route *path)
{
    find_private(path);
    find_needed(path);
    assign_doubts(path);
}
