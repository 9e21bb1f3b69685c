#include "graph/induction.h"

#include "ir/query.h"

enum { MAX_CHAIN = 12 };

typedef struct {
    bool examined;
    const loop_count *count;
    const term *iterations[2]; /* anywhere, and past the test */
} loop_facts;

typedef struct {
    bool examined;
    const term *step;      /* NULL if it is not found by adding */
    const term *values[2]; /* likewise */
} phi_facts;

struct induction_cache {
    loop_facts *loops;
    phi_facts *phis;
};

static induction_cache *cache_of(symbolic *state, const frame *context)
{
    induction_cache **cache = &state->inductions[context->id];
    if (!*cache) {
        *cache = ARENA_NEW(state->memory, induction_cache);
        (*cache)->loops = ARENA_ARRAY(state->memory, loop_facts, context->function->loops.count);
        (*cache)->phis = ARENA_ARRAY(state->memory, phi_facts, context->function->values.count);
    }
    return *cache;
}

static bool is_header_phi(const ir_stmt *stmt)
{
    return stmt && stmt->op == IR_PHI && stmt->block->loop && stmt->block->loop->header == stmt->block &&
           stmt->block->loop->entry;
}

static bool is_site_loop(const symbolic *state, const frame *context, const ir_loop *loop)
{
    return !context->parent && loop == state->tree->area->loop;
}

static const term *step_of(symbolic *state, frame *context, const ir_stmt *phi);

/* What `steps` steps, each from this set, add up to. */
static const term *travelled(term_pool *pool, const term *step, const term *steps)
{
    return term_binary(pool, PAR_MUL, steps, term_set(pool, PAR_BETWEEN, step, step));
}

static const term *increment(symbolic *state, frame *context, const ir_stmt *phi, ir_operand operand,
                             uint32_t depth);

static const term *increment_at_phi(symbolic *state, frame *context, const ir_stmt *phi, const ir_stmt *inner,
                                    uint32_t depth)
{
    term_pool *pool = state->pool;
    if (is_header_phi(inner)) {
        const ir_loop *loop = inner->block->loop;
        const term *before = increment(state, context, phi, ir_phi_argument(inner, loop->entry), depth + 1);
        const term *step = before ? step_of(state, context, inner) : NULL;
        if (!step)
            return NULL;
        const term *steps = induction_iteration(state, context, loop, loop->header);
        return term_binary(pool, PAR_ADD, before, travelled(pool, step, steps));
    }
    const term *merged = NULL;
    VEC_EACH(argument, inner->args) {
        const term *one = increment(state, context, phi, argument, depth + 2);
        if (!one)
            return NULL;
        merged = merged ? term_set(pool, PAR_EITHER, merged, one) : one;
    }
    return merged;
}

/* operand - phi, if the operand is found from the PHI by adding. */
static const term *increment(symbolic *state, frame *context, const ir_stmt *phi, ir_operand operand,
                             uint32_t depth)
{
    term_pool *pool = state->pool;
    const ir_stmt *stmt = operand.kind == IR_VALUE ? operand.value->definition : NULL;
    if (stmt == phi)
        return term_constant(pool, 0);
    if (!stmt || depth > MAX_CHAIN || !ir_loop_contains(phi->block->loop, stmt->block) ||
        operand.type.bits < phi->dest.type.bits ||
        (operand.type.kind != IR_INTEGER && operand.type.kind != IR_POINTER))
        return NULL;
    if (stmt->op == IR_PHI)
        return stmt->block == phi->block ? NULL : increment_at_phi(state, context, phi, stmt, depth);
    if (stmt->op == IR_COPY || stmt->op == IR_CONVERT)
        return increment(state, context, phi, stmt->args.at[0], depth + 1);
    if (stmt->op == IR_ADDRESS_OF && !stmt->args.at[0].ref->indices.count) {
        const term *base = increment(state, context, phi, stmt->args.at[0].ref->base, depth + 1);
        return base ? term_offset(pool, base, stmt->args.at[0].ref->offset) : NULL;
    }
    for (uint32_t side = 0; side < (stmt->op == IR_ADD ? 2U : stmt->op == IR_SUB); side++) {
        const term *rest = increment(state, context, phi, stmt->args.at[side], depth + 1);
        if (rest)
            return term_binary(pool, stmt->op == IR_ADD ? PAR_ADD : PAR_SUB, rest,
                               symbolic_modular(state, context, stmt->args.at[!side], stmt->block));
    }
    return NULL;
}

static const term *step_of(symbolic *state, frame *context, const ir_stmt *phi)
{
    phi_facts *facts = &cache_of(state, context)->phis[phi->dest.value->id];
    if (!facts->examined) {
        facts->examined = true;
        facts->step = increment(state, context, phi, ir_phi_argument(phi, phi->block->loop->latch), 0);
    }
    return facts->step;
}

/* The header PHI that an operand is a constant away from. */
static const ir_stmt *counter_behind(const ir_loop *loop, ir_operand operand)
{
    for (uint32_t depth = 0; depth < MAX_CHAIN && operand.kind == IR_VALUE && operand.value->definition;
         depth++) {
        const ir_stmt *stmt = operand.value->definition;
        if (stmt->op == IR_PHI)
            return stmt->block == loop->header ? stmt : NULL;
        bool offsets = (stmt->op == IR_ADD || stmt->op == IR_SUB) && stmt->args.at[1].kind == IR_INT;
        if (!offsets && stmt->op != IR_COPY && stmt->op != IR_CONVERT)
            return NULL;
        operand = stmt->args.at[0];
    }
    return NULL;
}

static bool same_type(ir_type a, ir_type b)
{
    return a.kind == b.kind && a.bits == b.bits && a.is_signed == b.is_signed;
}

/* Requires that the counter, and each value on its way to the test, keeps inside its type throughout. */
static const term *unless_wrapped(symbolic *state, frame *context, const term *trips, ir_operand tested,
                                  const ir_stmt *phi, const term *start, const term *distance)
{
    term_pool *pool = state->pool;
    const term *guarded = trips;
    for (;; tested = tested.value->definition->args.at[0]) {
        const term *first = term_binary(pool, PAR_ADD, start, increment(state, context, phi, tested, 0));
        if (tested.type.kind != IR_POINTER) {
            guarded = term_if_fits(pool, guarded, first, tested.type);
            guarded = term_if_fits(pool, guarded, term_binary(pool, PAR_ADD, first, distance), tested.type);
        }
        if (tested.value->definition == phi)
            return guarded;
    }
}

static const term *count_steps(term_pool *pool, ir_relation relation, const term *gap, const term *step)
{
    if (relation == IR_NE)
        return term_binary(pool, PAR_STEPS, gap, step);
    if (relation == IR_GT || relation == IR_GE) {
        gap = term_scale(pool, gap, -1);
        step = term_scale(pool, step, -1);
    }
    const term *spare = term_offset(pool, step, -1);
    gap = term_offset(pool, term_binary(pool, PAR_ADD, gap, spare), relation == IR_LE || relation == IR_GE);
    const term *steps =
        term_binary(pool, PAR_MAX, term_binary(pool, PAR_DIV, gap, step), term_constant(pool, 0));
    return term_if_fits(pool, steps, spare, ir_integer_type(64, false));
}

static bool count_by(symbolic *state, frame *context, const ir_loop *loop, uint32_t side, loop_count *count)
{
    term_pool *pool = state->pool;
    const ir_stmt *test = count->test;
    ir_operand tested = test->args.at[side], bound = test->args.at[!side];
    const ir_stmt *phi = counter_behind(loop, tested);
    const term *step = phi ? step_of(state, context, phi) : NULL;
    const term *lead = step ? increment(state, context, phi, tested, 0) : NULL;
    ir_relation relation = side ? ir_swapped(test->relation) : test->relation;
    if (count->stay != test->block->successors.at[0])
        relation = ir_negated(relation);
    if (!lead || step->inexact || relation == IR_EQ || relation == IR_UNORDERED)
        return false;
    const term *limit = symbolic_number(state, context, bound, test->block);
    bool limit_moves = bound.kind == IR_VALUE && bound.value->definition &&
                       ir_loop_contains(loop, bound.value->definition->block);
    if (relation == IR_NE && limit->inexact && limit_moves)
        return false;
    const term *start = symbolic_number(state, context, ir_phi_argument(phi, loop->entry), loop->entry->from);
    const term *first = term_binary(pool, PAR_ADD, start, lead);
    count->trips = count_steps(pool, relation, term_binary(pool, PAR_SUB, limit, first), step);

    bool strict = relation == IR_LT || relation == IR_GT, rising = relation == IR_LT || relation == IR_LE;
    bool by_one = term_is_constant(step, &count->step) && count->step == (rising ? 1 : -1);
    if (relation == IR_NE && (count->step == 1 || count->step == -1) && !limit->inexact) {
        /* It stays between its start and the limit, provided that it starts on the near side. */
        const term *distance = term_scale(pool, term_binary(pool, PAR_SUB, limit, first), count->step);
        bool may_pass_start = tested.type.wraps && !(count->step == 1 && !tested.type.is_signed &&
                                                     first == term_constant(pool, 0));
        by_one = strict = true;
        limit = term_if_fits(pool, limit, distance, ir_integer_type(64, false));
        if (may_pass_start)
            first = term_if_fits(pool, first, distance, ir_integer_type(64, false));
    }
    if (by_one && tested.value->definition == phi && same_type(tested.type, phi->dest.type) &&
        (strict || !tested.type.wraps)) {
        count->counter = phi;
        count->stays = relation;
        count->limit = bound;
        count->first = first;
        count->final = term_offset(pool, limit, strict ? 0 : count->step);
    } else {
        count->trips = unless_wrapped(state, context, count->trips, tested, phi, start,
                                      term_binary(pool, PAR_MUL, count->trips, step));
    }
    return true;
}

static loop_count *count_at(symbolic *state, frame *context, const ir_loop *loop, const ir_edge *exit)
{
    const ir_stmt *test = ir_terminator(exit->from);
    if (test->op != IR_BRANCH || exit->from->loop != loop || !ir_dominates(exit->from, loop->latch->from))
        return NULL;
    loop_count *count = ARENA_NEW(state->memory, loop_count);
    count->test = test;
    count->stay = exit->from->successors.at[exit->from->successors.at[0] == exit];
    return count_by(state, context, loop, 0, count) || count_by(state, context, loop, 1, count) ? count
                                                                                                : NULL;
}

const loop_count *induction_count(symbolic *state, frame *context, const ir_loop *loop)
{
    loop_facts *facts = &cache_of(state, context)->loops[loop->id];
    if (facts->examined || !loop->entry)
        return facts->count;
    facts->examined = true;
    const loop_count *best = NULL;
    bool ends_well = false;
    VEC_EACH(exit, loop->exits)
        ends_well |= !graph_doomed(state->tree->area->graph, exit->to);
    VEC_EACH(exit, loop->exits) {
        bool is_failure = ends_well && graph_doomed(state->tree->area->graph, exit->to);
        const loop_count *count = is_failure ? NULL : count_at(state, context, loop, exit);
        if (count && (!best || (!best->trips->has_high && count->trips->has_high)))
            best = count;
    }
    return facts->count = best;
}

static bool is_past_test(const loop_count *count, const ir_block *block)
{
    return count && count->stay->to->predecessors.count == 1 && ir_dominates(count->stay->to, block);
}

const loop_count *induction_repeats(symbolic *state, frame *context, const ir_block *block)
{
    const ir_loop *loop = block->loop;
    const loop_count *count = induction_count(state, context, loop);
    uint32_t ways_out = 0;
    VEC_EACH(exit, loop->exits)
        ways_out += !graph_doomed(state->tree->area->graph, exit->to);
    bool is_exact = is_past_test(count, block) && term_fixed(count->trips) && ways_out == 1 &&
                    ir_dominates(block, loop->latch->from) && loop->entry->from->successors.count == 1;
    return is_exact ? count : NULL;
}

const term *induction_iteration(symbolic *state, frame *context, const ir_loop *loop, const ir_block *block)
{
    term_pool *pool = state->pool;
    if (is_site_loop(state, context, loop))
        return term_index(pool);
    const loop_count *count = induction_count(state, context, loop);
    bool past = is_past_test(count, block);
    const term **known = &cache_of(state, context)->loops[loop->id].iterations[past];
    const term *zero = term_constant(pool, 0);
    if (!count)
        return term_binary(pool, PAR_AT_LEAST, term_any(pool), zero);
    if (!*known)
        *known = term_set(pool, PAR_BETWEEN, zero, term_offset(pool, count->trips, -past));
    return *known;
}

/* p = p->next, in the site's own loop. */
static const term *list_node(symbolic *state, frame *context, const ir_stmt *phi, const term *start)
{
    ir_operand next = ir_phi_argument(phi, phi->block->loop->latch);
    const ir_stmt *load = next.kind == IR_VALUE ? next.value->definition : NULL;
    if (!load || load->op != IR_COPY || load->args.at[0].kind != IR_MEMORY || next.type.kind != IR_POINTER)
        return NULL;
    const ir_ref *link = load->args.at[0].ref;
    if (link->indices.count || !ir_same_operand(link->base, phi->dest) || link->is_volatile)
        return NULL;
    VEC_EACH(other, state->distrusted)
        if (other.context == context && other.stmt == phi)
            return NULL;
    const term *node = term_chain(state->pool, start, link->offset);
    VEC_PUSH(state->memory, state->loads, (symbolic_load){{context, phi}, node});
    return node;
}

static const term *counter_range(term_pool *pool, const loop_count *count, bool past)
{
    const term *last =
        past ? term_offset(pool, count->final, -count->step)
             : term_binary(pool, count->step > 0 ? PAR_MAX : PAR_MIN, count->first, count->final);
    const term *low = count->step > 0 ? count->first : last, *high = count->step > 0 ? last : count->first;
    const term *range = term_counter(pool, low, high, count->counter->dest.type);
    /* A range is never empty, so the starts of loops that do not run must be cut off. */
    return past && !term_fixed(low) ? term_binary(pool, PAR_AT_MOST, range, high) : range;
}

static const term *phi_value(symbolic *state, frame *context, const ir_stmt *phi, const ir_block *block)
{
    term_pool *pool = state->pool;
    const ir_loop *loop = phi->block->loop;
    const term *start = symbolic_on_edge(state, context, ir_phi_argument(phi, loop->entry), loop->entry);
    const term *step = step_of(state, context, phi);
    if (is_site_loop(state, context, loop)) {
        if (step && term_fixed(step))
            return term_binary(pool, PAR_ADD, start, term_binary(pool, PAR_MUL, term_index(pool), step));
        return term_fixed(start) ? list_node(state, context, phi, start) : NULL;
    }
    if (!step)
        return NULL;
    const loop_count *count = induction_count(state, context, loop);
    if (count && count->counter == phi)
        return counter_range(pool, count, is_past_test(count, block));
    return term_binary(pool, PAR_ADD, start,
                       travelled(pool, step, induction_iteration(state, context, loop, block)));
}

const term *induction_value(symbolic *state, frame *context, const ir_stmt *phi, const ir_block *block)
{
    if (!is_header_phi(phi))
        return term_any(state->pool);
    const ir_loop *loop = phi->block->loop;
    bool past =
        !is_site_loop(state, context, loop) && is_past_test(induction_count(state, context, loop), block);
    const term **known = &cache_of(state, context)->phis[phi->dest.value->id].values[past];
    if (!*known) {
        *known = term_any(state->pool); /* what a cycle sees */
        const term *value = phi_value(state, context, phi, block);
        *known = value ? value : *known;
    }
    return *known;
}

bool induction_is_tight(symbolic *state, frame *context, const ir_value *value)
{
    if (!is_header_phi(value->definition) || !frame_computes(state->tree, context, value))
        return false;
    const loop_count *count = induction_count(state, context, value->definition->block->loop);
    if (!count || count->counter != value->definition)
        return false;
    VEC_EACH(use, value->uses)
        if ((use->op == IR_BRANCH || use->op == IR_COMPARE) && use != count->test)
            return false;
    return true;
}
