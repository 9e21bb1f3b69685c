#include "graph/forwarding.h"

#include "ir/query.h"

enum { MAX_COPIES = 8 };

typedef struct {
    spot place;
    int64_t size;
    occurrence at;
    ir_operand source; /* IR_NONE if we cannot say what is written */
} private_write;

struct private_writes {
    VEC(private_write) all;
    uint32_t nesting;
};

static void note(symbolic *state, spot place, int64_t size, occurrence at, ir_operand source)
{
    if (place.objects & ~OLDER_MEMORY)
        VEC_PUSH(state->memory, state->writes->all, (private_write){place, size, at, source});
}

static void note_library(symbolic *state, occurrence at, const library_call *known)
{
    const ir_operand nothing = {.kind = IR_NONE};
    if (known->zeroes || known->role == LIBRARY_REALLOCATES)
        note(state, privacy_of_pointer(state->private, at.context, at.stmt->dest), IR_UNKNOWN_SIZE, at,
             nothing);
    VEC_EACH(touch, known->accesses)
        if (touch.writes)
            note(state, privacy_of_pointer(state->private, at.context, at.stmt->args.at[touch.argument]),
                 IR_UNKNOWN_SIZE, at, nothing);
}

static void note_writes(symbolic *state, occurrence at)
{
    const ir_stmt *stmt = at.stmt;
    const ir_operand nothing = {.kind = IR_NONE};
    const library_call *known = graph_library(state->tree->area->graph, stmt);
    frames callees = frame_callees(at.context, stmt);
    if (known)
        note_library(state, at, known);
    else if (stmt->op == IR_OPAQUE || (stmt->op == IR_CALL && !callees.count))
        note(state, spot_anywhere(), IR_UNKNOWN_SIZE, at, nothing);
    if (stmt->dest.kind == IR_MEMORY && stmt->op != IR_CLOBBER)
        note(state, privacy_of_ref(state->private, at.context, stmt->dest.ref), stmt->dest.ref->size, at,
             stmt->op == IR_COPY && !stmt->dest.ref->is_partial ? stmt->args.at[0] : nothing);
    VEC_EACH(callee, callees)
        VEC_EACH(parameter, callee->function->parameters)
            if (parameter.kind == IR_ADDRESS)
                note(state, privacy_of_pointer(state->private, callee, parameter), parameter.object->size, at,
                     known ? nothing : stmt->args.at[parameter.object->parameter]);
}

static const private_write *only_write(const symbolic *state, spot place, int64_t size)
{
    const private_write *found = NULL;
    for (uint32_t i = 0; i < state->writes->all.count; i++) {
        const private_write *write = &state->writes->all.at[i];
        if (!spots_overlap(place, size, write->place, write->size))
            continue;
        if (found)
            return NULL;
        found = write;
    }
    return found;
}

const term *forwarded_value(symbolic *state, spot place, ir_type type)
{
    if (!state->writes) {
        state->writes = ARENA_NEW(state->memory, private_writes);
        VEC_EACH(context, state->tree->all)
            VEC_EACH(stmt, context->stmts)
                note_writes(state, (occurrence){context, stmt});
    }
    const private_write *write = spot_is_exact(place) ? only_write(state, place, type.bytes) : NULL;
    int64_t offset = write ? place.parts[0].offset - write->place.parts[0].offset : 0;
    if (!write || !spot_is_exact(write->place) || offset < 0 || offset + type.bytes > write->size ||
        state->writes->nesting == MAX_COPIES)
        return term_any(state->pool);
    state->writes->nesting++;
    const term *value = term_any(state->pool);
    if (write->source.kind == IR_MEMORY)
        value = symbolic_contents(state, write->at, write->source.ref, offset, type);
    else if (write->size == type.bytes && write->source.type.bits >= type.bits)
        value = symbolic_modular(state, write->at.context, write->source, write->at.stmt->block);
    state->writes->nesting--;
    /* A set's unknowns may have moved on since the store, so the load gets unknowns of its own. */
    return value->inexact ? term_set(state->pool, PAR_EITHER, value, value) : value;
}
