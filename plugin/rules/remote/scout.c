/* Writes a scout: a copy of a function's slice, which starts at any of its sends.

       int scout(int start, void *inputs, void *connection, int most, int most_guessed)

   Each value has a flag beside it, which says that the scout does not know it. */
#include "rules/remote/route.h"

#include "ir/query.h"

/* Iterations that a scout may go through for each call of its window. */
enum { ITERATIONS_A_CALL = 16, SLOT_BYTES = 16 };

typedef struct {
    const route *path;
    int window;
    draft_function *function;
    draft_block *block, *stop;
    draft_block **starts; /* by block id */
    draft_block **sends;  /* by statement id */
    ir_value **unknown;   /* by value id */
    ir_value *doubts, *count, *fuel;
    ir_operand connection, most, most_guessed;
} scout_writer;

static ir_operand number(int64_t value)
{
    return ir_int(ir_integer_type(32, true), value);
}

static ir_operand bits(uint64_t set)
{
    return ir_int(ir_integer_type(64, false), (int64_t)set);
}

static draft_block *label(const scout_writer *out)
{
    return draft_block_new(out->function);
}

static ir_value *variable(scout_writer *out, ir_operand initial)
{
    ir_value *made = draft_variable(out->function, initial.type);
    draft_assign(out->block, made, initial);
    return made;
}

static void update(scout_writer *out, ir_value *target, ir_op op, ir_operand by)
{
    draft_assign(out->block, target, draft_compute(out->block, op, target->type, ir_use(target), by));
}

static void go_if(scout_writer *out, ir_operand a, ir_relation relation, ir_operand b, draft_block *target)
{
    draft_block *otherwise = label(out);
    draft_branch(out->block, a, relation, b, DRAFT_UNLIKELY, target, otherwise);
    out->block = otherwise;
}

/* Whatever is written next cannot be reached from here. */
static void go(scout_writer *out, draft_block *target, draft_block *next)
{
    draft_jump(out->block, target);
    out->block = next ? next : label(out);
}

/* What is known. */

static ir_operand flag_of(const scout_writer *out, ir_operand operand)
{
    return operand.kind == IR_VALUE ? ir_use(out->unknown[operand.value->id]) : bits(0);
}

static void set_flag(scout_writer *out, const ir_value *value, ir_operand flag)
{
    if (value && out->unknown[value->id])
        draft_assign(out->block, out->unknown[value->id], flag);
}

typedef struct {
    scout_writer *out;
    ir_value *any;
} flag_sum;

static void add_flag(ir_operand use, void *context)
{
    flag_sum *sum = context;
    if (use.kind == IR_VALUE)
        update(sum->out, sum->any, IR_OR, flag_of(sum->out, use));
}

static void go_if_unknown(scout_writer *out, const ir_stmt *stmt, draft_block *target)
{
    flag_sum sum = {out, variable(out, bits(out->path->points[stmt->id].doubt))};
    update(out, sum.any, IR_AND, ir_use(out->doubts));
    ir_visit_uses(stmt, add_flag, &sum);
    go_if(out, ir_use(sum.any), IR_NE, bits(0), target);
}

static void leave_out(scout_writer *out, const ir_stmt *stmt)
{
    const waypoint *point = &out->path->points[stmt->id];
    VEC_EACH(reply, point->does.demands)
        go_if(out, ir_use(reply), IR_EQ, ir_int(reply->type, 0), out->stop);
    if (point->spoils)
        update(out, out->doubts, IR_OR, bits(point->spoils));
    set_flag(out, ir_result(stmt), bits(1));
}

/* Statements. */

static void write_send(scout_writer *out, const ir_stmt *call)
{
    draft_block *sure = label(out);
    go_if(out, ir_use(out->count), IR_GE, out->most, out->stop);
    go_if(out, draft_compute(out->block, IR_AND, out->doubts->type, ir_use(out->doubts), bits(DOUBT_GUESSED)),
          IR_EQ, bits(0), sure);
    go_if(out, ir_use(out->count), IR_GE, out->most_guessed, out->stop);
    go(out, sure, sure);
    go_if_unknown(out, call, out->stop);
    go_if(out, out->connection, IR_NE, call->args.at[0], out->stop);
    go(out, out->sends[call->id], out->sends[call->id]);

    /* The last argument is the tag. */
    const char *name = out->path->points[call->id].send->values.at[REMOTE_SEND].text;
    ir_operand status = draft_call(out->block, action_function(out->path->site, name), out->count->type,
                                   call->args.at, call->args.count - 1, 0);
    go_if(out, status, IR_NE, number(0), out->stop);
    update(out, out->count, IR_ADD, number(1));
    /* All that is known of a reply to come is that it is not NULL. */
    if (ir_result(call))
        draft_assign(out->block, ir_result(call), ir_int(ir_pointer_type(), 1));
    set_flag(out, ir_result(call), bits(1));
}

static ir_value *tested_reply(const scout_writer *out, const ir_stmt *stmt)
{
    return route_is_reply(out->path, tested_for_null(stmt)) ? tested_for_null(stmt) : NULL;
}

static void write_computation(scout_writer *out, const ir_stmt *stmt)
{
    draft_block *unknown = label(out), *next = label(out);
    if (tested_reply(out, stmt)) {
        draft_replace_argument(draft_copy(out->block, stmt), 0, ir_use(tested_reply(out, stmt)));
    } else {
        go_if_unknown(out, stmt, unknown);
        draft_copy(out->block, stmt);
    }
    set_flag(out, ir_result(stmt), bits(0));
    go(out, next, unknown);
    leave_out(out, stmt);
    go(out, next, next);
}

/* Edges. */

static bool is_run(const ir_stmt *phi, const void *path)
{
    return ((const route *)path)->points[phi->id].runs;
}

/* Goes along whichever of these edges the program will take. They all end in one block. */
static void arrive(scout_writer *out, ir_edges ways)
{
    const ir_edge *edge = ways.at[0];
    ir_values flags = {0};
    for (ir_stmt **phi = edge->to->stmts.at; (*phi)->op == IR_PHI; phi++) {
        bool agree = is_run(*phi, out->path);
        VEC_EACH(other, ways)
            agree &=
                other == edge || ir_same_operand(ir_phi_argument(*phi, other), ir_phi_argument(*phi, edge));
        VEC_PUSH(out->path->site->memory, flags,
                 variable(out, agree ? flag_of(out, ir_phi_argument(*phi, edge)) : bits(1)));
    }
    VEC_EACH(flag, flags)
        set_flag(out, ir_result(edge->to->stmts.at[flag_index]), ir_use(flag));
    draft_move_phis(out->block, edge, is_run, out->path);
    if (edge->to->id <= edge->from->id) {
        update(out, out->fuel, IR_SUB, number(1));
        go_if(out, ir_use(out->fuel), IR_LE, number(0), out->stop);
    }
    go(out, out->starts[edge->to->id], NULL);
}

static void write_gap(scout_writer *out, const ir_block *start)
{
    gap passed = route_gap(out->path, start);
    if (!passed.ends.count) {
        go(out, out->stop, NULL);
        return;
    }
    VEC_EACH(block, passed.blocks)
        VEC_EACH(stmt, block->stmts)
            leave_out(out, stmt);
    if (passed.may_leave)
        update(out, out->doubts, IR_OR, bits(out->path->guess));
    arrive(out, passed.ends);
}

static void write_ending(scout_writer *out, const ir_stmt *last)
{
    ir_edges successors = last->block->successors;
    draft_block **targets = ARENA_ARRAY(out->path->site->memory, draft_block *, successors.count);
    draft_block *unknown = label(out);
    ir_value *reply = tested_reply(out, last);
    VEC_EACH(edge, successors)
        if (edge->kind == IR_NORMAL_EDGE)
            targets[edge_index] = route_follows(out->path, edge) ? label(out) : out->stop;
    if (last->op != IR_JUMP && !reply)
        go_if_unknown(out, last, unknown);
    if (reply)
        draft_branch(out->block, ir_use(reply), last->relation, last->args.at[1], DRAFT_EVEN, targets[0],
                     targets[1]);
    else if (!draft_copy_terminator(out->block, last, targets))
        draft_jump(out->block, out->stop);
    VEC_EACH(edge, successors)
        if (route_follows(out->path, edge)) {
            out->block = targets[edge_index];
            arrive(out, (ir_edges){&edge, 1});
        }
    out->block = unknown;
    write_gap(out, last->block);
}

static void write_block(scout_writer *out, const ir_block *block)
{
    out->block = out->starts[block->id];
    if (route_skips(out->path, block)) {
        if (block == block->loop->header)
            write_gap(out, block);
        return;
    }
    VEC_EACH(stmt, block->stmts) {
        const waypoint *point = &out->path->points[stmt->id];
        if (point->send)
            write_send(out, stmt);
        else if (point->does.stops)
            go(out, out->stop, NULL);
        else if (stmt == ir_terminator(block))
            write_ending(out, stmt);
        else if (stmt->op != IR_PHI)
            (point->runs ? write_computation : leave_out)(out, stmt);
    }
}

/* Inputs: the addresses of the locals, and then the values that exist at the first send. */

/* Whether a value that exists at `start` may be used after it. A reply is also used through its copies. */
static bool outlives(const ir_value *value, const ir_stmt *start)
{
    const ir_loop *home = value->definition ? value->definition->block->loop : NULL;
    VEC_EACH(use, value->uses) {
        if (use->id >= start->id || (start->block->loop && (use->op == IR_PHI || use->block->loop != home)))
            return true;
        bool copies = (use->op == IR_COPY || use->op == IR_CONVERT) && use->args.at[0].kind == IR_VALUE;
        if (copies && use->dest.type.kind == IR_POINTER && ir_result(use) && outlives(ir_result(use), start))
            return true;
    }
    return false;
}

static bool is_input(const route *path, const ir_value *value, const ir_stmt *start)
{
    const ir_stmt *definition = value->definition;
    if (!path->is_needed[value->id])
        return false;
    if (!definition)
        return value->parameter >= 0 || value == path->function->chain ||
               value == path->function->result_slot;
    return definition != start && ir_stmt_dominates(definition, start) && outlives(value, start);
}

/* Stores the values in the function, or loads them in the scout. Returns the size of all the inputs. */
static int64_t move_values(const route *path, draft_block *block, const ir_stmt *start, ir_operand inputs,
                           bool storing)
{
    int64_t offset = (int64_t)path->locals.count * SLOT_BYTES;
    VEC_EACH(value, path->function->values) {
        if (!is_input(path, value, start))
            continue;
        if (storing)
            draft_store(block, inputs, offset, ir_use(value));
        else
            draft_assign(block, value, draft_load(block, value->type, inputs, offset));
        offset += (int64_t)(value->type.bytes + SLOT_BYTES - 1) / SLOT_BYTES * SLOT_BYTES;
    }
    return offset;
}

static void import_locals(scout_writer *out, ir_operand inputs)
{
    VEC_EACH(object, out->path->locals) {
        ir_operand address =
            draft_load(out->block, ir_pointer_type(), inputs, (int64_t)object_index * SLOT_BYTES);
        if (out->path->is_private[object->id])
            draft_copy_bytes(out->block, ir_address(object, 0), address, object->size);
        else
            draft_share(out->function, object, variable(out, address));
    }
}

/* The program has yet to run the statements that the scout does, so errno stays as it was. */
static void write_return(scout_writer *out)
{
    ir_operand locate = draft_external(out->path->site->code, "__errno_location", false);
    ir_operand place = draft_call(out->block, locate, ir_pointer_type(), NULL, 0, 0);
    draft_store(out->stop, place, 0, draft_load(out->block, out->count->type, place, 0));
    draft_return(out->stop, ir_use(out->count));
}

static int64_t write_entry(scout_writer *out)
{
    const route *path = out->path;
    ir_operand start = ir_use(draft_parameter(out->function, number(0).type));
    ir_operand inputs = ir_use(draft_parameter(out->function, ir_pointer_type()));
    out->connection = ir_use(draft_parameter(out->function, ir_pointer_type()));
    out->most = ir_use(draft_parameter(out->function, number(0).type));
    out->most_guessed = ir_use(draft_parameter(out->function, number(0).type));
    out->doubts = variable(out, bits(0));
    out->count = variable(out, number(0));
    out->fuel = variable(out, number((int64_t)out->window * ITERATIONS_A_CALL));
    VEC_EACH(value, path->function->values)
        out->unknown[value->id] = path->is_needed[value->id] ? variable(out, bits(0)) : NULL;
    import_locals(out, inputs);
    write_return(out);
    int64_t size = SLOT_BYTES;
    VEC_EACH(send, path->sends) {
        const ir_stmt *call = send->subject->stmt;
        draft_block *chosen = label(out);
        go_if(out, start, IR_EQ, number(send_index), chosen);
        int64_t own = move_values(path, chosen, call, inputs, false);
        size = own > size ? own : size;
        out->sends[call->id] = label(out);
        draft_jump(chosen, out->sends[call->id]);
    }
    draft_unreachable(out->block);
    return size;
}

scout scout_write(const route *path, int window)
{
    arena *memory = path->site->memory;
    const ir_function *source = path->function;
    scout_writer out = {.path = path,
                        .window = window,
                        .function = draft_outline(path->site->code, path->function, "scout", number(0).type),
                        .starts = ARENA_ARRAY(memory, draft_block *, source->blocks.count),
                        .sends = ARENA_ARRAY(memory, draft_block *, source->stmts.count),
                        .unknown = ARENA_ARRAY(memory, ir_value *, source->values.count)};
    out.block = label(&out);
    out.stop = label(&out);
    int64_t size = write_entry(&out);
    VEC_EACH(block, source->blocks)
        out.starts[block->id] = label(&out);
    VEC_EACH(block, source->blocks)
        if (route_touches(path, block))
            write_block(&out, block);
    return (scout){out.function, size};
}

ir_operand scout_call(const route *path, scout written, draft_block *block, uint32_t send, ir_operand inputs,
                      ir_operand most, ir_operand most_guessed)
{
    const ir_stmt *call = path->sends.at[send]->subject->stmt;
    VEC_EACH(object, path->locals)
        draft_store(block, inputs, (int64_t)object_index * SLOT_BYTES, ir_address(object, 0));
    move_values(path, block, call, inputs, true);
    ir_operand arguments[] = {number(send), inputs, call->args.at[0], most, most_guessed};
    return draft_call(block, draft_function_address(written.function), number(0).type, arguments, 5, 0);
}
