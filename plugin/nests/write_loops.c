/* Bounds, tests and loops, from polyhedra. */
#include "nests/writing.h"

#include "ir/query.h"

#include <stdlib.h>

ir_type bound_type(void)
{
    return ir_integer_type(64, true);
}

ir_operand bound(int64_t number)
{
    return ir_int(bound_type(), number);
}

ir_operand write_bound(nest_writer *to, ir_op op, ir_operand a, ir_operand b)
{
    return a.kind == IR_NONE ? b : draft_compute(to->out.block, op, bound_type(), a, b);
}

ir_operand write_polynomial(nest_writer *to, ir_type type, polynomial value)
{
    ir_operand sum = ir_int(type, 0);
    VEC_EACH(part, value) {
        ir_operand product = ir_int(type, part.coefficient);
        for (int i = part.degree; i-- > 0;)
            product = draft_compute(to->out.block, IR_MUL, type, to->values[part.factors[i]], product);
        sum = part_index == 0 ? product : draft_compute(to->out.block, IR_ADD, type, product, sum);
    }
    return sum;
}

static ir_operand write_floor(nest_writer *to, ir_operand dividend, int64_t divisor)
{
    if ((divisor & (divisor - 1)) == 0)
        return divisor == 1 ? dividend : write_bound(to, IR_SHR, dividend, bound(__builtin_ctzll(divisor)));
    ir_operand if_negative =
        write_bound(to, IR_AND, write_bound(to, IR_SHR, dividend, bound(63)), bound(divisor - 1));
    return write_bound(to, IR_DIV, write_bound(to, IR_SUB, dividend, if_negative), bound(divisor));
}

limits write_limits(nest_writer *to, polyhedron range, variable coordinate)
{
    limits found = {NO_OPERAND, NO_OPERAND};
    VEC_EACH(constraint, range) {
        int64_t factor = poly_coefficient(constraint, coordinate);
        polynomial rest = poly_without(to->model->memory, constraint, ONLY(coordinate));
        ir_operand quotient = write_floor(to, write_polynomial(to, bound_type(), rest), llabs(factor));
        if (factor > 0)
            found.first = write_bound(to, IR_MAX, found.first, write_bound(to, IR_SUB, bound(0), quotient));
        else
            found.last = write_bound(to, IR_MIN, found.last, quotient);
    }
    return found;
}

limits write_axis(nest_writer *to, axis along)
{
    limits all = {NO_OPERAND, NO_OPERAND};
    VEC_EACH(range, along.ranges) {
        limits own = write_limits(to, range, along.coordinate);
        all = (limits){write_bound(to, IR_MIN, all.first, own.first),
                       write_bound(to, IR_MAX, all.last, own.last)};
    }
    return along.ranges.count ? all : (limits){bound(1), bound(0)};
}

void write_test(nest_writer *to, polyhedron points, draft_block *outside)
{
    VEC_EACH(constraint, points)
        write_if(&to->out, write_polynomial(to, bound_type(), constraint), IR_LT, bound(0), DRAFT_UNLIKELY,
                 outside);
}

open_loop write_loop_start(nest_writer *to, limits range)
{
    writer *out = &to->out;
    open_loop loop = {write_variable(out, range.first), write_label(out), write_label(out)};
    write_at(out, loop.test);
    write_if(out, ir_use(loop.counter), IR_GT, range.last, DRAFT_UNLIKELY, loop.done);
    return loop;
}

void write_loop_end(nest_writer *to, open_loop loop, int64_t stride)
{
    draft_assign(to->out.block, loop.counter, write_bound(to, IR_ADD, ir_use(loop.counter), bound(stride)));
    draft_jump(to->out.block, loop.test);
    to->out.block = loop.done;
}
