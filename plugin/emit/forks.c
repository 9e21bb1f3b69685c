#include "emit/forks.h"

#include "emit/clones.h"
#include "emit/confinement.h"
#include "emit/statements.h"
#include "ir/query.h"
#include "plan/fork.h"

/* The forking clone's frames are larger than the original's, so only this many may be on a stack. */
enum { DEEPEST_FORK = 256 };

/* One sibling, in one call of the forking clone. */
typedef struct {
    ir_object *slot; /* a par_fork, the arguments, the result */
    ir_value *running;
    ir_values arguments;
} offer;

typedef struct {
    const fork_plan *plan;
    ir_operand forking, plain, runner;
    ir_value *depth, *verdict;
    offer *offers;
} fork_writer;

static ir_type verdict_type(void)
{
    return ir_integer_type(32, true);
}

static ir_operand *operands_of(arena *memory, ir_values values)
{
    ir_operand *operands = ARENA_ARRAY(memory, ir_operand, values.count);
    VEC_EACH(value, values)
        operands[value_index] = ir_use(value);
    return operands;
}

/* The forking clone's parameters: the function's own, the task if it needs one, and the depth. */
static ir_values write_arguments(writer *out, const fork_writer *forks, const ir_stmt *call)
{
    arena *memory = out->owner->site->area->memory;
    ir_values arguments = {0};
    VEC_EACH(parameter, forks->plan->context->function->parameters) {
        VEC_PUSH(memory, arguments, draft_variable(out->function, parameter.type));
        draft_assign(out->block, VEC_LAST(arguments), call->args.at[parameter_index]);
    }
    if (out->task.kind != IR_NONE)
        VEC_PUSH(memory, arguments, write_variable(out, out->task));
    VEC_PUSH(memory, arguments, write_variable(out, write_word(out, IR_ADD, ir_use(forks->depth), word(1))));
    return arguments;
}

static void write_call(writer *out, const fork_writer *forks, sibling callee, ir_values arguments,
                       bool may_fork)
{
    ir_operand result = draft_call(
        out->block, may_fork ? forks->forking : forks->plain, forks->plan->context->function->result,
        operands_of(out->owner->site->area->memory, arguments), arguments.count - !may_fork, 0);
    if (ir_result(callee.call))
        draft_assign(out->block, ir_result(callee.call), result);
}

static int64_t result_offset(ir_values arguments)
{
    int64_t offset = sizeof(par_fork);
    VEC_EACH(argument, arguments)
        offset += slot_size(argument->type.bytes);
    return offset;
}

/* What a thread that takes an offer runs. */
static ir_operand write_runner(const writer *clone, const fork_writer *forks, ir_values like)
{
    ir_function *function = forks->plan->context->function;
    writer out =
        writer_new(clone->owner, draft_outline(clone->owner->code, function, "par_fork", NO_TYPE), NULL);
    ir_operand slot = ir_use(draft_parameter(out.function, ir_pointer_type()));
    ir_operand *arguments = ARENA_ARRAY(out.owner->site->area->memory, ir_operand, like.count);
    int64_t offset = sizeof(par_fork);
    VEC_EACH(argument, like) {
        arguments[argument_index] = draft_load(out.block, argument->type, slot, offset);
        offset += slot_size(argument->type.bytes);
    }
    if (clone->task.kind != IR_NONE && clone->owner->site->confinements.count)
        arguments[like.count - 2] = write_task_with_own_bounds(&out, arguments[like.count - 2]);
    ir_operand result = draft_call(out.block, forks->forking, function->result, arguments, like.count, 0);
    if (result.kind != IR_NONE)
        draft_store(out.block, slot, offset, result);
    draft_return(out.block, NO_OPERAND);
    return draft_function_address(out.function);
}

static void write_join(writer *out, const fork_writer *forks, uint32_t number)
{
    sibling callee = forks->plan->siblings.at[number];
    const offer *made = &forks->offers[number];
    ir_operand slot = ir_address(made->slot, 0), no = ir_int(verdict_type(), 0);
    draft_block *done = write_label(out), *taken_back = write_label(out), *finished = write_label(out);
    write_if(out, ir_use(made->running), IR_EQ, no, DRAFT_LIKELY, done);
    draft_assign(out->block, made->running, no);
    write_if(out, CALL_RUNTIME(out, join, verdict_type(), slot), IR_EQ, no, DRAFT_EVEN, taken_back);
    if (ir_result(callee.call))
        draft_assign(out->block, ir_result(callee.call),
                     draft_load(out->block, callee.call->dest.type, slot, result_offset(made->arguments)));
    draft_jump(out->block, finished);
    out->block = taken_back;
    write_call(out, forks, callee, made->arguments, true);
    write_at(out, finished);
    if (callee.alias)
        draft_assign(out->block, callee.alias, callee.call->dest);
    write_at(out, done);
}

static void write_joins(writer *out, const fork_writer *forks, uint32_t which)
{
    for (uint32_t number = forks->plan->siblings.count; number-- > 0;)
        if ((which >> number & 1) && forks->plan->siblings.at[number].offered)
            write_join(out, forks, number);
}

static ir_operand write_form(writer *out, const fork_writer *forks, linear_form form, ir_values arguments)
{
    ir_operand value = word(form.constant);
    for (uint32_t p = 0; p < forks->plan->context->function->parameters.count; p++)
        if (form.coefficients[p])
            value = write_word(out, IR_ADD, value,
                               write_word(out, IR_MUL, ir_use(arguments.at[p]), word(form.coefficients[p])));
    return value;
}

static void write_overlap_test(writer *out, const fork_writer *forks, ir_values earlier, ir_values later,
                               draft_block *meet)
{
    uint32_t count = forks->plan->context->function->parameters.count;
    for (uint32_t pair = 0; pair < count * count; pair++) {
        parameter_range a = forks->plan->ranges->ranges[pair / count],
                        b = forks->plan->ranges->ranges[pair % count];
        if (!a.bounded || !b.bounded || !((a.writes && (b.reads || b.writes)) || (a.reads && b.writes)))
            continue;
        draft_block *apart = write_label(out);
        write_if(out, write_form(out, forks, a.high, earlier), IR_LE, write_form(out, forks, b.low, later),
                 DRAFT_EVEN, apart);
        write_if(out, write_form(out, forks, b.high, later), IR_GT, write_form(out, forks, a.low, earlier),
                 DRAFT_UNLIKELY, meet);
        write_at(out, apart);
    }
}

/* Waits for the running siblings if this one's ranges meet any of theirs. */
static void write_range_checks(writer *out, const fork_writer *forks, uint32_t running, ir_values arguments)
{
    draft_block *meet = write_label(out), *clear = write_label(out);
    VEC_EACH(earlier, forks->plan->siblings) {
        if (!(running >> earlier_index & 1) || !earlier.offered)
            continue;
        draft_block *next = write_label(out);
        const offer *made = &forks->offers[earlier_index];
        write_if(out, ir_use(made->running), IR_EQ, ir_int(verdict_type(), 0), DRAFT_EVEN, next);
        write_overlap_test(out, forks, made->arguments, arguments, meet);
        write_at(out, next);
    }
    draft_jump(out->block, clear);
    out->block = meet;
    write_joins(out, forks, running);
    write_at(out, clear);
}

static void write_offer(writer *out, fork_writer *forks, offer *made, draft_block *done)
{
    ir_type result = forks->plan->context->function->result;
    if (forks->runner.kind == IR_NONE)
        forks->runner = write_runner(out, forks, made->arguments);
    made->slot = draft_local(out->function, "fork", result_offset(made->arguments) + slot_size(result.bytes));
    ir_operand slot = ir_address(made->slot, 0);
    draft_store(out->block, slot, offsetof(par_fork, run), forks->runner);
    int64_t offset = sizeof(par_fork);
    VEC_EACH(argument, made->arguments) {
        draft_store(out->block, slot, offset, ir_use(argument));
        offset += slot_size(argument->type.bytes);
    }
    draft_block *declined = write_label(out);
    draft_assign(out->block, forks->verdict, CALL_RUNTIME(out, fork, verdict_type(), slot));
    write_if(out, ir_use(forks->verdict), IR_LE, ir_int(verdict_type(), 0), DRAFT_EVEN, declined);
    draft_assign(out->block, made->running, ir_int(verdict_type(), 1));
    draft_jump(out->block, done);
    out->block = declined;
}

static void write_sibling(writer *out, fork_writer *forks, uint32_t number)
{
    sibling callee = forks->plan->siblings.at[number];
    offer *made = &forks->offers[number];
    made->arguments = write_arguments(out, forks, callee.call);
    if (forks->plan->ranges)
        write_range_checks(out, forks, forks->plan->pending[callee.call->id], made->arguments);
    draft_block *plain = write_label(out), *done = write_label(out);
    write_if(out, ir_use(forks->depth), IR_GE, word(DEEPEST_FORK), DRAFT_UNLIKELY, plain);
    if (callee.offered)
        write_offer(out, forks, made, done);
    write_if(out, ir_use(forks->verdict), IR_LT, ir_int(verdict_type(), 0), DRAFT_EVEN, plain);
    write_call(out, forks, callee, made->arguments, true);
    draft_jump(out->block, done);
    out->block = plain;
    write_call(out, forks, callee, made->arguments, false);
    write_at(out, done);
}

static void write_forking(writer *out, const ir_stmt *stmt, void *context)
{
    fork_writer *forks = context;
    write_joins(out, forks, forks->plan->joins[stmt->id]);
    VEC_EACH(callee, forks->plan->siblings) {
        if (callee.call == stmt) {
            write_sibling(out, forks, callee_index);
            return;
        }
    }
    clone_plainly(out, stmt, NULL);
}

static ir_operand write_forking_clone(site_writer *owner)
{
    const fork_plan *plan = owner->site->forks;
    fork_writer forks = {.plan = plan, .plain = clone_address(owner, plan->context)};
    writer out = clone_begin(owner, plan->context, "par_forking");
    forks.forking = draft_function_address(out.function);
    forks.depth = draft_parameter(out.function, word_type());
    forks.verdict = write_variable(&out, ir_int(verdict_type(), 0));
    forks.offers = ARENA_ARRAY(owner->site->area->memory, offer, plan->siblings.count);
    for (uint32_t number = 0; number < plan->siblings.count; number++)
        forks.offers[number].running = write_variable(&out, ir_int(verdict_type(), 0));
    clone_blocks(&out, plan->order, write_forking, &forks);
    return forks.forking;
}

static ir_operand write_errno(writer *out)
{
    ir_operand locate = draft_external(out->owner->code, "__errno_location", false);
    return draft_load(out->block, verdict_type(),
                      draft_call(out->block, locate, ir_pointer_type(), NULL, 0, 0), 0);
}

void write_forking_call(writer *out, const ir_stmt *call)
{
    const plan *site = out->owner->site;
    bool sets_errno = facts_of(site->facts, call)->deeds & DOES_SET_ERRNO;
    ir_operand before = sets_errno ? write_errno(out) : NO_OPERAND;
    draft_stmt *copy = write_displaced_copy(out, call);
    draft_replace_callee(copy, write_forking_clone(out->owner));
    if (clone_needs_task(out->owner, site->forks->context))
        draft_append_argument(copy, out->task);
    draft_append_argument(copy, word(0));
    if (sets_errno)
        write_if(out, write_errno(out), IR_NE, before, DRAFT_UNLIKELY, write_bail_label(out));
}
