#include "plan/sway.h"

#include "ir/query.h"

#include <math.h>

enum { MAX_DEPTH = 12, WIDEST_TRUSTED_BITS = 16 };

static const sway wild = {-INFINITY, INFINITY};

sway sway_sum(sway a, sway b)
{
    return (sway){a.low + b.low, a.high + b.high};
}

static sway scaled(sway a, double factor)
{
    if (factor == 0)
        return (sway){0, 0};
    return factor > 0 ? (sway){a.low * factor, a.high * factor} : (sway){a.high * factor, a.low * factor};
}

static sway of_type(const term *t)
{
    double count = t->bits <= WIDEST_TRUSTED_BITS ? ldexp(1, t->bits) : INFINITY;
    return t->flags & PAR_SIGNED ? (sway){-count / 2, count / 2 - 1} : (sway){0, count - 1};
}

static sway of_operator(const term *t, sway a, sway b)
{
    switch (t->op) {
    case PAR_ADD:
        return sway_sum(a, b);
    case PAR_SUB:
        return sway_sum(a, scaled(b, -1));
    case PAR_MUL:
        return b.low == b.high ? scaled(a, b.low) : a.low == a.high ? scaled(b, a.low) : wild;
    case PAR_DIV:
    case PAR_STEPS:
        return b.low == b.high ? scaled(a, b.low == 0 ? 1 : 1 / b.low) : wild;
    case PAR_SHIFT:
        return b.low == b.high ? scaled(a, exp2(b.low)) : wild;
    case PAR_MOD:
        return (sway){a.low < 0 ? 1 - b.high : 0, b.high - 1};
    case PAR_AND:
        return b.low >= 0 ? (sway){0, b.high} : wild;
    case PAR_MIN:
        return (sway){fmin(a.low, b.low), fmin(a.high, b.high)};
    case PAR_MAX:
        return (sway){fmax(a.low, b.low), fmax(a.high, b.high)};
    case PAR_EITHER:
        return (sway){fmin(a.low, b.low), fmax(a.high, b.high)};
    case PAR_BETWEEN:
        return (sway){a.low, fmax(a.low, b.high)};
    case PAR_AT_LEAST:
        return (sway){fmax(a.low, b.low), a.high};
    case PAR_AT_MOST:
        return (sway){a.low, fmin(a.high, b.high)};
    case PAR_IF_FITS:
        return a;
    case PAR_WRAP:
        return (isfinite(a.low) || (t->flags & PAR_SIGNED)) && a.high <= of_type(t).high ? a : of_type(t);
    default:
        return wild;
    }
}

/* What is the same in every iteration counts as zero, since the iterations that do run have it too. A call
   that starts early may not run at all. */
static sway of_term(const term *t, bool is_loop, uint32_t depth)
{
    if (t->op == PAR_CONSTANT)
        return (sway){(double)t->number, (double)t->number};
    if (is_loop && term_fixed(t))
        return (sway){0, 0};
    if (t->op == PAR_LOAD)
        return of_type(t);
    if (t->op == PAR_INDEX)
        return (sway){0, INFINITY};
    if (!t->a || depth == MAX_DEPTH)
        return wild;
    return of_operator(t, of_term(t->a, is_loop, depth + 1), t->b ? of_term(t->b, is_loop, depth + 1) : wild);
}

sway sway_of_term(const site_facts *facts, const term *t)
{
    return of_term(t, facts->area->loop, 0);
}

sway sway_of_number(const site_facts *facts, occurrence at, ir_operand number)
{
    /* An offset is unsigned, and wraps to be negative. */
    return sway_of_term(facts, number.type.bits == 64
                                   ? symbolic_modular(facts->symbols, at.context, number, at.stmt->block)
                                   : symbolic_number(facts->symbols, at.context, number, at.stmt->block));
}

static sway of_pointer(const site_facts *facts, frame *context, ir_operand pointer, uint32_t depth);

static sway of_ref(const site_facts *facts, occurrence at, const ir_ref *ref, uint32_t depth)
{
    double constant = (double)ref->offset;
    sway offset = sway_sum(of_pointer(facts, at.context, ref->base, depth + 1), (sway){constant, constant});
    VEC_EACH(index, ref->indices) {
        sway element = sway_sum(sway_of_number(facts, at, index.index),
                                (sway){(double)-index.first, (double)-index.first});
        offset = sway_sum(offset, scaled(element, (double)index.scale));
    }
    return offset;
}

static sway of_pointer(const site_facts *facts, frame *context, ir_operand pointer, uint32_t depth)
{
    spot place = privacy_of_pointer(facts->private, context, pointer);
    sway known = {INFINITY, -INFINITY};
    bool is_indexed = false;
    for (uint32_t i = 0; i < place.count; i++) {
        known = (sway){fmin(known.low, place.parts[i].offset), fmax(known.high, place.parts[i].offset)};
        is_indexed |= place.parts[i].stride != 0;
    }
    if (!is_indexed)
        return place.count ? known : (sway){0, 0};
    if (pointer.kind != IR_VALUE || depth >= MAX_DEPTH)
        return wild;
    const ir_stmt *stmt = pointer.value->definition;
    int32_t position = pointer.value->parameter;
    if (!stmt)
        return position >= 0 && frame_keeps_parameter(context, position)
                   ? of_pointer(facts, context->parent, context->call->args.at[position], depth + 1)
                   : wild;
    occurrence at = {context, stmt};
    if (stmt->op == IR_ADDRESS_OF)
        return of_ref(facts, at, stmt->args.at[0].ref, depth);
    if ((stmt->op != IR_ADD && stmt->op != IR_COPY && stmt->op != IR_CONVERT) ||
        stmt->args.at[0].kind == IR_MEMORY)
        return wild;
    sway start = of_pointer(facts, context, stmt->args.at[0], depth + 1);
    return stmt->op == IR_ADD ? sway_sum(start, sway_of_number(facts, at, stmt->args.at[1])) : start;
}

sway sway_of_pointer(const site_facts *facts, frame *context, ir_operand pointer)
{
    return of_pointer(facts, context, pointer, 0);
}

sway sway_of_ref(const site_facts *facts, occurrence at, const ir_ref *ref)
{
    return of_ref(facts, at, ref, 0);
}
