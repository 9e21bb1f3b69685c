/* Puts loops around the statements, from the outside in. Each group gets the first of these that applies:

     loops that carry nothing             tiles of them, in parallel
     no cycle through all its members     a sequence of smaller groups
     a band of isl's schedule             tiles of it, in parallel along wavefronts
     one statement, in any order          a kernel
     anything else                        one loop, in order */
#include "nests/steps.h"

#include <math.h>

/* Sizes of tiles: along a vectorised loop, along one that reuses data, and along any other. */
enum { WIDE = 256, SQUARE = 64, REUSING = 32, NARROW = 4, TIME_STEPS = 16 };
/* Under threshold=0, small arrays have many tiles and ragged jams too. */
enum { FORCED_WIDE = 11, FORCED_NARROW = 5 };
enum { MOST_CELL_BYTES = 16 << 10, MOST_LONE_KERNELS = 3, SKEWED_JAM = 4, MOST_MEMBERS = 32 };

typedef struct {
    nest *model;
    prospects *outlook;
    uint32_t steps_left;
} arranger;

static step *arrange_group(arranger *state, group all);

static step *new_step(arranger *state, step_kind kind)
{
    step *made = ARENA_NEW(state->model->memory, step);
    made->kind = kind;
    state->model->sets->gave_up |= state->steps_left-- == 0;
    return made;
}

static step *with_child(arranger *state, step *parent, step *child)
{
    if (!child)
        return NULL;
    VEC_PUSH(state->model->memory, parent->children, child);
    return parent;
}

static int64_t tile_size(const arranger *state, int64_t size)
{
    return !state->model->is_forced || size < FORCED_NARROW ? size
           : size > SQUARE                                  ? FORCED_WIDE
                                                            : FORCED_NARROW;
}

static const member *heaviest(const group *all)
{
    const member *best = &all->members.at[0];
    VEC_EACH(one, all->members) {
        int deeper = variable_count(one.open) - variable_count(best->open);
        if (deeper > 0 || (deeper == 0 && one.of->work.count > best->of->work.count))
            best = &all->members.at[one_index];
    }
    return best;
}

static bool is_deepest(const arranger *state, const member *one)
{
    return variable_count(member_of(state->model, one->of).open) == state->outlook->depth;
}

static uint8_t shared_depth(const nest *model, const group *all)
{
    uint8_t depth = MAX_DEPTH;
    VEC_EACH(one, all->members)
        depth = MIN(depth, common_depth(model, all->members.at[0].of->loop, one.of->loop));
    return depth;
}

static void add_axis(arranger *state, step *to, group *all, variable coordinate, variables unknown)
{
    axis along = axis_of(state->model, all, coordinate, unknown, &to->condition);
    VEC_PUSH(state->model->memory, to->axes, along);
    all->known = known_inside(state->model, with_all(state->model->memory, all->known, to->condition), along);
}

/* Loops over the coordinates from `first` up to `end`, around whatever is added to `*inner`. */
static step *loops_over(arranger *state, group *all, variable first, variable end, step **inner)
{
    step *outer = *inner = new_step(state, STEP_SEQUENCE);
    for (variable coordinate = first; coordinate < end; coordinate++) {
        step *loop = new_step(state, STEP_LOOP);
        add_axis(state, loop, all, coordinate, 0);
        with_child(state, *inner, loop);
        *inner = loop;
    }
    return outer;
}

static step *in_order_along(arranger *state, group all, row along)
{
    step *inner;
    if (!place_row(state->model, &all, along))
        return NULL;
    step *outer = loops_over(state, &all, all.next - 1, all.next, &inner);
    return with_child(state, inner, arrange_group(state, all)) ? outer : NULL;
}

static polynomial new_coordinate(arranger *state, group *all)
{
    state->model->sets->gave_up |= all->next == FIRST_ATOM;
    all->next += all->next < FIRST_ATOM;
    return poly_variable(state->model->memory, all->next - 1);
}

static step *parallel_over(arranger *state, group *all, variable first, variable end, double points)
{
    step *box = new_step(state, STEP_PARALLEL);
    for (variable coordinate = first; coordinate < end; coordinate++)
        add_axis(state, box, all, coordinate, BELOW(coordinate) & ~BELOW(first));
    box->task_ns = points * heaviest(all)->of->work.count / (4 * CYCLES_IN_NS);
    state->outlook->is_shared |= is_deepest(state, heaviest(all));
    all->may_share = false;
    return box;
}

/* Kernels. */

static step *kernel_along(arranger *state, group all, rows order, kernel_shape shape)
{
    nest *model = state->model;
    variable first = all.next;
    VEC_EACH(along, order)
        if (!place_row(model, &all, along))
            return NULL;
    const member *one = &all.members.at[0];
    step *kernel = new_step(state, STEP_KERNEL);
    if (!order.count)
        kernel->condition = simplified(model->sets, one->domain, all.known);
    for (uint32_t i = 0; i < order.count; i++) {
        add_axis(state, kernel, &all, first + i, 0);
        VEC_LAST(kernel->axes).jam = shape.jams[i];
        if (!VEC_LAST(kernel->axes).ranges.count)
            return new_step(state, STEP_SEQUENCE);
    }
    /* It is tested before the kernel's own coordinates have values. */
    if (constraints_on(model->memory, kernel->condition, BELOW(FIRST_ATOM) & ~BELOW(first), true).count)
        return NULL;
    kernel->performs = one->of;
    kernel->is_plain = shape.is_plain;
    kernel->is_vector = shape.is_vector;
    EACH_VARIABLE(v, BELOW(one->of->depth))
        kernel->iterators[v] = one->iterators[v];
    if (!all.is_rare && is_deepest(state, one))
        state->outlook->cycles += order.count ? shape.cycles : one->of->work.count;
    return one->open ? NULL : kernel;
}

static rows open_rows(arranger *state, const group *all, variables iterators)
{
    rows made = {0};
    EACH_VARIABLE(v, iterators)
        VEC_PUSH(state->model->memory, made, iterator_row(state->model, all, v));
    return made;
}

static bool is_permutable(arranger *state, const group *all, rows band)
{
    VEC_EACH(along, band)
        if (any_moves_along(state->model, all, along, -1))
            return false;
    return true;
}

static step *tiled_kernel(arranger *state, group all, kernel_shape shape)
{
    nest *model = state->model;
    const member *one = &all.members.at[0];
    variable first = all.next;
    bool wants_tiles = shape.count == KERNEL_LOOPS
                           ? reuses_along(model, one, shape.order[0])
                           : shape.count > 1 && strides_along(model, one, shape.order[1]);
    rows order = {0};
    for (int i = 0; i < shape.count; i++) {
        variable v = shape.order[i];
        VEC_PUSH(model->memory, order, iterator_row(model, &all, v));
        bool is_wide = i == shape.count - 1 && !strides_along(model, one, v);
        if (wants_tiles && !(one->tiled & ONLY(v)) && likely_extent(model, one, v) > SQUARE)
            confine(model, &all, order.at[i], new_coordinate(state, &all),
                    tile_size(state, is_wide ? WIDE : SQUARE));
    }
    step *inner, *outer = loops_over(state, &all, first, all.next, &inner);
    return with_child(state, inner, kernel_along(state, all, order, shape)) ? outer : NULL;
}

static step *free_kernel(arranger *state, group all)
{
    const member *one = &all.members.at[0];
    kernel_shape shape = one->open ? best_kernel(state->model, one, !all.is_rare) : (kernel_shape){0};
    variables outside = one->open;
    for (int i = 0; i < shape.count; i++)
        outside &= ~ONLY(shape.order[i]);
    return outside ? in_order_along(state, all, iterator_row(state->model, &all, first_variable(outside)))
                   : tiled_kernel(state, all, shape);
}

/* Loops that carry nothing. */

static bool may_expand(const nest *model, const group *all, const array *cell)
{
    uint32_t users = 0;
    VEC_EACH(each, model->statements)
        users += touches(each, cell);
    VEC_EACH(one, all->members)
        users -= touches(one.of, cell);
    return cell->kind == ARRAY_CELL && users == 0;
}

static variables idle_loops(nest *model, const group *all)
{
    variables idle = heaviest(all)->open & BELOW(shared_depth(model, all));
    EACH_VARIABLE(v, idle) {
        row along = iterator_row(model, all, v);
        VEC_EACH(tie, all->ties) {
            if ((v >= tie.through->depth || !may_expand(model, all, tie.through)) &&
                (moves_along(model, all, tie, along, 1) || moves_along(model, all, tie, along, -1))) {
                idle &= ~ONLY(v);
                break;
            }
        }
    }
    return idle;
}

/* Gives a cell a copy for each point of a tile, with those along `inner` next to each other. */
static void expand(nest *model, array *cell, variables loops, const polynomial *places, const int64_t *sizes,
                   variable inner)
{
    loops &= BELOW(cell->depth);
    polynomial offset = {0};
    cell->copies = 1;
    for (int pass = 0; pass < 2; pass++) {
        EACH_VARIABLE(v, loops & (pass ? ~ONLY(inner) : ONLY(inner))) {
            offset = poly_add(model->memory, offset, cell->copies * cell->length * cell->size, places[v]);
            cell->copies *= sizes[v];
        }
    }
    VEC_EACH(each, model->statements)
        VEC_EACH(done, each->work)
            if (is_access(done) && done->at.in == cell)
                done->at.offset =
                    poly_add(model->memory, offset, cell->size,
                             done->at.subscripts.count ? done->at.subscripts.at[0] : (polynomial){0});
}

static int64_t expand_cells(nest *model, const group *all, variables loops, const polynomial *places,
                            const int64_t *sizes, variable inner)
{
    int64_t bytes = 0;
    VEC_EACH(cell, model->arrays) {
        if (!(loops & BELOW(cell->depth)) || !may_expand(model, all, cell))
            continue;
        expand(model, cell, loops, places, sizes, inner);
        bytes += cell->copies * cell->length * cell->size;
    }
    return bytes;
}

/* Returns the iterator that is likely to be innermost. */
static variable size_tiles(arranger *state, const group *all, variables idle, int64_t *sizes)
{
    nest *model = state->model;
    const member *heavy = heaviest(all);
    polynomial places[MAX_DEPTH];
    EACH_VARIABLE(v, idle) {
        places[v] = poly_variable(model->memory, v);
        sizes[v] = 1;
    }
    expand_cells(model, all, idle, places, sizes, 0);
    kernel_shape shape = best_kernel(model, heavy, true);
    variable inner = shape.order[shape.count - 1];
    for (int i = 0; i < shape.count; i++) {
        variable v = shape.order[i];
        int64_t wide = strides_along(model, heavy, v) ? SQUARE : variable_count(idle) > 1 ? WIDE : WIDE / 2;
        sizes[v] = tile_size(state, v == inner                                           ? wide
                                    : reuses_along(model, heavy, v) || shape.jams[i] > 1 ? REUSING
                                                                                         : NARROW);
    }
    while (expand_cells(model, all, idle, places, sizes, inner) > MOST_CELL_BYTES) {
        variable largest = first_variable(idle);
        EACH_VARIABLE(v, idle)
            largest =
                sizes[v] / (v == inner ? 8 : 1) >= sizes[largest] / (largest == inner ? 8 : 1) && sizes[v] > 1
                    ? v
                    : largest;
        if (sizes[largest] == 1)
            break;
        sizes[largest] /= 2;
    }
    return inner;
}

static step *share_idle_loops(arranger *state, group all, variables idle)
{
    nest *model = state->model;
    int64_t sizes[MAX_DEPTH];
    polynomial places[MAX_DEPTH];
    variable inner = size_tiles(state, &all, idle, sizes), first = all.next;
    double points = 1;
    state->outlook->shares_anew |=
        is_deepest(state, heaviest(&all)) && !(idle & ONLY(first_variable(heaviest(&all)->open)));
    EACH_VARIABLE(v, heaviest(&all)->open)
        points *= idle & ONLY(v) ? (double)sizes[v] : likely_extent(model, heaviest(&all), v);
    EACH_VARIABLE(v, idle) {
        polynomial number = new_coordinate(state, &all);
        row along = iterator_row(model, &all, v);
        confine(model, &all, along, number, sizes[v]);
        places[v] = poly_add(model->memory, along[0], -sizes[v], number);
        drop_carried(model, &all, along);
    }
    expand_cells(model, &all, idle, places, sizes, inner);
    step *box = parallel_over(state, &all, first, all.next, points);
    return with_child(state, box, arrange_group(state, all));
}

/* Bands. */

static rows band_of(arranger *state, const group *all)
{
    nest *model = state->model;
    arena *memory = model->memory;
    polyhedra domains = {0};
    precedences order = {0};
    uint8_t depths[MOST_MEMBERS];
    VEC_EACH(one, all->members) {
        VEC_PUSH(memory, domains, one.of->domain);
        depths[one_index] = one.of->depth;
    }
    VEC_EACH(tie, all->ties)
        VEC_PUSH(memory, order,
                 (precedence){member_place(all, tie.from), member_place(all, tie.to), tie.pairs});
    uint32_t count = 0;
    const polynomials *functions = outer_band(model->sets, domains, depths, order, &count);
    rows band = {0};
    for (uint32_t i = 0; i < count; i++) {
        polynomial *along = ARENA_ARRAY(memory, polynomial, all->members.count);
        for (uint32_t place = 0; place < all->members.count; place++)
            along[place] = functions[place].at[i];
        const member *heavy = heaviest(all);
        if (poly_variables(in_coordinates(model, heavy, along[heavy - all->members.at])) & heavy->open)
            VEC_PUSH(memory, band, (row)along);
    }
    /* Soundness then rests on the emptiness test alone. */
    return is_permutable(state, all, band) ? band : (rows){0};
}

static bool is_skewed(const group *all, rows band)
{
    VEC_EACH(along, band)
        VEC_EACH(one, all->members)
            if (variable_count(poly_variables(along[one_index]) & one.open) > 1)
                return true;
    return false;
}

static polyhedron tiles_holding(nest *model, const member *one, polyhedron known)
{
    return simplified(model->sets, shadow(model->sets, one->domain, ITERATORS), known);
}

/* Most tiles of a factorisation hold one statement alone, which can then have a kernel to itself. */
static step *lone_kernels(arranger *state, group all, uint32_t place, uint32_t kernels_left)
{
    nest *model = state->model;
    while (place < all.members.count &&
           variable_count(all.members.at[place].open) < variable_count(heaviest(&all)->open))
        place++;
    if (place == all.members.count || kernels_left == 0) {
        all.is_rare = place == all.members.count;
        return arrange_group(state, all);
    }
    step *choice = new_step(state, STEP_CHOICE);
    VEC_EACH(other, all.members)
        if (other_index != place)
            VEC_PUSH(model->memory, choice->rivals, tiles_holding(model, &other, all.known));
    return with_child(state, choice, arrange_group(state, subgroup(model, &all, 1U << place)))
               ? with_child(state, choice, lone_kernels(state, all, place + 1, kernels_left - 1))
               : NULL;
}

static int64_t band_tile_size(arranger *state, const group *all, rows band, uint32_t place)
{
    const member *heavy = heaviest(all);
    if (!is_skewed(all, band))
        return tile_size(state, variable_count(heavy->open) > 2 ? SQUARE : WIDE / 2);
    variables own = poly_variables(band.at[place][heavy - all->members.at]) & heavy->open;
    bool has_innermost = own >> (heavy->of->depth - 1), is_first = own == ONLY(first_variable(heavy->open));
    return tile_size(state, has_innermost                           ? WIDE
                            : is_first || band.count > KERNEL_LOOPS ? TIME_STEPS
                                                                    : REUSING);
}

/* Tiles whose first two numbers have the same sum depend on none of each other. */
static step *share_wavefronts(arranger *state, group all, rows band)
{
    nest *model = state->model;
    variable first = all.next;
    polynomial front = new_coordinate(state, &all), across = new_coordinate(state, &all);
    double points = 1;
    VEC_EACH(along, band) {
        polynomial number = along_index == 0   ? poly_add(model->memory, front, -1, across)
                            : along_index == 1 ? across
                                               : new_coordinate(state, &all);
        int64_t size = band_tile_size(state, &all, band, along_index);
        confine(model, &all, along, number, size);
        points *= (double)size;
        for (uint32_t place = 0; place < all.members.count; place++)
            VEC_PUSH(model->memory, all.members.at[place].band, along[place]);
    }
    state->outlook->shares_anew |= is_deepest(state, heaviest(&all));
    step *fronts, *inner, *outer = loops_over(state, &all, first, first + 1, &fronts);
    step *box = parallel_over(state, &all, first + 1, first + 2,
                              points * (variable_count(heaviest(&all)->open) > 2 ? 8 : 1));
    with_child(state, fronts, with_child(state, box, loops_over(state, &all, first + 2, all.next, &inner)));
    bool has_lone = all.members.count > 1 && !is_skewed(&all, band) &&
                    (int)band.count == variable_count(heaviest(&all)->open);
    return with_child(state, inner,
                      has_lone ? lone_kernels(state, all, 0, MOST_LONE_KERNELS) : arrange_group(state, all))
               ? outer
               : NULL;
}

/* One loop in order. A row of the tile's band may go outermost; the best innermost loop is spared. */
static row next_row(arranger *state, const group *all)
{
    nest *model = state->model;
    const member *heavy = heaviest(all);
    kernel_shape shape =
        heavy->band.count && heavy->open ? best_kernel(model, heavy, false) : (kernel_shape){0};
    VEC_EACH(function, heavy->band) {
        variables open = poly_variables(in_coordinates(model, heavy, function)) & heavy->open;
        if (variable_count(open) != 1 || open == ONLY(shape.order[shape.count - 1]))
            continue;
        polynomial *along = ARENA_ARRAY(model->memory, polynomial, all->members.count);
        VEC_EACH(one, all->members)
            along[one_index] = one.band.at[function_index];
        return along;
    }
    EACH_VARIABLE(v, BELOW(shared_depth(model, all)))
        if (any_moves_along(model, all, iterator_row(model, all, v), 1))
            return iterator_row(model, all, v);
    return NULL;
}

/* Neighbours along both of a pair of skewed loops wait for each other, but a jam lets the waits overlap. */
static step *tied_kernel(arranger *state, group all)
{
    const member *one = &all.members.at[0];
    rows band = variable_count(one->open) == 2 && !all.is_rare ? band_of(state, &all) : (rows){0};
    kernel_shape shape = {
        .jams = {SKEWED_JAM, 1}, .count = 2, .cycles = original_cycles(state->model, one) / 2};
    step *kernel = band.count == 2 ? kernel_along(state, subgroup(state->model, &all, 1), band, shape) : NULL;
    row along = kernel ? NULL : next_row(state, &all);
    return along ? in_order_along(state, all, along) : kernel;
}

static step *in_sequence(arranger *state, const group *all, const uint32_t *components, uint32_t count)
{
    step *sequence = new_step(state, STEP_SEQUENCE);
    for (uint32_t i = 0; sequence && i < count; i++)
        sequence =
            with_child(state, sequence, arrange_group(state, subgroup(state->model, all, components[i])));
    return sequence;
}

static step *arrange_group(arranger *state, group all)
{
    nest *model = state->model;
    if (model->sets->gave_up)
        return NULL;
    all = subgroup(model, &all, UINT32_MAX); /* so that its members are its own to change */
    all.may_share &= variable_count(heaviest(&all)->open) > 1;
    variables idle = all.may_share ? idle_loops(model, &all) : 0;
    if (idle)
        return share_idle_loops(state, all, idle);
    uint32_t components[MOST_MEMBERS], count = find_components(&all, components);
    if (count > 1)
        return in_sequence(state, &all, components, count);
    rows band = all.may_share ? band_of(state, &all) : (rows){0};
    if (band.count > 1)
        return share_wavefronts(state, all, band);
    if (all.members.count == 1 && !all.may_share)
        return is_permutable(state, &all, open_rows(state, &all, all.members.at[0].open))
                   ? free_kernel(state, all)
                   : tied_kernel(state, all);
    row along = next_row(state, &all);
    return along ? in_order_along(state, all, along) : NULL;
}

step *arrange(nest *model, prospects *outlook)
{
    enum { MOST_STEPS = 200 };
    group all = whole_nest(model);
    outlook->depth = (uint8_t)variable_count(heaviest(&all)->open);
    if (outlook->depth < 2)
        return NULL;
    VEC_EACH(one, all.members)
        if (variable_count(one.open) == outlook->depth)
            outlook->original_cycles += original_cycles(model, &one);
    return arrange_group(&(arranger){model, outlook, MOST_STEPS}, all);
}
