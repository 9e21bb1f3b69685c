/* Chooses the innermost loop of a statement, and which loops around it to unroll and jam into it, by a rough
   count of cycles on a core with 16-byte vectors. */
#include "nests/steps.h"

#include <math.h>

enum { VECTOR_BYTES = 16, REGISTERS = 12, MOST_JAM = 4, MOST_COPIES = 8, MOST_JAMMED_OPERATIONS = 100 };
enum { USUAL_EXTENT = 128, MOST_KNOWN_EXTENT = 64 };

static const double load_cycles = 0.5, store_cycles = 1, arithmetic_cycles = 0.3, division_cycles = 4.5,
                    call_cycles = 8, loop_cycles = 0.5, entry_cycles = 12;
static const double arithmetic_latency = 3, division_latency = 13, forwarding_latency = 6;
/* For each cache line that a strided access meets, within a tile and without. */
static const double tiled_line_cycles = 0.6, untiled_line_cycles = 4;

/* For each byte that is used only once, whatever the order. */
static const double streaming_cycles = 0.12;

typedef enum { MOVES_NOT, MOVES_BY_ONE, MOVES_FAR, MOVES_TO_ROW } movement;

typedef struct {
    const operation *done;
    movement along[MAX_DEPTH];
} traffic;

typedef struct {
    nest *model;
    const member *one;
    VEC(traffic) accesses; /* each element's load and store once */
    double extents[MAX_DEPTH];
    double line_cycles;
    int8_t plainness[1 << MAX_DEPTH]; /* by set of iterators: 1, -1, or 0 if not yet known */
} study;

static movement movement_of(const nest *model, const member *one, reference at, variable iterator)
{
    if (poly_variables(in_coordinates(model, one, at.row)) & ONLY(iterator))
        return MOVES_TO_ROW;
    polynomial slope = poly_slope(model->memory, in_coordinates(model, one, at.offset), iterator);
    int64_t bytes = poly_degree(slope) == 0 ? poly_constant_part(slope) : 0;
    return !slope.count                                    ? MOVES_NOT
           : bytes == at.in->size || bytes == -at.in->size ? MOVES_BY_ONE
                                                           : MOVES_FAR;
}

static bool has_movement(const nest *model, const member *one, variable iterator, movement least,
                         movement most)
{
    VEC_EACH(done, one->of->work) {
        movement moves = is_access(done) ? movement_of(model, one, done->at, iterator) : MOVES_NOT;
        if (is_access(done) && moves >= least && moves <= most)
            return true;
    }
    return false;
}

bool strides_along(const nest *model, const member *one, variable iterator)
{
    return has_movement(model, one, iterator, MOVES_FAR, MOVES_TO_ROW);
}

bool reuses_along(const nest *model, const member *one, variable iterator)
{
    return has_movement(model, one, iterator, MOVES_NOT, MOVES_BY_ONE);
}

double likely_extent(nest *model, const member *one, variable iterator)
{
    double extent = USUAL_EXTENT;
    VEC_EACH(start, one->of->domain) {
        VEC_EACH(end, one->of->domain) {
            polynomial width = poly_add(model->memory, start, 1, end);
            int64_t step = -poly_coefficient(end, iterator);
            if (step > 0 && poly_degree(width) == 0 && poly_constant_part(width) / step < MOST_KNOWN_EXTENT)
                extent = fmin(extent, fmax((double)poly_constant_part(width) / (double)step + 1, 1));
        }
    }
    return extent;
}

static study study_of(nest *model, const member *one, double line_cycles)
{
    study seen = {.model = model, .one = one, .line_cycles = line_cycles};
    VEC_EACH(done, one->of->work) {
        bool is_new = is_access(done);
        VEC_EACH(earlier, seen.accesses)
            is_new =
                is_new && (earlier.done->kind != done->kind || !is_same_element(earlier.done->at, done->at));
        if (!is_new)
            continue;
        traffic flow = {.done = done};
        EACH_VARIABLE(v, one->open)
            flow.along[v] = movement_of(model, one, done->at, v);
        VEC_PUSH(model->memory, seen.accesses, flow);
    }
    EACH_VARIABLE(v, one->open)
        seen.extents[v] = likely_extent(model, one, v);
    return seen;
}

/* Whether two accesses can meet at corners of a box, along these iterators, that lies inside the domain. */
static bool meet_in_box(const study *seen, reference a, reference b, variables box)
{
    arena *memory = seen->model->memory;
    polynomial later[MAX_DEPTH];
    EACH_VARIABLE(v, box)
        later[v] = poly_variable(memory, FIRST_LATER + v);
    polyhedron pairs = seen->one->domain;
    for (variables corner = box; corner; corner = (corner - 1) & box)
        pairs = with_all(memory, pairs, substituted(memory, seen->one->domain, corner, later));
    VEC_EACH(subscript, a.subscripts) {
        polynomial other = in_coordinates(seen->model, seen->one, b.subscripts.at[subscript_index]);
        pairs = with_zero(memory, pairs,
                          poly_add(memory, in_coordinates(seen->model, seen->one, subscript), -1,
                                   poly_substitute(memory, other, box, later)));
    }
    return !is_empty(seen->model->sets, pairs);
}

static bool find_plainness(const study *seen, variables box)
{
    VEC_EACH(store, seen->accesses) {
        if (store.done->kind != OPERATION_STORE)
            continue;
        reference stored = store.done->at;
        VEC_EACH(subscript, stored.subscripts)
            if (variable_count(poly_variables(in_coordinates(seen->model, seen->one, subscript)) & box) > 1)
                return false;
        VEC_EACH(other, seen->accesses)
            if (other.done->at.in == stored.in && !is_same_element(other.done->at, stored) &&
                meet_in_box(seen, stored, other.done->at, box))
                return false;
    }
    return true;
}

static bool is_division(const operation *done)
{
    return done->kind == OPERATION_COPY && (done->original->op == IR_DIV || done->original->op == IR_MOD);
}

static bool is_call(const operation *done)
{
    return done->kind == OPERATION_COPY && done->original->op == IR_CALL;
}

static variable innermost(const kernel_shape *shape)
{
    return shape->order[shape->count - 1];
}

static bool every_store_moves(const study *seen, variable iterator)
{
    VEC_EACH(flow, seen->accesses)
        if (flow.done->kind == OPERATION_STORE && flow.along[iterator] == MOVES_NOT)
            return false;
    return true;
}

static void classify(study *seen, kernel_shape *shape)
{
    variables box = ONLY(innermost(shape));
    for (int i = 0; i < shape->count; i++)
        box |= shape->jams[i] > 1 ? ONLY(shape->order[i]) : 0;
    if (!seen->plainness[box])
        seen->plainness[box] = find_plainness(seen, box) ? 1 : -1;
    shape->is_plain = seen->plainness[box] > 0;
    shape->is_vector = shape->is_plain && every_store_moves(seen, innermost(shape)) &&
                       !has_movement(seen->model, seen->one, innermost(shape), MOVES_TO_ROW, MOVES_TO_ROW);
    VEC_EACH(done, seen->one->of->work)
        shape->is_vector &= !is_call(done) && !(is_division(done) && done->type.kind != IR_FLOAT);
}

/* The longest path to an operation from a load of what the statement writes, or a negative number. */
static double latency_of(const statement *each, const operation *done)
{
    double longest[each->work.count];
    VEC_EACH(next, each->work) {
        double *own = &longest[next_index];
        *own = next->kind == OPERATION_LOAD && writes(each, next->at.in) ? 0 : -HUGE_VAL;
        VEC_EACH(operand, next->operands)
            *own = fmax(*own, longest[place_in_work(each, operand)]);
        *own += is_access(next)                      ? 0
                : is_division(next) || is_call(next) ? division_latency
                : next->type.kind == IR_FLOAT        ? arithmetic_latency
                                                     : 1;
        if (next == done)
            return *own;
    }
    return -HUGE_VAL;
}

/* How many of the jammed copies of an access are at least this far apart. */
static double distinct_copies(const kernel_shape *shape, traffic flow, movement least)
{
    double copies = 1;
    for (int i = 0; i < shape->count; i++)
        copies *= flow.along[shape->order[i]] >= least ? shape->jams[i] : 1;
    return copies;
}

/* One pass through a jammed loop. */
typedef struct {
    double copies, lanes;
    double memory, lines, arithmetic, latency, registers;
} tally;

static void count_access(const study *seen, const kernel_shape *shape, traffic flow, tally *sum)
{
    movement inner = flow.along[innermost(shape)];
    bool is_store = flow.done->kind == OPERATION_STORE;
    bool is_cached = shape->is_plain || !writes(seen->one->of, flow.done->at.in);
    double count = is_cached ? distinct_copies(shape, flow, MOVES_BY_ONE) : sum->copies;
    if (inner == MOVES_NOT && is_cached)
        sum->registers += is_store ? 0 : count;
    else
        sum->memory +=
            count * (is_store ? store_cycles : load_cycles) * (inner >= MOVES_FAR ? sum->lanes : 1);
    if (inner >= MOVES_FAR && !is_store)
        sum->lines += distinct_copies(shape, flow, MOVES_FAR) * sum->lanes * seen->line_cycles *
                      (inner == MOVES_TO_ROW ? 2 : 1);
    if (is_store && (inner == MOVES_NOT || !shape->is_plain))
        sum->latency =
            fmax(sum->latency, (latency_of(seen->one->of, flow.done) + (is_cached ? 0 : forwarding_latency)) *
                                   sum->copies / distinct_copies(shape, flow, MOVES_BY_ONE));
}

static double cycles_of(const study *seen, const kernel_shape *shape)
{
    tally sum = {.copies = 1, .lanes = shape->is_vector ? VECTOR_BYTES : 1};
    double wasted = 1;
    for (int i = 0; i < shape->count; i++) {
        double extent = seen->extents[shape->order[i]];
        sum.copies *= shape->jams[i];
        wasted *= 1 + 2 * fmod(extent, shape->jams[i]) / extent;
    }
    VEC_EACH(flow, seen->accesses)
        sum.lanes = fmin(sum.lanes, (double)VECTOR_BYTES / (double)flow.done->at.in->size);
    VEC_EACH(flow, seen->accesses)
        count_access(seen, shape, flow, &sum);
    VEC_EACH(done, seen->one->of->work)
        if (done->kind == OPERATION_COPY || done->kind == OPERATION_SELECT)
            sum.arithmetic += sum.copies * (is_call(done)       ? call_cycles
                                            : is_division(done) ? division_cycles
                                                                : arithmetic_cycles);
    /* The units overlap, but not perfectly. */
    double busy = fmax(sum.memory, sum.arithmetic) + fmin(sum.memory, sum.arithmetic) / 4;
    double pass =
        fmax(busy + sum.lines + loop_cycles + fmax(sum.registers - REGISTERS, 0) * load_cycles, sum.latency);
    double entry = (entry_cycles + sum.registers) / seen->extents[innermost(shape)];
    return wasted * (pass / sum.lanes + entry) / sum.copies;
}

static double streaming_of(const study *seen)
{
    double bytes = 0;
    VEC_EACH(flow, seen->accesses) {
        bool is_reused = flow.done->at.in->kind == ARRAY_CELL ||
                         (variables_moving(flow.done->at) & ITERATORS) != BELOW(seen->one->of->depth);

        bytes += is_reused ? 0 : (double)flow.done->at.in->size;
    }
    return bytes * streaming_cycles;
}

/* More code must be worth it. */
static void try_shape(study *seen, kernel_shape shape, kernel_shape *best)
{
    const double least_gain = 1.05;
    classify(seen, &shape);
    shape.cycles = cycles_of(seen, &shape);
    if (shape.cycles * least_gain < best->cycles)
        *best = shape;
}

static void try_jams(study *seen, kernel_shape shape, unsigned most_copies, kernel_shape *best)
{
    for (unsigned outer = 1; outer <= (shape.count > 1 ? MOST_JAM : 1); outer *= 2) {
        for (unsigned inner = 1; inner <= (shape.count > 2 ? MOST_JAM : 1) && outer * inner <= most_copies;
             inner *= 2) {
            shape.jams[0] = outer;
            shape.jams[1] = inner;
            shape.jams[2] = 1;
            try_shape(seen, shape, best);
        }
    }
}

static variable last_of(variables set)
{
    return (variable)(VARIABLE_COUNT - 1 - __builtin_clzll(set));
}

kernel_shape best_kernel(nest *model, const member *one, bool may_jam)
{
    study seen = study_of(model, one, tiled_line_cycles);
    kernel_shape best = {.cycles = HUGE_VAL};
    unsigned most_copies =
        may_jam ? (unsigned)fmin(fmax((double)MOST_JAMMED_OPERATIONS / one->of->work.count, 1), MOST_COPIES)
                : 1;
    int around = (int)fmin(variable_count(one->open), KERNEL_LOOPS) - 1;
    for (variables left = one->open; left; left &= ~ONLY(last_of(left))) {
        variable inner = last_of(left);
        variables others = one->open & ~ONLY(inner);

        for (variables chosen = others, more = 1; more; more = chosen, chosen = (chosen - 1) & others) {
            if (variable_count(chosen) != around)
                continue;
            kernel_shape shape = {0};
            EACH_VARIABLE(v, chosen)
                shape.order[shape.count++] = v;
            shape.order[shape.count++] = inner;
            try_jams(&seen, shape, most_copies, &best);
        }
    }
    best.cycles += streaming_of(&seen);
    return best;
}

/* GCC unrolls a short loop whole, and vectorises the one around it. */
double original_cycles(nest *model, const member *one)
{
    enum { MOST_UNROLLED = 16 };
    study seen = study_of(model, one, untiled_line_cycles);
    variables left = one->open;
    while (variable_count(left) > 1 && seen.extents[last_of(left)] <= MOST_UNROLLED)
        left &= ~ONLY(last_of(left));
    kernel_shape shape = {.order = {last_of(left)}, .jams = {1}, .count = 1};
    classify(&seen, &shape);
    return cycles_of(&seen, &shape) / (left == one->open ? 1 : 2) + streaming_of(&seen);
}
