/* Arithmetic and conditions. Wrapping arithmetic is done modulo the type, and proved exact only where it
   matters: in a comparison, a division or a widening. */
#include "graph/ranges_walk.h"

#include "ir/query.h"

enum { DEEPEST_CONDITION = 4, WIDEST_PROOF = 62 };

parameter_mask walk_parameters_in(const walk *state, const linear *a)
{
    parameter_mask found = 0;
    for (uint32_t i = 0; a && i < state->dimension_count; i++)
        if (a->of[i] != 0)
            found |= state->dimensions[i].parameters;
    return found;
}

static bool has_counter(const walk *state, const linear *a)
{
    for (uint32_t i = 0; a && i < state->dimension_count; i++)
        if (a->of[i] != 0 && state->dimensions[i].is_counter)
            return true;
    return false;
}

const linear *walk_new_dimension(walk *state, const linear *a, const linear *b)
{
    if (state->dimension_count == LINEAR_DIMENSIONS)
        return NULL;
    state->dimensions[state->dimension_count] =
        (walk_dimension){.parameters = walk_parameters_in(state, a) | walk_parameters_in(state, b),
                         .is_counter = has_counter(state, a) || has_counter(state, b)};
    return linear_dimension(state->memory, state->dimension_count++);
}

/* Types. A pointer counts as signed, since no address in use reaches 2^62. */

static bool is_tracked(ir_type type)
{
    return type.kind == IR_POINTER || (type.kind == IR_INTEGER && type.bits <= 64);
}

static bool is_signed(ir_type type)
{
    return type.kind == IR_POINTER || type.is_signed;
}

static int value_bits(ir_type type)
{
    return type.bits - is_signed(type);
}

/* These two stop short of the ends of a 64-bit type. */
static int64_t type_greatest(ir_type type)
{
    return ((int64_t)1 << (value_bits(type) < WIDEST_PROOF ? value_bits(type) : WIDEST_PROOF)) - 1;
}

static int64_t type_least(ir_type type)
{
    return is_signed(type) ? -type_greatest(type) - 1 : 0;
}

static const linear *shortfall(walk *state, const linear *a, int64_t limit)
{
    return linear_offset(state->memory, linear_scale(state->memory, a, -1), limit);
}

isl_set *walk_within_type(walk *state, isl_set *points, const linear *number, ir_type type)
{
    bool is_narrow = value_bits(type) <= WIDEST_PROOF;
    if (is_narrow || !is_signed(type))
        points = points_where(state->memory, points, linear_offset(state->memory, number, -type_least(type)));
    return is_narrow ? points_where(state->memory, points, shortfall(state, number, type_greatest(type)))
                     : points;
}

abstract_value walk_operand(walk *state, ir_operand operand)
{
    if (operand.kind == IR_VALUE)
        return state->frame->values[operand.value->id];
    if (operand.kind != IR_INT || operand.type.kind != IR_INTEGER || !is_tracked(operand.type))
        return (abstract_value){0};
    return (abstract_value){.number = linear_constant(state->memory, operand.number),
                            .is_exact = operand.number >= 0 || is_signed(operand.type),
                            .is_natural = operand.number >= 0};
}

const linear *walk_exact(walk *state, isl_set *points, abstract_value value, ir_type type)
{
    const linear *number = value.number;
    if (!number || value.is_exact || state->is_dry)
        return number;
    return points_imply(points, linear_offset(state->memory, number, -type_least(type))) &&
                   points_imply(points, shortfall(state, number, type_greatest(type)))
               ? number
               : NULL;
}

const linear *walk_exact_operand(walk *state, ir_operand operand)
{
    return walk_exact(state, state->points, walk_operand(state, operand), operand.type);
}

static bool is_natural(walk *state, ir_operand operand)
{
    abstract_value value = walk_operand(state, operand);
    return !is_signed(operand.type) || value.is_natural ||
           points_imply(state->points, walk_exact_operand(state, operand));
}

static void assume(walk *state, const linear *a)
{
    state->points = points_where(state->memory, state->points, a);
}

static abstract_value exactly(const linear *number)
{
    return (abstract_value){.number = number, .is_exact = true};
}

abstract_value walk_between(walk *state, const linear *least, const linear *greatest)
{
    const linear *number = least && greatest ? walk_new_dimension(state, least, greatest) : NULL;
    assume(state, linear_add(state->memory, number, -1, least));
    assume(state, linear_add(state->memory, greatest, -1, number));
    return exactly(number);
}

/* Conditions */

static void note_comparison(walk *state, const linear *difference)
{
    parameter_mask involved = walk_parameters_in(state, difference);
    VEC_PUSH(state->memory, state->comparisons, difference);
    if (has_counter(state, difference)) {
        state->steering |= involved;
    } else if (__builtin_popcount(involved) == 2) {
        state->partners[__builtin_ctz(involved)] |= involved & (involved - 1);
    }
}

static isl_set *where_related(walk *state, isl_set *points, const linear *difference, ir_relation relation)
{
    arena *memory = state->memory;
    switch (relation) {
    case IR_EQ:
        return points_where_zero(memory, points, difference);
    case IR_NE:
        return points_unite(memory, points_where(memory, points, shortfall(state, difference, -1)),
                            points_where(memory, points, linear_offset(memory, difference, -1)));
    case IR_LT:
    case IR_LE:
        return points_where(memory, points, shortfall(state, difference, relation == IR_LT ? -1 : 0));
    case IR_GT:
    case IR_GE:
        return points_where(memory, points, linear_offset(memory, difference, relation == IR_GT ? -1 : 0));
    default:
        return points;
    }
}

static isl_set *where_true(walk *state, isl_set *points, ir_operand flag, bool outcome, int depth);

static isl_set *where_tested(walk *state, isl_set *points, const ir_stmt *test, bool outcome, int depth)
{
    ir_operand left = test->args.at[0];
    ir_operand right = test->args.at[1];
    if (!is_tracked(left.type) || test->relation == IR_UNORDERED)
        return points;
    ir_relation relation = outcome ? test->relation : ir_negated(test->relation);
    if (left.type.bits == 1 && right.kind == IR_INT && (relation == IR_EQ || relation == IR_NE))
        return where_true(state, points, left, (relation == IR_EQ) == (right.number != 0), depth);
    abstract_value a = walk_operand(state, left);
    abstract_value b = walk_operand(state, right);
    if (!a.number || !b.number)
        return points;
    const linear *difference = linear_add(state->memory, walk_exact(state, state->points, a, left.type), -1,
                                          walk_exact(state, state->points, b, right.type));
    if (difference && state->is_dry && outcome)
        note_comparison(state, difference);
    return difference ? where_related(state, points, difference, relation) : points;
}

static isl_set *where_true(walk *state, isl_set *points, ir_operand flag, bool outcome, int depth)
{
    const ir_stmt *source = flag.kind == IR_VALUE ? flag.value->definition : NULL;
    if (!source || flag.type.bits != 1 || depth == DEEPEST_CONDITION)
        return points;
    if (source->op == IR_COMPARE)
        return where_tested(state, points, source, outcome, depth + 1);
    if (source->op == IR_NOT || source->op == IR_COPY)
        return where_true(state, points, source->args.at[0], outcome == (source->op == IR_COPY), depth + 1);
    if (source->op != IR_AND && source->op != IR_OR)
        return points;
    isl_set *first = where_true(state, points, source->args.at[0], outcome, depth + 1);
    if (outcome == (source->op == IR_AND))
        return where_true(state, first, source->args.at[1], outcome, depth + 1);
    return points_unite(state->memory, first,
                        where_true(state, points, source->args.at[1], outcome, depth + 1));
}

isl_set *walk_condition(walk *state, const ir_stmt *test, bool outcome)
{
    return where_tested(state, state->points, test, outcome, 0);
}

/* Operators */

static abstract_value copy(walk *state, const ir_stmt *stmt)
{
    return walk_operand(state, stmt->args.at[0]);
}

static abstract_value convert(walk *state, const ir_stmt *stmt)
{
    ir_type from = stmt->args.at[0].type;
    ir_type to = stmt->dest.type;
    abstract_value value = copy(state, stmt);
    /* What is converted to or from a pointer may be no address at all. */
    if (!is_tracked(from) || from.kind != to.kind)
        return (abstract_value){0};
    if (from.bits == 1 && !from.is_signed && to.bits > 1 && !value.number)
        return walk_between(state, linear_constant(state->memory, 0), linear_constant(state->memory, 1));
    if (to.bits > from.bits) {
        value.number = walk_exact_operand(state, stmt->args.at[0]);
        value.is_exact = true;
    }
    bool holds_naturals = value_bits(to) >= value_bits(from);
    value.is_natural = holds_naturals && (value.is_natural || !is_signed(from));
    value.is_exact &= holds_naturals && (is_signed(to) || value.is_natural);
    return value;
}

/* GCC writes x - 1 as x + 0xffffffff, so a constant in wrapping arithmetic is taken as signed. */
static abstract_value term_of(walk *state, ir_operand operand)
{
    if (operand.kind == IR_INT && !is_signed(operand.type) && operand.type.bits > 1 &&
        operand.type.bits < WIDEST_PROOF && operand.number > type_greatest(operand.type) / 2)
        return (abstract_value){
            .number = linear_constant(state->memory, operand.number - type_greatest(operand.type) - 1)};
    return walk_operand(state, operand);
}

static bool cannot_wrap(const ir_stmt *stmt)
{
    return stmt->dest.type.kind == IR_INTEGER && stmt->dest.type.is_signed && !stmt->dest.type.wraps;
}

static abstract_value add(walk *state, const ir_stmt *stmt)
{
    abstract_value a = term_of(state, stmt->args.at[0]);
    abstract_value b = term_of(state, stmt->args.at[1]);
    abstract_value sum = {.number =
                              linear_add(state->memory, a.number, stmt->op == IR_ADD ? 1 : -1, b.number),
                          .is_exact = cannot_wrap(stmt) && a.is_exact && b.is_exact};
    if (stmt->dest.type.kind == IR_POINTER) {
        sum.is_exact = a.is_exact && stmt->args.at[1].kind == IR_INT && stmt->args.at[1].type.bits == 64 &&
                       stmt->args.at[1].number == (int32_t)stmt->args.at[1].number;
        sum.member = a.member;
    }
    return sum;
}

static abstract_value multiply(walk *state, const ir_stmt *stmt)
{
    abstract_value a = term_of(state, stmt->args.at[0]);
    abstract_value b = term_of(state, stmt->args.at[1]);
    const linear *product = NULL;
    if (linear_is_constant(b.number))
        product = linear_scale(state->memory, a.number, b.number->constant);
    else if (linear_is_constant(a.number))
        product = linear_scale(state->memory, b.number, a.number->constant);
    return (abstract_value){.number = product, .is_exact = cannot_wrap(stmt) && a.is_exact && b.is_exact};
}

static abstract_value negate(walk *state, const ir_stmt *stmt)
{
    abstract_value a = copy(state, stmt);
    return (abstract_value){.number = shortfall(state, a.number, stmt->op == IR_NOT ? -1 : 0),
                            .is_exact = cannot_wrap(stmt) && a.is_exact};
}

static const linear *quotient_dimension(walk *state, const linear *dividend, int64_t divisor, bool truncates)
{
    for (uint32_t i = 0; i < state->dimension_count; i++) {
        const walk_dimension *known = &state->dimensions[i];
        if (known->divisor == divisor && known->truncates == truncates &&
            linear_equal(known->dividend, dividend))
            return linear_dimension(state->memory, i);
    }
    const linear *result = walk_new_dimension(state, dividend, NULL);
    if (result) {
        walk_dimension *made = &state->dimensions[state->dimension_count - 1];
        made->dividend = dividend;
        made->divisor = divisor;
        made->truncates = truncates;
    }
    return result;
}

static isl_set *where_below(walk *state, isl_set *points, const linear *rest, int64_t divisor)
{
    return points_where(state->memory, points_where(state->memory, points, rest),
                        shortfall(state, rest, divisor - 1));
}

/* Rounds down, or towards zero. The divisor is positive. */
static const linear *quotient(walk *state, const linear *dividend, int64_t divisor, bool truncates)
{
    arena *memory = state->memory;
    if (!dividend)
        return NULL;
    if (linear_content(dividend) % divisor == 0)
        return linear_divide(memory, dividend, divisor);
    truncates = truncates && !state->is_dry && !points_imply(state->points, dividend);
    if (!truncates && linear_stride(dividend) % divisor == 0)
        return linear_divide(memory, dividend, divisor);
    const linear *result = quotient_dimension(state, dividend, divisor, truncates);
    const linear *rest = linear_add(memory, dividend, -divisor, result);
    if (!truncates) {
        state->points = where_below(state, state->points, rest, divisor);
        return result;
    }
    isl_set *upwards = points_where(memory, state->points, dividend);
    isl_set *downwards = points_where(memory, state->points, shortfall(state, dividend, -1));
    state->points = points_unite(memory, where_below(state, upwards, rest, divisor),
                                 where_below(state, downwards, linear_scale(memory, rest, -1), divisor));
    return result;
}

/* The second operand if it is a positive constant, or else 0. */
static int64_t positive_constant(walk *state, const ir_stmt *stmt)
{
    const linear *number = walk_exact_operand(state, stmt->args.at[1]);
    return linear_is_constant(number) && number->constant > 0 ? number->constant : 0;
}

static abstract_value divide(walk *state, const ir_stmt *stmt)
{
    /* GCC writes n - n / 2 as n + n / -2. */
    const linear *divisor = walk_exact_operand(state, stmt->args.at[1]);
    if (!linear_is_constant(divisor) || divisor->constant == 0)
        return (abstract_value){0};
    int sign = divisor->constant < 0 ? -1 : 1;
    const linear *dividend = walk_exact_operand(state, stmt->args.at[0]);
    abstract_value result =
        exactly(linear_scale(state->memory, quotient(state, dividend, sign * divisor->constant, true), sign));
    result.is_exact = sign > 0 || cannot_wrap(stmt);
    return result;
}

static abstract_value take_remainder(walk *state, const ir_stmt *stmt)
{
    const linear *dividend = walk_exact_operand(state, stmt->args.at[0]);
    int64_t divisor = positive_constant(state, stmt);
    if (dividend && divisor != 0)
        return exactly(
            linear_add(state->memory, dividend, -divisor, quotient(state, dividend, divisor, true)));
    const linear *greatest = linear_offset(state->memory, walk_exact_operand(state, stmt->args.at[1]), -1);
    if (!greatest || !(state->is_dry || is_natural(state, stmt->args.at[1])))
        return (abstract_value){0};
    return walk_between(
        state, linear_scale(state->memory, greatest, is_natural(state, stmt->args.at[0]) ? 0 : -1), greatest);
}

static abstract_value shift(walk *state, const ir_stmt *stmt)
{
    int64_t count = positive_constant(state, stmt);
    if (count == 0 || count >= stmt->dest.type.bits || count > WIDEST_PROOF)
        return (abstract_value){0};
    int64_t factor = (int64_t)1 << count;
    if (stmt->op == IR_SHL)
        return (abstract_value){.number = linear_scale(state->memory, copy(state, stmt).number, factor)};
    return exactly(quotient(state, walk_exact_operand(state, stmt->args.at[0]), factor, false));
}

static bool is_power_of_two(int64_t number)
{
    return number > 0 && (number & (number - 1)) == 0;
}

static abstract_value mask(walk *state, const ir_stmt *stmt)
{
    arena *memory = state->memory;
    const linear *bits = term_of(state, stmt->args.at[1]).number;
    if (stmt->dest.type.bits == 1 || stmt->args.at[1].kind != IR_INT || !bits || bits->constant == INT64_MAX)
        return (abstract_value){0};
    const linear *number = walk_exact_operand(state, stmt->args.at[0]);
    int64_t unit = bits->constant < 0 ? -bits->constant : bits->constant + 1;
    if (number && is_power_of_two(unit)) {
        const linear *aligned = linear_scale(memory, quotient(state, number, unit, false), unit);
        return exactly(bits->constant < 0 ? aligned : linear_add(memory, number, -1, aligned));
    }
    if (bits->constant < 0 || bits->constant > type_greatest(stmt->dest.type))
        return (abstract_value){0};
    return walk_between(state, linear_constant(memory, 0), bits);
}

static abstract_value choose(walk *state, const linear *a, isl_set *where_a, const linear *b,
                             isl_set *where_b)
{
    arena *memory = state->memory;
    const linear *chosen = a && b ? walk_new_dimension(state, a, b) : NULL;
    if (chosen)
        state->points =
            points_unite(memory, points_where_zero(memory, where_a, linear_add(memory, chosen, -1, a)),
                         points_where_zero(memory, where_b, linear_add(memory, chosen, -1, b)));
    return exactly(chosen);
}

static abstract_value extreme(walk *state, const ir_stmt *stmt)
{
    const linear *a = walk_exact_operand(state, stmt->args.at[0]);
    const linear *b = walk_exact_operand(state, stmt->args.at[1]);
    const linear *difference = linear_add(state->memory, a, -1, b);
    ir_relation picks_a = stmt->op == IR_MIN ? IR_LE : IR_GE;
    return choose(state, a, where_related(state, state->points, difference, picks_a), b,
                  where_related(state, state->points, difference, ir_negated(picks_a)));
}

static abstract_value select_operand(walk *state, const ir_stmt *stmt)
{
    const linear *a = walk_exact_operand(state, stmt->args.at[1]);
    const linear *b = walk_exact_operand(state, stmt->args.at[2]);
    isl_set *where_a = where_true(state, state->points, stmt->args.at[0], true, 0);
    return choose(state, a, where_a, b, where_true(state, state->points, stmt->args.at[0], false, 0));
}

static abstract_value (*const operators[IR_RETURN + 1])(walk *, const ir_stmt *) = {
    [IR_COPY] = copy,
    [IR_CONVERT] = convert,
    [IR_ADD] = add,
    [IR_SUB] = add,
    [IR_MUL] = multiply,
    [IR_DIV] = divide,
    [IR_MOD] = take_remainder,
    [IR_NEGATE] = negate,
    [IR_NOT] = negate,
    [IR_MIN] = extreme,
    [IR_MAX] = extreme,
    [IR_AND] = mask,
    [IR_SHL] = shift,
    [IR_SHR] = shift,
    [IR_SELECT] = select_operand,
};

/* A truth value or the distance between two pointers leads to neither's object. */
static bool forgets_roots(const ir_stmt *stmt)
{
    return stmt->op == IR_COMPARE || (stmt->op == IR_SUB && stmt->args.at[1].type.kind == IR_POINTER);
}

abstract_value walk_compute(walk *state, const ir_stmt *stmt)
{
    abstract_value result = {0};
    if (operators[stmt->op] && is_tracked(stmt->dest.type))
        result = operators[stmt->op](state, stmt);
    result.roots = 0;
    if (!forgets_roots(stmt))
        VEC_EACH(argument, stmt->args)
            result.roots |= argument.kind == IR_VALUE ? walk_operand(state, argument).roots : 0;
    return result;
}
