/* Derives a function's order, uses, dominators and loops. Nothing here recurses, because generated code
   can have very long chains of blocks. */
#include "ir/build.h"
#include "ir/query.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static const uint32_t UNREACHABLE = UINT32_MAX;

typedef struct {
    ir_block *block;
    uint32_t successors_left;
} visit;

/* Successors are visited last first, which puts a branch's true side before its false side. */
static void order_blocks(ir_function *function)
{
    ir_blocks *blocks = &function->blocks;
    visit *stack = g_new(visit, blocks->count);
    VEC_EACH(block, *blocks)
        block->id = UNREACHABLE;

    ir_block *entry = blocks->at[0];
    uint32_t depth = 0;
    uint32_t first = blocks->count;
    entry->id = 0;
    stack[depth++] = (visit){entry, entry->successors.count};
    while (depth > 0) {
        visit *top = &stack[depth - 1];
        if (top->successors_left == 0) {
            blocks->at[--first] = top->block;
            depth--;
            continue;
        }
        ir_block *next = top->block->successors.at[--top->successors_left]->to;
        if (next->id == UNREACHABLE) {
            next->id = 0;
            stack[depth++] = (visit){next, next->successors.count};
        }
    }
    g_free(stack);

    blocks->count -= first;
    for (uint32_t i = 0; i < blocks->count; i++) {
        blocks->at[i] = blocks->at[first + i];
        blocks->at[i]->id = i;
    }
}

typedef struct {
    ir_edge *edge;
    uint32_t old_position;
} arrival;

static int compare_arrivals(const void *a, const void *b)
{
    uint32_t left = ((const arrival *)a)->edge->from->id;
    uint32_t right = ((const arrival *)b)->edge->from->id;
    return (left > right) - (left < right);
}

static void order_predecessors(ir_block *block)
{
    uint32_t count = block->predecessors.count;
    if (count < 2)
        return;
    arrival *arrivals = g_new(arrival, count);
    uint32_t kept = 0;
    VEC_EACH(edge, block->predecessors)
        if (edge->from->id != UNREACHABLE)
            arrivals[kept++] = (arrival){edge, edge_index};
    qsort(arrivals, kept, sizeof *arrivals, compare_arrivals);

    block->predecessors.count = kept;
    for (uint32_t i = 0; i < kept; i++)
        block->predecessors.at[i] = arrivals[i].edge;

    ir_operand *old = g_new(ir_operand, count);
    VEC_EACH(phi, block->stmts) {
        if (phi->op != IR_PHI)
            break;
        memcpy(old, phi->args.at, count * sizeof *old);
        phi->args.count = kept;
        for (uint32_t i = 0; i < kept; i++)
            phi->args.at[i] = old[arrivals[i].old_position];
    }
    g_free(old);
    g_free(arrivals);
}

static void list_value(ir_value *value)
{
    if (!value)
        return;
    ir_values *values = &value->function->values;
    if (value->id < values->count && values->at[value->id] == value)
        return;
    value->id = values->count;
    VEC_PUSH(value->function->unit->memory, *values, value);
}

static void record_use(ir_operand use, void *stmt)
{
    if (use.kind != IR_VALUE)
        return;
    list_value(use.value);
    VEC_PUSH(use.value->function->unit->memory, use.value->uses, (ir_stmt *)stmt);
}

static void list_parameters(ir_function *function)
{
    VEC_EACH(parameter, function->parameters) {
        if (parameter.kind == IR_VALUE) {
            parameter.value->parameter = (int32_t)parameter_index;
            list_value(parameter.value);
        } else {
            parameter.object->parameter = (int32_t)parameter_index;
        }
    }
    list_value(function->chain);
    list_value(function->result_slot);
}

static void list_stmts(ir_block *block)
{
    ir_function *function = block->function;
    VEC_EACH(stmt, block->stmts) {
        stmt->id = function->stmts.count;
        VEC_PUSH(function->unit->memory, function->stmts, stmt);
        ir_value *result = ir_result(stmt);
        if (result) {
            result->definition = stmt;
            list_value(result);
        }
        ir_visit_uses(stmt, record_use, stmt);
    }
}

static ir_block *common_dominator(ir_block *a, ir_block *b)
{
    while (a != b) {
        if (a->id > b->id)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

/* Cooper, Harvey and Kennedy's iteration over reverse postorder. */
static void find_dominators(const ir_function *function)
{
    for (bool changed = true; changed;) {
        changed = false;
        VEC_EACH(block, function->blocks) {
            ir_block *found = NULL;
            VEC_EACH(edge, block->predecessors)
                if (edge->from->dominator || edge->from->id == 0)
                    found = found ? common_dominator(found, edge->from) : edge->from;
            changed |= found != block->dominator;
            block->dominator = found;
        }
    }
}

/* A dominator precedes its subtree, so sizes add up backwards and intervals are handed out forwards. */
static void number_dominator_tree(const ir_function *function)
{
    uint32_t *descendants = g_new0(uint32_t, function->blocks.count);
    for (uint32_t i = function->blocks.count; i-- > 1;)
        descendants[function->blocks.at[i]->dominator->id] += descendants[i] + 1;
    VEC_EACH(block, function->blocks) {
        if (!block->dominator)
            continue;
        block->dominator_in = block->dominator_out = block->dominator->dominator_out + 1;
        block->dominator->dominator_out += descendants[block->id] + 1;
    }
    g_free(descendants);
}

static bool is_back_edge(const ir_edge *edge)
{
    return ir_dominates(edge->to, edge->from);
}

static ir_loop *open_loop(ir_block *header)
{
    ir_function *function = header->function;
    arena *memory = function->unit->memory;
    ir_loop *loop = ARENA_NEW(memory, ir_loop);
    *loop = (ir_loop){.id = function->loops.count, .header = header, .outer = header->loop};
    if (header->predecessors.count == 2) {
        loop->entry = header->predecessors.at[0];
        loop->latch = header->predecessors.at[1];
    }
    VEC_PUSH(memory, function->loops, loop);
    if (loop->outer)
        VEC_PUSH(memory, loop->outer->inner, loop);
    header->loop = loop;
    return loop;
}

/* Claims every block that reaches `latch` without passing the header. Inner loops claim theirs later. */
static void claim_blocks(ir_loop *loop, ir_block *latch, ir_block **stack)
{
    if (latch->loop == loop)
        return;
    uint32_t depth = 0;
    latch->loop = loop;
    stack[depth++] = latch;
    while (depth > 0) {
        const ir_block *block = stack[--depth];
        VEC_EACH(edge, block->predecessors) {
            if (edge->from->loop != loop) {
                edge->from->loop = loop;
                stack[depth++] = edge->from;
            }
        }
    }
}

static void find_loops(ir_function *function)
{
    ir_block **stack = g_new(ir_block *, function->blocks.count);
    VEC_EACH(block, function->blocks) {
        ir_loop *loop = NULL;
        VEC_EACH(edge, block->predecessors) {
            if (edge->kind == IR_ABNORMAL_EDGE || (edge->from->id >= block->id && !is_back_edge(edge)))
                function->traits |= IR_IRREGULAR;
            if (!is_back_edge(edge))
                continue;
            if (!loop)
                loop = open_loop(block);
            claim_blocks(loop, edge->from, stack);
        }
    }
    g_free(stack);
}

static void list_in_loops(ir_block *block)
{
    arena *memory = block->function->unit->memory;
    for (ir_loop *loop = block->loop; loop; loop = loop->outer)
        VEC_PUSH(memory, loop->blocks, block);
    VEC_EACH(edge, block->successors)
        for (ir_loop *loop = block->loop; loop && !ir_loop_contains(loop, edge->to); loop = loop->outer)
            VEC_PUSH(memory, loop->exits, edge);
}

/* The test at the top of a loop is on the line of its `for` or `while`. */
static ir_location locate_loop(const ir_loop *loop)
{
    ir_location test = ir_terminator(loop->header)->location;
    if (test.line && loop->exits.count > 0 && loop->exits.at[0]->from == loop->header)
        return test;
    VEC_EACH(block, loop->blocks)
        VEC_EACH(stmt, block->stmts)
            if (stmt->op != IR_PHI && stmt->location.line)
                return stmt->location;
    return loop->header->function->location;
}

void ir_finish(ir_function *function)
{
    list_parameters(function);
    if (function->blocks.count == 0)
        return;
    order_blocks(function);
    VEC_EACH(block, function->blocks) {
        order_predecessors(block);
        list_stmts(block);
    }
    find_dominators(function);
    number_dominator_tree(function);
    find_loops(function);
    VEC_EACH(block, function->blocks)
        list_in_loops(block);
    VEC_EACH(loop, function->loops)
        loop->location = locate_loop(loop);
}
