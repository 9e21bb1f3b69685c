#include "nests/polynomial.h"

#include <string.h>

variable first_variable(variables set)
{
    return set ? (variable)__builtin_ctzll(set) : VARIABLE_COUNT;
}

int variable_count(variables set)
{
    return __builtin_popcountll(set);
}

static int compare(const monomial *a, const monomial *b)
{
    return a->degree != b->degree ? a->degree - b->degree : memcmp(a->factors, b->factors, a->degree);
}

static int64_t wrapping_product(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

polynomial poly_of(arena *memory, monomial part)
{
    polynomial made = {ARENA_NEW(memory, monomial), part.coefficient != 0};
    made.at[0] = part;
    return made;
}

polynomial poly_constant(arena *memory, int64_t number)
{
    return poly_of(memory, (monomial){.coefficient = number});
}

polynomial poly_variable(arena *memory, variable v)
{
    return poly_of(memory, (monomial){1, 1, {v}});
}

polynomial poly_add(arena *memory, polynomial a, int64_t factor, polynomial b)
{
    polynomial sum = {ARENA_ARRAY(memory, monomial, a.count + b.count), 0};
    for (uint32_t i = 0, j = 0; i < a.count || j < b.count;) {
        int order = i == a.count ? 1 : j == b.count ? -1 : compare(&a.at[i], &b.at[j]);
        monomial part = order <= 0 ? a.at[i] : b.at[j];
        uint64_t coefficient = order <= 0 ? (uint64_t)a.at[i++].coefficient : 0;
        coefficient += order >= 0 ? (uint64_t)wrapping_product(factor, b.at[j++].coefficient) : 0;
        part.coefficient = (int64_t)coefficient;
        if (coefficient)
            sum.at[sum.count++] = part;
    }
    return sum;
}

polynomial poly_offset(arena *memory, polynomial a, int64_t number)
{
    return poly_add(memory, a, 1, (polynomial){&(monomial){.coefficient = number}, 1});
}

polynomial poly_scale(arena *memory, polynomial a, int64_t factor)
{
    return poly_add(memory, (polynomial){0}, factor, a);
}

static monomial multiply(monomial a, monomial b)
{
    monomial product = {.coefficient = wrapping_product(a.coefficient, b.coefficient)};
    for (int i = 0, j = 0; i < a.degree || j < b.degree;)
        product.factors[product.degree++] =
            j == b.degree || (i < a.degree && a.factors[i] < b.factors[j]) ? a.factors[i++] : b.factors[j++];
    return product;
}

polynomial poly_multiply(arena *memory, polynomial a, polynomial b)
{
    polynomial product = {0};
    VEC_EACH(left, a) {
        VEC_EACH(right, b) {
            monomial part = multiply(left, right);
            product = poly_add(memory, product, 1, (polynomial){&part, 1});
        }
    }
    return product;
}

polynomial poly_substitute(arena *memory, polynomial a, variables set, const polynomial *values)
{
    if (!(poly_variables(a) & set))
        return a;
    polynomial sum = poly_without(memory, a, set);
    VEC_EACH(part, a) {
        if (!(monomial_variables(part) & set))
            continue;
        polynomial product = poly_constant(memory, part.coefficient);
        for (int i = 0; i < part.degree; i++) {
            variable v = part.factors[i];
            product = poly_multiply(memory, product, set & ONLY(v) ? values[v] : poly_variable(memory, v));
        }
        sum = poly_add(memory, sum, 1, product);
    }
    return sum;
}

polynomial poly_replace(arena *memory, polynomial a, variable v, polynomial value)
{
    polynomial values[VARIABLE_COUNT];
    values[v] = value;
    return poly_substitute(memory, a, ONLY(v), values);
}

polynomial poly_slope(arena *memory, polynomial a, variable v)
{
    polynomial slope = {0};
    VEC_EACH(part, a)
        if (monomial_divide(&part, (monomial){1, 1, {v}}))
            slope = poly_add(memory, slope, 1, (polynomial){&part, 1});
    return slope;
}

polynomial poly_without(arena *memory, polynomial a, variables set)
{
    polynomial rest = {ARENA_ARRAY(memory, monomial, a.count), 0};
    VEC_EACH(part, a)
        if (!(monomial_variables(part) & set))
            rest.at[rest.count++] = part;
    return rest;
}

bool poly_equal(polynomial a, polynomial b)
{
    bool is_equal = a.count == b.count;
    for (uint32_t i = 0; is_equal && i < a.count; i++)
        is_equal = a.at[i].coefficient == b.at[i].coefficient && compare(&a.at[i], &b.at[i]) == 0;
    return is_equal;
}

int poly_degree(polynomial a)
{
    return a.count ? VEC_LAST(a).degree : 0;
}

variables poly_variables(polynomial a)
{
    variables set = 0;
    VEC_EACH(part, a)
        set |= monomial_variables(part);
    return set;
}

int64_t poly_coefficient(polynomial a, variable v)
{
    VEC_EACH(part, a)
        if (part.degree == 1 && part.factors[0] == v)
            return part.coefficient;
    return 0;
}

int64_t poly_constant_part(polynomial a)
{
    return a.count && a.at[0].degree == 0 ? a.at[0].coefficient : 0;
}

variables monomial_variables(monomial part)
{
    variables set = 0;
    for (int i = 0; i < part.degree; i++)
        set |= ONLY(part.factors[i]);
    return set;
}

bool monomial_divide(monomial *part, monomial divisor)
{
    monomial quotient = {.coefficient = part->coefficient};
    int matched = 0;
    for (int i = 0; i < part->degree; i++) {
        if (matched < divisor.degree && divisor.factors[matched] == part->factors[i])
            matched++;
        else
            quotient.factors[quotient.degree++] = part->factors[i];
    }
    if (matched == divisor.degree)
        *part = quotient;
    return matched == divisor.degree;
}
