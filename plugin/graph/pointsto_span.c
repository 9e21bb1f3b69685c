#include "graph/pointsto_span.h"

#include <stdlib.h>

enum { DEEPEST_TERM = 5, LARGEST_SHIFT = 20, LARGEST_FACTOR = 1 << 30 };

static bool is_moderate(int64_t number)
{
    return number > -LARGEST_FACTOR && number < LARGEST_FACTOR;
}

static int64_t product(int64_t a, int64_t b)
{
    return is_moderate(a) && is_moderate(b) && is_moderate(a * b) ? llabs(a * b) : 1;
}

static int64_t divisor_within(ir_operand integer, int depth)
{
    if (integer.kind == IR_INT)
        return product(integer.number, 1);
    const ir_stmt *stmt = integer.kind == IR_VALUE ? integer.value->definition : NULL;
    if (!stmt || !stmt->args.count || depth == 0 || integer.type.kind != IR_INTEGER)
        return 1;
    const ir_operand first = stmt->args.at[0];
    const ir_operand last = VEC_LAST(stmt->args);
    /* Offsets of 64 bits wrap only to be negative. Narrower ones may wrap to anything. */
    bool may_wrap = integer.type.wraps && integer.type.bits < 64;
    int64_t divisor = 1;
    if (stmt->op == IR_MUL) {
        divisor = product(divisor_within(first, depth - 1), divisor_within(last, depth - 1));
    } else if (stmt->op == IR_SHL && last.kind == IR_INT && (uint64_t)last.number <= LARGEST_SHIFT) {
        divisor = product(divisor_within(first, depth - 1), INT64_C(1) << last.number);
    } else if (stmt->op == IR_ADD || stmt->op == IR_SUB) {
        divisor = pt_gcd(divisor_within(first, depth - 1), divisor_within(last, depth - 1));
    } else if (stmt->op == IR_COPY || stmt->op == IR_NEGATE || stmt->op == IR_CONVERT) {
        divisor = first.type.kind == IR_INTEGER ? divisor_within(first, depth - 1) : 1;
        may_wrap |= stmt->op == IR_CONVERT && integer.type.bits < 64;
    }
    return may_wrap ? divisor & -divisor : divisor;
}

int64_t pt_divisor(ir_operand integer)
{
    return divisor_within(integer, DEEPEST_TERM);
}

static pt_span span_of(const ir_ref *ref, int64_t size)
{
    if (size == IR_UNKNOWN_SIZE)
        return PT_ANYWHERE;
    pt_span span = {ref->offset, 0, size};
    VEC_EACH(index, ref->indices) {
        const bool is_fixed = index.scale_by.kind == IR_NONE && index.scale > 0 && is_moderate(index.scale);
        if (is_fixed && index.index.kind == IR_INT && is_moderate(index.index.number) &&
            is_moderate(index.first))
            span.offset += (index.index.number - index.first) * index.scale;
        /* A stride would reach the members around an array of scalars. */
        else if (is_fixed && index.scale <= size && index.length > 0 && is_moderate(index.length))
            span.size += (index.length - 1) * index.scale;
        else
            span.stride = pt_gcd(span.stride, product(index.scale, 1));
    }
    return span;
}

pt_span pt_span_of(const ir_ref *ref)
{
    return span_of(ref, ref->size);
}

bool pt_moves_pointer(const ir_stmt *stmt, ir_operand *pointer, pt_span *shift)
{
    if (stmt->dest.kind != IR_VALUE || stmt->dest.type.kind != IR_POINTER || !stmt->args.count)
        return false;
    *pointer = stmt->args.at[0];
    *shift = PT_EXACT;
    if (stmt->op == IR_ADDRESS_OF) {
        *shift = span_of(pointer->ref, 0);
        *pointer = pointer->ref->base;
    } else if (stmt->op == IR_ADD) {
        /* Even a constant is a stride, as it is often a loop's step. */
        shift->stride = pt_divisor(stmt->args.at[1]);
    } else if (stmt->op != IR_COPY && stmt->op != IR_CONVERT) {
        return false;
    }
    return pointer->kind == IR_ADDRESS || pointer->kind == IR_FUNCTION ||
           (pointer->kind == IR_VALUE && pointer->type.kind == IR_POINTER);
}
