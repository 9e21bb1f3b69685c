/* Answers from the solved model. */
#include "graph/pointsto_private.h"

#include "ir/query.h"

pointsto *pointsto_new(ir_unit *unit)
{
    pointsto *solution = ARENA_NEW(unit->memory, pointsto);
    solution->unit = unit;
    return solution;
}

static bool is_solved(pointsto *solution)
{
    arena *memory = solution->unit->memory;
    if (!solution->tried && (solution->model = pt_model_new(solution->unit, NULL))) {
        solution->marks = ARENA_ARRAY(memory, uint32_t, pt_region_count(solution->model->solver));
        solution->known = arena_own(memory, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
    }
    solution->tried = true;
    return solution->model != NULL;
}

static pt_places outside_places(const pointsto *solution)
{
    return pt_places_of(pt_outside(solution->model->solver));
}

static const ir_function *owner_of(ir_operand pointer)
{
    if (pointer.kind == IR_VALUE)
        return pointer.value->function;
    return pointer.kind == IR_ADDRESS && pointer.object->storage == IR_LOCAL ? pointer.object->function
                                                                             : NULL;
}

static pt_places *gather_contexts(pointsto *solution, const ir_function *function, ir_operand pointer)
{
    arena *memory = solution->unit->memory;
    pt_places *places = ARENA_NEW(memory, pt_places);
    solution->mark++;
    VEC_EACH(context, solution->model->functions[function->id].contexts) {
        const pt_places here = pt_places_of(pt_existing_node(solution->model, context, pointer));
        VEC_EACH(place, here) {
            if (solution->marks[place->region->id] != solution->mark)
                VEC_PUSH(memory, *places, place);
            solution->marks[place->region->id] = solution->mark;
        }
    }
    /* An integer may be cast to any pointer that has escaped, and a pointer to nothing may be absolute. */
    if (pointer.kind == IR_VALUE && (pointer.value->type.kind != IR_POINTER || !places->count))
        VEC_PUSH(memory, *places, outside_places(solution).at[0]);
    return places;
}

static pt_places places_anywhere(pointsto *solution, ir_operand pointer)
{
    const ir_function *function = owner_of(pointer);
    if (pointer.kind == IR_INT)
        return outside_places(solution);
    if (!function)
        return pt_places_of(pt_constant_node(solution->model, pointer));
    void *key = pointer.kind == IR_VALUE ? (void *)pointer.value : (void *)pointer.object;
    pt_places *places = g_hash_table_lookup(solution->known, key);
    if (!places) {
        places = gather_contexts(solution, function, pointer);
        g_hash_table_insert(solution->known, key, places);
    }
    return *places;
}

static bool share_region(pointsto *solution, pt_places a, pt_places b)
{
    bool has_outside = false;
    bool has_escaped = false;
    solution->mark++;
    VEC_EACH(place, a) {
        solution->marks[place->region->id] = solution->mark;
        has_outside |= place->region->is_outside;
        has_escaped |= place->region->escaped;
    }
    VEC_EACH(place, b)
        if (solution->marks[place->region->id] == solution->mark || (has_outside && place->region->escaped) ||
            (has_escaped && place->region->is_outside))
            return true;
    return false;
}

static bool is_plain_variable(ir_operand pointer)
{
    return pointer.kind == IR_ADDRESS && !pointer.object->may_be_aliased && !pointer.object->is_result;
}

static bool is_only_named(ir_operand pointer)
{
    return is_plain_variable(pointer) && !pointer.object->address_taken &&
           (pointer.object->storage == IR_LOCAL || pointer.object->storage == IR_STATIC);
}

bool pointsto_may_share(pointsto *solution, ir_operand a, ir_operand b)
{
    if (a.kind == IR_ADDRESS && b.kind == IR_ADDRESS && a.object == b.object)
        return true;
    if (is_plain_variable(a) && is_plain_variable(b))
        return false;
    if (a.kind == IR_MEMORY || b.kind == IR_MEMORY || ir_same_operand(a, b))
        return true;
    if (!is_solved(solution))
        return !is_only_named(a) && !is_only_named(b);
    const pt_places first = places_anywhere(solution, a);
    return share_region(solution, first, places_anywhere(solution, b));
}

static void add_to_set(pt_place *place, void *set)
{
    g_hash_table_add(set, place);
}

static GPtrArray *follow_path(const pt_model *model, const pt_context *context, const pt_path *path)
{
    const pt_places start = pt_places_of(pt_existing_node(model, context, path->pointer));
    GPtrArray *places = g_ptr_array_new();
    VEC_EACH(place, start)
        g_ptr_array_add(places, place);
    for (uint32_t load = path->count; load-- > 0;) {
        pt_span span = path->loads[load];
        if (load == path->count - 1 && path->pointer.kind == IR_ADDRESS)
            span = pt_shifted((pt_span){path->pointer.number, 0, 0}, span);
        g_autoptr(GHashTable) loaded = g_hash_table_new(NULL, NULL);
        for (guint i = 0; i < places->len; i++)
            pt_peek(model->solver, g_ptr_array_index(places, i), span, add_to_set, loaded);
        g_ptr_array_set_size(places, 0);
        GHashTableIter each;
        g_hash_table_iter_init(&each, loaded);
        for (void *place; g_hash_table_iter_next(&each, &place, NULL);)
            g_ptr_array_add(places, place);
    }
    return places;
}

static pt_places as_places(const pointsto *solution, const GPtrArray *places)
{
    return places->len ? (pt_places){(pt_place **)places->pdata, places->len} : outside_places(solution);
}

bool pt_apart_in_contexts(pointsto *solution, const ir_function *function, const pt_path *a, const pt_path *b)
{
    if (!is_solved(solution))
        return false;
    VEC_EACH(context, solution->model->functions[function->id].contexts) {
        g_autoptr(GPtrArray) first = follow_path(solution->model, context, a);
        g_autoptr(GPtrArray) second = follow_path(solution->model, context, b);
        if (share_region(solution, as_places(solution, first), as_places(solution, second)))
            return false;
    }
    return true;
}

/* What the outside reaches by calling back: the globals that such calls mention, and all that they hold. */

typedef struct {
    pointsto *solution;
    GPtrArray *pending;
} reach;

static void reach_place(pt_place *place, void *context)
{
    reach *search = context;
    if (!search->solution->reachable[place->region->id])
        g_ptr_array_add(search->pending, place);
    search->solution->reachable[place->region->id] = true;
}

static void reach_global(ir_operand use, void *context)
{
    const reach *search = context;
    if (use.kind == IR_ADDRESS && use.object->storage != IR_LOCAL)
        reach_place(pt_places_of(search->solution->model->globals[use.object->id]).at[0], context);
}

static void reach_mentioned_globals(reach *search)
{
    const pt_model *model = search->solution->model;
    bool *entered = ARENA_ARRAY(model->memory, bool, model->contexts.count);
    bool *scanned = ARENA_ARRAY(model->memory, bool, model->unit->functions.count);
    g_autoptr(GPtrArray) contexts = g_ptr_array_new();
    VEC_EACH(function, model->unit->functions)
        if (model->functions[function->id].from_outside && !pt_is_main(function))
            g_ptr_array_add(contexts, model->functions[function->id].from_outside);
    while (contexts->len) {
        const pt_context *context = g_ptr_array_steal_index_fast(contexts, contexts->len - 1);
        if (entered[context->id])
            continue;
        entered[context->id] = true;
        VEC_EACH(binding, context->callees)
            g_ptr_array_add(contexts, binding.callee);
        if (!scanned[context->function->id])
            VEC_EACH(stmt, context->function->stmts)
                ir_visit_uses(stmt, reach_global, search);
        scanned[context->function->id] = true;
    }
}

static void find_reachable(pointsto *solution)
{
    const pt_solver *solver = solution->model->solver;
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    reach search = {solution, pending};
    solution->reachable = ARENA_ARRAY(solution->unit->memory, bool, pt_region_count(solver));
    reach_mentioned_globals(&search);
    for (guint i = 0; i < pending->len; i++)
        pt_peek(solver, g_ptr_array_index(pending, i), PT_ANYWHERE, reach_place, &search);
}

bool pointsto_escapes(pointsto *solution, ir_operand pointer)
{
    if (pointer.kind == IR_MEMORY)
        return true;
    if (!is_solved(solution))
        return !is_only_named(pointer) || pointer.object->storage != IR_LOCAL;
    if (!solution->reachable)
        find_reachable(solution);
    const pt_places places = places_anywhere(solution, pointer);
    VEC_EACH(place, places)
        if (place->region->escaped || solution->reachable[place->region->id])
            return true;
    return false;
}

bool pointsto_functions(pointsto *solution, ir_operand pointer, ir_functions *targets)
{
    *targets = (ir_functions){0};
    if (pointer.kind == IR_FUNCTION) {
        VEC_PUSH(solution->unit->memory, *targets, pointer.function);
        return true;
    }
    if (pointer.kind != IR_VALUE || !is_solved(solution))
        return false;
    const pt_places places = places_anywhere(solution, pointer);
    VEC_EACH(place, places) {
        if (place->region->function)
            VEC_PUSH(solution->unit->memory, *targets, place->region->function);
        else if (!place->region->object)
            return false;
    }
    return targets->count > 0;
}
