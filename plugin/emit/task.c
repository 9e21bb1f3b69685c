#include "emit/task.h"

#include "emit/confinement.h"
#include "emit/forks.h"
#include "emit/statements.h"
#include "emit/sweeps.h"
#include "emit/windows.h"
#include "graph/induction.h"
#include "ir/query.h"

typedef struct {
    writer out;
    const plan *site;
    ir_operand inputs, state;
    ir_value *first, *count, *done, *cursor, *limit;
    draft_block **starts; /* by place in the scope */
    draft_block *stop;    /* the loop has ended after `done` iterations */
    VEC(ir_operand) imported;
} task_writer;

static bool is_included(const writer *out, const ir_stmt *stmt)
{
    const role *part = plan_role(out->owner->site, stmt);
    return out->is_head ? part->in_head : part->in_body;
}

/* Bytes that a segment hands to the tail. */
static uint32_t segment_size(const segment *stretch)
{
    uint32_t size = 0;
    VEC_EACH(result, stretch->results)
        size += slot_size(result->type.bytes);
    VEC_EACH(object, stretch->objects)
        size += slot_size(object->size);
    return size;
}

static ir_operand read_input(task_writer *task, ir_operand operand)
{
    site_writer *owner = task->out.owner;
    VEC_EACH(input, owner->inputs)
        if (ir_same_operand(input.operand, operand))
            return draft_load(task->out.block, operand.type, task->inputs, input.offset);
    VEC_PUSH(task->site->area->memory, owner->inputs, (site_input){operand, owner->input_size});
    owner->input_size += slot_size(operand.type.bytes);
    return read_input(task, operand);
}

static bool is_own_local(const plan *site, const ir_object *object)
{
    const frame *own = site->facts->tree->all.at[0];
    return !(privacy_of_pointer(site->facts->private, own, ir_address((ir_object *)object, 0)).objects &
             OLDER_MEMORY);
}

/* Makes something from the user's function usable in the task. */
static void import(ir_operand use, void *context)
{
    task_writer *task = context;
    if (use.kind == IR_ADDRESS && use.object->function && !is_own_local(task->site, use.object))
        use = ir_address(use.object, 0);
    else if (use.kind != IR_VALUE || scope_has(task->site->area, use.value->definition))
        return;
    VEC_EACH(earlier, task->imported)
        if (ir_same_operand(earlier, use))
            return;
    VEC_PUSH(task->site->area->memory, task->imported, use);
    if (use.kind == IR_VALUE)
        draft_assign(task->out.block, use.value, read_input(task, use));
    else
        draft_share(task->out.function, use.object, write_variable(&task->out, read_input(task, use)));
}

static void start_carry(task_writer *task, carry value)
{
    writer *out = &task->out;
    ir_value *variable = ir_result(value.phi);
    ir_operand initial = ir_phi_argument(value.phi, task->site->area->loop->entry);
    if (value.kind == CARRY_COUNTER) {
        ir_operand travelled = write_word(out, IR_MUL, ir_use(task->first), value.step);
        initial = variable->type.kind == IR_POINTER
                      ? draft_compute(out->block, IR_ADD, variable->type, initial, travelled)
                      : write_word(out, value.op, initial, travelled);
    } else if (value.kind == CARRY_HEAD || value.op == IR_MIN || value.op == IR_MAX) {
        initial = draft_load(out->block, variable->type, task->state, value.offset);
    } else if (variable->type.kind == IR_FLOAT) { /* -0 is what leaves every sum as it is */
        initial = draft_compute(out->block, IR_CONVERT, variable->type, word(value.op == IR_MUL), NO_OPERAND);
        if (value.op == IR_ADD)
            initial = draft_compute(out->block, IR_NEGATE, variable->type, initial, NO_OPERAND);
    } else {
        initial = word(value.op == IR_MUL ? 1 : value.op == IR_AND ? -1 : 0);
    }
    draft_assign(out->block, variable, initial);
}

static void write_prologue(task_writer *task)
{
    writer *out = &task->out;
    out->task = ir_use(draft_parameter(out->function, ir_pointer_type()));
    task->inputs = draft_load(out->block, ir_pointer_type(), out->task, TASK_FIELD(inputs));
    task->state = draft_load(out->block, ir_pointer_type(), out->task, TASK_FIELD(state));
    task->first = write_variable(out, draft_load(out->block, word_type(), out->task, TASK_FIELD(first)));
    task->count = write_variable(out, draft_load(out->block, word_type(), out->task, TASK_FIELD(count)));
    task->cursor =
        write_variable(out, draft_load(out->block, ir_pointer_type(), out->task, TASK_FIELD(cursor)));
    task->limit =
        write_variable(out, draft_load(out->block, ir_pointer_type(), out->task, TASK_FIELD(limit)));
    task->done = write_variable(out, word(0));
    VEC_EACH(stmt, task->site->area->stmts)
        if (is_included(out, stmt))
            ir_visit_uses(stmt, import, task);
    VEC_EACH(value, task->site->carries)
        if (is_included(out, value.phi))
            start_carry(task, value);
    if (!out->is_head)
        write_empty_windows(out);
    write_window_loads(out);
    write_bounds_on_entry(out);
}

static void write_room(task_writer *task, ir_operand size)
{
    writer *out = &task->out;
    ir_operand cursor = ir_use(task->cursor);
    draft_block *roomy = write_label(out);
    write_if(out, write_word(out, IR_SUB, ir_use(task->limit), cursor), IR_GE, size, DRAFT_LIKELY, roomy);
    draft_assign(out->block, task->cursor,
                 CALL_RUNTIME(out, grow, ir_pointer_type(), out->task, cursor, size));
    draft_assign(out->block, task->limit,
                 draft_load(out->block, ir_pointer_type(), out->task, TASK_FIELD(limit)));
    write_at(out, roomy);
}

/* An innermost loop that counts up to a limit gets room for all its results at once, so that it has no call
   and can be vectorised. Returns its test, or NULL. */
static const loop_count *count_for_room(const plan *site, const ir_loop *loop)
{
    if (!site->area->loop || loop == site->area->loop || loop->inner.count || loop->exits.count != 1)
        return NULL;
    const loop_count *count = induction_count(site->facts->symbols, site->facts->tree->all.at[0], loop);
    if (!count || !count->counter || count->step != 1 || count->counter->dest.type.kind != IR_INTEGER ||
        count->stays == IR_NE)
        return NULL;
    ir_operand end = count->limit;
    const ir_stmt *source = end.kind == IR_VALUE ? end.value->definition : NULL;
    VEC_EACH(stretch, site->segments)
        if (stretch->end->block->loop == loop && !ir_dominates(stretch->end->block, loop->latch->from))
            return NULL;
    return source && ir_loop_contains(loop, source->block) ? NULL : count;
}

static void write_room_for_loop(task_writer *task, const ir_loop *loop)
{
    enum { MOST_PASSES_BITS = 40 };
    writer *out = &task->out;
    int64_t size = 0;
    VEC_EACH(stretch, task->site->segments)
        size += stretch->end->block->loop == loop ? segment_size(stretch) : 0;
    const loop_count *count = size && !out->is_head ? count_for_room(task->site, loop) : NULL;
    if (!count)
        return;
    ir_operand first = count->counter->dest;
    ir_operand end = draft_compute(out->block, IR_MAX, first.type, count->limit, first);
    ir_operand steps =
        write_word(out, IR_MIN, write_word(out, IR_SUB, end, first), word(INT64_C(1) << MOST_PASSES_BITS));
    /* The header runs once more, and once more again under <=. */
    write_room(task, write_word(out, IR_MUL, write_word(out, IR_ADD, steps, word(2)), word(size)));
}

static void write_results(task_writer *task, const segment *stretch)
{
    writer *out = &task->out;
    ir_operand cursor = ir_use(task->cursor), size = word(segment_size(stretch));
    if (size.number && !count_for_room(task->site, stretch->end->block->loop))
        write_room(task, size);
    int64_t offset = 0;
    VEC_EACH(result, stretch->results) {
        draft_store(out->block, cursor, offset, ir_use(result));
        draft_classify(draft_last(out->block), DRAFT_DEST, RESULTS_CLASS);
        offset += slot_size(result->type.bytes);
    }
    VEC_EACH(object, stretch->objects) {
        draft_copy_bytes(out->block,
                         draft_compute(out->block, IR_ADD, ir_pointer_type(), cursor, word(offset)),
                         ir_address(object, 0), object->size);
        offset += slot_size(object->size);
    }
    draft_assign(out->block, task->cursor,
                 draft_compute(out->block, IR_ADD, ir_pointer_type(), cursor, size));
    if (stretch->marked)
        CALL_RUNTIME(out, mark, NO_TYPE, out->task);
}

/* Where the task goes when control leaves the scope along an edge; NULL if it cannot or need not. */
static draft_block *exit_target(task_writer *task, const ir_stmt *terminator)
{
    writer *out = &task->out;
    if (!is_included(out, terminator) || terminator == task->site->counted_test)
        return NULL;
    if (out->is_head)
        return task->stop;
    if (plan_role(task->site, terminator)->in_head)
        return NULL;
    if (!plan_is_shared_exit(task->site, terminator))
        return write_bail_label(out);
    out->block = write_label(out);
    draft_assign(out->block, task->done, write_word(out, IR_ADD, ir_use(task->done), word(1)));
    draft_jump(out->block, task->stop);
    return out->block;
}

static draft_block *start_of(const task_writer *task, const ir_block *block)
{
    return task->starts[task->site->area->positions[block->id]];
}

static void write_block_end(task_writer *task, const ir_stmt *terminator)
{
    writer *out = &task->out;
    const scope *area = task->site->area;
    if (!is_included(out, terminator) && scope_forks_at(area, terminator)) {
        draft_jump(out->block, start_of(task, scope_join(area, terminator->block)));
        return;
    }
    write_sweeps_after(out, terminator->block);
    draft_block *ending = out->block;
    draft_block **targets = ARENA_ARRAY(area->memory, draft_block *, terminator->block->successors.count);
    VEC_EACH(edge, terminator->block->successors) {
        if (scope_keeps(area, edge)) {
            out->block = targets[edge_index] = write_label(out);
            write_phi_moves(out, edge, is_included);
            if (edge->to->loop && edge->to->loop->entry == edge)
                write_room_for_loop(task, edge->to->loop);
            draft_jump(out->block, start_of(task, edge->to));
        } else if (edge->kind == IR_NORMAL_EDGE) {
            targets[edge_index] = exit_target(task, terminator);
        }
    }
    out->block = ending;
    write_terminator(out, terminator, targets);
}

/* A partial sum may overflow where the whole does not. */
static bool write_as_fold(task_writer *task, const ir_stmt *stmt)
{
    if (stmt->op != IR_ADD && stmt->op != IR_SUB && stmt->op != IR_MUL)
        return false;
    VEC_EACH(value, task->site->carries) {
        VEC_EACH(link, value.chain) {
            if (link != stmt)
                continue;
            ir_operand result = write_wrapping(&task->out, stmt->op, stmt->args.at[0], stmt->args.at[1]);
            draft_assign(task->out.block, ir_result(stmt), result);
            return true;
        }
    }
    return false;
}

static void write_own_statement(task_writer *task, const ir_stmt *stmt)
{
    if (task->site->forks && stmt->op == IR_CALL)
        write_forking_call(&task->out, stmt);
    else if (!write_as_fold(task, stmt))
        write_statement(&task->out, stmt);
}

/* The program makes the feeding writes too, so the segment's changes count from after them. */
static void mark_repeated_writes(task_writer *task)
{
    bool has_any = false;
    VEC_EACH(region, task->site->regions)
        has_any |= region.treatment == PAR_CARRIED;
    if (has_any)
        CALL_RUNTIME(&task->out, mark, NO_TYPE, task->out.task);
}

/* Copies one pass through the scope, and goes on from its end. */
static void write_pass(task_writer *task)
{
    writer *out = &task->out;
    const scope *area = task->site->area;
    draft_block *after = write_label(out);
    task->starts = ARENA_ARRAY(area->memory, draft_block *, area->blocks.count);
    for (uint32_t place = 0; place < area->blocks.count; place++)
        task->starts[place] = write_label(out);
    draft_jump(out->block, start_of(task, area->first->block));
    VEC_EACH(block, area->blocks) {
        out->block = start_of(task, block);
        VEC_EACH(stmt, block->stmts) {
            if (stmt->op == IR_PHI || (!scope_has(area, stmt) && stmt != area->end))
                continue;
            VEC_EACH(stretch, task->site->segments)
                if (stretch->end == stmt && !out->is_head)
                    write_results(task, stretch);
            if (!area->loop && stmt == task->site->segments.at[0]->first)
                mark_repeated_writes(task);
            if (stmt == area->end)
                draft_jump(out->block, after);
            else if (stmt == ir_terminator(block))
                write_block_end(task, stmt);
            else if (is_included(out, stmt))
                write_own_statement(task, stmt);
        }
    }
    out->block = after;
}

static void write_iterations(task_writer *task)
{
    writer *out = &task->out;
    draft_block *again = write_label(out), *finished = write_label(out);
    task->stop = write_label(out);
    write_at(out, again);
    if (out->is_head && (task->site->flags & PAR_READS))
        draft_store(out->block, out->task, TASK_FIELD(count), ir_use(task->done));
    write_if(out, ir_use(task->done), IR_GE, ir_use(task->count), DRAFT_UNLIKELY, finished);
    if ((task->site->flags & PAR_OPENS) && !out->is_head) {
        CALL_RUNTIME(out, open, NO_TYPE, out->task,
                     write_word(out, IR_ADD, ir_use(task->first), ir_use(task->done)));
        write_window_loads(out);
    }
    write_pass(task);
    write_phi_moves(out, task->site->area->loop->latch, is_included);
    draft_assign(out->block, task->done, write_word(out, IR_ADD, ir_use(task->done), word(1)));
    draft_jump(out->block, again);

    out->block = task->stop;
    draft_store(out->block, out->task, TASK_FIELD(count), ir_use(task->done));
    draft_store(out->block, out->task, TASK_FIELD(last), word(1));
    write_at(out, finished);
    VEC_EACH(value, task->site->carries)
        if (value.kind == (out->is_head ? CARRY_HEAD : CARRY_FOLD) && is_included(out, value.phi))
            draft_store(out->block, task->state, value.offset, value.phi->dest);
}

static ir_operand write_task(site_writer *owner, bool is_head)
{
    const plan *site = owner->site;
    draft_function *function =
        draft_outline(owner->code, site->area->function, is_head ? "par_head" : "par_body", NO_TYPE);
    task_writer task = {.out = writer_new(owner, function, site->facts->tree->all.at[0]), .site = site};
    task.out.is_head = is_head;
    write_prologue(&task);
    if (site->area->loop)
        write_iterations(&task);
    else
        write_pass(&task);
    draft_store(task.out.block, task.out.task, TASK_FIELD(cursor), ir_use(task.cursor));
    draft_return(task.out.block, NO_OPERAND);
    return draft_function_address(function);
}

void write_task_functions(site_writer *owner)
{
    const plan *site = owner->site;
    owner->input_size = site->state_size + site->tables->inputs.count * (uint32_t)sizeof(int64_t);
    owner->body = write_task(owner, false);
    VEC_EACH(stmt, site->area->stmts)
        if (plan_role(site, stmt)->in_head && owner->head.kind == IR_NONE)
            owner->head = write_task(owner, true);
}
