#include "emit/tail.h"

#include "emit/launch.h"
#include "emit/task.h"
#include "ir/query.h"
#include "plan/heads.h"

typedef struct {
    writer out;
    const plan *site;
    ir_value *cursor;
    draft_block **labels; /* by scope_slot */
} tail_writer;

static draft_function *edit_of(const site_writer *owner)
{
    return draft_edit(owner->code, owner->site->area->function);
}

static writer writer_on(site_writer *owner, draft_detour detour)
{
    return (writer){.owner = owner, .function = edit_of(owner), .block = detour.enter};
}

static void finish_on(site_writer *owner, draft_detour detour)
{
    writer out = writer_on(owner, detour);
    write_if(&out, ir_use(owner->run), IR_EQ, null_pointer(), DRAFT_LIKELY, detour.leave);
    CALL_RUNTIME(&out, finish, NO_TYPE, ir_use(owner->run));
    draft_jump(out.block, detour.leave);
}

void write_finishes(site_writer *owner)
{
    const scope *area = owner->site->area;
    owner->run = draft_variable(edit_of(owner), ir_pointer_type());
    if (area->loop) {
        VEC_EACH(exit, area->loop->exits)
            if (exit->kind == IR_NORMAL_EDGE)
                finish_on(owner, draft_divert_edge(edit_of(owner), exit));
        return;
    }
    finish_on(owner, draft_divert(edit_of(owner), area->end));
    VEC_EACH(block, area->blocks)
        VEC_EACH(edge, block->successors)
            if (block != area->end->block && edge->kind == IR_NORMAL_EDGE && !scope_keeps(area, edge))
                finish_on(owner, draft_divert_edge(edit_of(owner), edge));
}

static void take_results(writer *out, const segment *stretch, ir_value *cursor)
{
    int64_t offset = 0;
    VEC_EACH(result, stretch->results) {
        draft_assign(out->block, result, draft_load(out->block, result->type, ir_use(cursor), offset));
        offset += slot_size(result->type.bytes);
    }
    VEC_EACH(object, stretch->objects) {
        draft_copy_bytes(out->block, ir_address(object, 0),
                         draft_compute(out->block, IR_ADD, ir_pointer_type(), ir_use(cursor), word(offset)),
                         object->size);
        offset += slot_size(object->size);
    }
    draft_assign(out->block, cursor,
                 draft_compute(out->block, IR_ADD, ir_pointer_type(), ir_use(cursor), word(offset)));
    if (stretch->marked)
        CALL_RUNTIME(out, commit, NO_TYPE, ir_use(out->owner->run));
}

static ir_operand write_next_task(writer *out, draft_block *none_left)
{
    ir_operand task = CALL_RUNTIME(out, next, ir_pointer_type(), ir_use(out->owner->run));
    write_if(out, task, IR_EQ, null_pointer(), DRAFT_UNLIKELY, none_left);
    return task;
}

static ir_value *values_of(writer *out, ir_operand task)
{
    return write_variable(out, draft_load(out->block, ir_pointer_type(), task, TASK_FIELD(values)));
}

void write_taking(site_writer *owner)
{
    if (owner->site->area->loop)
        return;
    const segment *stretch = owner->site->segments.at[0];
    draft_detour detour = draft_divert(edit_of(owner), stretch->first);
    writer out = writer_on(owner, detour);
    write_if(&out, ir_use(owner->run), IR_EQ, null_pointer(), DRAFT_LIKELY, detour.leave);
    take_results(&out, stretch, values_of(&out, write_next_task(&out, detour.leave)));
    draft_reach(out.block, stretch->end);
}

static draft_block *label_of(tail_writer *tail, const ir_stmt *stmt)
{
    draft_block **label = &tail->labels[scope_slot(tail->site->area, stmt)];
    if (!*label)
        *label = write_label(&tail->out);
    return *label;
}

static bool tail_keeps_phi(const writer *out, const ir_stmt *phi)
{
    VEC_EACH(value, out->owner->site->carries)
        if (value.kind == CARRY_FOLD && value.phi == phi)
            return false;
    return plan_role(out->owner->site, phi)->in_tail;
}

static bool may_leave_at(const plan *site, const ir_stmt *terminator)
{
    return !plan_role(site, terminator)->in_body || plan_is_shared_exit(site, terminator);
}

static void write_block_end(tail_writer *tail, const ir_stmt *terminator)
{
    writer *out = &tail->out;
    const scope *area = tail->site->area;
    draft_block *ending = out->block;
    draft_block **targets = ARENA_ARRAY(area->memory, draft_block *, terminator->block->successors.count);
    VEC_EACH(edge, terminator->block->successors) {
        if (scope_keeps(area, edge)) {
            out->block = targets[edge_index] = write_label(out);
            write_phi_moves(out, edge, tail_keeps_phi);
            draft_jump(out->block, label_of(tail, ir_first_stmt(edge->to)));
        } else if (edge->kind == IR_NORMAL_EDGE && may_leave_at(tail->site, terminator)) {
            targets[edge_index] = write_label(out);
            draft_take_edge(targets[edge_index], edge);
        }
    }
    out->block = ending;
    write_terminator(out, terminator, targets);
}

/* One iteration, with each segment replaced by its results. Goes on from its end. */
static void write_iteration(tail_writer *tail)
{
    writer *out = &tail->out;
    const scope *area = tail->site->area;
    tail->labels = ARENA_ARRAY(area->memory, draft_block *, area->id_span);
    draft_jump(out->block, label_of(tail, area->first));
    out->block = NULL;
    VEC_EACH(stmt, area->stmts) {
        const segment *stretch = plan_role(tail->site, stmt)->stretch;
        if (stmt->op == IR_PHI || (stretch && stretch->first != stmt))
            continue;
        if (out->block)
            draft_jump(out->block, label_of(tail, stmt));
        out->block = stmt == area->end ? NULL : label_of(tail, stmt);
        if (stretch) {
            take_results(out, stretch, tail->cursor);
            VEC_EACH(repeated, stretch->stmts)
                if (plan_role(tail->site, repeated)->in_tail)
                    draft_copy(out->block, repeated);
            draft_jump(out->block, label_of(tail, stretch->end));
            out->block = NULL;
        } else if (stmt != area->end && stmt == ir_terminator(stmt->block)) {
            write_block_end(tail, stmt);
            out->block = NULL;
        } else if (stmt != area->end) {
            draft_copy(out->block, stmt);
        }
    }
    out->block = label_of(tail, area->end);
}

/* After each of its iterations, the original loop offers to go back to the tasks. */
static void write_rejoining(site_writer *owner, draft_block *fetch)
{
    const ir_edge *latch = owner->site->area->loop->latch;
    draft_detour detour = draft_divert_edge(edit_of(owner), latch);
    writer out = writer_on(owner, detour);
    write_if(&out, ir_use(owner->run), IR_EQ, null_pointer(), DRAFT_LIKELY, detour.leave);
    ir_operand state = CALL_RUNTIME(&out, rejoin, ir_pointer_type(), ir_use(owner->run));
    write_if(&out, state, IR_EQ, null_pointer(), DRAFT_LIKELY, detour.leave);
    write_phi_moves(&out, latch, NULL);
    VEC_EACH(value, owner->site->carries)
        if (value.kind != CARRY_COUNTER)
            draft_store(out.block, state, value.offset, value.phi->dest);
    draft_jump(out.block, fetch);
}

static void write_loop_tail(writer out)
{
    const plan *site = out.owner->site;
    const ir_loop *loop = site->area->loop;
    tail_writer tail = {.out = out, .site = site};
    writer *own = &tail.out;
    draft_block *fetch = write_label(own), *resume = write_label(own), *again = write_label(own);
    draft_resume(resume, loop);
    write_phi_moves(own, loop->entry, NULL);
    write_at(own, fetch);
    if (head_may_rejoin(site)) {
        write_if(own, ir_use(out.owner->run), IR_EQ, null_pointer(), DRAFT_EVEN, resume);
        write_rejoining(out.owner, fetch);
    }
    ir_operand task = write_next_task(own, resume);
    tail.cursor = values_of(own, task);
    ir_value *left = write_variable(own, draft_load(own->block, word_type(), task, TASK_FIELD(count)));
    ir_operand state = draft_load(own->block, ir_pointer_type(), task, TASK_FIELD(state));
    VEC_EACH(value, site->carries)
        if (value.kind == CARRY_FOLD)
            draft_assign(own->block, ir_result(value.phi),
                         write_wrapping(own, value.op, value.phi->dest,
                                        draft_load(own->block, value.phi->dest.type, state, value.offset)));
    write_at(own, again);
    write_if(own, ir_use(left), IR_EQ, word(0), DRAFT_UNLIKELY, fetch);
    write_iteration(&tail);
    write_phi_moves(own, loop->latch, tail_keeps_phi);
    draft_assign(own->block, left, write_word(own, IR_SUB, ir_use(left), word(1)));
    draft_jump(own->block, again);
}

void write_start(site_writer *owner)
{
    const scope *area = owner->site->area;
    draft_detour detour = area->loop ? draft_divert_edge(edit_of(owner), area->loop->entry)
                                     : draft_divert(edit_of(owner), area->first);
    writer out = writer_on(owner, detour);
    /* A second way into the original loop would make the cycle through rejoin() irreducible. */
    draft_block *declined = head_may_rejoin(owner->site) ? write_label(&out) : detour.leave;
    write_launch(&out, declined);
    if (declined != detour.leave)
        write_at(&out, declined);
    if (area->loop)
        write_loop_tail(out);
    else
        draft_jump(out.block, detour.leave);
}
