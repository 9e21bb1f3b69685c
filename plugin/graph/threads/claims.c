#include "graph/threads/claims.h"

#include "ir/query.h"

static const claim no_claim = {.kind = CLAIM_NONE};

static claim claim_of(study *all, const pt_context *context, ir_operand operand);

bool claims_differ(claim a, claim b)
{
    if (a.kind != b.kind || a.kind == CLAIM_NONE)
        return false;
    return a.kind == CLAIM_MADE || (a.routine == b.routine && a.displacement == b.displacement &&
                                    (!a.source || a.source != b.source));
}

bool claims_same(claim a, claim b)
{
    return a.kind == b.kind && a.ranges == b.ranges && a.routine == b.routine && a.source == b.source &&
           a.displacement == b.displacement;
}

/* A claimed index makes an address a thread's own, whichever array it is added to. */
static claim add_claims(claim base, claim index)
{
    if (base.kind == CLAIM_MADE || index.kind == CLAIM_NONE || index.kind == CLAIM_MADE)
        return base;
    if (base.kind == CLAIM_NONE)
        return index;
    claim sum = index.source && !base.source ? base : index;
    sum.displacement = base.displacement + index.displacement;
    sum.ranges = base.ranges || index.ranges;
    return sum;
}

claim claim_address(study *all, const pt_context *context, ir_operand pointer, const ir_ref *ref)
{
    claim sum = claim_of(all, context, pointer);
    if (!ref)
        return sum;
    VEC_EACH(index, ref->indices) {
        claim term = claim_of(all, context, index.index);
        term.displacement *= (uint64_t)index.scale;
        sum = add_claims(sum, term);
        sum.ranges |= term.kind == CLAIM_NONE && index.index.kind == IR_VALUE;
    }
    return sum;
}

static const pt_place *only_place(const study *all, const pt_context *context, ir_operand pointer)
{
    const pt_places places = study_places(all, context, pointer);
    return places.count == 1 && !places.at[0]->span.stride && !study_is_many(all, places.at[0]->region)
               ? places.at[0]
               : NULL;
}

static claim claim_parameter(study *all, const pt_context *context, ir_operand parameter)
{
    const ir_stmt *call = context->call;
    if (!call || graph_library(all->graph, call))
        return no_claim;
    const uint32_t position = study_primitive(all, call) == PRIMITIVE_START
                                  ? call->args.count - 1
                                  : (uint32_t)parameter.value->parameter;
    if (position >= call->args.count)
        return no_claim;
    if (!all->is_routine[context->function->id])
        return claim_of(all, context->caller, call->args.at[position]);
    claim own = {.kind = CLAIM_ARGUMENT, .routine = context->function};
    if (!handover_varies(all, context->caller, call->args.at[position], call)) {
        const pt_places places = study_places(all, context, parameter);
        own.source = places.count && !places.at[0]->region->is_outside ? (const void *)places.at[0] : context;
    }
    return own;
}

static claim claim_contents(study *all, const pt_context *context, const ir_ref *ref);

static bool names_object(ir_operand pointer, const ir_object *object)
{
    return pointer.kind == IR_ADDRESS && pointer.object == object;
}

/* What a statement puts into a local: a store's value, or something that a callee works out. */
static claim claim_stored(study *all, const pt_context *context, const ir_stmt *stmt, const ir_object *local)
{
    bool writes = stmt->dest.kind == IR_MEMORY && names_object(stmt->dest.ref->base, local);
    if (stmt->op == IR_CALL)
        VEC_EACH(argument, stmt->args)
            writes |= names_object(argument, local);
    if (writes)
        VEC_EACH(argument, stmt->args) {
            const claim stored = claim_of(all, context, argument);
            if (stored.kind == CLAIM_ARGUMENT || stored.kind == CLAIM_TICKET)
                return stored;
        }
    return no_claim;
}

static claim claim_local(study *all, const pt_context *context, const ir_object *local)
{
    claim *known = &study_context(all, context)
                        ->claims[context->function->values.count + all->model->local_indices[local->id]];
    if (known->kind == CLAIM_UNASKED) {
        *known = no_claim;
        VEC_EACH(stmt, context->function->stmts)
            if (known->kind == CLAIM_NONE)
                *known = claim_stored(all, context, stmt, local);
    }
    return *known;
}

static claim claim_contents(study *all, const pt_context *context, const ir_ref *ref)
{
    if (ref->base.kind == IR_ADDRESS && ref->base.object->storage == IR_LOCAL) {
        const claim stored = claim_local(all, context, ref->base.object);
        if (stored.kind != CLAIM_NONE)
            return stored;
    }
    return claim_address(all, context, ref->base, ref);
}

static claim claim_load(study *all, const pt_context *context, const ir_stmt *load)
{
    claim loaded = claim_contents(all, context, load->args.at[0].ref);
    if ((loaded.kind == CLAIM_NONE || loaded.source) && handover_takes(load))
        loaded = (claim){.kind = CLAIM_TICKET};
    if (load->dest.type.kind != IR_POINTER) {
        loaded.displacement = 0;
        return loaded.ranges || loaded.kind == CLAIM_MADE ? no_claim : loaded;
    }
    const pt_place *only = only_place(all, context, load->dest);
    if (only)
        loaded.source = only;
    loaded.ranges = false;
    return only && loaded.kind == CLAIM_MADE ? no_claim : loaded;
}

/* Constants, such as NULL or -1 for "none left", do not spoil a claim. */
static bool merge_choice(study *all, const pt_context *context, ir_operand choice, claim *merged)
{
    const ir_stmt *copy = choice.kind == IR_VALUE ? choice.value->definition : NULL;
    if (copy && copy->op == IR_COPY && copy->args.at[0].kind == IR_INT)
        return true;
    if (choice.kind == IR_INT ||
        (choice.kind == IR_VALUE && !choice.value->definition && choice.value->parameter < 0))
        return true;
    const claim chosen = claim_of(all, context, choice);
    if (merged->kind == CLAIM_NONE)
        *merged = chosen;
    /* A pool hands out what it has just made, or what was given back. */
    if (chosen.kind != merged->kind && chosen.kind >= CLAIM_TICKET && merged->kind >= CLAIM_TICKET) {
        *merged = (claim){.kind = CLAIM_TICKET};
        return true;
    }
    return chosen.kind != CLAIM_NONE && chosen.kind == merged->kind;
}

static claim claim_phi(study *all, const pt_context *context, const ir_stmt *phi)
{
    const ir_loop *loop = phi->block->loop;
    claim merged = no_claim;
    if (loop && loop->header == phi->block && loop->entry) {
        merged = claim_of(all, context, ir_phi_argument(phi, loop->entry));
        merged.ranges = true;
        merged.displacement = 0;
        return merged;
    }
    VEC_EACH(argument, phi->args)
        if (!merge_choice(all, context, argument, &merged))
            return no_claim;
    return merged;
}

static claim claim_call(study *all, const pt_context *context, const ir_stmt *call)
{
    const library_call *described = graph_library(all->graph, call);
    const pt_places results = study_places(all, context, call->dest);
    VEC_EACH(result, results)
        if (result->region->owner == context && result->region->allocation &&
            result->region->allocation->id == call->id)
            return (claim){.kind = CLAIM_MADE};
    if (described && described->returns_into >= 0)
        return claim_of(all, context, call->args.at[described->returns_into]);
    if (study_primitive(all, call) == PRIMITIVE_ATOMIC_WRITE)
        return (claim){.kind = CLAIM_TICKET};
    const pt_contexts callees = study_callees(all, context, call);
    claim merged = no_claim;
    VEC_EACH(callee, callees)
        VEC_EACH(block, callee->function->blocks) {
            const ir_stmt *last = ir_terminator(block);
            if (last->op == IR_RETURN && last->args.count &&
                !merge_choice(all, callee, last->args.at[0], &merged))
                return no_claim;
        }
    return merged;
}

static claim claim_arithmetic(study *all, const pt_context *context, const ir_stmt *stmt)
{
    const ir_operand last = VEC_LAST(stmt->args);
    const claim left = claim_of(all, context, stmt->args.at[0]);
    claim result = add_claims(left, stmt->args.count > 1 ? claim_of(all, context, last) : no_claim);
    const bool adds = stmt->op == IR_ADD || stmt->op == IR_SUB;
    /* A remainder is the same for several arguments, but a ring's slots are taken one at a time. */
    if ((stmt->op == IR_MOD || stmt->op == IR_AND) && result.kind == CLAIM_ARGUMENT)
        return no_claim;
    if (adds && last.kind == IR_INT && stmt->dest.type.kind == IR_INTEGER)
        result.displacement +=
            (uint64_t)(stmt->op == IR_ADD ? (int32_t)last.number : -(int64_t)(int32_t)last.number);
    else if (stmt->op == IR_MUL && last.kind == IR_INT)
        result.displacement *= (uint64_t)last.number;
    else if (adds && last.kind == IR_VALUE && left.kind != CLAIM_NONE)
        result.ranges = true;
    return result;
}

static claim claim_defined(study *all, const pt_context *context, ir_operand operand)
{
    const ir_stmt *stmt = operand.value->definition;
    if (!stmt)
        return operand.value->parameter >= 0 ? claim_parameter(all, context, operand) : no_claim;
    switch (stmt->op) {
    case IR_PHI:
        return claim_phi(all, context, stmt);
    case IR_CALL:
        return claim_call(all, context, stmt);
    case IR_ADDRESS_OF:
        return claim_address(all, context, stmt->args.at[0].ref->base, stmt->args.at[0].ref);
    case IR_COPY:
        return stmt->args.at[0].kind == IR_MEMORY ? claim_load(all, context, stmt)
                                                  : claim_of(all, context, stmt->args.at[0]);
    case IR_COMPARE:
    case IR_OPAQUE:
        return no_claim;
    default:
        return stmt->args.count ? claim_arithmetic(all, context, stmt) : no_claim;
    }
}

static claim claim_of(study *all, const pt_context *context, ir_operand operand)
{
    context_facts *facts = study_context(all, context);
    if (!facts->claims)
        facts->claims = ARENA_ARRAY(all->memory, claim,
                                    context->function->values.count +
                                        all->model->functions[context->function->id].local_count);
    if (operand.kind == IR_ADDRESS &&
        (operand.object->storage == IR_LOCAL || operand.object->is_thread_local))
        return (claim){.kind = CLAIM_MADE};
    if (operand.kind == IR_MEMORY)
        return claim_contents(all, context, operand.ref);
    if (operand.kind != IR_VALUE)
        return no_claim;
    claim *known = &facts->claims[operand.value->id];
    if (known->kind == CLAIM_UNASKED) {
        *known = no_claim; /* for a cycle */
        *known = claim_defined(all, context, operand);
    }
    return *known;
}
