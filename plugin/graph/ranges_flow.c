/* Control flow: joins keep a few alternatives apart, and a loop keeps those guesses that prove inductive. */
#include "graph/ranges_walk.h"

#include "ir/query.h"

enum { MOST_STEPS = 40000 };

/* One way into a block, or out of the function. */
typedef struct {
    const ir_edge *edge;
    isl_set *points;
    abstract_value value;
} arrival;

typedef VEC(arrival) arrivals;

typedef struct {
    walk *state;
    arrivals *entries; /* by block id */
    arrivals returns;
} flow;

/* A header's PHI is value + stride * counter, with the value that it has on entry. */
typedef struct {
    const ir_stmt *phi;
    abstract_value value;
    int64_t stride;
} loop_variable;

typedef struct {
    const ir_loop *loop;
    isl_set *entry;
    VEC(loop_variable) variables;
    loop_counters counters;
    /* What to go back to before each pass. */
    uint32_t access_count, recursion_count, comparison_count, return_count;
} loop_walk;

static bool same_member(abstract_value a, abstract_value b)
{
    return linear_equal(a.member.low, b.member.low) && linear_equal(a.member.high, b.member.high);
}

/* Joins */

/* The greatest number that divides the difference of any two values, or -1 if one is unknown. */
static int64_t common_stride(walk *state, const arrivals *ways)
{
    int64_t stride = 0;
    VEC_EACH(way, *ways) {
        const linear *difference = linear_add(state->memory, way.value.number, -1, ways->at[0].value.number);
        if (!difference)
            return -1;
        stride = linear_gcd(stride, linear_content(difference));
    }
    return stride;
}

/* A new dimension counts strides, which keeps pointers a whole number of elements apart. */
static const linear *join_numbers(walk *state, arrivals *ways)
{
    arena *memory = state->memory;
    const linear *first = ways->at[0].value.number;
    int64_t stride = common_stride(state, ways);
    if (stride <= 0)
        return stride == 0 ? first : NULL;
    const linear *rest = linear_add(memory, first, -stride, linear_divide(memory, first, stride));
    const linear *joined =
        linear_add(memory, rest, stride, walk_new_dimension(state, first, VEC_LAST(*ways).value.number));
    for (uint32_t i = 0; i < ways->count; i++)
        ways->at[i].points = points_where_zero(memory, ways->at[i].points,
                                               linear_add(memory, joined, -1, ways->at[i].value.number));
    return joined;
}

static abstract_value join_values(walk *state, arrivals *ways)
{
    abstract_value joined = ways->at[0].value;
    VEC_EACH(way, *ways) {
        joined.roots |= way.value.roots;
        joined.is_exact &= way.value.is_exact;
        joined.is_natural &= way.value.is_natural;
        if (!same_member(joined, way.value))
            joined.member = (byte_bounds){0};
    }
    joined.number = join_numbers(state, ways);
    return joined;
}

static isl_set *join_points(walk *state, const arrivals *ways)
{
    isl_set *points = ways->at[0].points;
    VEC_EACH(way, *ways)
        if (way_index > 0)
            points = points_unite(state->memory, points, way.points);
    return points;
}

static void enter_block(flow *paths, const ir_block *block)
{
    walk *state = paths->state;
    arrivals *ways = &paths->entries[block->id];
    VEC_EACH(phi, block->stmts) {
        if (phi->op != IR_PHI)
            break;
        for (uint32_t i = 0; i < ways->count; i++)
            ways->at[i].value = walk_operand(state, ir_phi_argument(phi, ways->at[i].edge));
        state->frame->values[phi->dest.value->id] = join_values(state, ways);
    }
    state->points = join_points(state, ways);
}

/* Blocks */

static void leave_block(flow *paths, const ir_block *block)
{
    walk *state = paths->state;
    const ir_stmt *last = ir_terminator(block);
    if (last->op == IR_RETURN) {
        abstract_value result =
            last->args.count > 0 ? walk_operand(state, last->args.at[0]) : (abstract_value){0};
        VEC_PUSH(state->memory, paths->returns, (arrival){NULL, state->points, result});
    }
    VEC_EACH(edge, block->successors) {
        if (graph_doomed(state->graph, edge->to))
            continue;
        isl_set *points =
            last->op == IR_BRANCH ? walk_condition(state, last, edge_index == 0) : state->points;
        VEC_PUSH(state->memory, paths->entries[edge->to->id], (arrival){.edge = edge, .points = points});
    }
}

static void walk_block(flow *paths, const ir_block *block)
{
    walk *state = paths->state;
    state->steps += block->stmts.count;
    state->failed |= state->steps > MOST_STEPS;
    VEC_EACH(stmt, block->stmts)
        if (stmt->op != IR_PHI && !state->failed)
            walk_statement(state, stmt);
    if (!state->failed)
        leave_block(paths, block);
}

static void walk_loop(flow *paths, const ir_loop *loop);

/* Walks the blocks of a loop after its header, or of the function, taking each inner loop as a whole. */
static void walk_region(flow *paths, const ir_blocks *blocks, const ir_loop *loop)
{
    VEC_EACH(block, *blocks) {
        if (paths->state->failed || paths->entries[block->id].count == 0 || (loop && block == loop->header))
            continue;
        if (block->loop == loop) {
            enter_block(paths, block);
            walk_block(paths, block);
        } else if (block->loop->header == block && block->loop->outer == loop) {
            walk_loop(paths, block->loop);
        }
    }
}

/* Loops */

static void forget_pass(flow *paths, const loop_walk *current)
{
    walk *state = paths->state;
    VEC_EACH(block, current->loop->blocks)
        paths->entries[block->id].count = 0;
    VEC_EACH(exit, current->loop->exits) {
        arrivals *ways = &paths->entries[exit->to->id];
        while (ways->count > 0 && ir_loop_contains(current->loop, VEC_LAST(*ways).edge->from))
            ways->count--;
    }
    state->accesses.count = current->access_count;
    state->recursions.count = current->recursion_count;
    state->comparisons.count = current->comparison_count;
    paths->returns.count = current->return_count;
    state->dimension_count = current->counters.first;
}

static bool has_counter(const loop_variable *variable)
{
    return variable->value.number && variable->stride != 0;
}

static void start_variables(walk *state, loop_walk *current)
{
    current->counters.count = 0;
    for (uint32_t i = 0; i < current->variables.count; i++) {
        loop_variable *variable = &current->variables.at[i];
        abstract_value value = variable->value;
        if (has_counter(variable)) {
            value.number = linear_add(state->memory, value.number, variable->stride,
                                      walk_new_dimension(state, NULL, NULL));
            state->failed |= !value.number;
            state->dimensions[state->dimension_count - 1].is_counter = true;
            current->counters.count += value.number != NULL;
        }
        state->frame->values[variable->phi->dest.value->id] = value;
    }
}

/* Returns the way back to the header, or NULL if there is none. */
static const arrival *walk_pass(flow *paths, loop_walk *current, const guesses *invariants)
{
    walk *state = paths->state;
    forget_pass(paths, current);
    start_variables(state, current);
    state->points = state->is_dry ? NULL : assume_guesses(state, invariants, current->entry);
    walk_block(paths, current->loop->header);
    walk_region(paths, &current->loop->blocks, current->loop);
    const arrivals *back = &paths->entries[current->loop->header->id];
    return back->count > 0 && !state->failed ? &back->at[0] : NULL;
}

/* Makes a variable general enough for what comes round the loop. False if it already was. */
static bool generalise(walk *state, loop_variable *variable, const arrival *back)
{
    abstract_value *value = &variable->value;
    abstract_value next = walk_operand(state, ir_phi_argument(variable->phi, back->edge));
    loop_variable before = *variable;
    const linear *distance = linear_add(state->memory, next.number, -1, value->number);
    value->roots |= next.roots;
    if (!same_member(*value, next))
        value->member = (byte_bounds){0};
    variable->stride = distance ? linear_gcd(variable->stride, linear_content(distance)) : 0;
    /* The member bounds a scan, which then needs no counter. */
    if (!distance || (value->member.low && variable->stride != 0))
        value->number = NULL;
    else if (value->is_exact)
        value->is_exact = walk_exact(state, back->points, next, variable->phi->dest.type) != NULL;
    return value->roots != before.value.roots || value->number != before.value.number ||
           value->is_exact != before.value.is_exact || value->member.low != before.value.member.low ||
           variable->stride != before.stride;
}

static bool generalise_all(walk *state, loop_walk *current, const arrival *back)
{
    bool changed = false;
    for (uint32_t i = 0; back && i < current->variables.count; i++)
        changed |= generalise(state, &current->variables.at[i], back);
    return changed;
}

static bool weaken_invariants(walk *state, const loop_walk *current, guesses *invariants, const arrival *back)
{
    const linear *next[LINEAR_DIMENSIONS];
    uint32_t count = 0;
    VEC_EACH(variable, current->variables) {
        if (!has_counter(&variable))
            continue;
        const linear *number = walk_operand(state, ir_phi_argument(variable.phi, back->edge)).number;
        next[count++] = linear_divide(
            state->memory, linear_add(state->memory, number, -1, variable.value.number), variable.stride);
    }
    return weaken_guesses(state, invariants, &current->counters, next, back->points);
}

/* False if a variable had to be generalised, which calls for new guesses. */
static bool prove_loop(flow *paths, loop_walk *current)
{
    walk *state = paths->state;
    guesses invariants =
        guess_invariants(state, &current->counters, current->comparison_count, current->entry);
    for (;;) {
        const arrival *back = walk_pass(paths, current, &invariants);
        if (generalise_all(state, current, back))
            return false;
        if (!back || !weaken_invariants(state, current, &invariants, back))
            return true;
    }
}

static void walk_loop(flow *paths, const ir_loop *loop)
{
    walk *state = paths->state;
    loop_walk current = {.loop = loop,
                         .entry = paths->entries[loop->header->id].at[0].points,
                         .counters.first = state->dimension_count,
                         .access_count = state->accesses.count,
                         .recursion_count = state->recursions.count,
                         .comparison_count = state->comparisons.count,
                         .return_count = paths->returns.count};
    VEC_EACH(phi, loop->header->stmts) {
        if (phi->op != IR_PHI)
            break;
        abstract_value value = walk_operand(state, ir_phi_argument(phi, loop->entry));
        value.is_exact = walk_exact(state, current.entry, value, phi->dest.type) != NULL;
        value.is_natural = false;
        VEC_PUSH(state->memory, current.variables, (loop_variable){phi, value, 0});
    }
    bool was_dry = state->is_dry;
    do {
        state->is_dry = true;
        while (generalise_all(state, &current, walk_pass(paths, &current, NULL)))
            continue;
        state->is_dry = was_dry;
    } while (!was_dry && !state->failed && !prove_loop(paths, &current));
}

/* Functions */

static bool is_regular(const ir_function *function)
{
    VEC_EACH(loop, function->loops)
        if (!loop->entry)
            return false;
    return !(function->traits & IR_IRREGULAR);
}

abstract_value walk_function(walk *state, const ir_function *function, const abstract_value *arguments)
{
    walk_frame frame = {function, state->frame,
                        ARENA_ARRAY(state->memory, abstract_value, function->values.count)};
    flow paths = {.state = state, .entries = ARENA_ARRAY(state->memory, arrivals, function->blocks.count)};
    VEC_EACH(parameter, function->parameters) {
        if (parameter.kind == IR_VALUE)
            frame.values[parameter.value->id] = arguments[parameter_index];
        else
            walk_escape(state, arguments[parameter_index].roots);
    }
    state->failed |= !is_regular(function);
    walk_frame *caller = state->frame;
    state->frame = &frame;
    VEC_PUSH(state->memory, paths.entries[0], (arrival){.points = state->points});
    walk_region(&paths, &function->blocks, NULL);
    state->frame = caller;
    if (paths.returns.count == 0 || state->failed)
        return (abstract_value){0};
    abstract_value result = join_values(state, &paths.returns);
    if (result.number)
        state->points = join_points(state, &paths.returns);
    return result;
}
