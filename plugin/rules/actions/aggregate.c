/* aggregate: a call is declared to be a send and then a receive, on the connection that is its first
   argument. Receives are put off while nothing could tell, so that several calls share one round trip.

       r = call(c, ...)   is   r = NULL; if (send(c, ...) == 0) receive(c, &r);

   Two shapes qualify: successive calls, and a loop whose only use of each reply is to release it. */
#include "rules/actions/actions.h"

#include "ir/query.h"

#include <glib.h>

enum { SEND, RECEIVE, RELEASE, WINDOW };

static ir_type status_type(void)
{
    return ir_integer_type(32, true);
}

static ir_operand status(int number)
{
    return ir_int(status_type(), number);
}

static const ir_stmt *call_of(const application *applied)
{
    return applied->subject->stmt;
}

/* The next statement on a straight path, which a call that might throw splits into blocks. */
static const ir_stmt *following(const ir_stmt *stmt)
{
    const ir_stmt *next = action_next_stmt(stmt);
    if (next->op == IR_JUMP)
        VEC_EACH(edge, next->block->successors)
            if (edge->kind == IR_NORMAL_EDGE && edge->to->predecessors.count == 1)
                return edge->to->stmts.at[0];
    return next;
}

/* The statement that gives the reply its name. In C++ that is a copy, just after the call. */
static const ir_stmt *naming_of(const application *applied)
{
    const ir_stmt *next = following(call_of(applied));
    const ir_value *reply = ir_result(call_of(applied));
    bool copies = reply && reply->uses.count == 1 && reply->uses.at[0] == next && next->op == IR_COPY &&
                  next->args.at[0].kind == IR_VALUE && ir_result(next);
    return copies ? next : call_of(applied);
}

static int window_of(const application *applied)
{
    return (int)applied->values.at[WINDOW].number;
}

/* What may be done. */

/* No other action may watch the call, since it no longer happens at one moment. */
static bool can_split(const action_site *site, const application *applied)
{
    const ir_stmt *call = call_of(applied);
    if (!call->args.count || site->by_node[applied->subject->id].count > 1)
        return false;
    VEC_EACH(argument, call->args)
        if (argument.kind == IR_MEMORY)
            return false;
    return call->dest.kind == IR_NONE || (call->dest.kind == IR_VALUE && call->dest.type.kind == IR_POINTER);
}

static bool is_out_of_sight(ir_operand operand)
{
    if (operand.kind != IR_MEMORY)
        return true;
    const ir_ref *ref = operand.ref;
    return ref->base.kind == IR_ADDRESS && !ref->is_volatile && !ref->base.object->address_taken &&
           ref->base.object->storage == IR_LOCAL;
}

/* Whether a statement can neither see the connection or the server, nor be seen by them. */
static bool is_quiet(const ir_stmt *stmt)
{
    if (stmt->op == IR_CALL || stmt->op == IR_OPAQUE || stmt->may_throw)
        return false;
    VEC_EACH(argument, stmt->args)
        if (stmt->op != IR_ADDRESS_OF && !is_out_of_sight(argument))
            return false;
    return is_out_of_sight(stmt->dest);
}

/* The two halves. */

static ir_operand draft_send(action_site *site, draft_block *block, const application *applied)
{
    const ir_stmt *call = call_of(applied);
    return draft_call(block, action_function(site, applied->values.at[SEND].text), status_type(),
                      call->args.at, call->args.count, 0);
}

static ir_operand draft_receive(action_site *site, draft_block *block, const application *applied)
{
    ir_operand slot = ir_address(draft_local(draft_owner(block), "reply", sizeof(void *)), 0);
    draft_store(block, slot, 0, ir_int(ir_pointer_type(), 0));
    draft_call(block, action_function(site, applied->values.at[RECEIVE].text), status_type(),
               (ir_operand[]){call_of(applied)->args.at[0], slot}, 2, 0);
    return draft_load(block, ir_pointer_type(), slot, 0);
}

/* Successive calls. */

typedef struct {
    applications batch;
    bool found;
} reply_search;

static void find_reply(ir_operand use, void *context)
{
    reply_search *search = context;
    VEC_EACH(member, search->batch)
        search->found |= use.kind == IR_VALUE && use.value->definition == naming_of(member);
}

static bool needs_reply(applications batch, const ir_stmt *stmt)
{
    reply_search search = {batch, false};
    ir_visit_uses(stmt, find_reply, &search);
    return search.found;
}

/* The call that can join the batch next, or NULL. */
static application *next_member(const action_site *site, applications batch)
{
    const application *last = VEC_LAST(batch);
    const node *parent = last->subject->parent;
    uint32_t rank = last->subject->rank + 1;
    while (rank < parent->children.count && !site->by_node[parent->children.at[rank]->id].count)
        rank++;
    if (rank == parent->children.count)
        return NULL;
    application *next = site->by_node[parent->children.at[rank]->id].at[0];
    if (next->action != last->action || !can_split(site, next) ||
        !ir_same_operand(call_of(next)->args.at[0], call_of(last)->args.at[0]))
        return NULL;
    for (const ir_stmt *stmt = following(naming_of(last)); stmt != call_of(next); stmt = following(stmt))
        if (stmt == ir_terminator(stmt->block) || !is_quiet(stmt) || needs_reply(batch, stmt))
            return NULL;
    return needs_reply(batch, call_of(next)) ? NULL : next;
}

static draft_block *receive_if_sent(action_site *site, draft_block *block, const application *member,
                                    ir_operand outcome)
{
    draft_block *sent = draft_block_new(draft_owner(block)), *next = draft_block_new(draft_owner(block));
    ir_value *result = ir_result(naming_of(member));
    if (result)
        draft_assign(block, result, ir_int(ir_pointer_type(), 0));
    draft_branch(block, outcome, IR_EQ, status(0), DRAFT_LIKELY, sent, next);
    ir_operand reply = draft_receive(site, sent, member);
    if (result)
        draft_assign(sent, result, reply);
    draft_jump(sent, next);
    return next;
}

static void write_batch(action_site *site, applications batch)
{
    ir_operand *outcomes = ARENA_ARRAY(site->memory, ir_operand, batch.count);
    VEC_EACH(member, batch) {
        draft_block *block = draft_divert(action_edit(site, member->subject), call_of(member)).enter;
        outcomes[member_index] = draft_send(site, block, member);
        if (member == VEC_LAST(batch))
            VEC_EACH(earlier, batch)
                block = receive_if_sent(site, block, earlier, outcomes[earlier_index]);
        draft_reach(block, action_next_stmt(naming_of(member)));
        member->written = true;
    }
}

/* A loop that drops its replies. */

static const ir_stmt *sole_release(const application *applied)
{
    const ir_value *reply = ir_result(naming_of(applied));
    const ir_stmt *use = reply && reply->uses.count == 1 ? reply->uses.at[0] : NULL;
    const ir_function *callee = use && use->op == IR_CALL ? ir_callee(use) : NULL;
    bool releases = callee && !g_strcmp0(callee->symbol, applied->values.at[RELEASE].text) &&
                    use->args.count == 1 && use->dest.kind == IR_NONE;
    return releases && use->block == naming_of(applied)->block ? use : NULL;
}

static bool drops_replies(const action_site *site, const application *applied, const ir_stmt *release)
{
    const node *parent = applied->subject->parent;
    if (!release || !parent->loop || !parent->loop->entry || site->by_node[parent->id].count)
        return false;
    ir_operand connection = call_of(applied)->args.at[0];
    if (connection.kind == IR_VALUE && connection.value->definition &&
        ir_loop_contains(parent->loop, connection.value->definition->block))
        return false;
    VEC_EACH(child, parent->children)
        if (child->loop || (child != applied->subject && site->by_node[child->id].count))
            return false;
    VEC_EACH(block, parent->loop->blocks)
        VEC_EACH(stmt, block->stmts)
            if (stmt != call_of(applied) && stmt != release && !is_quiet(stmt))
                return false;
    return true;
}

static void drain(action_site *site, draft_block *block, const application *applied, ir_value *pending,
                  draft_block *done)
{
    draft_block *test = draft_block_new(draft_owner(block)), *one = draft_block_new(draft_owner(block));
    draft_jump(block, test);
    draft_branch(test, ir_use(pending), IR_GT, status(0), DRAFT_LIKELY, one, done);
    ir_operand reply = draft_receive(site, one, applied);
    draft_call(one, action_function(site, applied->values.at[RELEASE].text), (ir_type){.kind = IR_VOID},
               &reply, 1, 0);
    draft_assign(one, pending, draft_compute(one, IR_SUB, status_type(), ir_use(pending), status(1)));
    draft_jump(one, test);
}

static void write_window(action_site *site, const application *applied, const ir_stmt *release)
{
    const ir_loop *loop = applied->subject->parent->loop;
    draft_function *edit = action_edit(site, applied->subject);
    ir_value *pending = draft_variable(edit, status_type());
    draft_detour entry = draft_divert_edge(edit, loop->entry);
    draft_assign(entry.enter, pending, status(0));
    draft_jump(entry.enter, entry.leave);

    draft_block *block = draft_divert(edit, call_of(applied)).enter, *sent = draft_block_new(edit);
    draft_block *full = draft_block_new(edit), *next = draft_block_new(edit);
    draft_branch(block, draft_send(site, block, applied), IR_EQ, status(0), DRAFT_LIKELY, sent, full);
    draft_assign(sent, pending, draft_compute(sent, IR_ADD, status_type(), ir_use(pending), status(1)));
    draft_branch(sent, ir_use(pending), IR_LT, status(window_of(applied)), DRAFT_LIKELY, next, full);
    drain(site, full, applied, pending, next);
    draft_reach(next, action_next_stmt(naming_of(applied)));
    draft_reach(draft_divert(edit, release).enter, action_next_stmt(release));

    VEC_EACH(exit, loop->exits) {
        if (exit->kind != IR_NORMAL_EDGE)
            continue;
        draft_detour leaving = draft_divert_edge(edit, exit);
        drain(site, leaving.enter, applied, pending, leaving.leave);
    }
}

void write_aggregate(action_site *site, const application *applied)
{
    if (applied->written)
        return;
    bool splits = can_split(site, applied);
    if (splits && drops_replies(site, applied, sole_release(applied))) {
        write_window(site, applied, sole_release(applied));
        action_say(site, applied, REMARK_OPTIMISED, "up to %d iterations share a round trip",
                   window_of(applied));
        return;
    }
    applications batch = {0};
    for (application *member = site->by_node[applied->subject->id].at[0];
         splits && member && batch.count < (uint32_t)window_of(applied); member = next_member(site, batch))
        VEC_PUSH(site->memory, batch, member);
    if (batch.count < 2) {
        action_say(site, applied, REMARK_MISSED, "the reply cannot wait for another call");
        return;
    }
    write_batch(site, batch);
    action_say(site, applied, REMARK_OPTIMISED, "%u calls share a round trip", batch.count);
}
