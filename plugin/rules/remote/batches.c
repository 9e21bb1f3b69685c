/* aggregate: a call is declared to be a send and then a receive, on the connection that is its first
   argument.

       r = call(c, ...)   is   r = NULL; if (send(c, ...) == 0) receive(c, &r);

   When a call finds no reply on its way, a *scout* runs ahead through the function. It computes only what
   decides the next calls and their arguments, and sends them, until it needs a reply or meets something that
   could observe the server. So which calls share a round trip is decided at run time. The function's own code
   then runs as ever, and its calls only receive:

       if (pending == 0) pending = scout(...);
       r = NULL;
       if (pending > 0) receive(c, &r);
       pending = r ? pending - 1 : 0;

   A NULL reply means that the connection is lost, and with it all that was on its way. Calls then go
   one by one until a reply comes again, lest each of them send a whole window in vain. */
#include "rules/remote/route.h"

#include "ir/query.h"

#include <glib.h>
#include <string.h>

/* A scout that has guessed sends this many calls at first, and twice as many each time after. */
enum { FIRST_GUESSED = 4, WIDEST_WINDOW = 1 << 16 };
/* A scout has a way in for each of its calls, and GCC takes long over many. */
enum { LARGEST_GROUP = 32 };

typedef struct {
    const route *path;
    draft_function *edit;
    scout ahead;
    int window;
    ir_value *pending, *connection, *most, *most_guessed;
    ir_operand inputs, reply;
} batcher;

static ir_operand number(int value)
{
    return ir_int(ir_integer_type(32, true), value);
}

static ir_operand no_reply(void)
{
    return ir_int(ir_pointer_type(), 0);
}

static ir_operand named_function(const batcher *state, int argument)
{
    return action_function(state->path->site, state->path->sends.at[0]->values.at[argument].text);
}

static ir_operand write_receive(const batcher *state, draft_block *block)
{
    draft_store(block, state->reply, 0, no_reply());
    draft_call(block, named_function(state, REMOTE_RECEIVE), state->pending->type,
               (ir_operand[]){ir_use(state->connection), state->reply}, 2, 0);
    draft_assign(block, state->pending,
                 draft_compute(block, IR_SUB, state->pending->type, ir_use(state->pending), number(1)));
    return draft_load(block, ir_pointer_type(), state->reply, 0);
}

static void write_scouting(const batcher *state, draft_block *block, uint32_t send)
{
    ir_value *most = state->most_guessed;
    draft_assign(block, state->connection, state->path->sends.at[send]->subject->stmt->args.at[0]);
    draft_assign(
        block, state->pending,
        scout_call(state->path, state->ahead, block, send, state->inputs, ir_use(state->most), ir_use(most)));
    ir_operand doubled = draft_compute(block, IR_MUL, most->type, ir_use(most), number(2));
    draft_assign(block, most, draft_compute(block, IR_MIN, most->type, doubled, number(state->window)));
}

static void write_call(const batcher *state, uint32_t send)
{
    const ir_stmt *call = state->path->sends.at[send]->subject->stmt;
    draft_block *block = draft_divert(state->edit, call).enter, *scouting = draft_block_new(state->edit);
    draft_block *receiving = draft_block_new(state->edit), *lost = draft_block_new(state->edit);
    draft_block *next = draft_block_new(state->edit);
    ir_value *reply = draft_variable(state->edit, ir_pointer_type());
    draft_branch(block, ir_use(state->pending), IR_EQ, number(0), DRAFT_EVEN, scouting, receiving);
    write_scouting(state, scouting, send);
    draft_branch(scouting, ir_use(state->pending), IR_EQ, number(0), DRAFT_UNLIKELY, lost, receiving);
    draft_assign(receiving, reply, write_receive(state, receiving));
    draft_assign(receiving, state->most, number(state->window));
    draft_branch(receiving, ir_use(reply), IR_EQ, no_reply(), DRAFT_UNLIKELY, lost, next);
    draft_assign(lost, state->pending, number(0));
    draft_assign(lost, state->most, number(1));
    draft_assign(lost, reply, no_reply());
    draft_jump(lost, next);
    if (ir_result(call))
        draft_assign(next, ir_result(call), ir_use(reply));
    draft_reach(next, action_next_stmt(call));
}

/* Where the program leaves a way that the scout guessed, the replies that it sent for are dropped. */
static void write_drain(const batcher *state, const ir_edge *edge)
{
    draft_detour detour = draft_divert_edge(state->edit, edge);
    draft_block *test = draft_block_new(state->edit), *one = draft_block_new(state->edit);
    draft_block *release = draft_block_new(state->edit);
    draft_jump(detour.enter, test);
    draft_branch(test, ir_use(state->pending), IR_GT, number(0), DRAFT_UNLIKELY, one, detour.leave);
    ir_operand reply = write_receive(state, one);
    draft_branch(one, reply, IR_NE, no_reply(), DRAFT_LIKELY, release, test);
    draft_call(release, named_function(state, REMOTE_RELEASE), (ir_type){.kind = IR_VOID}, &reply, 1, 0);
    draft_jump(release, test);
}

static void write_batches(const route *path, int window)
{
    draft_function *edit = action_edit(path->site, path->sends.at[0]->subject);
    scout ahead = scout_write(path, window);
    batcher state = {.path = path,
                     .edit = edit,
                     .ahead = ahead,
                     .window = window,
                     .pending = draft_variable(edit, number(0).type),
                     .connection = draft_variable(edit, ir_pointer_type()),
                     .most = draft_variable(edit, number(0).type),
                     .most_guessed = draft_variable(edit, number(0).type),
                     .inputs = ir_address(draft_local(edit, "inputs", ahead.inputs_size), 0),
                     .reply = ir_address(draft_local(edit, "reply", sizeof(void *)), 0)};
    draft_detour entry = draft_divert(edit, ir_first_stmt(path->function->blocks.at[0]));
    draft_assign(entry.enter, state.pending, number(0));
    draft_assign(entry.enter, state.most, number(window));
    draft_assign(entry.enter, state.most_guessed, number(FIRST_GUESSED));
    draft_jump(entry.enter, entry.leave);
    for (uint32_t send = 0; send < path->sends.count; send++)
        write_call(&state, send);
    VEC_EACH(block, path->function->blocks)
        VEC_EACH(edge, block->successors)
            if (ir_terminator(block)->op != IR_JUMP && route_touches(path, block) &&
                !route_follows(path, edge))
                write_drain(&state, edge);
}

static bool is_alike(const application *a, const application *b)
{
    return a->subject->function == b->subject->function &&
           !strcmp(a->values.at[REMOTE_RECEIVE].text, b->values.at[REMOTE_RECEIVE].text) &&
           !strcmp(a->values.at[REMOTE_RELEASE].text, b->values.at[REMOTE_RELEASE].text);
}

/* Returns whether any call can be followed by another. */
static bool explain(const route *path, int window)
{
    bool any = false;
    VEC_EACH(send, path->sends) {
        const ir_stmt *obstacle = route_obstacle(path, send->subject->stmt);
        const ir_function *callee = obstacle ? ir_callee(obstacle) : NULL;
        any |= !obstacle;
        if (!obstacle)
            action_say(path->site, send, REMARK_OPTIMISED,
                       "later calls that need no reply share this one's round trip, up to %d in all", window);
        else if (callee)
            action_say(path->site, send, REMARK_MISSED,
                       "the batch ends here: '%s' at line %u could observe the server, or not return",
                       callee->name, obstacle->location.line);
        else
            action_say(path->site, send, REMARK_MISSED, "the batch ends here: no call can follow in '%s'",
                       path->function->name);
    }
    return any;
}

static void write_group(action_site *site, applications sends)
{
    if (sends.at[0]->subject->function->traits & IR_IRREGULAR)
        return;
    int window = WIDEST_WINDOW;
    VEC_EACH(send, sends)
        window = MIN(window, (int)send->values.at[REMOTE_WINDOW].number);
    const route *path = route_new(site, sends);
    if (explain(path, window))
        write_batches(path, window);
}

/* A group is the calls of one function whose replies come in the same way. */
void batches_write(action_site *site)
{
    VEC(applications) groups = {0};
    VEC_EACH(each, site->nodes->all) {
        application *send = aggregate_of(site, each);
        if (!send)
            continue;
        uint32_t group = 0;
        while (group < groups.count &&
               (groups.at[group].count == LARGEST_GROUP || !is_alike(groups.at[group].at[0], send)))
            group++;
        if (group == groups.count)
            VEC_PUSH(site->memory, groups, (applications){0});
        VEC_PUSH(site->memory, groups.at[group], send);
    }
    VEC_EACH(sends, groups)
        write_group(site, sends);
}
