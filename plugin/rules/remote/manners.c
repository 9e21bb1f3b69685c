/* Whether a send may be moved above a statement, and what the statement does to memory. */
#include "rules/remote/route.h"

#include "ir/query.h"

/* Statements of callees that are followed for one call, and how deep. */
enum { MOST_FOLLOWED = 2000, DEEPEST = 8 };

typedef struct {
    const route *path;
    manners found;
    uint32_t followed;
} survey;

ir_value *tested_for_null(const ir_stmt *stmt)
{
    if ((stmt->op != IR_BRANCH && stmt->op != IR_COMPARE) || stmt->relation > IR_NE)
        return NULL;
    return stmt->args.at[1].kind == IR_INT && !stmt->args.at[1].number
               ? action_pointer_source(stmt->args.at[0])
               : NULL;
}

static void note(survey *state, pointers *list, ir_operand base)
{
    if (base.kind != IR_ADDRESS || !base.object->is_constant)
        VEC_PUSH(state->path->site->memory, *list, base);
}

static void note_operands(survey *state, const ir_stmt *stmt)
{
    if (stmt->op == IR_ADDRESS_OF || stmt->op == IR_CLOBBER)
        return;
    VEC_EACH(argument, stmt->args)
        if (argument.kind == IR_MEMORY) {
            state->found.stops |= argument.ref->is_volatile;
            note(state, &state->found.reads, argument.ref->base);
        }
    if (stmt->dest.kind != IR_MEMORY)
        return;
    state->found.stops |= stmt->dest.ref->is_volatile;
    note(state, &state->found.writes, stmt->dest.ref->base);
    VEC_EACH(send, state->path->sends)
        state->found.stops |= ir_same_operand(stmt->dest.ref->base, send->subject->stmt->args.at[0]);
}

static void note_library(survey *state, const ir_stmt *call, const library_call *known)
{
    const uint32_t harmless = 1 << LIBRARY_COMPUTES | 1 << LIBRARY_ALLOCATES | 1 << LIBRARY_REALLOCATES |
                              1 << LIBRARY_FREES | 1 << LIBRARY_OUTPUT | 1 << LIBRARY_RANDOM |
                              1 << LIBRARY_ERRNO | 1 << LIBRARY_TABLE;
    state->found.stops |= !(harmless >> known->role & 1) || known->callback >= 0;
    state->found.prints |= known->role == LIBRARY_OUTPUT;
    VEC_EACH(access, known->accesses) {
        if (access.reads)
            note(state, &state->found.reads, call->args.at[access.argument]);
        if (access.writes)
            note(state, &state->found.writes, call->args.at[access.argument]);
    }
}

static bool is_remote(const route *path, const ir_function *callee)
{
    VEC_EACH(send, path->sends)
        if (callee == ir_callee(send->subject->stmt) ||
            action_names(path->site, send->values.at[REMOTE_SEND].text, callee) ||
            action_names(path->site, send->values.at[REMOTE_RECEIVE].text, callee))
            return true;
    return false;
}

static ir_values survey_stmt(survey *state, const ir_stmt *stmt, int depth);

/* The value that must not be NULL, if that is all that could send this terminator to a failure. */
static ir_value *guards_failure(survey *state, const ir_stmt *terminator)
{
    ir_value *tested = NULL;
    VEC_EACH(edge, terminator->block->successors) {
        if (edge->kind != IR_NORMAL_EDGE || !graph_doomed(state->path->site->nodes->graph, edge->to))
            continue;
        tested = tested_for_null(terminator);
        state->found.stops |= !tested || edge_index != (terminator->relation == IR_NE);
    }
    return tested;
}

/* Gives the arguments that the callee demands. */
static ir_values survey_callee(survey *state, const ir_stmt *call, int depth)
{
    action_site *site = state->path->site;
    const ir_function *callee = ir_callee(call);
    ir_values demands = {0};
    state->followed += callee->stmts.count;
    state->found.stops |= !ir_has_body(callee) || callee->traits & (IR_INDEPENDENT | IR_IRREGULAR) ||
                          depth == DEEPEST || state->followed > MOST_FOLLOWED ||
                          graph_doomed(site->nodes->graph, callee->blocks.at[0]);
    VEC_EACH(stmt, callee->stmts) {
        if (state->found.stops)
            break;
        if (graph_doomed(site->nodes->graph, stmt->block))
            continue;
        ir_values own = survey_stmt(state, stmt, depth + 1);
        if (stmt == ir_terminator(stmt->block) && guards_failure(state, stmt))
            VEC_PUSH(site->memory, own, tested_for_null(stmt));
        VEC_EACH(value, own) {
            bool is_given = value->parameter >= 0 && (uint32_t)value->parameter < call->args.count;
            ir_value *given = is_given ? action_pointer_source(call->args.at[value->parameter]) : NULL;
            state->found.stops |= !given;
            if (given)
                VEC_PUSH(site->memory, demands, given);
        }
    }
    return demands;
}

static ir_values survey_stmt(survey *state, const ir_stmt *stmt, int depth)
{
    note_operands(state, stmt);
    state->found.stops |= stmt->op == IR_OPAQUE;
    if (stmt->op != IR_CALL)
        return (ir_values){0};
    const library_call *known = graph_library(state->path->site->nodes->graph, stmt);
    const ir_function *callee = ir_callee(stmt);
    if (!callee || is_remote(state->path, callee))
        state->found.stops = true;
    else if (action_names(state->path->site, state->path->sends.at[0]->values.at[REMOTE_RELEASE].text,
                          callee))
        return (ir_values){0};
    else if (known)
        note_library(state, stmt, known);
    else
        return survey_callee(state, stmt, depth);
    return (ir_values){0};
}

manners manners_of(const route *path, const ir_stmt *stmt)
{
    survey state = {.path = path, .found.stops = stmt->op == IR_RETURN};
    state.found.demands = survey_stmt(&state, stmt, 0);
    VEC_EACH(value, state.found.demands)
        state.found.stops |= !route_is_reply(path, value);
    return state.found;
}
