#include "graph/privacy.h"

#include "graph/lifetime.h"
#include "ir/query.h"

#include <glib.h>

enum { OBJECT_BITS = 64, POINTER_BYTES = 8, MAX_COPIED_FIELDS = 32 };

/* What one store leaves: `size` bytes at `place`, which would lead to `value` if read as a pointer. */
typedef struct {
    spot place;
    int64_t size;
    spot value;
} content;

struct privacy {
    const frame_tree *tree;
    arena *memory;
    spot ***values; /* by frame, then value; NULL until it leads somewhere */
    ir_objects iteration_locals;
    VEC(content *) contents;
    GHashTable *bits;   /* of each private object, by frame and id */
    GHashTable *stores; /* each content, by the store that makes it */
    uint64_t store;     /* names the store at hand: its frame, its statement, and which of that one's it is */
    bool changed;
};

static spot private_object(privacy *solution, const frame *context, uint32_t id, bool is_allocation)
{
    gpointer key = GSIZE_TO_POINTER((size_t)context->id << 33 | (size_t)id << 1 | is_allocation);
    guint bit = GPOINTER_TO_UINT(g_hash_table_lookup(solution->bits, key));
    if (!bit) {
        bit = 1 + g_hash_table_size(solution->bits) % (OBJECT_BITS - 1);
        g_hash_table_insert(solution->bits, key, GUINT_TO_POINTER(bit));
    }
    return spot_of((object_set)1 << bit);
}

spot privacy_of_pointer(privacy *solution, const frame *context, ir_operand pointer)
{
    if (pointer.kind == IR_VALUE && pointer.type.kind != IR_POINTER)
        return pointer.type.kind == IR_FLOAT ? spot_of(0) : spot_anywhere();
    if (pointer.kind == IR_VALUE && frame_computes(solution->tree, context, pointer.value)) {
        const spot *known = solution->values[context->id][pointer.value->id];
        return known ? *known : spot_of(0);
    }
    if (pointer.kind != IR_ADDRESS)
        return spot_of(
            pointer.type.kind == IR_POINTER && (pointer.kind != IR_INT || pointer.number) ? OLDER_MEMORY : 0);
    bool is_private = context->parent && pointer.object->function;
    VEC_EACH(local, solution->iteration_locals)
        is_private |= local == pointer.object;
    return is_private
               ? spot_moved(private_object(solution, context, pointer.object->id, false), pointer.number, 0)
               : spot_of(OLDER_MEMORY);
}

spot privacy_of_ref(privacy *solution, const frame *context, const ir_ref *ref)
{
    spot place = spot_moved(privacy_of_pointer(solution, context, ref->base), ref->offset, 0);
    VEC_EACH(index, ref->indices)
        place = spot_moved(place, 0, index.scale_by.kind == IR_NONE ? index.scale : 1);
    return place;
}

static spot load(const privacy *solution, spot place, int64_t size)
{
    spot value = spot_of(place.objects & OLDER_MEMORY);
    VEC_EACH(held, solution->contents)
        if (spots_overlap(place, size, held->place, held->size))
            spot_widen(&value, held->value);
    return value;
}

static void store(privacy *solution, spot place, int64_t size, spot value)
{
    gpointer key = GSIZE_TO_POINTER(++solution->store);
    content *held = g_hash_table_lookup(solution->stores, key);
    /* Whatever is read back from older memory counts as older, so only true pointers matter there. */
    if (value.objects == ALL_MEMORY)
        place.objects &= ~OLDER_MEMORY;
    if (!value.objects || !place.objects)
        return;
    if (!held) {
        held = ARENA_NEW(solution->memory, content);
        held->size = size;
        g_hash_table_insert(solution->stores, key, held);
        VEC_PUSH(solution->memory, solution->contents, held);
    }
    solution->changed |= spot_widen(&held->place, place);
    solution->changed |= spot_widen(&held->value, value);
}

static void copy(privacy *solution, spot to, spot from, int64_t size)
{
    if (size < 0 || size > (int64_t)MAX_COPIED_FIELDS * POINTER_BYTES || size % POINTER_BYTES) {
        store(solution, to, size, load(solution, from, size));
        return;
    }
    for (int64_t at = 0; at < size; at += POINTER_BYTES)
        store(solution, spot_moved(to, at, 0), POINTER_BYTES,
              load(solution, spot_moved(from, at, 0), POINTER_BYTES));
}

static void store_operand(privacy *solution, spot to, int64_t size, const frame *context, ir_operand source)
{
    if (source.kind == IR_MEMORY)
        copy(solution, to, privacy_of_ref(solution, context, source.ref), size);
    else
        store(solution, to, size, privacy_of_pointer(solution, context, source));
}

static void assign(privacy *solution, const frame *context, ir_operand dest, spot value)
{
    if (dest.kind == IR_VALUE && dest.type.kind == IR_POINTER && value.objects) {
        spot **known = &solution->values[context->id][dest.value->id];
        *known = *known ? *known : ARENA_NEW(solution->memory, spot);
        solution->changed |= spot_widen(*known, value);
    }
    if (dest.kind != IR_MEMORY)
        return;
    /* An array member keeps its stores from the pointers beside it. */
    const ir_ref *ref = dest.ref;
    if (ref->indices.count == 1 && ref->indices.at[0].length && ref->indices.at[0].scale == ref->size)
        store(solution, spot_moved(privacy_of_pointer(solution, context, ref->base), ref->offset, 0),
              ref->indices.at[0].length * ref->size, value);
    else
        store(solution, privacy_of_ref(solution, context, ref), ref->size, value);
}

static void transfer(privacy *solution, const frame *to, ir_operand dest, const frame *from,
                     ir_operand source)
{
    if (source.kind != IR_MEMORY)
        assign(solution, to, dest, privacy_of_pointer(solution, from, source));
    else if (dest.kind == IR_MEMORY)
        store_operand(solution, privacy_of_ref(solution, to, dest.ref), dest.ref->size, from, source);
    else if (dest.type.kind == IR_POINTER)
        assign(solution, to, dest,
               load(solution, privacy_of_ref(solution, from, source.ref), source.ref->size));
}

static void pass_to_callback(privacy *solution, occurrence call, const frame *callee)
{
    VEC_EACH(parameter, callee->function->parameters)
        VEC_EACH(argument, call.stmt->args)
            if (argument.type.kind == IR_POINTER && argument.kind != IR_FUNCTION)
                assign(solution, callee, parameter,
                       spot_moved(privacy_of_pointer(solution, call.context, argument), 0, 1));
}

static void pass_arguments(privacy *solution, occurrence call, const frame *callee)
{
    const ir_function *function = callee->function;
    VEC_EACH(parameter, function->parameters) {
        ir_operand argument = call.stmt->args.at[parameter_index];
        if (parameter.kind == IR_VALUE)
            transfer(solution, callee, parameter, call.context, argument);
        else
            store_operand(solution, privacy_of_pointer(solution, callee, parameter), parameter.object->size,
                          call.context, argument);
    }
    if (function->result_slot) {
        bool is_named = call.stmt->dest.kind == IR_MEMORY;
        assign(solution, callee, ir_use(function->result_slot),
               is_named ? privacy_of_ref(solution, call.context, call.stmt->dest.ref) : spot_anywhere());
        return;
    }
    VEC_EACH(stmt, callee->stmts)
        if (stmt->op == IR_RETURN && stmt->args.count)
            transfer(solution, call.context, call.stmt->dest, callee, stmt->args.at[0]);
}

static void apply_library(privacy *solution, occurrence call, const library_call *known)
{
    const ir_stmt *stmt = call.stmt;
    spot result = stmt->dest.type.kind == IR_POINTER ? spot_of(OLDER_MEMORY) : spot_anywhere();
    if (known->role == LIBRARY_ALLOCATES || known->role == LIBRARY_REALLOCATES)
        result = private_object(solution, call.context, stmt->id, true);
    if (known->role == LIBRARY_REALLOCATES)
        spot_widen(&result, privacy_of_pointer(solution, call.context, stmt->args.at[0]));
    else if (known->returns_into >= 0)
        result =
            spot_moved(privacy_of_pointer(solution, call.context, stmt->args.at[known->returns_into]), 0, 1);
    assign(solution, call.context, stmt->dest, result);
    VEC_EACH(touch, known->accesses) {
        if (!touch.writes)
            continue;
        spot to = privacy_of_pointer(solution, call.context, stmt->args.at[touch.argument]);
        if (known->copies_from >= 0) {
            bool counted =
                touch.extent == EXTENT_SIZED && touch.count < 0 && stmt->args.at[touch.size].kind == IR_INT;
            copy(solution, to, privacy_of_pointer(solution, call.context, stmt->args.at[known->copies_from]),
                 counted ? stmt->args.at[touch.size].number : IR_UNKNOWN_SIZE);
        } else if (known->ends_in >= 0) {
            spot text = privacy_of_pointer(solution, call.context, stmt->args.at[known->ends_in]);
            store(solution, to, touch.bytes, spot_moved(text, 0, 1));
        } else if (known->role != LIBRARY_COMPUTES) {
            store(solution, to, touch.extent == EXTENT_FIXED ? touch.bytes : IR_UNKNOWN_SIZE,
                  spot_anywhere());
        }
    }
}

static spot pointer_sum(privacy *solution, const frame *context, ir_operand pointer, ir_operand offset)
{
    if (pointer.kind == IR_INT)
        return spot_anywhere();
    spot base = privacy_of_pointer(solution, context, pointer);
    if (offset.kind == IR_INT)
        return spot_moved(base, offset.number, 0);
    const ir_stmt *definition = offset.kind == IR_VALUE ? offset.value->definition : NULL;
    bool scaled = definition && definition->op == IR_MUL && definition->args.at[1].kind == IR_INT;
    return spot_moved(base, 0, scaled ? definition->args.at[1].number : 1);
}

static void apply(privacy *solution, frame *context, const ir_stmt *stmt)
{
    const library_call *known = graph_library(solution->tree->area->graph, stmt);
    frames callees = frame_callees(context, stmt);
    solution->store = (uint64_t)context->id << 44 | (uint64_t)stmt->id << 16;
    VEC_EACH(callee, callees)
        (known ? pass_to_callback : pass_arguments)(solution, (occurrence){context, stmt}, callee);
    if (known) {
        apply_library(solution, (occurrence){context, stmt}, known);
    } else if (stmt->op == IR_ADDRESS_OF) {
        assign(solution, context, stmt->dest, privacy_of_ref(solution, context, stmt->args.at[0].ref));
    } else if (stmt->op == IR_ADD && stmt->dest.type.kind == IR_POINTER) {
        assign(solution, context, stmt->dest,
               pointer_sum(solution, context, stmt->args.at[0], stmt->args.at[1]));
    } else if (!context->parent && scope_carries(solution->tree->area, stmt)) {
        assign(solution, context, stmt->dest, spot_of(OLDER_MEMORY));
    } else if (stmt->op == IR_COPY || stmt->op == IR_CONVERT || stmt->op == IR_PHI || stmt->op == IR_SELECT ||
               stmt->op == IR_MIN || stmt->op == IR_MAX) {
        for (uint32_t i = stmt->op == IR_SELECT; i < stmt->args.count; i++)
            transfer(solution, context, stmt->dest, context, stmt->args.at[i]);
    } else if (stmt->op != IR_CLOBBER && !callees.count) {
        assign(solution, context, stmt->dest, spot_anywhere());
    }
}

static GHashTable *new_table(arena *memory)
{
    return arena_own(memory, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
}

privacy *privacy_solve(const frame_tree *tree)
{
    arena *memory = tree->area->memory;
    privacy *solution = ARENA_NEW(memory, privacy);
    *solution = (privacy){.tree = tree,
                          .memory = memory,
                          .bits = new_table(memory),
                          .stores = new_table(memory),
                          .changed = true};
    solution->iteration_locals = lifetime_within_iteration(tree->area);
    solution->values = ARENA_ARRAY(memory, spot **, tree->all.count);
    VEC_EACH(context, tree->all)
        solution->values[context->id] = ARENA_ARRAY(memory, spot *, context->function->values.count);
    while (solution->changed) {
        solution->changed = false;
        VEC_EACH(context, tree->all)
            VEC_EACH(stmt, context->stmts)
                apply(solution, context, stmt);
    }
    return solution;
}

ir_objects privacy_iteration_locals(const privacy *solution)
{
    return solution->iteration_locals;
}

object_set privacy_held_by(const privacy *solution, object_set objects)
{
    object_set held = 0;
    VEC_EACH(stored, solution->contents)
        if ((stored->place.objects & objects) && stored->value.objects != ALL_MEMORY)
            held |= stored->value.objects;
    return held & ~OLDER_MEMORY;
}
