/* Chooses the assumptions on a function's parameters, and weakens them until its recursive calls keep them.
 */
#include "graph/ranges_walk.h"

#include "ir/query.h"

#include <isl/ctx.h>
#include <isl/options.h>

enum { MOST_OPERATIONS = 4000000, LARGEST_BODY = 3000 };

/* Limits under which sums of a few parameters cannot wrap. */
#define LARGEST_ADDRESS ((int64_t)1 << 57)
#define LARGEST_LONG ((int64_t)1 << 48)
#define LARGEST_UNSIGNED ((int64_t)INT32_MAX)

/* constant + parameter `plus` - parameter `minus` >= 0. Either may be ABSENT. */
typedef struct {
    int plus, minus;
    int64_t constant;
    int64_t step; /* by which it is weakened */
    int slack;    /* how many more times */
    bool dropped;
} assumption;

enum { ABSENT = -1 };

typedef struct {
    walk state;
    isl_ctx *context;
    uint32_t count;
    abstract_value parameters[WALK_PARAMETERS];
    VEC(assumption) assumptions;
    /* For the second of two pointers into one array: the first, and the size of an element. */
    int starts[WALK_PARAMETERS];
    int64_t elements[WALK_PARAMETERS];
} analysis;

static ir_type type_of(const analysis *job, uint32_t parameter)
{
    ir_operand operand = job->state.function->parameters.at[parameter];
    return operand.kind == IR_VALUE && operand.type.bits <= 64 ? operand.type : (ir_type){.kind = IR_OTHER};
}

static const linear *assumption_at(analysis *job, const assumption *assumed, const abstract_value *arguments)
{
    arena *memory = job->state.memory;
    const linear *form = linear_constant(memory, assumed->constant);
    if (assumed->plus != ABSENT)
        form = linear_add(memory, form, 1, arguments[assumed->plus].number);
    return assumed->minus == ABSENT ? form : linear_add(memory, form, -1, arguments[assumed->minus].number);
}

static void declare_parameter(analysis *job, uint32_t i)
{
    walk *state = &job->state;
    arena *memory = state->memory;
    ir_type type = type_of(job, i);
    ir_operand operand = state->function->parameters.at[i];
    /* One that lives in memory may be a pointer whose address is taken. */
    bool may_point =
        type.kind == IR_POINTER || (operand.kind != IR_VALUE && operand.object->size == sizeof(void *));
    job->parameters[i] = (abstract_value){.is_exact = true, .roots = may_point ? 1U << i : 0};
    if (type.kind != IR_POINTER && type.kind != IR_INTEGER)
        return;
    const linear *number = walk_new_dimension(state, NULL, NULL);
    state->dimensions[state->dimension_count - 1].parameters = 1U << i;
    if (job->elements[i] > 1)
        number = linear_add(memory, job->parameters[job->starts[i]].number, job->elements[i], number);
    job->parameters[i].number = number;
    state->points = walk_within_type(state, state->points, number, type);
    if (type.kind == IR_POINTER) {
        state->points = points_where(memory, state->points, number);
        state->points = points_where(
            memory, state->points, linear_offset(memory, linear_scale(memory, number, -1), LARGEST_ADDRESS));
    }
}

static void walk_body(analysis *job, bool is_dry)
{
    walk *state = &job->state;
    state->is_dry = is_dry;
    state->points = is_dry ? NULL : points_all(state->memory, job->context);
    state->dimension_count = state->accesses.count = state->recursions.count = state->comparisons.count = 0;
    for (uint32_t i = 0; i < job->count; i++)
        declare_parameter(job, i);
    VEC_EACH(assumed, job->assumptions)
        if (!assumed.dropped)
            state->points =
                points_where(state->memory, state->points, assumption_at(job, &assumed, job->parameters));
    walk_function(state, state->function, job->parameters);
}

/* Choosing assumptions, from a dry walk */

static bool varies(const analysis *job, uint32_t parameter)
{
    VEC_EACH(call, job->state.recursions)
        if (!linear_equal(call.arguments[parameter].number, job->parameters[parameter].number))
            return true;
    return false;
}

/* Whether each call passes a part of it, such as a half. Unlike an offset, it then hardly starts at 0. */
static bool is_length(const analysis *job, uint32_t parameter)
{
    VEC_EACH(call, job->state.recursions) {
        const linear *part = call.arguments[parameter].number;
        if (!part || walk_parameters_in(&job->state, part) != 1U << parameter ||
            job->state.dimensions[linear_extent(part) - 1].divisor == 0)
            return false;
    }
    return job->state.recursions.count > 0;
}

/* The step in which recursive calls move two pointers. */
static int64_t element_size(analysis *job, uint32_t first, uint32_t second)
{
    const uint32_t both[] = {first, second};
    int64_t size = 0;
    VEC_EACH(call, job->state.recursions)
        for (int i = 0; i < 2; i++) {
            const linear *moved = call.arguments[both[i]].number;
            if (!moved)
                return 1;
            linear offset = *moved;
            for (int j = 0; j < 2; j++)
                offset.of[linear_extent(job->parameters[both[j]].number) - 1] = 0;
            size = linear_gcd(size, linear_content(&offset));
        }
    return size > 0 ? size : 1;
}

static void assume(analysis *job, int plus, int minus, int64_t constant, int64_t step, int slack)
{
    VEC_PUSH(job->state.memory, job->assumptions, (assumption){plus, minus, constant, step, slack, false});
}

/* Two parameters that are compared, and that both vary, are the ends of a range. */
static bool pair_up(analysis *job, uint32_t first, uint32_t second)
{
    ir_type_kind kind = type_of(job, first).kind;
    if (!(job->state.partners[first] >> second & 1) || kind != type_of(job, second).kind ||
        !varies(job, first) || !varies(job, second))
        return false;
    job->state.steering |= 1U << first | 1U << second;
    if (kind == IR_POINTER) {
        job->starts[second] = (int)first;
        job->elements[second] = element_size(job, first, second);
    }
    /* The range is not empty; or may be; or its ends, if both are included, may have crossed. */
    int64_t step = kind == IR_POINTER ? job->elements[second] : 1;
    assume(job, (int)second, (int)first, -step, step, 2);
    return true;
}

/* Whether each call that changes it adds one, as a search does to its depth. */
static bool counts_up(analysis *job, uint32_t parameter)
{
    const linear *own = job->parameters[parameter].number;
    VEC_EACH(call, job->state.recursions)
        if (!linear_equal(call.arguments[parameter].number, own) &&
            !linear_equal(call.arguments[parameter].number, linear_offset(job->state.memory, own, 1)))
            return false;
    return varies(job, parameter);
}

/* A depth does not pass the fixed limit that it is compared with. */
static void limit_depth(analysis *job, uint32_t depth, uint32_t limit)
{
    const parameter_mask *partners = job->state.partners;
    if (!((partners[depth] >> limit | partners[limit] >> depth) & 1) ||
        type_of(job, depth).kind != IR_INTEGER || type_of(job, limit).kind != IR_INTEGER ||
        !counts_up(job, depth) || varies(job, limit))
        return;
    job->state.steering |= 1U << depth | 1U << limit;
    assume(job, (int)limit, (int)depth, 0, 1, 1);
}

static void choose_assumptions(analysis *job)
{
    for (uint32_t i = 0; i < job->count; i++)
        for (uint32_t j = 0; j < job->count; j++)
            limit_depth(job, i, j);
    parameter_mask lower_ends = 0;
    parameter_mask upper_ends = 0;
    for (uint32_t i = 0; i < job->count; i++)
        for (uint32_t j = i + 1; j < job->count; j++)
            if (!((lower_ends | upper_ends) & (1U << i | 1U << j)) && pair_up(job, i, j)) {
                lower_ends |= 1U << i;
                upper_ends |= 1U << j;
            }
    for (uint32_t i = 0; i < job->count; i++) {
        ir_type type = type_of(job, i);
        if (type.kind != IR_INTEGER || !(job->state.steering >> i & 1))
            continue;
        if (!((lower_ends | upper_ends) >> i & 1) && is_length(job, i))
            assume(job, (int)i, ABSENT, -1, 1, 2);
        else if (type.is_signed && !(upper_ends >> i & 1))
            assume(job, (int)i, ABSENT, 0, 1, 1);
        if (!(lower_ends >> i & 1) && (type.bits == 64 || (type.bits == 32 && !type.is_signed)))
            assume(job, ABSENT, (int)i, type.bits == 64 ? LARGEST_LONG : LARGEST_UNSIGNED, 0, 0);
    }
}

/* Induction */

static bool calls_keep(analysis *job, const assumption *assumed)
{
    VEC_EACH(call, job->state.recursions)
        if (!points_imply(call.points, assumption_at(job, assumed, call.arguments)))
            return false;
    return true;
}

static bool calls_keep_whole_elements(analysis *job, uint32_t second)
{
    VEC_EACH(call, job->state.recursions) {
        const linear *length = linear_add(job->state.memory, call.arguments[second].number, -1,
                                          call.arguments[job->starts[second]].number);
        if (!length || linear_content(length) % job->elements[second] != 0)
            return false;
    }
    return true;
}

/* False if the recursive calls keep them all. */
static bool weaken_assumptions(analysis *job)
{
    bool changed = false;
    for (uint32_t i = 0; i < job->assumptions.count; i++) {
        assumption *assumed = &job->assumptions.at[i];
        if (assumed->dropped || calls_keep(job, assumed))
            continue;
        do {
            assumed->dropped = assumed->slack-- == 0;
            assumed->constant += assumed->step;
        } while (!assumed->dropped && !calls_keep(job, assumed));
        changed = true;
    }
    for (uint32_t i = 0; i < job->count; i++)
        if (job->elements[i] > 1 && !calls_keep_whole_elements(job, i)) {
            job->elements[i] = 1;
            changed = true;
        }
    return changed;
}

static linear_form published(const analysis *job, assumption assumed)
{
    int64_t *coefficients = ARENA_ARRAY(job->state.graph->unit->memory, int64_t, job->count);
    if (assumed.plus != ABSENT)
        coefficients[assumed.plus] = 1;
    if (assumed.minus != ABSENT)
        coefficients[assumed.minus] = -1;
    return (linear_form){assumed.constant, coefficients};
}

static const range_summary *summarise(analysis *job)
{
    arena *lasting = job->state.graph->unit->memory;
    const linear *numbers[WALK_PARAMETERS];
    for (uint32_t i = 0; i < job->count; i++)
        numbers[i] = job->parameters[i].number;
    parameter_range *ranges = ARENA_ARRAY(lasting, parameter_range, job->count + 1);
    bound_parameters(&job->state, numbers, ranges);
    range_summary *summary = ARENA_NEW(lasting, range_summary);
    summary->ranges = ranges;
    bool needs_assumptions = false;
    for (uint32_t i = 0; i < job->count; i++)
        needs_assumptions |= ranges[i].bounded && (ranges[i].reads || ranges[i].writes);
    if (!needs_assumptions)
        return summary;
    VEC_EACH(assumed, job->assumptions)
        if (!assumed.dropped)
            VEC_PUSH(lasting, summary->assumptions, published(job, assumed));
    for (uint32_t i = 0; i < job->count; i++)
        if (job->elements[i] > 1)
            VEC_PUSH(lasting, summary->multiples,
                     (range_multiple){published(job, (assumption){.plus = (int)i, .minus = job->starts[i]}),
                                      job->elements[i]});
    return summary;
}

static const range_summary *analyse(analysis *job)
{
    walk_body(job, true);
    /* With no access there is nothing to prove. */
    if (!job->state.failed && job->state.accesses.count > 0) {
        choose_assumptions(job);
        do
            walk_body(job, false);
        while (!job->state.failed && weaken_assumptions(job));
    }
    const range_summary *summary = job->state.failed ? NULL : summarise(job);
    return isl_ctx_last_error(job->context) == isl_error_none ? summary : NULL;
}

static const range_summary *find_ranges(const unit_graph *graph, const ir_function *function,
                                        bool follows_others)
{
    if (function->blocks.count == 0 || function->parameters.count > WALK_PARAMETERS ||
        function->stmts.count > LARGEST_BODY)
        return NULL;
    analysis job = {.state = {.memory = arena_new(), .graph = graph, .function = function},
                    .context = isl_ctx_alloc(),
                    .count = function->parameters.count};
    if (follows_others)
        job.state.summaries =
            ARENA_ARRAY(job.state.memory, const range_summary *, graph->unit->functions.count);
    isl_options_set_on_error(job.context, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(job.context, MOST_OPERATIONS);
    const range_summary *summary = analyse(&job);
    arena_free(job.state.memory);
    isl_ctx_free(job.context);
    return summary;
}

const range_summary *ranges_of(const unit_graph *graph, const ir_function *function)
{
    return find_ranges(graph, function, true);
}

const range_summary *ranges_of_callee(const unit_graph *graph, const ir_function *function)
{
    return find_ranges(graph, function, false);
}
