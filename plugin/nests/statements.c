/* Cuts straight-line code into statements: each store with what feeds it. A scalar that passes from one
   stretch of code to another goes through a cell, which is an array like any other. */
#include "nests/model.h"

#include "ir/query.h"

#include <stdlib.h>

enum { MOST_STATEMENTS = 24, CELL_LOAD_POSITION = -1 };

typedef struct {
    nest *model;
    const nest_flow *flow;
    int8_t *freedom; /* by value id: 1 if free, -1 if not, or 0 */
    bool failed;
} cutter;

static operation *demand(cutter *state, stretch_of_code *code, ir_operand operand);

static bool is_load(const ir_stmt *stmt)
{
    return stmt->op == IR_COPY && stmt->args.at[0].kind == IR_MEMORY;
}

static const ir_ref *ref_of(const ir_stmt *stmt)
{
    return stmt->dest.kind == IR_MEMORY ? stmt->dest.ref : is_load(stmt) ? stmt->args.at[0].ref : NULL;
}

static bool locate(nest *model, const ir_stmt *access, reference *found)
{
    polynomial address;
    return address_form(model, ref_of(access), access->block, &address) &&
           find_reference(model, address, ref_of(access)->size, found);
}

static bool is_counter(const nest *model, const ir_stmt *phi)
{
    return phi->block == phi->block->loop->header && model->forms[ir_result(phi)->id].state == FORM_KNOWN;
}

/* A division is too dear to repeat in an inner loop. */
static bool is_free(cutter *state, ir_operand operand)
{
    operand = through_phis(state->model, operand);
    const ir_stmt *stmt = operand.kind == IR_VALUE ? operand.value->definition : NULL;
    if (!is_inside(state->model, stmt))
        return true;
    int8_t *freedom = &state->freedom[operand.value->id];
    reference loaded;
    if (*freedom)
        return *freedom > 0;
    bool answer = stmt->op != IR_CALL && stmt->op != IR_DIV && stmt->op != IR_MOD;
    if (stmt->op == IR_PHI)
        answer = is_counter(state->model, stmt);
    else if (is_load(stmt))
        answer = locate(state->model, stmt, &loaded) && !loaded.in->is_written;
    else
        VEC_EACH(argument, stmt->args)
            answer = answer && is_free(state, argument);
    *freedom = answer ? 1 : -1;
    return answer;
}

static operation *new_operation(cutter *state, operation_kind kind, ir_type type, int32_t position)
{
    operation *made = ARENA_NEW(state->model->memory, operation);
    *made = (operation){.kind = kind, .type = type, .position = position};
    return made;
}

static void add_operand(cutter *state, stretch_of_code *code, operation *user, ir_operand operand)
{
    VEC_PUSH(state->model->memory, user->operands, demand(state, code, operand));
}

static void add_store(cutter *state, stretch_of_code *code, reference at, ir_operand value, int32_t position)
{
    operation *store = new_operation(state, OPERATION_STORE, value.type, position);
    store->at = at;
    add_operand(state, code, store, value);
    if (store->operands.at[0]->at.in != at.in || !at.in || at.in->kind != ARRAY_CELL)
        VEC_PUSH(state->model->memory, code->roots, store);
}

/* The PHI of the next loop out, if that only hands this one's value round again. They share a cell. */
static const ir_stmt *outer_phi(const nest *model, const ir_stmt *phi)
{
    const ir_loop *loop = phi->block->loop;
    if (loop == model->loop || phi->block != loop->header)
        return NULL;
    ir_operand start = ir_phi_argument(phi, loop->entry);
    const ir_stmt *outer = start.kind == IR_VALUE ? start.value->definition : NULL;
    if (!outer || outer->op != IR_PHI || outer->block != loop->outer->header ||
        !ir_same_operand(through_phis(model, ir_phi_argument(outer, loop->outer->latch)), phi->dest))
        return NULL;
    VEC_EACH(use, start.value->uses)
        if (use != phi && ir_loop_contains(loop->outer, use->block))
            return NULL;
    return outer;
}

static void fill_cell(cutter *state, const ir_stmt *stmt, reference cell)
{
    const nest_flow *flow = state->flow;
    if (stmt->op != IR_PHI || flow->selectors[stmt->block->id]) {
        add_store(state, flow->of_block[stmt->block->id], cell, stmt->dest, flow->positions[stmt->id] + 1);
        return;
    }
    VEC_EACH(edge, stmt->block->predecessors) {
        if (edge == state->model->loop->entry)
            continue;
        stretch_of_code *code = flow->of_edge[edge->from->id][edge->from->successors.at[0] != edge];
        add_store(state, code, cell, stmt->args.at[edge_index], code->end + 1);
    }
}

static array *cell_of(cutter *state, const ir_stmt *stmt)
{
    nest *model = state->model;
    array **cell = &model->cells[ir_result(stmt)->id];
    const ir_stmt *outer = stmt->op == IR_PHI ? outer_phi(model, stmt) : NULL;
    array *shared = !*cell && outer ? cell_of(state, outer) : NULL;
    if (*cell)
        return *cell;
    *cell = shared ? shared : ARENA_NEW(model->memory, array);
    if (!shared) {
        **cell = (array){.kind = ARRAY_CELL, .size = stmt->dest.type.bytes, .is_written = true, .length = 1};
        (*cell)->depth = depth_of(model, stmt->block->loop) - (stmt->block == stmt->block->loop->header);
        VEC_PUSH(model->memory, model->arrays, *cell);
    }
    fill_cell(state, stmt, (reference){.in = *cell});
    return *cell;
}

static operation *selection(cutter *state, stretch_of_code *code, const ir_stmt *phi)
{
    operation *made = new_operation(state, OPERATION_SELECT, phi->dest.type, state->flow->positions[phi->id]);
    made->original = state->flow->selectors[phi->block->id];
    VEC_EACH(compared, made->original->args)
        add_operand(state, code, made, compared);
    VEC_EACH(edge, made->original->block->successors)
        add_operand(state, code, made,
                    ir_phi_argument(phi, edge->to == phi->block ? edge : edge->to->successors.at[0]));
    return made;
}

static operation *repeat(cutter *state, stretch_of_code *code, const ir_stmt *stmt)
{
    nest *model = state->model;
    operation *made = new_operation(state, OPERATION_COPY, stmt->dest.type, state->flow->positions[stmt->id]);
    made->original = stmt;
    made->is_free = stmt->dest.kind == IR_VALUE && is_free(state, stmt->dest);
    if (stmt->op == IR_PHI) {
        made->kind = OPERATION_COUNTER;
        made->number = model->forms[ir_result(stmt)->id].value;
        state->failed |= (poly_variables(made->number) & moving_atoms(model)) != 0;
    } else if (is_load(stmt)) {
        made->kind = OPERATION_LOAD;
        state->failed |= !locate(model, stmt, &made->at);
    } else {
        VEC_EACH(argument, stmt->args)
            add_operand(state, code, made, argument);
    }
    return made;
}

static operation *obtain(cutter *state, stretch_of_code *code, const ir_stmt *stmt)
{
    bool is_selected = stmt->op == IR_PHI && state->flow->selectors[stmt->block->id];
    bool is_merged = stmt->op == IR_PHI && !is_selected && !is_counter(state->model, stmt);
    bool is_near = state->flow->of_block[stmt->block->id] == code || is_free(state, stmt->dest);
    /* A header runs once more than its body, and a counter is not followed past the end of its loop. */
    state->failed |= !is_merged && (!ir_loop_contains(stmt->block->loop, code->block) ||
                                    (!is_near && stmt->block == stmt->block->loop->header));
    if (!is_merged && is_near)
        return is_selected ? selection(state, code, stmt) : repeat(state, code, stmt);
    operation *load = new_operation(state, OPERATION_LOAD, stmt->dest.type, CELL_LOAD_POSITION);
    load->at.in = cell_of(state, stmt);
    return load;
}

static operation *demand(cutter *state, stretch_of_code *code, ir_operand operand)
{
    nest *model = state->model;
    operand = through_phis(model, operand);
    if (state->failed || operand.kind != IR_VALUE || !is_inside(model, operand.value->definition)) {
        state->failed |= operand.kind != IR_VALUE && operand.kind != IR_INT && operand.kind != IR_CONSTANT;
        operation *given = new_operation(state, OPERATION_GIVEN, operand.type, CELL_LOAD_POSITION);
        given->given = operand;
        given->is_free = true;
        return given;
    }
    if (!code->known)
        code->known = ARENA_ARRAY(model->memory, operation *, operand.value->function->values.count);
    if (!code->known[operand.value->id]) {
        operation *found = obtain(state, code, operand.value->definition);
        /* Filling a cell may have come back here. */
        if (!code->known[operand.value->id])
            code->known[operand.value->id] = found;
    }
    return code->known[operand.value->id];
}

static void find_roots(cutter *state, const ir_stmt *stmt)
{
    nest *model = state->model;
    stretch_of_code *code = state->flow->of_block[stmt->block->id];
    bool is_store = stmt->dest.kind == IR_MEMORY;
    reference stored;
    state->failed |= (is_store || stmt->op == IR_CALL) && stmt->block == stmt->block->loop->header;
    if (is_store && locate(model, stmt, &stored))
        add_store(state, code, stored, stmt->args.at[0], state->flow->positions[stmt->id]);
    else if (stmt->op == IR_CALL)
        VEC_PUSH(model->memory, code->roots, demand(state, code, stmt->dest));
    else if (stmt->op == IR_PHI && stmt->block == model->loop->header && !is_counter(model, stmt))
        cell_of(state, stmt);
}

static bool find_arrays(nest *model)
{
    polynomial address;
    VEC_EACH(block, model->loop->blocks)
        VEC_EACH(stmt, block->stmts)
            if (ref_of(stmt) && !address_form(model, ref_of(stmt), block, &address))
                return false;
    VEC_EACH(block, model->loop->blocks) {
        VEC_EACH(stmt, block->stmts) {
            reference found;
            if (!ref_of(stmt))
                continue;
            if (!locate(model, stmt, &found))
                return false;
            found.in->is_written |= stmt->dest.kind == IR_MEMORY;
            VEC_EACH(index, ref_of(stmt)->indices)
                if (index.scale_by.kind == IR_NONE && index.index.kind == IR_VALUE)
                    declare_stride(model, found.in, index.scale);
        }
    }
    return true;
}

uint32_t place_in_work(const statement *each, const operation *done)
{
    uint32_t place = 0;
    while (each->work.at[place] != done)
        place++;
    return place;
}

bool touches(const statement *each, const array *in)
{
    VEC_EACH(done, each->work)
        if (is_access(done) && done->at.in == in)
            return true;
    return false;
}

bool writes(const statement *each, const array *in)
{
    VEC_EACH(done, each->work)
        if (done->kind == OPERATION_STORE && done->at.in == in)
            return true;
    return false;
}

/* Grouping. */

static operation *leader_of(operation *member)
{
    while (member->leader)
        member = member->leader;
    return member;
}

/* The last operation leads. */
static void unite(operation *a, operation *b)
{
    a = leader_of(a);
    b = leader_of(b);
    if (a != b)
        *(a->position < b->position ? &a->leader : &b->leader) = a->position < b->position ? b : a;
}

static void gather(arena *memory, operation *done, operations *all)
{
    VEC_EACH(seen, *all)
        if (seen == done)
            return;
    VEC_PUSH(memory, *all, done);
    VEC_EACH(operand, done->operands)
        gather(memory, operand, all);
}

static bool would_be_reversed(operation *a, operation *b)
{
    return is_access(a) && is_access(b) && a->at.in == b->at.in &&
           (a->kind == OPERATION_STORE || b->kind == OPERATION_STORE) && a->position <= b->position &&
           leader_of(a) != leader_of(b) && leader_of(a)->position >= leader_of(b)->position;
}

static void group(arena *memory, operations roots)
{
    operations all = {0};
    VEC_EACH(root, roots)
        gather(memory, root, &all);
    VEC_EACH(user, all)
        VEC_EACH(operand, user->operands)
            if (!operand->is_free)
                unite(user, operand);
    for (bool changed = true; changed;) {
        changed = false;
        VEC_EACH(a, all) {
            VEC_EACH(b, all) {
                if (would_be_reversed(a, b)) {
                    unite(a, b);
                    changed = true;
                }
            }
        }
    }
}

static void sort_work(operations work)
{
    for (uint32_t i = 1; i < work.count; i++) {
        for (uint32_t j = i; j > 0 && work.at[j - 1]->position > work.at[j]->position; j--) {
            operation *held = work.at[j];
            work.at[j] = work.at[j - 1];
            work.at[j - 1] = held;
        }
    }
}

static void add_statements(nest *model, const stretch_of_code *code)
{
    group(model->memory, code->roots);
    VEC_EACH(leader, code->roots) {
        operations work = {0};
        VEC_EACH(root, code->roots)
            if (leader_of(root) == leader)
                gather(model->memory, root, &work);
        sort_work(work);
        for (uint32_t i = 0; work.count && i < code->domain.count; i++) {
            statement *made = ARENA_NEW(model->memory, statement);
            *made = (statement){code->loop, depth_of(model, code->loop), code->domain.at[i], work,
                                leader->position};
            VEC_PUSH(model->memory, model->statements, made);
        }
    }
}

bool find_statements(nest *model, const nest_flow *flow)
{
    uint32_t values = model->loop->header->function->values.count;
    cutter state = {model, flow, ARENA_ARRAY(model->memory, int8_t, values), !find_arrays(model)};
    model->cells = ARENA_ARRAY(model->memory, array *, values);
    VEC_EACH(block, model->loop->blocks)
        VEC_EACH(stmt, block->stmts)
            if (!state.failed)
                find_roots(&state, stmt);
    VEC_EACH(code, flow->all)
        if (!state.failed)
            add_statements(model, code);
    return !state.failed && model->statements.count > 0 && model->statements.count <= MOST_STATEMENTS;
}
