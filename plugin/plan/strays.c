#include "plan/strays.h"

#include "graph/extents.h"
#include "ir/query.h"

#include <math.h>

enum { MAX_DEPTH = 12, WIDEST_TRUSTED_BITS = 16 };

/* How far an iteration's own data can move a number. What is the same in every iteration counts as zero,
   since the iterations that do run have it too. */
typedef struct {
    double low, high;
} sway;

static const sway wild = {-INFINITY, INFINITY};

static sway sum(sway a, sway b)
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
        return sum(a, b);
    case PAR_SUB:
        return sum(a, scaled(b, -1));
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

static sway of_term(const term *t, uint32_t depth)
{
    if (t->op == PAR_CONSTANT)
        return (sway){(double)t->number, (double)t->number};
    if (term_fixed(t))
        return (sway){0, 0};
    if (t->op == PAR_LOAD)
        return of_type(t);
    if (t->op == PAR_INDEX)
        return (sway){0, INFINITY};
    if (!t->a || depth == MAX_DEPTH)
        return wild;
    return of_operator(t, of_term(t->a, depth + 1), t->b ? of_term(t->b, depth + 1) : wild);
}

static sway of_number(const site_facts *facts, occurrence at, ir_operand number)
{
    /* An offset is unsigned, and wraps to be negative. */
    return of_term(number.type.bits == 64
                       ? symbolic_modular(facts->symbols, at.context, number, at.stmt->block)
                       : symbolic_number(facts->symbols, at.context, number, at.stmt->block),
                   0);
}

static sway of_pointer(const site_facts *facts, frame *context, ir_operand pointer, uint32_t depth);

static sway of_ref(const site_facts *facts, occurrence at, const ir_ref *ref, uint32_t depth)
{
    double constant = (double)ref->offset;
    sway offset = sum(of_pointer(facts, at.context, ref->base, depth + 1), (sway){constant, constant});
    VEC_EACH(index, ref->indices) {
        sway element =
            sum(of_number(facts, at, index.index), (sway){(double)-index.first, (double)-index.first});
        offset = sum(offset, scaled(element, (double)index.scale));
    }
    return offset;
}

/* From the start of its private object. */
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
    return stmt->op == IR_ADD ? sum(start, of_number(facts, at, stmt->args.at[1])) : start;
}

static bool may_overrun(const site_facts *facts, frame *context, ir_operand pointer, sway bytes)
{
    if (!(privacy_of_pointer(facts->private, context, pointer).objects & ~OLDER_MEMORY))
        return false;
    ir_operand origin = frame_root(facts->tree, context, pointer).pointer;
    bool is_variable = origin.kind == IR_ADDRESS && origin.object->size > 0;
    return !isfinite(bytes.low) || !isfinite(bytes.high) ||
           (is_variable && bytes.high > (double)origin.object->size);
}

static bool library_may_overrun(const site_facts *facts, occurrence at, const library_call *known)
{
    /* A variable-length array may be so long that it lies in other memory. */
    if (known->role == LIBRARY_ALLOCATES && !known->disposer)
        return !isfinite(of_number(facts, at, at.stmt->args.at[0]).high);
    for (uint32_t i = 0; i < known->accesses.count; i++) {
        const library_access *touch = &known->accesses.at[i];
        /* With no string to copy, sprintf writes a few digits whatever the data. */
        if (!touch->writes || (touch->extent == EXTENT_UNKNOWN && known->accesses.count == 1))
            continue;
        site_access made = {.at = at, .position = touch->argument, .touch = touch};
        ir_operand pointer = at.stmt->args.at[touch->argument];
        made.origin = frame_root(facts->tree, at.context, pointer);
        extent_find(facts, &made);
        sway reach = {0, of_term(made.bytes.size, 0).high};
        if (may_overrun(facts, at.context, pointer, sum(of_pointer(facts, at.context, pointer, 0), reach)))
            return true;
    }
    return false;
}

static bool stmt_may_overrun(const site_facts *facts, occurrence at)
{
    const library_call *known = graph_library(facts->area->graph, at.stmt);
    if (known && library_may_overrun(facts, at, known))
        return true;
    if (at.stmt->dest.kind != IR_MEMORY || at.stmt->op == IR_CLOBBER)
        return false;
    const ir_ref *ref = at.stmt->dest.ref;
    return may_overrun(facts, at.context, ref->base,
                       sum(of_ref(facts, at, ref, 0), (sway){0, (double)ref->size}));
}

/* Heads run in order, so no task starts past an exit that they take. */
static bool may_stray(const plan *site)
{
    VEC_EACH(stmt, site->area->stmts) {
        if (stmt == site->counted_test || plan_role(site, stmt)->in_head || !scope_exits_at(site->area, stmt))
            continue;
        VEC_EACH(edge, stmt->block->successors)
            if (edge->kind == IR_NORMAL_EDGE && !scope_keeps(site->area, edge) &&
                !graph_doomed(site->area->graph, edge->to))
                return true;
    }
    return false;
}

bool strays_are_harmless(plan *site)
{
    if (!may_stray(site))
        return true;
    VEC_EACH(context, site->facts->tree->all) {
        VEC_EACH(stmt, context->stmts) {
            occurrence at = {context, stmt};
            if (plan_role(site, frame_top(at))->in_body && stmt_may_overrun(site->facts, at))
                return plan_refuse(site,
                                   arena_printf(site->area->memory,
                                                "it may stop early, and an iteration past its end could "
                                                "overrun the buffer that line %u writes",
                                                stmt->location.line));
        }
    }
    return true;
}
