#include "emit/library_calls.h"

#include "emit/windows.h"
#include "graph/declared.h"
#include "ir/query.h"
#include "plan/buffers.h"

#include <string.h>

typedef struct {
    const ir_stmt *stmt;
    const library_call *known;
    ir_operand *arguments; /* as the task passes them */
    ir_operand *displacements;
} task_call;

static void give_result(writer *out, const ir_stmt *call, ir_operand result)
{
    if (ir_result(call))
        draft_assign(out->block, ir_result(call), result);
}

static ir_operand disposer_of(const writer *out, const library_call *known)
{
    return draft_external(out->owner->code, known->disposer, false);
}

static void write_output(writer *out, task_call call)
{
    draft *code = out->owner->code;
    const library_call *known = call.known;
    ir_operand stream = known->stream >= 0 ? call.arguments[known->stream] : null_pointer();
    static const char *const formats[] = {
        [OUTPUT_STRING] = "%s", [OUTPUT_LINE] = "%s\n", [OUTPUT_CHARACTER] = "%c"};
    if (known->output == OUTPUT_FLUSH) {
        CALL_RUNTIME(out, flush, NO_TYPE, stream);
    } else if (known->output == OUTPUT_BYTES) {
        library_access bytes = known->accesses.at[0];
        ir_operand size = write_word(out, IR_MUL, call.arguments[bytes.size], call.arguments[bytes.count]);
        CALL_RUNTIME(out, write, NO_TYPE, stream, call.arguments[bytes.argument], size);
    } else if (known->output == OUTPUT_FORMAT) {
        uint32_t count = call.stmt->args.count - known->subject + 1;
        ir_operand *passed = ARENA_ARRAY(out->owner->site->area->memory, ir_operand, count);
        passed[0] = stream;
        memcpy(passed + 1, call.arguments + known->subject, (count - 1) * sizeof *passed);
        write_runtime_call(out, RUNTIME_ENTRY(print), NO_TYPE, passed, count);
    } else {
        CALL_RUNTIME(out, print, NO_TYPE, stream, draft_string(code, formats[known->output]),
                     call.arguments[known->subject]);
    }
}

/* A fortified call must not abort the program for a task that it would never have reached. */
static void lift_fortification(task_call call)
{
    const char *symbol = ir_callee(call.stmt)->symbol;
    uint32_t limit = strstr(symbol, "snprintf")          ? 3
                     : strstr(symbol, "sprintf")         ? 2
                     : call.known->role == LIBRARY_INPUT ? 1
                                                         : call.stmt->args.count - 1;
    call.arguments[limit] = ir_int(call.arguments[limit].type, -1);
}

static void write_copy(writer *out, task_call call)
{
    draft_stmt *copy = draft_copy(out->block, call.stmt);
    VEC_EACH(argument, call.stmt->args) {
        if (argument.kind == IR_MEMORY && call.displacements[argument_index].kind != IR_NONE)
            draft_displace(copy, (int)argument_index, call.displacements[argument_index]);
        else if (argument.kind != IR_MEMORY && !ir_same_operand(argument, call.arguments[argument_index]))
            draft_replace_argument(copy, (int)argument_index, call.arguments[argument_index]);
    }
    if (call.displacements[call.stmt->args.count].kind != IR_NONE)
        draft_displace(copy, DRAFT_DEST, call.displacements[call.stmt->args.count]);
    int8_t into = call.known->returns_into;
    if (into < 0 || call.displacements[into].kind == IR_NONE || !ir_result(call.stmt))
        return;
    draft_block *done = write_label(out);
    write_if(out, call.stmt->dest, IR_EQ, null_pointer(), DRAFT_EVEN, done);
    give_result(out, call.stmt, write_word(out, IR_SUB, call.stmt->dest, call.displacements[into]));
    write_at(out, done);
}

/* The original code will throw, if there is still no memory then. */
static void write_new_without_throwing(writer *out, task_call call)
{
    const char *symbol =
        arena_printf(out->owner->site->area->memory, "%sRKSt9nothrow_t", ir_callee(call.stmt)->symbol);
    ir_operand tag = draft_string(out->owner->code, "");
    ir_operand memory = draft_call(out->block, draft_external(out->owner->code, symbol, false),
                                   ir_pointer_type(), OPERANDS(call.arguments[0], tag), 0);
    CALL_RUNTIME(out, leave, NO_TYPE, memory, disposer_of(out, call.known));
    write_if(out, memory, IR_EQ, null_pointer(), DRAFT_UNLIKELY, write_bail_label(out));
    give_result(out, call.stmt, memory);
}

static void write_sheltered(writer *out, task_call call)
{
    bool allocates = call.known->role == LIBRARY_ALLOCATES && call.known->disposer;
    write_runtime_call(out, RUNTIME_ENTRY(enter), NO_TYPE, NULL, 0);
    if (allocates && call.stmt->may_throw) {
        write_new_without_throwing(out, call);
        return;
    }
    write_copy(out, call);
    if (allocates && ir_result(call.stmt))
        CALL_RUNTIME(out, leave, NO_TYPE, call.stmt->dest, disposer_of(out, call.known));
    else
        CALL_RUNTIME(out, leave, NO_TYPE, null_pointer(), null_pointer());
}

static void write_plain(writer *out, task_call call)
{
    if ((out->owner->site->flags & PAR_SPECULATIVE) && (call.known->uninterruptible || call.known->disposer))
        write_sheltered(out, call);
    else
        write_copy(out, call);
}

/* strtol() and its kin say where they stopped, which must not be an address in a window. */
static void write_parsing(writer *out, task_call call)
{
    ir_operand own = ir_address(draft_local(out->function, "par_end", sizeof(void *)), 0);
    ir_operand wanted = call.arguments[1];
    draft_block *done = write_label(out);
    draft_store(out->block, own, 0, null_pointer());
    call.arguments[1] = own;
    write_plain(out, call);
    ir_operand end = draft_load(out->block, ir_pointer_type(), own, 0);
    write_if(out, end, IR_EQ, null_pointer(), DRAFT_UNLIKELY, done);
    write_if(out, call.stmt->args.at[1], IR_EQ, null_pointer(), DRAFT_UNLIKELY, done);
    draft_store(out->block, wanted, 0, write_word(out, IR_SUB, end, call.displacements[call.known->ends_in]));
    write_at(out, done);
}

/* scanf() and getchar() become fscanf() and getc(). */
static void write_from_standard_input(writer *out, task_call call, ir_operand stream)
{
    const char *symbol = ir_callee(call.stmt)->symbol, *stem = strstr(symbol, "scanf");
    arena *memory = out->owner->site->area->memory;
    ir_operand *passed = ARENA_ARRAY(memory, ir_operand, call.stmt->args.count + 1);
    passed[0] = stream;
    memcpy(passed + 1, call.arguments, call.stmt->args.count * sizeof *passed);
    symbol = stem ? arena_printf(memory, "%.*sfscanf", (int)(stem - symbol), symbol) : "getc";
    write_runtime_call(out, RUNTIME_ENTRY(enter), NO_TYPE, NULL, 0);
    give_result(out, call.stmt,
                draft_call(out->block, draft_external(out->owner->code, symbol, false),
                           ir_integer_type(32, true), passed, call.stmt->args.count + 1, 0));
    CALL_RUNTIME(out, leave, NO_TYPE, null_pointer(), null_pointer());
}

static void write_line(writer *out, task_call call)
{
    const ir_operand *buffer = call.arguments + call.known->stream + 1;
    ir_operand delimiter =
        call.known->stream > 2 ? call.arguments[2] : ir_int(ir_integer_type(32, true), '\n');
    give_result(out, call.stmt,
                CALL_RUNTIME(out, line, ir_integer_type(64, true), buffer[0], buffer[1], delimiter));
}

/* Returns how many bytes it consumed. */
static ir_operand write_reading(writer *out, task_call call)
{
    if (library_grows_buffer(ir_callee(call.stmt)->symbol)) {
        write_line(out, call);
    } else {
        ir_operand stream = write_runtime_call(out, RUNTIME_ENTRY(stream), ir_pointer_type(), NULL, 0);
        if (call.known->stream < 0) {
            write_from_standard_input(out, call, stream);
        } else {
            call.arguments[call.known->stream] = stream;
            write_sheltered(out, call);
        }
    }
    return write_runtime_call(out, RUNTIME_ENTRY(consumed), word_type(), NULL, 0);
}

/* The window must have room for all that the call may write, but only what it did write counts as filled. */
static void write_refilling(writer *out, task_call call, const site_access *made, uint32_t region)
{
    ir_operand start = write_word(out, IR_CONVERT, call.stmt->args.at[made->position], NO_OPERAND);
    ir_operand before = ir_use(write_variable(out, ir_use(out->windows[region].size)));
    write_filling(out, region, start, write_extent(out, made->touch, call.arguments));
    ir_operand written = write_reading(out, call);
    write_if(out, written, IR_EQ, word(0), DRAFT_UNLIKELY, write_bail_label(out));
    write_filled_size(out, region, before);
    bool ends_with_nul = made->touch->count < 0;
    write_filling(out, region, start, write_word(out, IR_ADD, written, word(ends_with_nul)));
}

/* A head keeps only the input that it carries. */
static void divert_to_spare(writer *out, task_call call, const site_access *made)
{
    ir_operand spare =
        CALL_RUNTIME(out, spare, ir_pointer_type(), write_extent(out, made->touch, call.arguments));
    call.displacements[made->position] = write_word(out, IR_SUB, spare, call.stmt->args.at[made->position]);
    call.arguments[made->position] = spare;
}

static void write_input(writer *out, task_call call)
{
    const plan *site = out->owner->site;
    VEC_EACH(made, facts_of(site->facts, frame_top((occurrence){out->context, call.stmt}))->shared) {
        if (made->at.context != out->context || made->at.stmt != call.stmt || !made->touch || !made->writes)
            continue;
        int8_t region = site->handlings[made->id].region;
        if (out->is_head && call.displacements[made->position].kind == IR_NONE) {
            divert_to_spare(out, call, made);
        } else if (region != NO_REGION && (site->filled_regions >> region & 1) &&
                   buffer_is_filled_by(site, made)) {
            write_refilling(out, call, made, (uint32_t)region);
            return;
        }
    }
    write_reading(out, call);
}

void write_library_call(writer *out, const ir_stmt *stmt, const library_call *known,
                        ir_operand *displacements)
{
    const plan *site = out->owner->site;
    bool speculative = site->flags & PAR_SPECULATIVE;
    task_call call = {stmt, known, ARENA_ARRAY(site->area->memory, ir_operand, stmt->args.count),
                      displacements};
    VEC_EACH(argument, stmt->args) {
        bool moves = displacements[argument_index].kind != IR_NONE && argument.kind != IR_MEMORY;
        call.arguments[argument_index] =
            moves ? write_displaced(out, argument, displacements[argument_index]) : argument;
    }
    if (known->may_abort && speculative && known->role != LIBRARY_OUTPUT)
        lift_fortification(call);

    if (known->role == LIBRARY_INPUT)
        write_input(out, call);
    else if (known->role == LIBRARY_OUTPUT)
        write_output(out, call);
    else if (known->role == LIBRARY_RANDOM)
        give_result(out, stmt,
                    write_runtime_call(out, RUNTIME_ENTRY(random), ir_integer_type(64, true), NULL, 0));
    else if (known->role == LIBRARY_FREES && (speculative || (plan_deeds(site, true) & DOES_RELEASE)))
        CALL_RUNTIME(out, release, NO_TYPE, call.arguments[0], disposer_of(out, known));
    else if (known->role == LIBRARY_REALLOCATES && speculative)
        give_result(out, stmt,
                    CALL_RUNTIME(out, resize, ir_pointer_type(), call.arguments[0], call.arguments[1]));
    else if (known->ends_in >= 0 && displacements[known->ends_in].kind != IR_NONE)
        write_parsing(out, call);
    else
        write_plain(out, call);
}

static void list_function(site_writer *owner, const char *symbol)
{
    ir_operand address = draft_external(owner->code, symbol, false);
    VEC_EACH(listed, owner->library)
        if (ir_same_operand(listed, address))
            return;
    VEC_PUSH(owner->site->area->memory, owner->library, address);
}

/* GCC itself takes its mathematical builtins on trust, and naming one could make the link need libm. */
static bool is_builtin_mathematics(const ir_stmt *call)
{
    bool is_mathematics = false;
    VEC_EACH(argument, call->args)
        is_mathematics |= argument.type.kind == IR_FLOAT || argument.type.kind == IR_OTHER;
    return (is_mathematics || call->dest.type.kind == IR_FLOAT) && (ir_callee(call)->traits & IR_BUILTIN);
}

void list_library(site_writer *owner)
{
    VEC_EACH(context, owner->site->facts->tree->all) {
        VEC_EACH(stmt, context->stmts) {
            const library_call *known = graph_library(owner->site->area->graph, stmt);
            if (!known || known->inlined || is_builtin_mathematics(stmt) ||
                declared_describe(owner->site->area->memory, stmt))
                continue;
            list_function(owner, ir_callee(stmt)->symbol);
            /* Many of the library's functions allocate, with whatever allocator the program has. */
            if (known->uninterruptible || known->disposer)
                list_function(owner, "malloc");
        }
    }
}
