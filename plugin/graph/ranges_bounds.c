/* Finds linear bounds by induction over the recursion: a bound must hold of the function's own accesses,
   and the same bound for each recursive call must lie inside it. */
#include "graph/ranges_walk.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_SCALES = 4,
    SAMPLE_STEP = 16,
    LARGEST_MARGIN = 1 << 24 /* a larger constant comes from the range of a type, not from the program */
};

/* [the pointer itself +] the sum of of[p] * parameter p */
typedef struct {
    bool from_self;
    int64_t of[WALK_PARAMETERS];
    double looseness;
} candidate;

/* Pointers that recursive calls pass in each other's place, which share their bounds. */
typedef struct {
    walk *state;
    const linear *const *parameters;
    uint32_t count;
    parameter_mask members;
    int sign; /* 1 for the upper bound, -1 for the lower */
    VEC(candidate) candidates;
} group;

static bool has(parameter_mask mask, uint32_t parameter)
{
    return mask >> parameter & 1;
}

const linear *form_at(walk *state, linear_form form, const abstract_value *arguments, uint32_t count)
{
    const linear *sum = linear_constant(state->memory, form.constant);
    for (uint32_t i = 0; i < count; i++)
        sum = linear_add(state->memory, sum, form.coefficients[i], arguments[i].number);
    return sum;
}

static parameter_mask group_of(const walk *state, uint32_t parameter)
{
    parameter_mask members = 1U << parameter;
    for (parameter_mask before = 0; before != members;) {
        before = members;
        VEC_EACH(call, state->recursions)
            for (uint32_t i = 0; i < WALK_PARAMETERS; i++)
                if (call.arguments[i].roots != 0 && (call.arguments[i].roots | 1U << i) & members)
                    members |= call.arguments[i].roots | 1U << i;
    }
    return members;
}

/* Candidates */

static void add_candidate(group *pointers, candidate made)
{
    /* Judged where each parameter is well above the one before, as with (lo, hi) and (first, last). */
    uint32_t self = (uint32_t)__builtin_ctz(pointers->members);
    for (uint32_t i = 0; i < pointers->count; i++)
        made.looseness +=
            (double)(made.of[i] + (made.from_self && i == self)) * SAMPLE_STEP * (i + 1) * (i + 1);
    /* Of equals, a bound that the whole group shares is the tighter. */
    made.looseness = pointers->sign * made.looseness + made.from_self;
    VEC_PUSH(pointers->state->memory, pointers->candidates, made);
}

static void note_scale(int64_t *scales, int64_t scale)
{
    for (int i = 0; scale != 0 && i < MOST_SCALES; i++)
        if (scales[i] == 0 || scales[i] == llabs(scale)) {
            scales[i] = llabs(scale);
            return;
        }
}

static void note_scales(const group *pointers, int64_t *scales, const linear *address, parameter_mask roots)
{
    if (!address || !(roots & pointers->members))
        return;
    const linear *offset =
        linear_add(pointers->state->memory, address, -1, pointers->parameters[__builtin_ctz(roots)]);
    if (offset)
        note_scale(scales, linear_stride(offset));
}

static bool has_kind(const group *pointers, uint32_t parameter, ir_type_kind kind)
{
    return pointers->parameters[parameter] &&
           pointers->state->function->parameters.at[parameter].type.kind == kind;
}

static void add_scaled(group *pointers, uint32_t i, int64_t scale)
{
    candidate made = {.from_self = true};
    made.of[i] = scale;
    add_candidate(pointers, made);
    for (uint32_t j = 0; j < i; j++) {
        if (!has_kind(pointers, j, IR_INTEGER) || !has(pointers->state->steering, j))
            continue;
        for (int sign = -1; sign <= 1; sign += 2) {
            made.of[j] = sign * scale;
            add_candidate(pointers, made);
        }
        made.of[j] = 0;
    }
}

static void add_pointer_candidates(group *pointers, uint32_t i)
{
    candidate made = {0};
    made.of[i] = 1;
    if (has(pointers->members, i) && pointers->members != 1U << i)
        add_candidate(pointers, made);
    /* A buffer as long as the array between two other pointers. */
    for (uint32_t j = 0; j < i; j++)
        if (has(pointers->state->partners[j], i) && !has(pointers->members, j)) {
            candidate length = made;
            length.from_self = true;
            length.of[j] = -1;
            add_candidate(pointers, length);
        }
}

static int compare_candidates(const void *a, const void *b)
{
    double x = ((const candidate *)a)->looseness;
    double y = ((const candidate *)b)->looseness;
    return (x > y) - (x < y);
}

static void list_candidates(group *pointers)
{
    walk *state = pointers->state;
    int64_t scales[MOST_SCALES] = {0};
    VEC_EACH(call, state->recursions)
        for (uint32_t i = 0; i < pointers->count; i++)
            note_scales(pointers, scales, call.arguments[i].number, call.arguments[i].roots);
    VEC_EACH(access, state->accesses)
        note_scales(pointers, scales, access.bytes.high, access.roots);
    pointers->candidates.count = 0;
    add_candidate(pointers, (candidate){.from_self = true});
    for (uint32_t i = 0; i < pointers->count; i++) {
        if (has_kind(pointers, i, IR_POINTER))
            add_pointer_candidates(pointers, i);
        else if (has_kind(pointers, i, IR_INTEGER) && has(state->steering, i))
            for (int j = 0; j < MOST_SCALES && scales[j] != 0; j++)
                add_scaled(pointers, i, scales[j]);
    }
    qsort(pointers->candidates.at, pointers->candidates.count, sizeof(candidate), compare_candidates);
}

/* Proofs */

/* How far an address passes the candidate bound of one root. */
static const linear *excess(const group *pointers, const candidate *bound, uint32_t root,
                            const linear *address)
{
    arena *memory = pointers->state->memory;
    address = linear_add(memory, address, bound->from_self ? -1 : 0, pointers->parameters[root]);
    for (uint32_t i = 0; i < pointers->count; i++)
        address = linear_add(memory, address, -bound->of[i], pointers->parameters[i]);
    return linear_scale(memory, address, pointers->sign);
}

static bool holds_call(const group *pointers, const candidate *bound, const walk_recursion *call,
                       uint32_t position)
{
    walk *state = pointers->state;
    const abstract_value *argument = &call->arguments[position];
    const linear *inner = form_at(state, (linear_form){0, bound->of}, call->arguments, pointers->count);
    inner = linear_add(state->memory, inner, bound->from_self, argument->number);
    for (uint32_t root = 0; root < pointers->count; root++)
        if (has(argument->roots, root) &&
            !points_imply(call->points,
                          linear_scale(state->memory, excess(pointers, bound, root, inner), -1)))
            return false;
    return true;
}

static bool is_inductive(const group *pointers, const candidate *bound)
{
    VEC_EACH(call, pointers->state->recursions)
        for (uint32_t i = 0; i < pointers->count; i++)
            if (has(pointers->members, i) && !holds_call(pointers, bound, &call, i))
                return false;
    return true;
}

/* The least constant by which the candidate must be moved outwards to hold every access. */
static bool find_margin(const group *pointers, const candidate *bound, int64_t *margin)
{
    arena *memory = pointers->state->memory;
    *margin = -LARGEST_MARGIN;
    VEC_EACH(access, pointers->state->accesses)
        for (uint32_t root = 0; root < pointers->count; root++) {
            if (!has(access.roots & pointers->members, root))
                continue;
            const linear *over =
                excess(pointers, bound, root, pointers->sign > 0 ? access.bytes.high : access.bytes.low);
            if (!points_imply(access.points,
                              linear_offset(memory, linear_scale(memory, over, -1), *margin)) &&
                !points_raise_to_maximum(access.points, over, LARGEST_MARGIN, margin))
                return false;
        }
    return true;
}

static void publish(const group *pointers, const candidate *bound, int64_t margin, parameter_range *ranges)
{
    for (uint32_t i = 0; i < pointers->count; i++) {
        if (!has(pointers->members, i))
            continue;
        int64_t *coefficients = ARENA_ARRAY(pointers->state->graph->unit->memory, int64_t, pointers->count);
        for (uint32_t j = 0; j < pointers->count; j++)
            coefficients[j] = bound->of[j] + (j == i && bound->from_self);
        linear_form *form = pointers->sign > 0 ? &ranges[i].high : &ranges[i].low;
        *form = (linear_form){pointers->sign * margin, coefficients};
    }
}

static bool find_bound(group *pointers, int sign, parameter_range *ranges)
{
    double best = INFINITY;
    pointers->sign = sign;
    list_candidates(pointers);
    VEC_EACH(bound, pointers->candidates) {
        int64_t margin = 0;
        if (bound.looseness < best && is_inductive(pointers, &bound) &&
            find_margin(pointers, &bound, &margin) && bound.looseness + (double)margin < best) {
            best = bound.looseness + (double)margin;
            publish(pointers, &bound, margin, ranges);
        }
    }
    return best < INFINITY;
}

static void bound_group(group *pointers, parameter_range *ranges)
{
    bool reads = false;
    bool writes = false;
    bool known = true;
    VEC_EACH(access, pointers->state->accesses)
        if (access.roots & pointers->members) {
            reads |= access.reads;
            writes |= access.writes;
            known &= access.bytes.low && access.bytes.high;
        }
    bool bounded =
        !(reads || writes) || (known && find_bound(pointers, -1, ranges) && find_bound(pointers, 1, ranges));
    for (uint32_t i = 0; i < pointers->count; i++)
        if (has(pointers->members, i))
            ranges[i] = (parameter_range){reads, writes, bounded, ranges[i].low, ranges[i].high};
}

void bound_parameters(walk *state, const linear *const *parameters, parameter_range *ranges)
{
    uint32_t count = state->function->parameters.count;
    linear_form zero = {0, ARENA_ARRAY(state->graph->unit->memory, int64_t, count)};
    for (uint32_t i = 0; i < count; i++)
        ranges[i].low = ranges[i].high = zero;
    for (uint32_t i = 0; i < count; i++) {
        group pointers = {
            .state = state, .parameters = parameters, .count = count, .members = group_of(state, i)};
        if ((uint32_t)__builtin_ctz(pointers.members) == i)
            bound_group(&pointers, ranges);
    }
}
