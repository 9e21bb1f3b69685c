/* What the model takes for granted, as a footprint for the runtime's evaluator: no index wraps, subscripts
   keep to their dimensions, and arrays are apart. The footprint's iterations are classes of the rows that are
   written through tables. Their number is unknown unless all else holds, and then the guard fails. */
#include "nests/steps.h"

#include "ir/query.h"
#include "plan/estimate.h"

/* With is_modest(), this keeps the arithmetic of loop bounds within 64 bits. */
enum { BOUND_BITS = 41, MOST_SUBSCRIPTS = 6, ROW_CLASSES = 256 };

typedef struct {
    const term *low, *high;
} interval;

typedef struct {
    span bytes;
    const array *of; /* NULL for a table of rows or an atom */
} extent;

typedef struct {
    const term *start, *last; /* where the first pointer is, and the number of the last */
    span within;              /* each row */
} row_table;

typedef struct {
    nest *model;
    term_pool *pool;
    guard *tables;
    VEC(const term *) conditions; /* each is 0 if it holds */
    VEC(extent) extents;
    const term *rows;
} builder;

static const term *number(const builder *state, int64_t value)
{
    return term_constant(state->pool, value);
}

static const term *extreme(term_pool *pool, par_operator op, const term *so_far, const term *another)
{
    return so_far ? term_binary(pool, op, so_far, another) : another;
}

/* Division truncates, which can only widen it. */
static interval interval_of(nest *model, polynomial value, polyhedron domain)
{
    arena *memory = model->memory;
    term_pool *pool = model->pool;
    const variable result = FIRST_COORDINATE;
    const term *fixed = term_of(model, poly_without(memory, value, ITERATORS));
    polynomial moving = poly_add(memory, value, -1, poly_without(memory, value, ITERATORS));
    interval found = {NULL, NULL};
    polyhedron bounds =
        moving.count
            ? shadow(model->sets,
                     with_zero(memory, domain, poly_add(memory, moving, -1, poly_variable(memory, result))),
                     ITERATORS)
            : with_zero(memory, (polyhedron){0}, poly_variable(memory, result));
    VEC_EACH(bound, bounds) {
        int64_t factor = poly_coefficient(bound, result);
        const term *rest = term_of(model, poly_without(memory, bound, ONLY(result)));
        if (factor > 0)
            found.low =
                extreme(pool, PAR_MAX, found.low,
                        term_scale(pool, term_binary(pool, PAR_DIV, rest, term_constant(pool, factor)), -1));
        else if (factor < 0)
            found.high = extreme(pool, PAR_MIN, found.high,
                                 term_binary(pool, PAR_DIV, rest, term_constant(pool, -factor)));
    }
    model->sets->gave_up |= !found.low || !found.high;
    if (model->sets->gave_up)
        return (interval){fixed, fixed};
    return (interval){term_binary(pool, PAR_ADD, found.low, fixed),
                      term_binary(pool, PAR_ADD, found.high, fixed)};
}

static const term *width_of(term_pool *pool, interval range)
{
    return term_binary(pool, PAR_MAX, term_binary(pool, PAR_SUB, range.high, range.low),
                       term_constant(pool, 0));
}

static void demand_fit(builder *state, const term *value, ir_type type)
{
    const term *condition = term_if_fits(state->pool, number(state, 0), value, type);
    VEC_EACH(known, state->conditions)
        if (known == condition)
            return;
    VEC_PUSH(state->model->memory, state->conditions, condition);
}

static void demand_natural(builder *state, const term *value)
{
    demand_fit(state, value, ir_integer_type(63, false));
}

static void demand_interval(builder *state, interval range, ir_type type)
{
    demand_fit(state, range.low, type);
    demand_fit(state, range.high, type);
}

/* Products with iterators are bounded one by one. */
static void meet_requirement(builder *state, requirement wanted, polyhedron domain)
{
    nest *model = state->model;
    polynomial linear = wanted.value;
    const term *products = number(state, 0);
    VEC_EACH(part, wanted.value) {
        polynomial own = poly_of(model->memory, part);
        if (!(monomial_variables(part) & ITERATORS) || is_modest(own))
            continue;
        const term *product = number(state, part.coefficient);
        for (int i = 0; i < part.degree; i++) {
            interval range = interval_of(model, poly_variable(model->memory, part.factors[i]), domain);
            product = term_binary(state->pool, PAR_MUL, product,
                                  term_set(state->pool, PAR_BETWEEN, range.low, range.high));
        }
        products = term_binary(state->pool, PAR_ADD, products, product);
        linear = poly_add(model->memory, linear, -1, own);
    }
    interval range = interval_of(model, linear, domain);
    demand_interval(state,
                    (interval){term_binary(state->pool, PAR_ADD, range.low, products),
                               term_binary(state->pool, PAR_ADD, range.high, products)},
                    wanted.type);
}

static void meet_requirements(builder *state)
{
    nest *model = state->model;
    VEC_EACH(wanted, model->requirements) {
        if (!(poly_variables(wanted.value) & ITERATORS))
            meet_requirement(state, wanted, (polyhedron){0});
        else
            VEC_EACH(domain, model->domains[wanted.block->id])
                meet_requirement(state, wanted, domain);
    }
}

static void bound_statement(builder *state, const statement *each)
{
    nest *model = state->model;
    EACH_VARIABLE(v, BELOW(each->depth)) {
        interval range = interval_of(model, poly_variable(model->memory, v), each->domain);
        demand_interval(state, range, ir_integer_type(BOUND_BITS, true));
    }
}

/* False if no statement touches it. */
static bool find_ranges(builder *state, const array *in, interval *ranges)
{
    bool is_touched = false;
    VEC_EACH(each, state->model->statements) {
        VEC_EACH(done, each->work) {
            if (!is_access(done) || done->at.in != in)
                continue;
            VEC_EACH(subscript, done->at.subscripts) {
                interval own = interval_of(state->model, subscript, each->domain),
                         *all = &ranges[subscript_index];
                *all = (interval){extreme(state->pool, PAR_MIN, all->low, own.low),
                                  extreme(state->pool, PAR_MAX, all->high, own.high)};
            }
            is_touched = true;
        }
    }
    return is_touched;
}

static const term *stride_term(const builder *state, monomial stride)
{
    return term_of(state->model, poly_of(state->model->memory, stride));
}

static const term *is_positive(const builder *state, const term *value)
{
    return term_binary(state->pool, PAR_MIN, term_binary(state->pool, PAR_MAX, value, number(state, 0)),
                       number(state, 1));
}

/* Each stride that is used must pass all that the strides up to its size can reach. */
static void keep_to_dimensions(builder *state, const array *in, const interval *ranges)
{
    term_pool *pool = state->pool;
    VEC_EACH(stride, in->strides) {
        const term *own = stride_term(state, stride), *spare = term_offset(pool, own, -in->size);
        VEC_EACH(other, in->strides) {
            const term *step = stride_term(state, other);
            const term *reach = term_binary(pool, PAR_MUL, width_of(pool, ranges[other_index]), step);
            const term *counts =
                is_positive(state, term_offset(pool, term_binary(pool, PAR_SUB, own, step), 1));
            if (other_index != stride_index)
                spare = term_binary(pool, PAR_SUB, spare, term_binary(pool, PAR_MUL, reach, counts));
        }
        demand_natural(state, term_binary(pool, PAR_MUL, spare,
                                          is_positive(state, width_of(pool, ranges[stride_index]))));
    }
}

static void add_extent(builder *state, const array *of, span bytes)
{
    VEC_PUSH(state->model->memory, state->extents, (extent){bytes, of});
}

/* The bytes in the rows first + stride * (0..steps), or none if `first` is past the last row. */
static span some_rows(const builder *state, const array *in, row_table table, const term *first,
                      int64_t stride, const term *steps)
{
    term_pool *pool = state->pool;
    const term *left = term_binary(pool, PAR_SUB, table.last, first);
    steps = term_binary(pool, PAR_MIN, steps,
                        term_binary(pool, PAR_DIV, term_binary(pool, PAR_MAX, left, number(state, 0)),
                                    number(state, stride)));
    const term *row =
        term_binary(pool, PAR_ADD, term_binary(pool, PAR_MIN, first, table.last),
                    term_scale(pool, term_set(pool, PAR_BETWEEN, number(state, 0), steps), stride));
    const term *start =
        term_load(pool, term_binary(pool, PAR_ADD, table.start, term_scale(pool, row, in->row_stride)),
                  ir_pointer_type());
    return (span){
        term_binary(pool, PAR_ADD, start, table.within.address),
        term_binary(pool, PAR_MUL, table.within.size, is_positive(state, term_offset(pool, left, 1)))};
}

/* The evaluator compares only so many iterations, so each stands for several rows. Two rows differ in their
   remainder or else in their quotient. */
static void add_rows(builder *state, const array *in, interval rows, span within)
{
    term_pool *pool = state->pool;
    const term *index = term_index(pool),
               *base = term_offset(pool, state->model->atoms[in->base].value, in->row_origin);
    row_table table = {term_binary(pool, PAR_ADD, base, term_scale(pool, rows.low, in->row_stride)),
                       width_of(pool, rows), within};
    add_extent(
        state, NULL,
        (span){table.start, term_offset(pool, term_scale(pool, table.last, in->row_stride), sizeof(void *))});
    if (!in->is_written) {
        add_extent(state, in, some_rows(state, in, table, number(state, 0), 1, table.last));
        return;
    }
    span by_remainder = some_rows(state, in, table, index, ROW_CLASSES, table.last);
    span by_quotient =
        some_rows(state, in, table, term_scale(pool, index, ROW_CLASSES), 1, number(state, ROW_CLASSES - 1));
    add_extent(state, in, by_remainder);
    guard_check(state->tables, by_remainder, by_remainder, PAR_APART_ACROSS);
    guard_check(state->tables, by_quotient, by_quotient, PAR_APART_ACROSS);
    state->rows =
        term_binary(pool, PAR_MAX, state->rows,
                    term_binary(pool, PAR_MIN, term_offset(pool, table.last, 1), number(state, ROW_CLASSES)));
}

static void add_array(builder *state, const array *in)
{
    term_pool *pool = state->pool;
    interval ranges[MOST_SUBSCRIPTS] = {0};
    if (in->kind == ARRAY_CELL || !find_ranges(state, in, ranges))
        return;
    span bytes = {term_of(state->model, in->origin), number(state, in->size)};
    VEC_EACH(stride, in->strides) {
        const term *step = stride_term(state, stride);
        demand_natural(state, step);
        bytes.address = term_binary(pool, PAR_ADD, bytes.address,
                                    term_binary(pool, PAR_MUL, ranges[stride_index].low, step));
        bytes.size = term_binary(pool, PAR_ADD, bytes.size,
                                 term_binary(pool, PAR_MUL, width_of(pool, ranges[stride_index]), step));
    }
    if (in->is_written)
        keep_to_dimensions(state, in, ranges);
    demand_fit(state, bytes.address, ir_integer_type(62, true));
    demand_natural(state, bytes.size);
    if (in->kind == ARRAY_ROWS)
        add_rows(state, in, ranges[in->strides.count], bytes);
    else
        add_extent(state, in,
                   (span){term_binary(pool, PAR_ADD, state->model->atoms[in->base].value, bytes.address),
                          bytes.size});
}

/* Also gives those in the bounds of loops. */
static variables used_atoms(const nest *model, variables *bounding)
{
    variables used = 0;
    VEC_EACH(bound, model->outer_range)
        *bounding |= poly_variables(bound) & ATOMS;
    VEC_EACH(phi, model->loop->header->stmts)
        used |= phi->op == IR_PHI ? poly_variables(model->forms[ir_result(phi)->id].value) : 0;
    VEC_EACH(each, model->statements) {
        VEC_EACH(bound, each->domain)
            *bounding |= poly_variables(bound) & ATOMS;
        VEC_EACH(done, each->work) {
            used |= poly_variables(done->number) | variables_moving(done->at);
            used |= is_access(done) && done->at.in->kind != ARRAY_CELL ? ONLY(done->at.in->base) : 0;
        }
    }
    return (used | *bounding) & ATOMS;
}

static void add_checks(const builder *state)
{
    VEC_EACH(written, state->extents) {
        if (!written.of || !written.of->is_written)
            continue;

        VEC_EACH(other, state->extents)
            if (other_index != written_index)
                guard_check(state->tables, written.bytes, other.bytes, PAR_APART);
    }
}

guard *build_guard(nest *model)
{
    guard *tables = guard_new(model->memory, 0);
    builder state = {
        .model = model, .pool = model->pool, .tables = tables, .rows = term_constant(model->pool, 1)};
    variables bounding = 0, used = used_atoms(model, &bounding);
    for (variable v = FIRST_ATOM; v < model->atom_end; v++)
        VEC_PUSH(model->memory, model->atom_terms,
                 guard_term(tables, used & ONLY(v) ? model->atoms[v].value : number(&state, 0)));
    EACH_VARIABLE(v, bounding)
        demand_fit(&state, model->atoms[v].value, ir_integer_type(BOUND_BITS, true));
    meet_requirements(&state);
    VEC_EACH(each, model->statements)
        bound_statement(&state, each);
    VEC_EACH(in, model->arrays)
        add_array(&state, in);
    const term *trips = state.rows;
    VEC_EACH(condition, state.conditions)
        trips = term_binary(model->pool, PAR_MAX, trips, condition);
    tables->trips = guard_term(tables, trips);
    VEC_EACH(source, tables->sources)
        if (source->op == PAR_LOAD && term_fixed(source))
            add_extent(&state, NULL, (span){source->a, number(&state, source->bits / 8)});
    add_checks(&state);
    model->guarded_rows = state.rows;
    return guard_too_large(tables) || model->sets->gave_up ? NULL : tables;
}

const term *whole_time(nest *model, double cycles)
{
    const statement *deepest = model->statements.at[0];
    VEC_EACH(each, model->statements)
        deepest = each->depth > deepest->depth ? each : deepest;
    const term *time =
        term_constant(model->pool, (int64_t)(cycles * (1 << ESTIMATE_FRACTION_BITS) / CYCLES_IN_NS) + 1);
    EACH_VARIABLE(v, BELOW(deepest->depth)) {
        interval range = interval_of(model, poly_variable(model->memory, v), deepest->domain);
        time = term_binary(
            model->pool, PAR_MUL, time,
            term_offset(model->pool, term_binary(model->pool, PAR_SUB, range.high, range.low), 1));
    }
    return time;
}
