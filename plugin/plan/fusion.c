#include "plan/fusion.h"

#include "ir/query.h"
#include "plan/explain.h"

#include <string.h>

enum { MAX_DEPTH = 10 };

/* A value on the way back from a sum. */
typedef struct {
    frame *context;
    ir_operand operand;
    const ir_stmt *user;
    bool fragile; /* a call lies between it and the sum, or the sum may be vectorised */
    uint32_t depth;
} trail;

static const ir_stmt *product_behind(const site_facts *facts, trail at);

static bool may_be_float(ir_operand operand)
{
    return operand.type.kind == IR_FLOAT || operand.type.kind == IR_OTHER;
}

static bool is_carried(const ir_stmt *phi)
{
    return phi->block->loop && phi->block->loop->header == phi->block;
}

static const ir_stmt *follow(const site_facts *facts, trail from, occurrence user, ir_operand operand)
{
    bool fragile = from.fragile || user.context != from.context;
    return product_behind(facts, (trail){user.context, operand, user.stmt, fragile, from.depth + 1});
}

static const ir_stmt *behind_call(const site_facts *facts, trail at, const ir_stmt *call)
{
    const ir_stmt *found = NULL;
    frames callees = frame_callees(at.context, call);
    at.fragile = true;
    VEC_EACH(callee, callees)
        VEC_EACH(stmt, callee->stmts)
            if (!found && stmt->op == IR_RETURN && stmt->args.count)
                found = follow(facts, at, (occurrence){callee, stmt}, stmt->args.at[0]);
    return found;
}

static const ir_stmt *behind_parameter(const site_facts *facts, trail at, int32_t position)
{
    const frame *callee = at.context;
    if (position < 0 || !callee->parent || callee->is_callback)
        return NULL;
    at.fragile = true;
    const ir_stmt *found =
        follow(facts, at, (occurrence){callee->parent, callee->call}, callee->call->args.at[position]);
    VEC_EACH(again, callee->recursive_calls)
        found = found ? found : follow(facts, at, again, again.stmt->args.at[position]);
    return found;
}

/* GCC makes x * x of pow(x, 2), and products of IR_COMPUTE's complex and vector arithmetic. */
static bool multiplies(const ir_stmt *stmt)
{
    if (stmt->op == IR_CALL)
        return ir_callee(stmt) && strncmp(ir_callee(stmt)->symbol, "pow", strlen("pow")) == 0;
    return stmt->op == IR_MUL ||
           (stmt->op == IR_COMPUTE && stmt->args.count == 2 && stmt->args.at[0].type.kind == IR_OTHER);
}

/* GCC moves a product up into the paths that merge before it, if it folds on one of them. Whether that path
   is still there depends on what GCC knows of the code around. */
static bool folds_on_one_path(const ir_stmt *product, const ir_stmt *stmt, uint32_t depth)
{
    if (!stmt || depth == MAX_DEPTH / 2)
        return false;
    if (stmt->op == IR_PHI && is_carried(stmt) && ir_loop_contains(stmt->block->loop, product->block))
        return false;
    VEC_EACH(argument, stmt->args) {
        if (argument.kind == IR_CONSTANT && stmt->op == IR_PHI)
            return true;
        if (argument.kind == IR_VALUE && may_be_float(argument) &&
            folds_on_one_path(product, argument.value->definition, depth + 1))
            return true;
    }
    return false;
}

static const ir_stmt *behind_stmt(const site_facts *facts, trail at, const ir_stmt *stmt)
{
    if (multiplies(stmt))
        return at.fragile || folds_on_one_path(stmt, stmt, 0) ? stmt : NULL;
    if (stmt->op == IR_CALL)
        return behind_call(facts, at, stmt);
    bool merges = stmt->op == IR_PHI && !is_carried(stmt);
    const ir_stmt *found = NULL;
    if (merges || stmt->op == IR_COPY || stmt->op == IR_NEGATE ||
        (stmt->op == IR_COMPUTE && stmt->args.at && stmt->args.at[0].type.kind == IR_OTHER))
        VEC_EACH(argument, stmt->args)
            found = found ? found : follow(facts, at, (occurrence){at.context, stmt}, argument);
    return found;
}

/* Inlining may turn a private variable into a register. A product that is really stored is never fused. */
static const ir_stmt *behind_load(const site_facts *facts, trail at)
{
    const ir_ref *ref = at.operand.ref;
    const ir_stmt *found = NULL;
    spot place = privacy_of_ref(facts->private, at.context, ref);
    if (!(place.objects & ~OLDER_MEMORY))
        return NULL;
    if (ref->base.kind == IR_ADDRESS)
        found = behind_parameter(facts, at, ref->base.object->parameter);
    at.depth += MAX_DEPTH / 3; /* each load costs a walk of the whole site */
    VEC_EACH(context, facts->tree->all) {
        VEC_EACH(stmt, context->stmts) {
            if (found || stmt->dest.kind != IR_MEMORY || !may_be_float(stmt->dest) ||
                !spots_overlap(place, ref->size, privacy_of_ref(facts->private, context, stmt->dest.ref),
                               stmt->dest.ref->size))
                continue;
            found = behind_stmt(
                facts, (trail){context, stmt->dest, stmt, at.fragile || context != at.context, at.depth},
                stmt);
        }
    }
    return found;
}

/* GCC fuses a product only if all its uses are sums. */
static bool has_other_use(const ir_value *value, const ir_stmt *user)
{
    VEC_EACH(use, value->uses)
        if (use->op == IR_MUL && ir_dominates(use->block, user->block))
            return true;
    return false;
}

static const ir_stmt *product_behind(const site_facts *facts, trail at)
{
    if (at.depth > MAX_DEPTH || !may_be_float(at.operand))
        return NULL;
    if (at.operand.kind == IR_MEMORY)
        return behind_load(facts, at);
    if (at.operand.kind != IR_VALUE || has_other_use(at.operand.value, at.user))
        return NULL;
    const ir_stmt *stmt = at.operand.value->definition;
    if (!stmt)
        return behind_parameter(facts, at, at.operand.value->parameter);
    return frame_computes(facts->tree, at.context, at.operand.value) ? behind_stmt(facts, at, stmt) : NULL;
}

static bool may_become_constant(const ir_loop *counted, ir_operand number, uint32_t depth);

static bool may_be_given_constant(const ir_value *parameter, uint32_t depth)
{
    VEC_EACH(function, parameter->function->unit->functions)
        VEC_EACH(call, function->stmts)
            if (ir_callee(call) == parameter->function && (uint32_t)parameter->parameter < call->args.count &&
                may_become_constant(NULL, call->args.at[parameter->parameter], depth + MAX_DEPTH / 3))
                return true;
    return false;
}

static bool is_element(const ir_ref *ref)
{
    const ir_stmt *base = ref->base.kind == IR_VALUE ? ref->base.value->definition : NULL;
    return ref->indices.count || (base && base->op == IR_ADD && base->args.at[1].kind == IR_VALUE);
}

/* Once calls are inlined. A counter of the loop stands for its first value. */
static bool may_become_constant(const ir_loop *counted, ir_operand number, uint32_t depth)
{
    if (number.kind == IR_MEMORY)
        return !is_element(number.ref);
    if (number.kind != IR_VALUE || number.type.kind == IR_POINTER || depth > MAX_DEPTH)
        return true;
    const ir_stmt *stmt = number.value->definition;
    if (!stmt)
        return may_be_given_constant(number.value, depth);
    if (stmt->op == IR_PHI)
        return counted && counted->entry && stmt->block == counted->header &&
               may_become_constant(counted, ir_phi_argument(stmt, counted->entry), depth + 1);
    if (stmt->op == IR_CALL)
        return ir_callee(stmt) && ir_has_body(ir_callee(stmt));
    VEC_EACH(argument, stmt->args)
        if (!may_become_constant(counted, argument, depth + 1))
            return false;
    return true;
}

static bool is_running_total(const ir_loop *loop, const ir_value *value)
{
    uint32_t uses = 0;
    VEC_EACH(use, value->uses)
        uses += ir_loop_contains(loop, use->block);
    const ir_stmt *phi = value->definition;
    return uses == 1 && phi && phi->op == IR_PHI && phi->block == loop->header;
}

/* A running sum is not fused if it is vectorised, and GCC decides that by the trip count, if it knows it.
   The sums of the site's own loop are the tail's. */
static bool may_be_vectorised_here(const plan *site, const ir_stmt *sum)
{
    const ir_loop *loop = sum->block->loop;
    bool runs_on = false;
    if (!loop || loop == site->area->loop || loop->exits.count != 1)
        return false;
    VEC_EACH(term, sum->args)
        runs_on |= term.kind == IR_VALUE && is_running_total(loop, term.value);
    VEC_EACH(side, ir_terminator(loop->exits.at[0]->from)->args)
        runs_on = runs_on && may_become_constant(loop, side, 0);
    return runs_on;
}

static bool adds(const ir_stmt *stmt)
{
    return may_be_float(stmt->dest) &&
           (stmt->op == IR_ADD || stmt->op == IR_SUB || (stmt->op == IR_COMPUTE && multiplies(stmt)));
}

bool fusion_is_settled(plan *site)
{
    VEC_EACH(context, site->facts->tree->all) {
        VEC_EACH(stmt, context->stmts) {
            if (!(context->function->traits & IR_FUSES) || !adds(stmt))
                continue;
            bool fragile = may_be_vectorised_here(site, stmt);
            VEC_EACH(term, stmt->args) {
                const ir_stmt *product =
                    product_behind(site->facts, (trail){context, term, stmt, fragile, 0});
                if (product)
                    return plan_refuse(site, explain_fusion(site, product));
            }
        }
    }
    return true;
}
