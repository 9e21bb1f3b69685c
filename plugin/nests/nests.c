#include "nests/nests.h"

#include "ir/query.h"
#include "nests/steps.h"
#include "plan/estimate.h"
#include "plan/fusion.h"

#include <math.h>
#include <string.h>

enum { MOST_NEST_STMTS = 800 };

/* The ordinary plans share loops as they stand, with cheaper guards. To lose threads, a nest must gain more.
 */
static const double least_gain = 1.3, least_gain_alone = 2.5;

static bool is_scalar(ir_operand operand)
{
    if (operand.kind == IR_MEMORY && (operand.ref->is_volatile || operand.ref->is_partial ||
                                      operand.ref->is_packed || operand.ref->size != operand.type.bytes))
        return false;
    return operand.type.kind != IR_OTHER && operand.type.kind != IR_VOID &&
           operand.type.bytes <= sizeof(int64_t);
}

/* Square roots all fail with one errno, so their order does not show. */
static bool is_pure_call(const unit_graph *graph, const ir_stmt *call)
{
    const library_call *known = graph_library(graph, call);
    return known && known->role == LIBRARY_COMPUTES && !known->accesses.count &&
           call->dest.kind == IR_VALUE && call->dest.type.kind == IR_FLOAT &&
           (ir_callee(call)->traits & IR_BUILTIN) &&
           (!known->sets_errno || strncmp(ir_callee(call)->symbol, "sqrt", strlen("sqrt")) == 0);
}

static bool is_plain_stmt(const unit_graph *graph, const ir_stmt *stmt)
{
    bool is_plain = !stmt->may_throw && (stmt->op <= IR_PHI || stmt->op == IR_JUMP || stmt->op == IR_BRANCH ||
                                         (stmt->op == IR_CALL && is_pure_call(graph, stmt)));
    VEC_EACH(argument, stmt->args)
        is_plain &= stmt->op == IR_ADDRESS_OF ||
                    (is_scalar(argument) &&
                     (argument.kind != IR_MEMORY || (stmt->op == IR_COPY && stmt->dest.kind == IR_VALUE)));
    /* The plain build's own order of operations is then GCC's to choose. */
    is_plain &= stmt->dest.type.kind != IR_FLOAT || !(stmt->block->function->traits & IR_REASSOCIATES);
    return is_plain && (stmt->dest.kind == IR_NONE || is_scalar(stmt->dest));
}

/* A cheap look that spares most loops the model. */
static bool may_be_affine(const unit_graph *graph, const ir_loop *loop)
{
    uint32_t count = 0;
    VEC_EACH(block, loop->blocks) {
        count += block->stmts.count;
        VEC_EACH(stmt, block->stmts)
            if (!loop->inner.count || count > MOST_NEST_STMTS || !is_plain_stmt(graph, stmt))
                return false;
    }
    return true;
}

static nest *new_model(const chooser *state, const ir_loop *loop)
{
    arena *memory = arena_new();
    nest *model = ARENA_NEW(memory, nest);
    *model = (nest){.memory = memory,
                    .graph = state->graph,
                    .loop = loop,
                    .sets = solver_new(memory),
                    .pool = term_pool_new(memory),
                    .is_forced = chooser_is_forced(state),
                    .atom_end = FIRST_ATOM,
                    .forms = ARENA_ARRAY(memory, form, loop->header->function->values.count)};
    return model;
}

static bool should_win(prospects outlook)
{
    double gain = outlook.original_cycles / outlook.cycles;
    return outlook.is_shared ? gain >= (outlook.shares_anew ? 1 / least_gain : least_gain)
                             : gain >= least_gain_alone;
}

static guard *plan_nest(nest *model, prospects *outlook)
{
    nest_flow flow;
    if (!follow_flow(model, &flow) || !find_statements(model, &flow) || !find_subscripts(model))
        return NULL;
    borrow_elements(model);
    privatise_scratch_row(model);

    outlook->shares_anew = split_statements(model);
    model->schedule = model->statements.count ? arrange(model, outlook) : NULL;
    return model->schedule && should_win(*outlook) ? build_guard(model) : NULL;
}

static void release_arena(void *memory)
{
    arena_free(memory);
}

static void accept_nest(chooser *state, plan *site, nest *model, const ir_stmt *at, const char *pattern,
                        prospects outlook)
{
    term_pool *pool = model->pool;
    guard *tables = site->tables;
    arena_own(site->area->memory, model->memory, release_arena);
    site->nest = model;
    site->flags |= PAR_REORDERED | PAR_COUNTED;
    site->work = cost_of_loop(state->costs, model->loop).typical;
    /* The count of cycles leaves out memory, which soon limits the gain. */
    site->reordered_work = fmax(outlook.cycles / outlook.original_cycles, 1.0 / 6);
    site->serial = outlook.is_shared ? 0 : site->work;
    /* The estimate for an iteration of the loop, which this makes, does not describe the footprint. */
    site->tables = guard_new(site->area->memory, 0);
    site->tables->checks = tables->checks;
    chooser_accept(state, site, at, pattern,
                   outlook.is_shared ? "loop nest is reordered and runs in parallel"
                                     : "loop nest is reordered");
    site->tables = tables;
    site->facts->pool = pool;
    site->trips = term_constant(pool, 1);
    site->cost = whole_time(model, outlook.original_cycles);
    const term *nanoseconds =
        term_binary(pool, PAR_SHIFT, site->cost, term_constant(pool, -ESTIMATE_FRACTION_BITS));
    tables->cost = guard_term(tables, term_binary(pool, PAR_DIV, nanoseconds, model->guarded_rows));
}

static const char *asking_pattern(const chooser *state, const ir_loop *loop)
{
    VEC_EACH(request, state->functions[loop->header->function->id].proposed)
        if (request.loop == loop && request.action == ACTION_REORDER)
            return request.pattern;
    return NULL;
}

static void say_kept(const chooser *state, const ir_stmt *at, const char *reason)
{
    arena *memory = state->graph->unit->memory;
    const char *text = arena_printf(memory, "loop nest keeps its order: %s", reason);
    VEC_PUSH(memory, *state->said, (remark){REMARK_MISSED, at->block->function, at, text});
}

bool nests_choose(chooser *state, const ir_loop *loop, const ir_stmt *at)
{
    const char *pattern = asking_pattern(state, loop);
    if (!pattern || !may_be_affine(state->graph, loop))
        return false;
    nest *model = new_model(state, loop);
    prospects outlook = {0};
    guard *tables = plan_nest(model, &outlook);
    plan *site = tables ? chooser_open(state, loop, NULL, NULL) : NULL;
    if (site && fusion_is_settled(site)) {
        site->tables = tables;
        accept_nest(state, site, model, at, pattern, outlook);
        return true;
    }
    if (site || model->sets->gave_up)
        say_kept(state, at, site ? site->refusal : "finding a better one would take too long");
    if (site)
        arena_free(site->area->memory);
    arena_free(model->memory);
    return false;
}
