/* What is done to a group of statements as loops are put around it. */
#include "nests/steps.h"

#include <stdlib.h>

/* Solves zero = 0 for the innermost open iterator that it allows. */
static bool solve(arena *memory, member *one, polynomial zero)
{
    variable solved = VARIABLE_COUNT;
    EACH_VARIABLE(v, one->open)
        solved = llabs(poly_coefficient(zero, v)) == 1 ? v : solved;
    if (solved == VARIABLE_COUNT)
        return false;
    polynomial values[MAX_DEPTH];
    values[solved] =
        poly_scale(memory, poly_without(memory, zero, ONLY(solved)), -poly_coefficient(zero, solved));
    one->domain = substituted(memory, one->domain, ONLY(solved), values);
    EACH_VARIABLE(v, BELOW(one->of->depth))
        one->iterators[v] = poly_substitute(memory, one->iterators[v], ONLY(solved), values);
    one->open &= ~ONLY(solved);
    return true;
}

static bool solve_an_equation(arena *memory, member *one)
{
    VEC_EACH(constraint, one->domain)
        if (has_constraint(one->domain, poly_scale(memory, constraint, -1)) && solve(memory, one, constraint))
            return true;
    return false;
}

member member_of(nest *model, const statement *each)
{
    member one = {.of = each, .domain = each->domain, .open = BELOW(each->depth)};
    EACH_VARIABLE(v, one.open)
        one.iterators[v] = poly_variable(model->memory, v);
    while (solve_an_equation(model->memory, &one))
        continue;
    return one;
}

group whole_nest(nest *model)
{
    group all = {.ties = find_dependences(model), .next = FIRST_COORDINATE, .may_share = true};
    VEC_EACH(each, model->statements)
        VEC_PUSH(model->memory, all.members, member_of(model, each));
    return all;
}

uint32_t member_place(const group *all, const statement *each)
{
    uint32_t place = 0;
    while (place < all->members.count && all->members.at[place].of != each)
        place++;
    return place;
}

group subgroup(nest *model, const group *all, uint32_t chosen)
{
    group some = {
        .known = all->known, .next = all->next, .may_share = all->may_share, .is_rare = all->is_rare};
    VEC_EACH(one, all->members)
        if (chosen >> one_index & 1)
            VEC_PUSH(model->memory, some.members, one);
    VEC_EACH(tie, all->ties)
        if (chosen >> member_place(all, tie.from) & chosen >> member_place(all, tie.to) & 1)
            VEC_PUSH(model->memory, some.ties, tie);
    return some;
}

uint32_t find_components(const group *all, uint32_t *components)
{
    uint32_t count = all->members.count, found = 0, before[32];
    for (uint32_t i = 0; i < count; i++)
        before[i] = 1U << i;
    VEC_EACH(tie, all->ties)
        before[member_place(all, tie.to)] |= 1U << member_place(all, tie.from);
    for (uint32_t through = 0; through < count; through++)
        for (uint32_t i = 0; i < count; i++)
            before[i] |= before[i] >> through & 1 ? before[through] : 0;
    for (uint32_t done = 0, i = 0; i < count; i++) {
        uint32_t cycle = 0;
        for (uint32_t j = 0; j < count; j++)
            cycle |= before[j] == before[i] ? 1U << j : 0;
        if ((before[i] & ~done) != cycle)
            continue;
        done |= components[found++] = cycle;
        i = UINT32_MAX;
    }
    return found;
}

row iterator_row(nest *model, const group *all, variable iterator)
{
    polynomial *along = ARENA_ARRAY(model->memory, polynomial, all->members.count);
    for (uint32_t i = 0; i < all->members.count; i++)
        along[i] = poly_variable(model->memory, iterator);
    return along;
}

static polynomial distance_along(nest *model, const group *all, dependence tie, row along)
{
    return poly_add(model->memory, for_later(model->memory, along[member_place(all, tie.to)]), -1,
                    along[member_place(all, tie.from)]);
}

bool moves_along(nest *model, const group *all, dependence tie, row along, int direction)
{
    polynomial at_most_zero = poly_scale(model->memory, distance_along(model, all, tie, along), -direction);
    return !has_constraint(tie.pairs, at_most_zero) &&
           !has_constraint(tie.pairs, poly_offset(model->memory, at_most_zero, -1)) &&
           !is_empty(model->sets, with(model->memory, tie.pairs, violated(model->memory, at_most_zero)));
}

bool any_moves_along(nest *model, const group *all, row along, int direction)
{
    VEC_EACH(tie, all->ties)
        if (moves_along(model, all, tie, along, direction))
            return true;
    return false;
}

void drop_carried(nest *model, group *all, row along)
{
    dependence_list left = {0};
    VEC_EACH(tie, all->ties) {
        uint32_t before = tie.pairs.count;
        tie.pairs = with_zero(model->memory, tie.pairs, distance_along(model, all, tie, along));
        if (tie.pairs.count == before || !is_empty(model->sets, tie.pairs))
            VEC_PUSH(model->memory, left, tie);
    }
    all->ties = left;
}

polynomial in_coordinates(const nest *model, const member *one, polynomial value)
{
    return poly_substitute(model->memory, value, BELOW(one->of->depth), one->iterators);
}

bool place_row(nest *model, group *all, row along)
{
    arena *memory = model->memory;
    if (all->next == FIRST_ATOM)
        return false;
    for (uint32_t i = 0; i < all->members.count; i++) {
        member *one = &all->members.at[i];
        polynomial zero =
            poly_add(memory, in_coordinates(model, one, along[i]), -1, poly_variable(memory, all->next));
        if (!(poly_variables(zero) & one->open))
            one->domain = with_zero(memory, one->domain, zero);
        else if (!solve(memory, one, zero))
            return false;
    }
    all->next++;
    drop_carried(model, all, along);
    return true;
}

void confine(nest *model, group *all, row along, polynomial number, int64_t size)
{
    arena *memory = model->memory;
    for (uint32_t i = 0; i < all->members.count; i++) {
        member *one = &all->members.at[i];
        polynomial into = poly_add(memory, in_coordinates(model, one, along[i]), -size, number);
        one->tiled |= poly_variables(along[i]);
        one->domain = with(memory, with(memory, one->domain, into),
                           poly_offset(memory, poly_scale(memory, into, -1), size - 1));
    }
}

static bool is_listed(polyhedra listed, polyhedron points)
{
    VEC_EACH(known, listed) {
        bool is_same = known.count == points.count;
        VEC_EACH(constraint, points)
            is_same &= has_constraint(known, constraint);
        if (is_same)
            return true;
    }
    return false;
}

static polyhedron shared_constraints(arena *memory, polyhedra parts)
{
    polyhedron shared = {0};
    VEC_EACH(constraint, parts.at[0]) {
        bool is_shared = true;
        VEC_EACH(part, parts)
            is_shared &= has_constraint(part, constraint);
        if (is_shared)
            VEC_PUSH(memory, shared, constraint);
    }
    return shared;
}

static bool is_bounded(polyhedron range, variable coordinate)
{
    bool has_start = false, has_end = false;
    VEC_EACH(constraint, range) {
        has_start |= poly_coefficient(constraint, coordinate) > 0;
        has_end |= poly_coefficient(constraint, coordinate) < 0;
    }
    return has_start && has_end;
}

axis axis_of(nest *model, const group *all, variable coordinate, variables unknown, polyhedron *condition)
{
    arena *memory = model->memory;
    axis along = {.coordinate = coordinate, .jam = 1};
    variables dropped = ITERATORS | unknown | (BELOW(FIRST_ATOM) & ~BELOW(coordinate + 1));
    polyhedra conditions = {0};
    VEC_EACH(one, all->members) {
        if (is_empty(model->sets, with_all(memory, one.domain, all->known)))
            continue;
        polyhedron seen = shadow(model->sets, one.domain, dropped);
        polyhedron range =
            simplified(model->sets, constraints_on(memory, seen, ONLY(coordinate), true), all->known);
        model->sets->gave_up |= !is_bounded(range, coordinate);
        if (!is_listed(along.ranges, range))
            VEC_PUSH(memory, along.ranges, range);
        VEC_PUSH(memory, conditions, constraints_on(memory, seen, ONLY(coordinate), false));
    }
    polyhedron needed = conditions.count ? shared_constraints(memory, conditions)
                                         : with(memory, (polyhedron){0}, poly_constant(memory, -1));
    *condition = with_all(memory, *condition, simplified(model->sets, needed, all->known));
    return along;
}

polyhedron known_inside(nest *model, polyhedron known, axis along)
{
    return along.ranges.count
               ? with_all(model->memory, known, shared_constraints(model->memory, along.ranges))
               : known;
}
