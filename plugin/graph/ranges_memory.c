/* Loads, stores and calls. */
#include "graph/ranges_walk.h"

#include "ir/query.h"

enum { DEEPEST_CALL = 6 };

static void record(walk *state, walk_access access)
{
    if (access.roots == 0)
        return;
    state->steering |=
        walk_parameters_in(state, access.bytes.low) | walk_parameters_in(state, access.bytes.high);
    VEC_PUSH(state->memory, state->accesses, access);
}

void walk_escape(walk *state, parameter_mask roots)
{
    record(state, (walk_access){.points = state->points, .roots = roots, .reads = true, .writes = true});
}

static parameter_mask roots_of(walk *state, ir_operand operand)
{
    return operand.kind == IR_VALUE ? walk_operand(state, operand).roots : 0;
}

static parameter_mask argument_roots(walk *state, const ir_stmt *stmt)
{
    parameter_mask roots = 0;
    VEC_EACH(argument, stmt->args)
        roots |= roots_of(state, argument);
    return roots;
}

/* References */

static parameter_mask reference_roots(walk *state, const ir_ref *ref)
{
    parameter_mask roots = roots_of(state, ref->base);
    VEC_EACH(index, ref->indices)
        roots |= roots_of(state, index.index);
    return roots;
}

/* The position along one index. A 64-bit one may wrap, since the address wraps with it. */
static const linear *index_position(walk *state, const ir_index *index)
{
    const linear *number = index->index.type.bits == 64 ? walk_operand(state, index->index).number
                                                        : walk_exact_operand(state, index->index);
    return index->scale_by.kind == IR_NONE ? linear_offset(state->memory, number, -index->first) : NULL;
}

static bool has_length(const ir_index *index)
{
    return index->length > 0 && index->scale > 0 && index->scale_by.kind == IR_NONE;
}

static const linear *reference_address(walk *state, const ir_ref *ref, const ir_index *omitted)
{
    const linear *address = linear_offset(state->memory, walk_operand(state, ref->base).number, ref->offset);
    for (uint32_t i = 0; i < ref->indices.count; i++)
        if (&ref->indices.at[i] != omitted)
            address = linear_add(state->memory, address, ref->indices.at[i].scale,
                                 index_position(state, &ref->indices.at[i]));
    return address;
}

/* Bounds on the member around a reference. They are wider than it if the reference's place in it is lost. */
static byte_bounds enclosing_member(walk *state, const ir_ref *ref)
{
    const ir_index *inner = ref->indices.count > 0 ? &VEC_LAST(ref->indices) : NULL;
    if (inner && !(has_length(inner) && inner->length * inner->scale == ref->member_size))
        inner = NULL;
    const linear *start = reference_address(state, ref, inner);
    int64_t doubt = inner ? inner->scale - ref->size : ref->member_size;
    if (ref->size == ref->member_size)
        doubt = 0;
    return (byte_bounds){linear_offset(state->memory, start, doubt > 0 ? -doubt : 0),
                         linear_offset(state->memory, start, ref->member_size)};
}

static bool has_member(abstract_value value)
{
    return value.member.low && value.member.high;
}

static abstract_value address_of(walk *state, const ir_ref *ref)
{
    abstract_value base = walk_operand(state, ref->base);
    return (abstract_value){.number = reference_address(state, ref, NULL),
                            .is_exact = base.is_exact && ref->indices.count == 0,
                            .roots = reference_roots(state, ref),
                            .member = ref->member_size > 0 ? enclosing_member(state, ref) : base.member};
}

/* An index stays within its array: where it is known that narrows the points, and elsewhere it bounds the
   bytes. */
static void place_index(walk *state, const ir_index *index, walk_access *access)
{
    arena *memory = state->memory;
    const linear *least = index_position(state, index);
    const linear *greatest = least;
    if (has_length(index) && least && walk_exact_operand(state, index->index)) {
        access->points = points_where(memory, access->points, least);
        access->points =
            points_where(memory, access->points,
                         linear_offset(memory, linear_scale(memory, least, -1), index->length - 1));
    } else if (has_length(index)) {
        least = linear_constant(memory, 0);
        greatest = linear_constant(memory, index->length - 1);
    }
    access->bytes.low = linear_add(memory, access->bytes.low, index->scale, least);
    access->bytes.high = linear_add(memory, access->bytes.high, index->scale, greatest);
}

static void touch(walk *state, const ir_ref *ref, bool reads, bool writes)
{
    walk_access access = {state->points, reference_roots(state, ref), reads, writes, {0}};
    if (access.roots == 0)
        return;
    abstract_value base = walk_operand(state, ref->base);
    access.bytes.low = linear_offset(state->memory, base.number, ref->offset);
    access.bytes.high = ref->size < 0 ? NULL : linear_offset(state->memory, access.bytes.low, ref->size);
    for (uint32_t i = 0; i < ref->indices.count; i++)
        place_index(state, &ref->indices.at[i], &access);
    /* A fixed distance from a member may lead back to its structure; only a scan must stay inside. */
    if (has_member(base) &&
        !linear_is_constant(linear_add(state->memory, access.bytes.low, -1, base.member.low)))
        access.bytes = base.member;
    record(state, access);
}

/* Calls */

static const linear *library_length(walk *state, const ir_stmt *call, const library_access *access)
{
    if (access->extent == EXTENT_FIXED)
        return linear_constant(state->memory, access->bytes);
    if (access->extent == EXTENT_UNKNOWN || access->size < 0)
        return NULL;
    const linear *size = walk_exact_operand(state, call->args.at[access->size]);
    if (access->extent != EXTENT_SIZED || access->count < 0)
        return size;
    const linear *count = walk_exact_operand(state, call->args.at[access->count]);
    if (linear_is_constant(size))
        return linear_scale(state->memory, count, size->constant);
    return linear_is_constant(count) ? linear_scale(state->memory, size, count->constant) : NULL;
}

/* Whether it may keep a pointer, free it, or store it. */
static bool lets_pointers_escape(const library_call *library)
{
    return library->ends_in >= 0 || library->spells_pointers ||
           !(library->role == LIBRARY_COMPUTES || library->role == LIBRARY_ALLOCATES ||
             library->role == LIBRARY_OUTPUT || library->role == LIBRARY_INPUT);
}

static bool can_inline(const walk *state, const ir_function *callee)
{
    int depth = 0;
    for (const walk_frame *frame = state->frame; frame; frame = frame->caller, depth++)
        if (frame->function == callee)
            return false;
    return depth < DEEPEST_CALL;
}

/* Walks qsort's comparator on any element. False if the call is not of that kind. */
static bool follow_comparator(walk *state, const ir_stmt *call, const library_call *library)
{
    arena *memory = state->memory;
    ir_operand callback = call->args.at[library->callback];
    if (callback.kind != IR_FUNCTION || !ir_has_body(callback.function) ||
        callback.function->parameters.count != 2 || !can_inline(state, callback.function) ||
        library->accesses.count != 1 || library->accesses.at[0].count < 0 || call->args.count != 4)
        return false;
    const linear *count = walk_exact_operand(state, call->args.at[1]);
    const linear *size = walk_exact_operand(state, call->args.at[2]);
    if (!count || !linear_is_constant(size))
        return false;
    isl_set *before = state->points;
    abstract_value array = walk_operand(state, call->args.at[0]);
    abstract_value elements[2];
    for (int i = 0; i < 2; i++) {
        const linear *index =
            walk_between(state, linear_constant(memory, 0), linear_offset(memory, count, -1)).number;
        elements[i] = (abstract_value){.number = linear_add(memory, array.number, size->constant, index),
                                       .roots = array.roots};
    }
    walk_function(state, callback.function, elements);
    state->points = before;
    return true;
}

static abstract_value call_library(walk *state, const ir_stmt *call, const library_call *library)
{
    arena *memory = state->memory;
    if (lets_pointers_escape(library) || (library->callback >= 0 && !follow_comparator(state, call, library)))
        walk_escape(state, argument_roots(state, call));
    else if (library->stream >= 0)
        walk_escape(state, roots_of(state, call->args.at[library->stream]));
    VEC_EACH(access, library->accesses) {
        abstract_value start = walk_operand(state, call->args.at[access.argument]);
        if (start.roots == 0)
            continue;
        const linear *length = library_length(state, call, &access);
        walk_access made = {points_where(memory, state->points, linear_offset(memory, length, -1)),
                            start.roots,
                            access.reads,
                            access.writes,
                            {start.number, linear_add(memory, start.number, 1, length)}};
        if (access.extent == EXTENT_STRING && !made.bytes.high && has_member(start))
            made.bytes = start.member;
        record(state, made);
    }
    abstract_value result = {.is_natural = library->role == LIBRARY_RANDOM};
    if (library->returns_into >= 0)
        result.roots = roots_of(state, call->args.at[library->returns_into]);
    return result;
}

static bool passes_plainly(const ir_stmt *call, const ir_function *callee)
{
    if (call->args.count != callee->parameters.count || call->args.count > WALK_PARAMETERS)
        return false;
    VEC_EACH(parameter, callee->parameters) {
        ir_type given = call->args.at[parameter_index].type;
        if (parameter.kind == IR_VALUE &&
            (given.kind != parameter.type.kind || given.bits != parameter.type.bits ||
             given.is_signed != parameter.type.is_signed))
            return false;
    }
    return true;
}

/* A summary follows only the pointers that arrive in pointer parameters. */
static walk_recursion exact_arguments(walk *state, const ir_stmt *call)
{
    walk_recursion made = {.points = state->points};
    VEC_EACH(argument, call->args) {
        parameter_mask roots = roots_of(state, argument);
        made.arguments[argument_index] =
            (abstract_value){.number = walk_exact_operand(state, argument), .is_exact = true, .roots = roots};
        if (argument.type.kind != IR_POINTER)
            walk_escape(state, roots);
        else if (roots != 0)
            state->steering |= walk_parameters_in(state, made.arguments[argument_index].number);
    }
    return made;
}

static bool meets_assumptions(walk *state, const range_summary *summary, const abstract_value *arguments,
                              uint32_t count)
{
    VEC_EACH(form, summary->assumptions)
        if (!points_imply(state->points, form_at(state, form, arguments, count)))
            return false;
    VEC_EACH(multiple, summary->multiples) {
        const linear *number = form_at(state, multiple.form, arguments, count);
        if (!number || linear_content(number) % multiple.divisor != 0)
            return false;
    }
    return true;
}

static bool apply_summary(walk *state, const ir_stmt *call, const ir_function *callee)
{
    static const range_summary nothing_known;
    if (!state->summaries)
        return false;
    const range_summary **summary = &state->summaries[callee->id];
    if (!*summary)
        *summary = ranges_of_callee(state->graph, callee);
    if (!*summary)
        *summary = &nothing_known;
    walk_recursion made = exact_arguments(state, call);
    uint32_t count = call->args.count;
    if (!(*summary)->ranges || !(state->is_dry || meets_assumptions(state, *summary, made.arguments, count)))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const parameter_range *range = &(*summary)->ranges[i];
        walk_access access = {state->points, made.arguments[i].roots, range->reads, range->writes, {0}};
        if (range->bounded)
            access.bytes = (byte_bounds){form_at(state, range->low, made.arguments, count),
                                         form_at(state, range->high, made.arguments, count)};
        if (range->reads || range->writes)
            record(state, access);
    }
    return true;
}

static abstract_value call_inline(walk *state, const ir_stmt *call, const ir_function *callee)
{
    abstract_value arguments[WALK_PARAMETERS];
    VEC_EACH(argument, call->args)
        arguments[argument_index] = walk_operand(state, argument);
    isl_set *before = state->points;
    uint32_t dimension_count = state->dimension_count;
    uint32_t comparison_count = state->comparisons.count;
    abstract_value result = walk_function(state, callee, arguments);
    if (result.number && ir_result(call))
        return result;
    /* Nothing mentions the callee's dimensions any more. */
    state->points = before;
    state->dimension_count = dimension_count;
    state->comparisons.count = comparison_count;
    return (abstract_value){.roots = result.roots};
}

static abstract_value call_function(walk *state, const ir_stmt *call)
{
    const library_call *library = graph_library(state->graph, call);
    if (library)
        return call_library(state, call, library);
    const ir_function *callee = ir_callee(call);
    const function_summary *own = &state->graph->summaries[state->function->id];
    const function_summary *summary = callee ? &state->graph->summaries[callee->id] : own;
    abstract_value unknown = {.roots = argument_roots(state, call)};
    bool leads_back = callee && summary->component == own->component;
    if (callee && ir_has_body(callee) && passes_plainly(call, callee)) {
        if (callee == state->function) {
            VEC_PUSH(state->memory, state->recursions, exact_arguments(state, call));
            return unknown;
        }
        if (!leads_back && unknown.roots == 0 &&
            (callee->result.kind != IR_INTEGER || summary->effects & (EFFECT_LOOPS | EFFECT_RECURSES)))
            return unknown;
        if ((leads_back || !summary->is_recursive) && can_inline(state, callee))
            return call_inline(state, call, callee);
        if (!leads_back && summary->is_recursive && apply_summary(state, call, callee))
            return unknown;
    }
    state->failed |= leads_back;
    walk_escape(state, unknown.roots);
    return unknown;
}

static abstract_value result_of(walk *state, const ir_stmt *stmt)
{
    if (stmt->op == IR_ADDRESS_OF)
        return address_of(state, stmt->args.at[0].ref);
    VEC_EACH(argument, stmt->args)
        if (argument.kind == IR_MEMORY)
            touch(state, argument.ref, true, false);
    if (stmt->op == IR_CALL) {
        walk_escape(state, roots_of(state, stmt->chain));
        return call_function(state, stmt);
    }
    if (stmt->op == IR_OPAQUE) {
        walk_escape(state, argument_roots(state, stmt));
        VEC_EACH(argument, stmt->args)
            walk_escape(state, argument.kind == IR_MEMORY ? reference_roots(state, argument.ref) : 0);
    }
    return walk_compute(state, stmt);
}

void walk_statement(walk *state, const ir_stmt *stmt)
{
    abstract_value result = result_of(state, stmt);
    if (stmt->dest.kind == IR_VALUE) {
        state->frame->values[stmt->dest.value->id] = result;
    } else if (stmt->dest.kind == IR_MEMORY) {
        touch(state, stmt->dest.ref, stmt->dest.ref->is_partial, true);
        /* Once stored, a pointer can come back by any load. */
        walk_escape(state, result.roots);
    }
}
