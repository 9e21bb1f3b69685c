#include "graph/extents.h"

#include "ir/query.h"

#include <string.h>

static const term *argument_number(const site_facts *facts, occurrence at, int position)
{
    return symbolic_number(facts->symbols, at.context, at.stmt->args.at[position], at.stmt->block);
}

static const term *library_size(const site_facts *facts, occurrence at, const library_access *touch)
{
    if (touch->extent == EXTENT_FIXED)
        return term_constant(facts->pool, touch->bytes);
    if (touch->extent == EXTENT_UNKNOWN || touch->size < 0)
        return term_any(facts->pool);
    const term *size = argument_number(facts, at, touch->size);
    if (touch->extent == EXTENT_SIZED && touch->count >= 0)
        size = term_binary(facts->pool, PAR_MUL, size, argument_number(facts, at, touch->count));
    return size;
}

const term *extent_base(const site_facts *facts, root origin)
{
    const ir_stmt *definition = origin.pointer.kind == IR_VALUE ? origin.pointer.value->definition : NULL;
    const ir_block *block = definition ? definition->block : origin.context->function->blocks.at[0];
    return symbolic_modular(facts->symbols, origin.context, origin.pointer, block);
}

/* The size of the whole object at a root, if the root is a variable or was allocated in plain sight. */
static const term *object_size(const site_facts *facts, root origin)
{
    if (origin.pointer.kind == IR_ADDRESS) {
        const ir_object *object = origin.pointer.object;
        bool certain = object->size > 0 && !object->may_be_aliased && object->storage != IR_IMPORTED;
        return certain ? term_constant(facts->pool, object->size) : NULL;
    }
    const library_call *maker = root_maker(facts->tree, origin);
    if (!maker || maker->role != LIBRARY_ALLOCATES || origin.context->parent)
        return NULL;
    occurrence at = {origin.context, origin.pointer.value->definition};
    const char *symbol = ir_callee(at.stmt)->symbol;
    if (strcmp(symbol, "calloc") == 0)
        return term_binary(facts->pool, PAR_MUL, argument_number(facts, at, 0),
                           argument_number(facts, at, 1));
    bool sized_by_first = strcmp(symbol, "malloc") == 0 || !maker->disposer || strncmp(symbol, "_Zn", 3) == 0;
    return sized_by_first ? argument_number(facts, at, 0) : NULL;
}

static const term *form_value(const site_facts *facts, const frame *recursion, linear_form form)
{
    occurrence call = {recursion->parent, recursion->call};
    const term *value = term_constant(facts->pool, form.constant);
    for (uint32_t p = 0; p < recursion->function->parameters.count; p++)
        if (form.coefficients[p])
            value = term_binary(
                facts->pool, PAR_ADD, value,
                term_scale(facts->pool, argument_number(facts, call, (int)p), form.coefficients[p]));
    return value;
}

const range_summary *extent_ranges(const unit_graph *graph, const ir_function *function)
{
    function_summary *summary = &graph->summaries[function->id];
    if (!summary->ranges_sought)
        summary->ranges = ranges_of(graph, function);
    summary->ranges_sought = true;
    return summary->ranges;
}

const term *extent_assuming(const site_facts *facts, const frame *recursion, const term *value)
{
    const range_summary *summary = extent_ranges(facts->area->graph, recursion->function);
    term_pool *pool = facts->pool;
    VEC_EACH(assumption, summary->assumptions)
        value = term_if_fits(facts->pool, value, form_value(facts, recursion, assumption),
                             ir_integer_type(64, false));
    VEC_EACH(multiple, summary->multiples) {
        const term *rest = term_binary(pool, PAR_MOD, form_value(facts, recursion, multiple.form),
                                       term_constant(pool, multiple.divisor));
        value = term_if_fits(pool, value, term_scale(pool, term_binary(pool, PAR_MUL, rest, rest), -1),
                             ir_integer_type(64, false));
    }
    return value;
}

static bool recursion_extent(const site_facts *facts, root origin, span *extent)
{
    term_pool *pool = facts->pool;
    const range_summary *summary =
        origin.recursion ? extent_ranges(facts->area->graph, origin.recursion->function) : NULL;
    if (!summary || !summary->ranges[origin.parameter].bounded)
        return false;
    const parameter_range *range = &summary->ranges[origin.parameter];
    extent->address = form_value(facts, origin.recursion, range->low);
    extent->size =
        term_binary(pool, PAR_SUB, form_value(facts, origin.recursion, range->high), extent->address);
    extent->size = term_binary(pool, PAR_MAX, extent->size, term_constant(pool, 0));
    extent->address = extent_assuming(facts, origin.recursion, extent->address);
    return span_bounded(*extent);
}

/* A scan that starts in an array member stays inside it, though memcpy and its kin need not. */
static void stay_in_member(const site_facts *facts, site_access *made)
{
    term_pool *pool = facts->pool;
    occurrence taking = made->origin.member;
    if (!taking.stmt || made->vouched || (made->touch && made->touch->extent == EXTENT_SIZED))
        return;
    const ir_ref *member = taking.stmt->args.at[0].ref;
    const term *start = symbolic_address(facts->symbols, taking.context, member, taking.stmt->block, NULL);
    const term *end = term_offset(pool, start, member->member_size);
    span inside = made->bytes;
    if (made->ref)
        inside.address =
            term_binary(pool, PAR_AT_MOST, inside.address, term_offset(pool, end, -made->ref->size));
    else
        inside.size = term_binary(pool, PAR_SUB, end, inside.address);
    if (span_bounded(inside)) {
        made->bytes = inside;
        made->assumed = true;
    }
}

/* Falls back on the rule that an access stays inside its object. */
static void enclose(const site_facts *facts, site_access *made)
{
    term_pool *pool = facts->pool;
    span whole;
    if (!recursion_extent(facts, made->origin, &whole)) {
        whole.size = object_size(facts, made->origin);
        whole.address = whole.size ? extent_base(facts, made->origin) : NULL;
        if (!whole.size || !span_bounded(whole))
            return;
    }
    int64_t size = 0;
    if (made->origin.recursion || !term_is_constant(made->bytes.size, &size)) {
        made->bytes = whole;
    } else {
        const term *last = term_offset(pool, term_binary(pool, PAR_ADD, whole.address, whole.size), -size);
        made->bytes.address = term_binary(
            pool, PAR_AT_MOST, term_binary(pool, PAR_AT_LEAST, made->bytes.address, whole.address), last);
    }
    made->assumed = true;
}

void extent_find(const site_facts *facts, site_access *made)
{
    term_pool *pool = facts->pool;
    const ir_block *block = made->at.stmt->block;
    if (made->ref) {
        made->bytes.address =
            symbolic_address(facts->symbols, made->at.context, made->ref, block, &made->assumed);
        made->bytes.size = made->ref->size < 0 ? term_any(pool) : term_constant(pool, made->ref->size);
        made->indexed = made->assumed && span_bounded(made->bytes);
    } else {
        made->bytes.address =
            symbolic_modular(facts->symbols, made->at.context, made->at.stmt->args.at[made->position], block);
        made->bytes.size = made->touch     ? library_size(facts, made->at, made->touch)
                           : made->vouched ? term_constant(pool, 1)
                                           : term_any(pool);
    }
    if (!span_bounded(made->bytes))
        stay_in_member(facts, made);
    if (!term_bounded(made->bytes.address))
        made->unbounded = made->bytes.address;
    if (!span_bounded(made->bytes))
        enclose(facts, made);
}
