/* Recovers arrays and subscripts from addresses. Any split of an offset into subscripts is sound, since the
   guard checks that they do not run into each other; a poor one only makes the guard fail. */
#include "nests/model.h"

#include <stdlib.h>

/* Strides that are closer than this are one dimension, as in a[2 * i]. */
enum { LEAST_RATIO = 8, MOST_DIMENSIONS = 5, MOST_REACH_BACK = 16 };

typedef struct {
    reference *at;
    polyhedron domain;
} mention;

typedef VEC(mention) mentions;

/* The one pointer that an address starts from, or VARIABLE_COUNT. */
static variable base_of(const nest *model, polynomial address)
{
    variables pointers = 0;
    EACH_VARIABLE(v, poly_variables(address) & ATOMS)
        pointers |= model->atoms[v].is_pointer ? ONLY(v) : 0;
    if (variable_count(pointers) != 1)
        return VARIABLE_COUNT;
    polynomial slope = poly_slope(model->memory, address, first_variable(pointers));
    return poly_equal(slope, poly_constant(model->memory, 1)) ? first_variable(pointers) : VARIABLE_COUNT;
}

/* The table that a pointer comes from, if the iterators choose any row of that; else VARIABLE_COUNT. */
static variable table_of(const nest *model, variable pointer)
{
    variable table = base_of(model, model->atoms[pointer].address);
    EACH_VARIABLE(row, moving_atoms(model))
        if (base_of(model, model->atoms[row].address) == table)
            return table;
    return VARIABLE_COUNT;
}

static array *array_at(nest *model, array_kind kind, variable base, int64_t size)
{
    VEC_EACH(known, model->arrays)
        if (known->kind == kind && known->base == base && known->size == size)
            return known;
    array *made = ARENA_NEW(model->memory, array);
    *made = (array){.kind = kind, .base = base, .size = size};
    VEC_PUSH(model->memory, model->arrays, made);
    declare_stride(model, made, size);
    return made;
}

uint32_t place_of_array(const nest *model, const array *in)
{
    uint32_t place = 0;
    while (model->arrays.at[place] != in)
        place++;
    return place;
}

bool find_reference(nest *model, polynomial address, int64_t size, reference *found)
{
    variable pointer = base_of(model, address);
    if (pointer == VARIABLE_COUNT)
        return false;
    variable table = table_of(model, pointer);
    bool has_rows = table != VARIABLE_COUNT;
    variable base = has_rows ? table : pointer;
    *found = (reference){array_at(model, has_rows ? ARRAY_ROWS : ARRAY_FLAT, base, size),
                         poly_without(model->memory, address, ONLY(pointer)),
                         {0},
                         {0}};
    if (has_rows)
        found->row = poly_without(model->memory, model->atoms[pointer].address, ONLY(table));
    return model->atoms[base].value && is_modest(found->row);
}

static bool has_same_factors(monomial a, monomial b)
{
    return a.degree == b.degree && monomial_divide(&a, b);
}

static void add_stride(nest *model, array *in, monomial stride)
{
    VEC_EACH(known, in->strides) {
        if (!has_same_factors(known, stride) || known.coefficient / LEAST_RATIO >= stride.coefficient ||
            stride.coefficient / LEAST_RATIO >= known.coefficient)
            continue;
        /* A diagonal's stride is a little off the rows', and less round. */
        bool is_rounder = stride.coefficient % known.coefficient != 0 &&
                          __builtin_ctzll(stride.coefficient) > __builtin_ctzll(known.coefficient);
        if (known_index >= in->declared && (known.coefficient % stride.coefficient == 0 || is_rounder))
            in->strides.at[known_index] = stride;
        return;
    }
    VEC_PUSH(model->memory, in->strides, stride);
}

void declare_stride(nest *model, array *in, int64_t bytes)
{
    if (bytes >= in->size)
        add_stride(model, in, (monomial){.coefficient = bytes});
    in->declared = in->strides.count;
}

static int by_size(const void *left, const void *right)
{
    const monomial *a = left, *b = right;
    if (a->degree != b->degree)
        return a->degree - b->degree;
    return (a->coefficient > b->coefficient) - (a->coefficient < b->coefficient);
}

static bool find_strides(nest *model, array *in, mentions all)
{
    VEC_EACH(use, all) {
        VEC_EACH(part, use.at->offset) {
            variable iterator = first_variable(monomial_variables(part) & ITERATORS);
            if (iterator == VARIABLE_COUNT)
                continue;
            monomial_divide(&part, (monomial){1, 1, {iterator}});
            if (monomial_variables(part) & ITERATORS)
                return false;
            part.coefficient = llabs(part.coefficient);
            add_stride(model, in, part);
        }
    }
    qsort(in->strides.at, in->strides.count, sizeof(monomial), by_size);
    return in->strides.count <= MOST_DIMENSIONS;
}

/* What all offsets share says nothing about any subscript. */
static polynomial shared_part(nest *model, mentions all)
{
    polynomial shared = {0};
    VEC_EACH(part, all.at[0].at->offset) {
        uint32_t holders = 0;
        VEC_EACH(use, all)
            VEC_EACH(other, use.at->offset)
                holders += other.coefficient == part.coefficient && has_same_factors(other, part);
        if (holders == all.count && !(monomial_variables(part) & ITERATORS))
            shared = poly_add(model->memory, shared, 1, poly_of(model->memory, part));
    }
    return shared;
}

/* How many strides go into a coefficient. A subscript may reach a little way back, as in a[i][j - 1]. */
static int64_t strides_in(const array *in, uint32_t dimension, int64_t coefficient)
{
    monomial stride = in->strides.at[dimension], lower = in->strides.at[dimension - (dimension > 0)];
    int64_t back = dimension > 0 && has_same_factors(stride, lower) ? MOST_REACH_BACK * lower.coefficient : 0;
    int64_t moved = coefficient + (back < stride.coefficient / 2 ? back : stride.coefficient / 2);
    return moved / stride.coefficient - (moved % stride.coefficient < 0);
}

static bool share_out(nest *model, const array *in, monomial part, polynomials subscripts)
{
    for (uint32_t dimension = in->strides.count; dimension-- > 0 && part.coefficient;) {
        monomial stride = in->strides.at[dimension], count = part;
        if (!monomial_divide(&count, stride) || count.degree > 1)
            continue;
        count.coefficient = strides_in(in, dimension, part.coefficient);
        part.coefficient -= count.coefficient * stride.coefficient;
        subscripts.at[dimension] =
            poly_add(model->memory, subscripts.at[dimension], 1, poly_of(model->memory, count));
    }
    return part.coefficient == 0;
}

/* a[i * n + n - 1] is at the end of row i, not before the start of the next. */
static void borrow_where_negative(nest *model, const array *in, mention use)
{
    polynomial *subscripts = use.at->subscripts.at;
    for (uint32_t dimension = 0; dimension + 1 < in->strides.count; dimension++) {
        monomial length = in->strides.at[dimension + 1], stride = in->strides.at[dimension];
        if (!monomial_divide(&length, stride) || length.degree > 1 ||
            length.coefficient % stride.coefficient || !is_modest(subscripts[dimension]) ||
            !is_empty(model->sets, with(model->memory, use.domain, subscripts[dimension])))
            continue;
        length.coefficient /= stride.coefficient;
        subscripts[dimension] =
            poly_add(model->memory, subscripts[dimension], 1, poly_of(model->memory, length));
        subscripts[dimension + 1] = poly_offset(model->memory, subscripts[dimension + 1], -1);
    }
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : llabs(a);
}

static void number_rows(nest *model, array *in, mentions all)
{
    in->row_origin = poly_constant_part(all.at[0].at->row);
    VEC_EACH(use, all) {
        polynomial moved = poly_offset(model->memory, use.at->row, -in->row_origin);
        VEC_EACH(part, moved)
            in->row_stride = common_divisor(in->row_stride, part.coefficient);
    }
    in->row_stride = in->row_stride ? in->row_stride : (int64_t)sizeof(void *);
    VEC_EACH(use, all) {
        polynomial row = poly_offset(model->memory, use.at->row, -in->row_origin);
        for (uint32_t i = 0; i < row.count; i++)
            row.at[i].coefficient /= in->row_stride;
        VEC_PUSH(model->memory, use.at->subscripts, row);
    }
}

static bool split_offset(nest *model, const array *in, mention use)
{
    for (uint32_t i = 0; i < in->strides.count; i++)
        VEC_PUSH(model->memory, use.at->subscripts, (polynomial){0});
    polynomial own = poly_add(model->memory, use.at->offset, -1, in->origin);
    VEC_EACH(part, own)
        if (!share_out(model, in, part, use.at->subscripts))
            return false;
    borrow_where_negative(model, in, use);
    VEC_EACH(subscript, use.at->subscripts)
        if (!is_modest(subscript))
            return false;
    return true;
}

static mentions mentions_of(nest *model, const array *in)
{
    mentions all = {0};
    VEC_EACH(each, model->statements) {
        VEC_EACH(done, each->work) {
            bool is_new = is_access(done) && done->at.in == in;
            VEC_EACH(earlier, all)
                is_new &= earlier.at != &done->at;
            if (is_new)
                VEC_PUSH(model->memory, all, (mention){&done->at, each->domain});
        }
    }
    return all;
}

/* Fields of different sizes would be taken for arrays that overlap. */
static bool has_rival(const nest *model, const array *in)
{
    VEC_EACH(other, model->arrays)
        if (other != in && other->kind == in->kind && other->base == in->base && other->is_written &&
            (in->strides.count > 1 || in->kind == ARRAY_ROWS))
            return true;
    return false;
}

bool find_subscripts(nest *model)
{
    VEC_EACH(in, model->arrays) {
        mentions all = in->kind == ARRAY_CELL ? (mentions){0} : mentions_of(model, in);
        if (!all.count)
            continue;
        in->origin = shared_part(model, all);
        if (!find_strides(model, in, all) || has_rival(model, in))
            return false;
        VEC_EACH(use, all)
            if (!split_offset(model, in, use))
                return false;
        if (in->kind == ARRAY_ROWS)
            number_rows(model, in, all);
    }
    return true;
}
