#include "nests/polyhedra.h"

#include "nests/watchdog.h"

#include <isl/aff.h>
#include <isl/constraint.h>
#include <isl/ctx.h>
#include <isl/map.h>
#include <isl/options.h>
#include <isl/schedule.h>
#include <isl/schedule_node.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <isl/val.h>

/* isl counts allocations and pivots. This many take about half a second. */
enum { MOST_OPERATIONS = 3000000 };
/* The scheduler's cuts can make numbers grow, and pivots slow, so it has a smaller budget of its own. */
enum { MOST_SCHEDULING_OPERATIONS = 80000 };
enum { MOST_COEFFICIENT = 1 << 16, MOST_SKEW = 4 };
#define MOST_CONSTANT (INT64_C(1) << 48)

bool is_modest(polynomial value)
{
    VEC_EACH(part, value) {
        int64_t most = part.degree ? MOST_COEFFICIENT : MOST_CONSTANT;
        if (part.degree > 1 || part.coefficient > most || part.coefficient < -most)
            return false;
    }
    return true;
}

bool has_constraint(polyhedron points, polynomial constraint)
{
    VEC_EACH(held, points)
        if (poly_equal(held, constraint))
            return true;
    return false;
}

polyhedron with_all(arena *memory, polyhedron points, polyhedron more)
{
    polyhedron both = {ARENA_ARRAY(memory, polynomial, points.count + more.count), 0};
    VEC_EACH(constraint, points)
        both.at[both.count++] = constraint;
    VEC_EACH(constraint, more)
        if ((poly_degree(constraint) > 0 || poly_constant_part(constraint) < 0) &&
            !has_constraint(both, constraint))
            both.at[both.count++] = constraint;
    return both;
}

polyhedron with(arena *memory, polyhedron points, polynomial at_least_zero)
{
    return with_all(memory, points, (polyhedron){&at_least_zero, 1});
}

polyhedron with_zero(arena *memory, polyhedron points, polynomial zero)
{
    return with_all(memory, points, (polyhedron){(polynomial[]){zero, poly_scale(memory, zero, -1)}, 2});
}

polyhedron substituted(arena *memory, polyhedron points, variables set, const polynomial *values)
{
    polyhedron changed = {ARENA_ARRAY(memory, polynomial, points.count), points.count};
    VEC_EACH(constraint, points)
        changed.at[constraint_index] = poly_substitute(memory, constraint, set, values);
    return with_all(memory, (polyhedron){0}, changed);
}

polyhedron constraints_on(arena *memory, polyhedron points, variables set, bool mentioning)
{
    polyhedron some = {0};
    VEC_EACH(constraint, points)
        if (((poly_variables(constraint) & set) != 0) == mentioning)
            VEC_PUSH(memory, some, constraint);
    return some;
}

polynomial violated(arena *memory, polynomial constraint)
{
    return poly_add(memory, poly_constant(memory, -1), -1, constraint);
}

static void release_context(void *context)
{
    isl_ctx_free(context);
}

static solver *solver_within(arena *memory, unsigned long operations)
{
    solver *sets = ARENA_NEW(memory, solver);
    *sets = (solver){memory, arena_own(memory, isl_ctx_alloc(), release_context), false};
    isl_options_set_on_error(sets->isl, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(sets->isl, operations);
    isl_options_set_schedule_max_coefficient(sets->isl, MOST_SKEW);
    isl_options_set_schedule_max_constant_term(sets->isl, 2 * MOST_SKEW);
    isl_options_set_schedule_whole_component(sets->isl, 1);
    isl_options_set_schedule_treat_coalescing(sets->isl, 0);
    return sets;
}

solver *solver_new(arena *memory)
{
    return solver_within(memory, MOST_OPERATIONS);
}

static variables variables_of(polyhedron points)
{
    variables set = 0;
    VEC_EACH(constraint, points)
        set |= poly_variables(constraint);
    return set;
}

static int column_of(variables columns, variable v)
{
    return variable_count(columns & BELOW(v));
}

/* A column for each variable, in their order, and the constant last. */
static isl_mat *matrix_of(solver *sets, polyhedron points, variables columns)
{
    int width = variable_count(columns);
    isl_mat *matrix = isl_mat_add_zero_rows(isl_mat_alloc(sets->isl, 0, width + 1), points.count);
    VEC_EACH(constraint, points) {
        VEC_EACH(part, constraint) {
            int row = (int)constraint_index,
                column = part.degree ? column_of(columns, part.factors[0]) : width;
            matrix = part.coefficient == (int)part.coefficient
                         ? isl_mat_set_element_si(matrix, row, column, (int)part.coefficient)
                         : isl_mat_set_element_val(matrix, row, column,
                                                   isl_val_int_from_si(sets->isl, part.coefficient));
        }
    }
    return matrix;
}

static isl_basic_set *set_in(solver *sets, isl_space *space, polyhedron points, variables columns)
{
    return isl_basic_set_from_constraint_matrices(space, matrix_of(sets, (polyhedron){0}, columns),
                                                  matrix_of(sets, points, columns), isl_dim_set,
                                                  isl_dim_param, isl_dim_div, isl_dim_cst);
}

static isl_basic_set *set_of(solver *sets, polyhedron points, variables columns)
{
    return set_in(sets, isl_space_set_alloc(sets->isl, 0, variable_count(columns)), points, columns);
}

static int64_t take_number(solver *sets, isl_val *value)
{
    bool fits = isl_val_is_int(value) == isl_bool_true && isl_val_cmp_si(value, MOST_CONSTANT) <= 0 &&
                isl_val_cmp_si(value, -MOST_CONSTANT) >= 0;
    int64_t number = fits ? isl_val_get_num_si(value) : 0;
    sets->gave_up |= !fits;
    isl_val_free(value);
    return number;
}

static polynomials take_rows(solver *sets, isl_mat *matrix, variables columns)
{
    polynomials rows = {0};
    sets->gave_up |= !matrix;
    for (int row = 0; row < isl_mat_rows(matrix); row++) {
        polynomial sum = poly_constant(
            sets->memory, take_number(sets, isl_mat_get_element_val(matrix, row, variable_count(columns))));
        EACH_VARIABLE(v, columns) {
            int64_t coefficient =
                take_number(sets, isl_mat_get_element_val(matrix, row, column_of(columns, v)));
            if (coefficient)
                sum = poly_add(sets->memory, sum, coefficient, poly_variable(sets->memory, v));
        }
        sets->gave_up |= !is_modest(sum);
        VEC_PUSH(sets->memory, rows, sum);
    }
    isl_mat_free(matrix);
    return rows;
}

static polyhedron take_points(solver *sets, isl_basic_set *set, variables columns)
{
    sets->gave_up |= isl_basic_set_dim(set, isl_dim_div) != 0;
    polyhedron points = take_rows(
        sets, isl_basic_set_inequalities_matrix(set, isl_dim_set, isl_dim_param, isl_dim_div, isl_dim_cst),
        columns);
    polynomials zeroes = take_rows(
        sets, isl_basic_set_equalities_matrix(set, isl_dim_set, isl_dim_param, isl_dim_div, isl_dim_cst),
        columns);
    VEC_EACH(zero, zeroes)
        points = with_zero(sets->memory, points, zero);
    isl_basic_set_free(set);
    return points;
}

bool is_empty(solver *sets, polyhedron points)
{
    isl_basic_set *set = set_of(sets, points, variables_of(points));
    isl_bool answer = isl_basic_set_is_empty(set);
    isl_basic_set_free(set);
    sets->gave_up |= answer == isl_bool_error;
    return answer != isl_bool_false;
}

polyhedron shadow(solver *sets, polyhedron points, variables dropped)
{
    variables columns = variables_of(points);
    isl_basic_set *set = set_of(sets, points, columns);
    EACH_VARIABLE(v, columns & dropped)
        set = isl_basic_set_remove_dims(isl_basic_set_insert_dims(set, isl_dim_set, column_of(columns, v), 1),
                                        isl_dim_set, column_of(columns, v) + 1, 1);
    return take_points(sets, isl_basic_set_remove_redundancies(set), columns);
}

polyhedron simplified(solver *sets, polyhedron points, polyhedron known)
{
    polyhedron kept = {0};
    VEC_EACH(constraint, points) {
        polyhedron later = {points.at + constraint_index + 1, points.count - constraint_index - 1};
        polyhedron others = with_all(sets->memory, with_all(sets->memory, known, kept), later);
        if (!has_constraint(others, constraint) &&
            !is_empty(sets, with(sets->memory, others, violated(sets->memory, constraint))))
            VEC_PUSH(sets->memory, kept, constraint);
    }
    return kept;
}

polyhedra united(solver *sets, polyhedra parts)
{
    variables columns = 0;
    VEC_EACH(part, parts)
        columns |= variables_of(part);
    isl_set *whole = isl_set_empty(isl_space_set_alloc(sets->isl, 0, variable_count(columns)));
    VEC_EACH(part, parts)
        whole = isl_set_union(whole, isl_set_from_basic_set(set_of(sets, part, columns)));
    whole = isl_set_make_disjoint(isl_set_coalesce(whole));
    isl_basic_set_list *list = isl_set_get_basic_set_list(whole);
    sets->gave_up |= !list;
    polyhedra apart = {0};
    for (int i = 0; i < isl_basic_set_list_size(list); i++)
        VEC_PUSH(sets->memory, apart, take_points(sets, isl_basic_set_list_get_at(list, i), columns));
    isl_basic_set_list_free(list);
    isl_set_free(whole);
    return apart;
}

/* Scheduling. Atoms are isl's parameters, and a statement's tuple is named by its place in `depths`. */

typedef struct {
    solver *sets;
    const uint8_t *depths;
    variables atoms;
} problem;

static isl_space *statement_space(const problem *given, uint32_t statement)
{
    isl_ctx *isl = given->sets->isl;
    arena *memory = given->sets->memory;
    isl_space *space = isl_space_set_alloc(isl, variable_count(given->atoms), given->depths[statement]);
    for (int i = 0; i < variable_count(given->atoms); i++)
        space = isl_space_set_dim_name(space, isl_dim_param, i, arena_printf(memory, "p%d", i));
    return isl_space_set_tuple_name(space, isl_dim_set, arena_printf(memory, "S%u", statement));
}

static isl_union_map *relation_of(const problem *given, precedences order)
{
    solver *sets = given->sets;
    isl_union_map *all = isl_union_map_empty_ctx(sets->isl);
    VEC_EACH(tie, order) {
        variables columns =
            BELOW(given->depths[tie.from]) | BELOW(given->depths[tie.to]) << FIRST_LATER | given->atoms;
        isl_space *space = isl_space_map_from_domain_and_range(statement_space(given, tie.from),
                                                               statement_space(given, tie.to));
        isl_basic_map *pairs = isl_basic_map_from_constraint_matrices(
            space, matrix_of(sets, (polyhedron){0}, columns), matrix_of(sets, tie.pairs, columns), isl_dim_in,
            isl_dim_out, isl_dim_param, isl_dim_div, isl_dim_cst);
        all = isl_union_map_add_map(all, isl_map_from_basic_map(pairs));
    }
    return isl_union_map_coalesce(all);
}

static isl_stat take_piece(isl_set *domain, isl_aff *piece, void *found)
{
    isl_set_free(domain);
    isl_aff_free(*(isl_aff **)found);
    *(isl_aff **)found = piece;
    return isl_stat_ok;
}

static polynomial row_of(const problem *given, isl_union_pw_aff *row, uint32_t statement)
{
    solver *sets = given->sets;
    isl_space *space =
        isl_space_add_dims(isl_space_from_domain(statement_space(given, statement)), isl_dim_out, 1);
    isl_pw_aff *pieces = isl_union_pw_aff_extract_pw_aff(row, space);
    isl_aff *function = NULL;
    isl_pw_aff_foreach_piece(pieces, take_piece, &function);
    polynomial sum = poly_constant(sets->memory, take_number(sets, isl_aff_get_constant_val(function)));
    EACH_VARIABLE(v, BELOW(given->depths[statement]) | given->atoms) {
        isl_val *coefficient =
            v < FIRST_ATOM ? isl_aff_get_coefficient_val(function, isl_dim_in, v)
                           : isl_aff_get_coefficient_val(function, isl_dim_param, column_of(given->atoms, v));
        sum = poly_add(sets->memory, sum, take_number(sets, coefficient), poly_variable(sets->memory, v));
    }
    isl_aff_free(function);
    isl_pw_aff_free(pieces);
    return sum;
}

static isl_schedule *schedule(problem *given, polyhedra domains, precedences order)
{
    VEC_EACH(domain, domains)
        given->atoms |= variables_of(domain) & ATOMS;
    VEC_EACH(tie, order)
        given->atoms |= variables_of(tie.pairs) & ATOMS;
    isl_union_set *instances = isl_union_set_empty_ctx(given->sets->isl);
    VEC_EACH(domain, domains) {
        isl_basic_set *own = set_in(given->sets, statement_space(given, domain_index), domain,
                                    BELOW(given->depths[domain_index]) | given->atoms);
        instances = isl_union_set_add_set(instances, isl_set_from_basic_set(own));
    }
    return isl_schedule_constraints_compute_schedule(isl_schedule_constraints_set_validity(
        isl_schedule_constraints_on_domain(instances), relation_of(given, order)));
}

polynomials *outer_band(solver *whole, polyhedra domains, const uint8_t *depths, precedences order,
                        uint32_t *rows)
{
    solver *sets = solver_within(whole->memory, MOST_SCHEDULING_OPERATIONS);
    problem given = {sets, depths, 0};
    watchdog *dog = watchdog_start(sets->isl);
    isl_schedule *found = schedule(&given, domains, order);
    watchdog_stop(dog);
    isl_schedule_node *top = isl_schedule_node_child(isl_schedule_get_root(found), 0);
    sets->gave_up |= isl_ctx_last_error(sets->isl) == isl_error_quota || isl_ctx_aborted(sets->isl);
    polynomials *functions = ARENA_ARRAY(sets->memory, polynomials, domains.count);
    bool is_band = top && isl_schedule_node_get_type(top) == isl_schedule_node_band &&
                   isl_schedule_node_band_get_permutable(top) == isl_bool_true;
    *rows = is_band ? (uint32_t)isl_schedule_node_band_n_member(top) : 0;
    isl_multi_union_pw_aff *band = is_band ? isl_schedule_node_band_get_partial_schedule(top) : NULL;
    for (uint32_t i = 0; i < *rows; i++) {
        isl_union_pw_aff *row = isl_multi_union_pw_aff_get_at(band, (int)i);
        for (uint32_t statement = 0; statement < domains.count; statement++)
            VEC_PUSH(sets->memory, functions[statement], row_of(&given, row, statement));
        isl_union_pw_aff_free(row);
    }
    isl_multi_union_pw_aff_free(band);
    isl_schedule_node_free(top);
    isl_schedule_free(found);
    whole->gave_up |= sets->gave_up;
    return functions;
}
