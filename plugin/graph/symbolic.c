#include "graph/symbolic.h"

#include "graph/forwarding.h"
#include "graph/induction.h"
#include "ir/query.h"

enum { MAX_DEPTH = 120, MAX_USES = 64, MAX_CONDITION_DEPTH = 3 };

static bool is_number(ir_type type)
{
    return type.kind == IR_INTEGER || type.kind == IR_POINTER;
}

void symbolic_restart(symbolic *state)
{
    state->loads.count = 0;
    state->values = ARENA_ARRAY(state->memory, const term **, state->tree->all.count);
    state->inductions = ARENA_ARRAY(state->memory, induction_cache *, state->tree->all.count);
}

symbolic *symbolic_new(const frame_tree *tree, privacy *private, term_pool *pool)
{
    symbolic *state = ARENA_NEW(tree->area->memory, symbolic);
    *state = (symbolic){.tree = tree, .private = private, .pool = pool, .memory = tree->area->memory};
    symbolic_restart(state);
    return state;
}

const term *symbolic_number(symbolic *state, frame *context, ir_operand operand, const ir_block *block)
{
    if (!is_number(operand.type))
        return term_any(state->pool);
    if (operand.kind == IR_INT)
        return term_wrap(state->pool, term_constant(state->pool, operand.number), operand.type);
    const term *value = symbolic_modular(state, context, operand, block);
    /* Addresses do not wrap, nor does a counter whose overflow would be undefined. */
    if (operand.type.kind == IR_POINTER || (!operand.type.wraps && value->has_low != value->has_high))
        return value;
    return term_wrap(state->pool, value, operand.type);
}

const term *symbolic_address(symbolic *state, frame *context, const ir_ref *ref, const ir_block *block,
                             bool *assumed)
{
    term_pool *pool = state->pool;
    const term *address = term_offset(pool, symbolic_modular(state, context, ref->base, block), ref->offset);
    VEC_EACH(index, ref->indices) {
        const term *element =
            term_offset(pool, symbolic_number(state, context, index.index, block), -index.first);
        if (assumed && index.length && !term_bounded(element)) {
            element =
                term_set(pool, PAR_BETWEEN, term_constant(pool, 0), term_constant(pool, index.length - 1));
            *assumed = true;
        }
        if (index.scale_by.kind != IR_NONE)
            element =
                term_binary(pool, PAR_MUL, element, symbolic_number(state, context, index.scale_by, block));
        address = term_binary(pool, PAR_ADD, address, term_scale(pool, element, index.scale));
    }
    return address;
}

static const term *relayed_value(symbolic *state, symbolic_relay relay)
{
    const ir_stmt *load = relay.load.stmt, *store = relay.store.stmt;
    const term *address =
        symbolic_address(state, relay.load.context, load->args.at[0].ref, load->block, NULL);
    if (!term_fixed(address) ||
        address != symbolic_address(state, relay.store.context, store->dest.ref, store->block, NULL))
        return term_any(state->pool);
    const term *value = symbolic_modular(state, relay.store.context, store->args.at[0], store->block);
    return value->inexact ? term_any(state->pool) : value;
}

const term *symbolic_contents(symbolic *state, occurrence at, const ir_ref *ref, int64_t offset, ir_type type)
{
    VEC_EACH(relay, state->relays)
        if (relay.load.context == at.context && relay.load.stmt == at.stmt)
            return relayed_value(state, relay);
    bool trusted = !ref->is_volatile && !ref->is_partial;
    VEC_EACH(other, state->distrusted)
        trusted &= other.context != at.context || other.stmt != at.stmt;
    spot place = spot_moved(privacy_of_ref(state->private, at.context, ref), offset, 0);
    if (trusted && !(place.objects & OLDER_MEMORY))
        return forwarded_value(state, place, type);
    if (!trusted || place.objects != OLDER_MEMORY)
        return term_any(state->pool);
    const term *address =
        term_offset(state->pool, symbolic_address(state, at.context, ref, at.stmt->block, NULL), offset);
    /* Scanning a table of rows is cheap beside the work on them; scanning an index array is not. */
    if (!term_bounded(address) || (address->inexact && type.kind != IR_POINTER))
        return term_any(state->pool);
    const term *value = term_load(state->pool, address, type);
    VEC_PUSH(state->memory, state->loads, (symbolic_load){at, value});
    return value;
}

static const term *either(symbolic *state, const term *so_far, const term *another)
{
    return so_far ? term_set(state->pool, PAR_EITHER, so_far, another) : another;
}

static const term *of_parameter(symbolic *state, frame *context, const ir_value *value)
{
    if (value->parameter < 0 || !frame_keeps_parameter(context, value->parameter))
        return term_any(state->pool);
    ir_operand argument = context->call->args.at[value->parameter];
    if (argument.kind == IR_MEMORY || argument.type.bits < value->type.bits || !is_number(argument.type))
        return term_any(state->pool);
    return symbolic_modular(state, context->parent, argument, context->call->block);
}

static const term *of_call(symbolic *state, frame *context, const ir_stmt *call)
{
    frames callees = frame_callees(context, call);
    const term *result = NULL;
    if (callees.count == 1 && !callees.at[0]->recursive_calls.count && !callees.at[0]->is_callback &&
        callees.at[0]->function->result.bits == call->dest.type.bits)
        VEC_EACH(stmt, callees.at[0]->stmts)
            if (stmt->op == IR_RETURN && stmt->args.count)
                result = either(state, result,
                                symbolic_modular(state, callees.at[0], stmt->args.at[0], stmt->block));
    return result ? result : term_any(state->pool);
}

/* The operators that depend on more than their operands' low bits. */
static const term *of_numbers(symbolic *state, frame *context, const ir_stmt *stmt)
{
    static const par_operator operators[] = {[IR_DIV] = PAR_DIV, [IR_MOD] = PAR_MOD, [IR_MIN] = PAR_MIN,
                                             [IR_MAX] = PAR_MAX, [IR_AND] = PAR_AND, [IR_SHR] = PAR_SHIFT};
    const term *a = symbolic_number(state, context, stmt->args.at[0], stmt->block);
    const term *b = symbolic_number(state, context, stmt->args.at[1], stmt->block);
    /* The mask goes second, as a constant does. */
    if (stmt->op == IR_AND && term_bounded(a) && !term_bounded(b))
        return term_binary(state->pool, PAR_AND, b, a);
    return term_binary(state->pool, operators[stmt->op], a,
                       stmt->op == IR_SHR ? term_scale(state->pool, b, -1) : b);
}

static const term *of_definition(symbolic *state, frame *context, const ir_stmt *stmt)
{
    term_pool *pool = state->pool;
    const ir_operand *args = stmt->args.at;
#define ARGUMENT(position) symbolic_modular(state, context, args[position], stmt->block)
    const term *merged = NULL;
    switch (stmt->op) {
    case IR_COPY:
        if (args[0].kind == IR_MEMORY)
            return symbolic_contents(state, (occurrence){context, stmt}, args[0].ref, 0, stmt->dest.type);
        return ARGUMENT(0);
    case IR_CONVERT:
        if (stmt->dest.type.bits > args[0].type.bits)
            return symbolic_number(state, context, args[0], stmt->block);
        /* A value whose overflow is undefined must be its true number: see symbolic_number. */
        return stmt->dest.type.wraps || stmt->dest.type.kind == IR_POINTER
                   ? ARGUMENT(0)
                   : term_wrap(pool, ARGUMENT(0), stmt->dest.type);
    case IR_ADDRESS_OF:
        return symbolic_address(state, context, args[0].ref, stmt->block, NULL);
    case IR_ADD:
        return term_binary(pool, PAR_ADD, ARGUMENT(0), ARGUMENT(1));
    case IR_SUB:
        return term_binary(pool, PAR_SUB, ARGUMENT(0), ARGUMENT(1));
    case IR_MUL:
        return term_binary(pool, PAR_MUL, ARGUMENT(0), ARGUMENT(1));
    case IR_NEGATE:
        return term_scale(pool, ARGUMENT(0), -1);
    case IR_NOT:
        return term_offset(pool, term_scale(pool, ARGUMENT(0), -1), -1);
    case IR_SHL:
        if (args[1].kind == IR_INT && args[1].number >= 0 && args[1].number < 62)
            return term_scale(pool, ARGUMENT(0), INT64_C(1) << args[1].number);
        return term_binary(pool, PAR_SHIFT, ARGUMENT(0),
                           symbolic_number(state, context, args[1], stmt->block));
    case IR_DIV:
    case IR_MOD:
    case IR_MIN:
    case IR_MAX:
    case IR_AND:
    case IR_SHR:
        return of_numbers(state, context, stmt);
    case IR_SELECT:
        return either(state, ARGUMENT(1), ARGUMENT(2));
    case IR_PHI:
        for (uint32_t i = 0; i < stmt->args.count; i++) {
            const ir_block *from = stmt->block->predecessors.at[i]->from;
            if (!graph_doomed(state->tree->area->graph, from))
                merged = either(state, merged,
                                symbolic_on_edge(state, context, args[i], stmt->block->predecessors.at[i]));
        }
        return merged ? merged : term_any(pool);
    case IR_CALL:
        return of_call(state, context, stmt);
    default:
        return term_any(pool);
    }
#undef ARGUMENT
}

/* Arithmetic before the scope is followed too, so that p and p + 1 are not two unrelated inputs. */
static bool worth_following(const ir_stmt *stmt)
{
    /* Samples must know a pointer that was aligned as an integer for a pointer. */
    if (!stmt || (stmt->op == IR_CONVERT && stmt->dest.type.kind == IR_POINTER &&
                  stmt->args.at[0].type.kind == IR_INTEGER))
        return false;
    VEC_EACH(argument, stmt->args)
        if (argument.kind == IR_MEMORY ? stmt->op != IR_ADDRESS_OF : !is_number(argument.type))
            return false;
    return stmt->op == IR_ADDRESS_OF || stmt->op == IR_ADD || stmt->op == IR_SUB || stmt->op == IR_MUL ||
           stmt->op == IR_COPY || stmt->op == IR_CONVERT || stmt->op == IR_NEGATE;
}

static const term *of_value(symbolic *state, frame *context, ir_value *value, const ir_block *block)
{
    const ir_stmt *definition = value->definition;
    bool computed = frame_computes(state->tree, context, value);
    if (!computed && (!worth_following(definition) || state->depth > MAX_DEPTH / 2))
        return definition || value->parameter >= 0 || value == value->function->result_slot ||
                       value == value->function->chain
                   ? term_input(state->pool, ir_use(value))
                   : term_any(state->pool);
    if (state->depth > MAX_DEPTH)
        return term_any(state->pool);
    if (definition && definition->op == IR_PHI && definition->block->loop &&
        definition->block->loop->header == definition->block)
        return induction_value(state, context, definition, block);
    if (!state->values[context->id])
        state->values[context->id] =
            ARENA_ARRAY(state->memory, const term *, context->function->values.count);
    const term **known = &state->values[context->id][value->id];
    if (!*known) {
        *known = term_any(state->pool); /* what a cycle sees */
        *known = definition ? of_definition(state, context, definition) : of_parameter(state, context, value);
    }
    return *known;
}

/* A place that control has got to: a block, or the end of one of its edges. */
typedef struct {
    const ir_block *block;
    const ir_edge *edge;
} position;

static bool came_along(const ir_edge *edge, position here)
{
    return edge == here.edge || (edge->to->predecessors.count == 1 && ir_dominates(edge->to, here.block));
}

/* Whether a branch, or a truth value that leads to one, must have come out as `outcome` to get here. */
static bool came_out(const ir_stmt *test, bool outcome, position here, uint32_t depth)
{
    if (test->op == IR_BRANCH)
        return came_along(test->block->successors.at[!outcome], here);
    if (depth == MAX_CONDITION_DEPTH || !ir_result(test))
        return false;
    VEC_EACH(use, ir_result(test)->uses) {
        bool tests_zero = use->op == IR_BRANCH && use->args.at[1].kind == IR_INT &&
                          use->args.at[1].number == 0 && (use->relation == IR_NE || use->relation == IR_EQ);
        if (tests_zero && came_out(use, outcome == (use->relation == IR_NE), here, depth + 1))
            return true;
        if (use->op == (outcome ? IR_AND : IR_OR) && came_out(use, outcome, here, depth + 1))
            return true;
    }
    return false;
}

static const term *restricted(term_pool *pool, const term *value, ir_relation relation, const term *bound)
{
    if ((relation == IR_LT || relation == IR_LE || relation == IR_EQ) && bound->has_high)
        value = term_binary(pool, PAR_AT_MOST, value, term_offset(pool, bound, relation == IR_LT ? -1 : 0));
    if ((relation == IR_GT || relation == IR_GE || relation == IR_EQ) && bound->has_low)
        value = term_binary(pool, PAR_AT_LEAST, value, term_offset(pool, bound, relation == IR_GT ? 1 : 0));
    return value;
}

/* Narrows a set by the comparisons of its value that control has passed. */
static const term *refined(symbolic *state, frame *context, ir_value *value, const term *set, position here)
{
    if (!set->inexact || value->uses.count > MAX_USES || induction_is_tight(state, context, value))
        return set;
    bool needs_wrap = value->type.kind != IR_POINTER && (value->type.wraps || set->has_low == set->has_high);
    const term *whole = needs_wrap ? term_wrap(state->pool, set, value->type) : set, *narrowed = whole;
    VEC_EACH(test, value->uses) {
        if ((test->op != IR_BRANCH && test->op != IR_COMPARE) || test->relation == IR_UNORDERED)
            continue;
        bool is_left = test->args.at[0].kind == IR_VALUE && test->args.at[0].value == value;
        ir_operand other = test->args.at[is_left];
        ir_relation relation = is_left ? test->relation : ir_swapped(test->relation);
        if (came_out(test, false, here, 0))
            relation = ir_negated(relation);
        else if (!came_out(test, true, here, 0))
            continue;
        if (relation == IR_NE || state->refining > 1)
            continue;
        state->refining++;
        narrowed =
            restricted(state->pool, narrowed, relation, symbolic_number(state, context, other, test->block));
        state->refining--;
    }
    return narrowed == whole ? set : narrowed;
}

static int64_t nearest_to_zero(int64_t number, uint16_t bits)
{
    return bits >= 64 || bits < 2 ? number : (int64_t)((uint64_t)number << (64 - bits)) >> (64 - bits);
}

static const term *of_operand(symbolic *state, frame *context, ir_operand operand, position here)
{
    if (operand.kind == IR_INT)
        return term_constant(state->pool, nearest_to_zero(operand.number, operand.type.bits));
    if (operand.kind == IR_ADDRESS && !operand.object->is_thread_local &&
        privacy_of_pointer(state->private, context, operand).objects == OLDER_MEMORY)
        return term_offset(state->pool, term_input(state->pool, ir_address(operand.object, 0)),
                           operand.number);
    if (operand.kind != IR_VALUE || !is_number(operand.type))
        return term_any(state->pool);
    state->depth++;
    const term *value = of_value(state, context, operand.value, here.block);
    value = refined(state, context, operand.value, value, here);
    state->depth--;
    return value;
}

const term *symbolic_modular(symbolic *state, frame *context, ir_operand operand, const ir_block *block)
{
    return of_operand(state, context, operand, (position){block, NULL});
}

const term *symbolic_on_edge(symbolic *state, frame *context, ir_operand operand, const ir_edge *edge)
{
    return of_operand(state, context, operand, (position){edge->from, edge});
}
