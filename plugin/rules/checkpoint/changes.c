/* Traces each store of a loop, and of its callees, back to the variable that it goes through. */
#include "rules/checkpoint/state.h"

#include "ir/query.h"

#include <glib.h>

enum { MOST_STEPS = 1 << 20, DEEPEST_POINTER = 24, FORTRAN_UNIT_OFFSET = 4 };

typedef struct caller {
    const ir_stmt *call;
    const struct caller *outer;
} caller;

typedef struct {
    const action_site *site;
    const ir_loop *loop;
    changes found;
    uint32_t steps;
} tracer;

static void record(tracer *state, change made)
{
    made.root.number = 0;
    VEC_EACH(known, state->found.all)
        if (ir_same_operand(known.root, made.root) && known.is_indirect == made.is_indirect &&
            known.is_certain == made.is_certain && known.stores_pointer == made.stores_pointer &&
            (!made.stores_pointer || known.offset == made.offset))
            return;
    VEC_PUSH(state->site->memory, state->found.all, made);
}

/* Whether it gives a variable of the user's the value that an iteration starts with. */
static bool is_root(const tracer *state, const ir_stmt *stmt)
{
    return ir_result(stmt) && ir_result(stmt)->name &&
           (!ir_loop_contains(state->loop, stmt->block) ||
            (stmt->op == IR_PHI && stmt->block == state->loop->header));
}

static void trace(tracer *state, const caller *from, change made, int depth);

static void trace_result(tracer *state, const caller *from, change made, int depth)
{
    if (!ir_callee(from->call))
        return;
    VEC_EACH(stmt, ir_callee(from->call)->stmts)
        if (stmt->op == IR_RETURN && stmt->args.count) {
            made.root = stmt->args.at[0];
            trace(state, from, made, depth);
        }
}

/* `made.root` is a pointer in the function that `from` calls, or in the loop's if that is NULL. */
static void trace(tracer *state, const caller *from, change made, int depth)
{
    ir_operand pointer = made.root;
    if (pointer.kind == IR_ADDRESS && !(from && pointer.object->function))
        record(state, made);
    if (pointer.kind != IR_VALUE || pointer.type.kind != IR_POINTER || depth == DEEPEST_POINTER ||
        ++state->steps > MOST_STEPS)
        return;
    const ir_stmt *stmt = pointer.value->definition;
    if (!from && (!stmt || is_root(state, stmt))) {
        record(state, made);
    } else if (!stmt) {
        if ((uint32_t)pointer.value->parameter >= from->call->args.count)
            return;
        made.root = from->call->args.at[pointer.value->parameter];
        trace(state, from->outer, made, depth + 1);
    } else if (stmt->op == IR_CALL) {
        trace_result(state, &(caller){stmt, from}, made, depth + 1);
    } else {
        VEC_EACH(argument, stmt->args) {
            if (stmt->op == IR_PHI &&
                stmt->block->predecessors.at[argument_index]->from->id >= stmt->block->id)
                continue;
            change earlier = made;
            earlier.root = argument.kind == IR_MEMORY ? argument.ref->base : argument;
            earlier.is_indirect |= argument.kind == IR_MEMORY && stmt->op != IR_ADDRESS_OF;
            trace(state, from, earlier, depth + 1);
        }
    }
}

static void visit(tracer *state, const caller *from, const ir_stmt *stmt);

static void visit_call(tracer *state, const caller *from, const ir_stmt *call)
{
    const library_call *known = graph_library(state->site->nodes->graph, call);
    const ir_function *callee = ir_callee(call);
    if (known) {
        VEC_EACH(access, known->accesses)
            if (access.writes)
                trace(state, from, (change){call->args.at[access.argument], .is_certain = true}, 0);
    } else if (callee && callee->blocks.count) {
        for (const caller *outer = from; outer; outer = outer->outer)
            if (ir_callee(outer->call) == callee)
                return;
        VEC_EACH(stmt, callee->stmts)
            visit(state, &(caller){call, from}, stmt);
    } else if (!callee || !(callee->traits & (IR_FROM_SYSTEM | IR_BUILTIN))) {
        VEC_EACH(argument, call->args)
            trace(state, from, (change){.root = argument}, 0);
    }
}

/* gfortran describes each input or output statement in a variable of its own. */
static bool chooses_stdout(const ir_stmt *store)
{
    const ir_ref *ref = store->dest.ref;
    return ref->base.kind == IR_ADDRESS && g_str_has_prefix(ref->base.object->name, "dt_parm.") &&
           ref->offset == FORTRAN_UNIT_OFFSET && store->op == IR_COPY && store->args.at[0].kind == IR_INT &&
           store->args.at[0].number == FORTRAN_STDOUT;
}

static void visit(tracer *state, const caller *from, const ir_stmt *stmt)
{
    if (++state->steps > MOST_STEPS)
        return;
    if (stmt->op == IR_CALL)
        visit_call(state, from, stmt);
    if (stmt->dest.kind != IR_MEMORY || stmt->op == IR_CLOBBER)
        return;
    const ir_ref *ref = stmt->dest.ref;
    state->found.prints_fortran |= chooses_stdout(stmt);
    trace(state, from,
          (change){ref->base, .is_certain = true,
                   .stores_pointer =
                       !from && stmt->dest.type.kind == IR_POINTER && ref->base.kind == IR_ADDRESS,
                   .offset = ref->base.number + ref->offset},
          0);
}

changes changes_find(const action_site *site, const ir_loop *loop)
{
    tracer state = {.site = site, .loop = loop};
    VEC_EACH(block, loop->blocks)
        VEC_EACH(stmt, block->stmts)
            visit(&state, NULL, stmt);
    return state.found;
}
