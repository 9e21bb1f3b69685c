#include "graph/privacy.h"

#include "graph/lifetime.h"
#include "ir/query.h"

#include <glib.h>
#include <stdlib.h>

enum { OBJECT_BITS = 64, POINTER_BYTES = 8 };

/* What a pointer made from an integer, or by code that we cannot see, may lead to. */
static const spot anywhere = {~(object_set)0, 0, 1};
static const spot older = {OLDER_MEMORY, 0, 0};

/* Something that was stored: `size` bytes at `place`, which would lead to `value` if read as a pointer. */
typedef struct {
    spot place;
    int64_t size;
    spot value;
} content;

struct privacy {
    const frame_tree *tree;
    arena *memory;
    spot **values; /* by frame, then value */
    ir_objects iteration_locals;
    VEC(content) contents;
    GHashTable *bits; /* of each private object, by frame and id */
    bool changed;
};

static int64_t gcd(int64_t a, int64_t b)
{
    return b ? gcd(b, a % b) : llabs(a);
}

static spot join(spot a, spot b)
{
    if (!(a.objects & ~OLDER_MEMORY) && (b.objects & ~OLDER_MEMORY))
        return (spot){a.objects | b.objects, b.offset, b.stride};
    if (!(b.objects & ~OLDER_MEMORY))
        return (spot){a.objects | b.objects, a.offset, a.stride};
    return (spot){a.objects | b.objects, a.offset, gcd(gcd(a.stride, b.stride), a.offset - b.offset)};
}

static void widen(privacy *solution, spot *into, spot more)
{
    spot joined = join(*into, more);
    solution->changed |= joined.objects != into->objects || joined.stride != into->stride;
    *into = joined;
}

static spot private_object(privacy *solution, const frame *context, uint32_t id, bool is_allocation)
{
    gpointer key = GSIZE_TO_POINTER((size_t)context->id << 33 | (size_t)id << 1 | is_allocation);
    guint bit = GPOINTER_TO_UINT(g_hash_table_lookup(solution->bits, key));
    if (!bit) {
        bit = 1 + g_hash_table_size(solution->bits) % (OBJECT_BITS - 1);
        g_hash_table_insert(solution->bits, key, GUINT_TO_POINTER(bit));
    }
    return (spot){(object_set)1 << bit, 0, 0};
}

static spot moved(spot from, int64_t offset, int64_t stride)
{
    if (offset > INT32_MAX || offset < INT32_MIN || stride > INT32_MAX || stride < INT32_MIN)
        return (spot){from.objects, 0, 1};
    return (spot){from.objects, from.offset + offset, gcd(from.stride, stride)};
}

spot privacy_of_pointer(privacy *solution, const frame *context, ir_operand pointer)
{
    if (pointer.kind == IR_VALUE && pointer.type.kind != IR_POINTER)
        return pointer.type.kind == IR_FLOAT ? (spot){0} : anywhere;
    if (pointer.kind == IR_VALUE)
        return frame_computes(solution->tree, context, pointer.value)
                   ? solution->values[context->id][pointer.value->id]
                   : older;
    if (pointer.kind != IR_ADDRESS)
        return pointer.kind == IR_INT && pointer.number && pointer.type.kind == IR_POINTER ? older
                                                                                           : (spot){0};
    bool is_private = context->parent && pointer.object->function;
    VEC_EACH(local, solution->iteration_locals)
        is_private |= local == pointer.object;
    return is_private ? moved(private_object(solution, context, pointer.object->id, false), pointer.number, 0)
                      : older;
}

spot privacy_of_ref(privacy *solution, const frame *context, const ir_ref *ref)
{
    spot place = moved(privacy_of_pointer(solution, context, ref->base), ref->offset, 0);
    VEC_EACH(index, ref->indices)
        place = moved(place, -index.first * index.scale, index.scale_by.kind == IR_NONE ? index.scale : 1);
    return place;
}

bool privacy_overlap(spot a, int64_t a_size, spot b, int64_t b_size)
{
    if (!(a.objects & b.objects))
        return false;
    if (a_size < 0 || b_size < 0)
        return true;
    int64_t period = gcd(a.stride, b.stride), ahead = b.offset - a.offset;
    if (period == 0)
        return ahead < a_size && -ahead < b_size;
    ahead = (ahead % period + period) % period;
    return ahead < a_size || period - ahead < b_size;
}

static spot load(const privacy *solution, spot place, int64_t size)
{
    spot value = {place.objects & OLDER_MEMORY, 0, 0};
    place.objects &= ~OLDER_MEMORY;
    VEC_EACH(held, solution->contents)
        if (privacy_overlap(place, size, held.place, held.size))
            value = join(value, held.value);
    return value;
}

static void store(privacy *solution, spot place, int64_t size, spot value)
{
    if (!value.objects || !place.objects)
        return;
    if (place.stride)
        place.offset %= place.stride;
    for (uint32_t i = 0; i < solution->contents.count; i++) {
        content *held = &solution->contents.at[i];
        if (held->place.objects == place.objects && held->place.offset == place.offset &&
            held->place.stride == place.stride && held->size == size) {
            widen(solution, &held->value, value);
            return;
        }
    }
    VEC_PUSH(solution->memory, solution->contents, (content){place, size, value});
    solution->changed = true;
}

static void copy(privacy *solution, spot to, spot from, int64_t size)
{
    enum { MAX_FIELDS = 32 };
    if (size < 0 || size > (int64_t)MAX_FIELDS * POINTER_BYTES || size % POINTER_BYTES) {
        store(solution, to, size, load(solution, from, size));
        return;
    }
    for (int64_t at = 0; at < size; at += POINTER_BYTES)
        store(solution, moved(to, at, 0), POINTER_BYTES, load(solution, moved(from, at, 0), POINTER_BYTES));
}

static void store_operand(privacy *solution, spot to, int64_t size, const frame *context, ir_operand source)
{
    if (source.kind == IR_MEMORY) {
        copy(solution, to, privacy_of_ref(solution, context, source.ref), size);
        return;
    }
    spot value = privacy_of_pointer(solution, context, source);
    /* Whatever is read back from older memory counts as older, so only true pointers matter there. */
    if (source.type.kind != IR_POINTER)
        to.objects &= ~OLDER_MEMORY;
    store(solution, to, size, value);
}

static void assign(privacy *solution, const frame *context, ir_operand dest, spot value)
{
    if (dest.kind == IR_VALUE && dest.type.kind == IR_POINTER)
        widen(solution, &solution->values[context->id][dest.value->id], value);
    if (dest.kind != IR_MEMORY)
        return;
    /* An array member keeps its stores from the pointers beside it. */
    const ir_ref *ref = dest.ref;
    spot place = privacy_of_ref(solution, context, ref);
    if (dest.type.kind != IR_POINTER && value.objects == anywhere.objects)
        place.objects &= ~OLDER_MEMORY;
    if (ref->indices.count == 1 && ref->indices.at[0].length && ref->indices.at[0].scale == ref->size) {
        place = (spot){place.objects, 0, 0};
        spot base = moved(privacy_of_pointer(solution, context, ref->base), ref->offset, 0);
        store(solution, moved(place, base.offset, base.stride), ref->indices.at[0].length * ref->size, value);
    } else {
        store(solution, place, ref->size, value);
    }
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

static void pass_arguments(privacy *solution, occurrence call, const frame *callee)
{
    const ir_function *function = callee->function;
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        ir_operand parameter = function->parameters.at[i];
        if (callee->is_callback)
            VEC_EACH(argument, call.stmt->args) {
                if (argument.type.kind == IR_POINTER)
                    assign(solution, callee, parameter,
                           moved(privacy_of_pointer(solution, call.context, argument), 0, 1));
            }
        else if (parameter.kind == IR_VALUE)
            transfer(solution, callee, parameter, call.context, call.stmt->args.at[i]);
        else
            store_operand(solution, privacy_of_pointer(solution, callee, parameter), parameter.object->size,
                          call.context, call.stmt->args.at[i]);
    }
    if (callee->is_callback)
        return;
    if (function->result_slot && call.stmt->dest.kind == IR_MEMORY) {
        assign(solution, callee, ir_use(function->result_slot),
               privacy_of_ref(solution, call.context, call.stmt->dest.ref));
        return;
    }
    if (function->result_slot)
        assign(solution, callee, ir_use(function->result_slot), anywhere);
    VEC_EACH(stmt, callee->stmts)
        if (stmt->op == IR_RETURN && stmt->args.count)
            transfer(solution, call.context, call.stmt->dest, callee, stmt->args.at[0]);
}

static void apply_library(privacy *solution, occurrence call, const library_call *known)
{
    const ir_stmt *stmt = call.stmt;
    spot result = stmt->dest.type.kind == IR_POINTER ? older : anywhere;
    if (known->role == LIBRARY_ALLOCATES || known->role == LIBRARY_REALLOCATES)
        result = private_object(solution, call.context, stmt->id, true);
    if (known->role == LIBRARY_REALLOCATES)
        result = join(result, privacy_of_pointer(solution, call.context, stmt->args.at[0]));
    else if (known->returns_into >= 0)
        result = moved(privacy_of_pointer(solution, call.context, stmt->args.at[known->returns_into]), 0, 1);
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
        } else if (known->ends_in >= 0 || known->role != LIBRARY_COMPUTES) {
            store(solution, (spot){to.objects & ~OLDER_MEMORY, to.offset, to.stride},
                  touch.extent == EXTENT_FIXED ? touch.bytes : IR_UNKNOWN_SIZE, anywhere);
        }
    }
}

/* The constant that an offset is a multiple of. */
static int64_t granule(ir_operand offset)
{
    const ir_stmt *definition = offset.kind == IR_VALUE ? offset.value->definition : NULL;
    bool scaled = definition && definition->op == IR_MUL && definition->args.at[1].kind == IR_INT;
    return scaled ? definition->args.at[1].number : 1;
}

static void apply(privacy *solution, frame *context, const ir_stmt *stmt)
{
    const library_call *known = graph_library(solution->tree->area->graph, stmt);
    frames callees = frame_callees(context, stmt);
    VEC_EACH(callee, callees)
        pass_arguments(solution, (occurrence){context, stmt}, callee);
    if (known) {
        apply_library(solution, (occurrence){context, stmt}, known);
    } else if (stmt->op == IR_CALL || stmt->op == IR_OPAQUE) {
        if (!callees.count)
            assign(solution, context, stmt->dest, anywhere);
    } else if (stmt->op == IR_ADDRESS_OF) {
        assign(solution, context, stmt->dest, privacy_of_ref(solution, context, stmt->args.at[0].ref));
    } else if (stmt->op == IR_ADD && stmt->dest.type.kind == IR_POINTER) {
        ir_operand offset = stmt->args.at[1];
        spot base = privacy_of_pointer(solution, context, stmt->args.at[0]);
        assign(solution, context, stmt->dest,
               !base.objects && stmt->args.at[0].kind == IR_INT ? anywhere
               : offset.kind == IR_INT                          ? moved(base, offset.number, 0)
                                                                : moved(base, 0, granule(offset)));
    } else if (scope_carries(solution->tree->area, stmt) && !context->parent) {
        assign(solution, context, stmt->dest, older);
    } else if (stmt->op == IR_COPY || stmt->op == IR_CONVERT || stmt->op == IR_PHI || stmt->op == IR_SELECT ||
               stmt->op == IR_MIN || stmt->op == IR_MAX) {
        for (uint32_t i = stmt->op == IR_SELECT; i < stmt->args.count; i++)
            transfer(solution, context, stmt->dest, context, stmt->args.at[i]);
    } else if (stmt->op != IR_CLOBBER) {
        assign(solution, context, stmt->dest, anywhere);
    }
}

privacy *privacy_solve(const frame_tree *tree)
{
    arena *memory = tree->area->memory;
    privacy *solution = ARENA_NEW(memory, privacy);
    *solution = (privacy){.tree = tree, .memory = memory, .changed = true};
    solution->bits = arena_own(memory, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
    solution->iteration_locals = lifetime_within_iteration(tree->area);
    solution->values = ARENA_ARRAY(memory, spot *, tree->all.count);
    VEC_EACH(context, tree->all)
        solution->values[context->id] = ARENA_ARRAY(memory, spot, context->function->values.count);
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
        if ((stored.place.objects & objects) && stored.value.objects != anywhere.objects)
            held |= stored.value.objects;
    return held & ~OLDER_MEMORY;
}
