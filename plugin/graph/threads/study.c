/* Points-to with threads in it. A start is a call of the routine, and stores a pointer to a region of its
   own as the handle, so the join that is given that handle can tell which thread it ends. */
#include "graph/threads/study.h"

#include "graph/pointsto_span.h"
#include "ir/query.h"

enum { HANDLE_BYTES = 8, START_ARGUMENTS = 3 };

primitive study_primitive(const study *all, const ir_stmt *stmt)
{
    const ir_function *callee = stmt->op == IR_CALL ? ir_callee(stmt) : NULL;
    const primitive kind = callee ? all->primitives[callee->id] : PRIMITIVE_NONE;
    return stmt->args.count >= (kind == PRIMITIVE_START ? START_ARGUMENTS : 1U) ? kind : PRIMITIVE_NONE;
}

context_facts *study_context(const study *all, const pt_context *context)
{
    return &all->contexts[context->id];
}

pt_contexts study_callees(const study *all, const pt_context *context, const ir_stmt *call)
{
    const pt_contexts *callees = study_context(all, context)->callees;
    return callees ? callees[call->id] : (pt_contexts){0};
}

pt_places study_places(const study *all, const pt_context *context, ir_operand pointer)
{
    return pt_places_of(pt_existing_node(all->model, context, pointer));
}

pt_span study_span(const pt_place *place, ir_operand pointer, pt_span span)
{
    span.offset += pointer.kind == IR_ADDRESS ? pointer.number : 0;
    return pt_shifted(place->span, span);
}

thread *study_started(const study *all, const pt_context *context, const ir_stmt *start)
{
    VEC_EACH(candidate, all->threads)
        if (candidate->context == context && candidate->shown.start == start)
            return candidate;
    g_assert_not_reached();
}

threads study_joined(const study *all, const pt_context *context, const ir_stmt *join)
{
    threads joined = {0};
    const pt_places handles = study_places(all, context, join->args.at[0]);
    VEC_EACH(handle, handles) {
        thread *subject = g_hash_table_lookup(all->handles, handle->region);
        if (subject)
            VEC_PUSH(all->memory, joined, subject);
    }
    return joined;
}

bool study_is_many(const study *all, const pt_region *region)
{
    const pt_context *context = region->owner;
    if (!context)
        return region->object && region->object->is_thread_local;
    const context_facts *facts = study_context(all, context);
    if (facts->has_several_runners || (facts->runner && facts->runner->shown.is_many))
        return true;
    if (!region->allocation)
        return false;
    if (region->allocation->block->loop)
        return true;
    for (; context->caller; context = context->caller)
        if (context->call->block->loop || study_context(all, context)->is_recursive)
            return true;
    return context == all->model->functions[context->function->id].shared;
}

static sole_variable variable_at(const study *all, const pt_context *context, const ir_ref *ref)
{
    const pt_places places = study_places(all, context, ref->base);
    if (places.count != 1 || study_is_many(all, places.at[0]->region))
        return (sole_variable){0};
    const pt_span span = study_span(places.at[0], ref->base, pt_span_of(ref));
    return span.stride ? (sole_variable){0} : (sole_variable){places.at[0]->region, span.offset};
}

sole_variable study_holder(const study *all, const pt_context *context, ir_operand pointer)
{
    if (pointer.kind != IR_VALUE)
        return (sole_variable){0};
    const ir_stmt *stmt = pointer.value->definition, *call = context->call;
    const uint32_t position = (uint32_t)pointer.value->parameter;
    ir_operand moved;
    pt_span shift;
    if (stmt && stmt->op == IR_COPY && stmt->args.at[0].kind == IR_MEMORY)
        return variable_at(all, context, stmt->args.at[0].ref);
    if (stmt && pt_moves_pointer(stmt, &moved, &shift) && !shift.stride)
        return study_holder(all, context, moved);
    if (!stmt && call && ir_callee(call) == context->function && position < call->args.count &&
        !study_context(all, context)->is_recursive)
        return study_holder(all, context->caller, call->args.at[position]);
    return (sole_variable){0};
}

bool study_same_variable(sole_variable a, sole_variable b)
{
    return a.region == b.region && a.offset == b.offset;
}

const thread *study_keeper(const study *all, const pt_region *region)
{
    if (!region->owner || all->is_global[region->id])
        return NULL;
    return study_context(all, region->owner)->runner;
}

static thread *add_thread(study *all, pt_context *context, const ir_stmt *start)
{
    thread *added = ARENA_NEW(all->memory, thread);
    added->slot = all->threads.count;
    added->context = context;
    added->shown.start = start;
    added->shown.start_caller = context ? context->call : NULL;
    VEC_PUSH(all->memory, all->threads, added);
    return added;
}

static pt_slot word_at(pt_model *model, pt_context *context, ir_operand pointer)
{
    return pt_memory_slot(pt_node_of(model, context, pointer), (pt_span){0, 0, HANDLE_BYTES});
}

static void constrain_start(study *all, pt_model *model, pt_context *context, const ir_stmt *stmt)
{
    pt_region *handle = pt_region_new(model->solver);
    handle->is_read_only = true;
    g_hash_table_insert(all->handles, handle, add_thread(all, context, stmt));
    pt_transfer(model, word_at(model, context, stmt->args.at[0]),
                pt_value_slot(pt_address(model->solver, handle)));

    pt_call *call = pt_call_new(model, context, stmt);
    VEC_PUSH(all->memory, call->arguments, pt_slot_of(model, context, VEC_LAST(stmt->args)));
    call->result = pt_value_slot(all->results);
    pt_call_through(call, pt_node_of(model, context, stmt->args.at[stmt->args.count - 2]));
}

/* Pointers pass through atomic variables as integers. */
static void constrain_atomic(pt_model *model, pt_context *context, const ir_stmt *stmt)
{
    const pt_slot variable = word_at(model, context, stmt->args.at[0]);
    pt_transfer(model, pt_slot_of(model, context, stmt->dest), variable);
    VEC_EACH(argument, stmt->args)
        if (argument.type.kind == IR_INTEGER)
            pt_transfer(model, variable, pt_slot_of(model, context, argument));
}

static bool constrain(pt_model *model, pt_context *context, const ir_stmt *stmt, void *data)
{
    study *all = data;
    const primitive kind = study_primitive(all, stmt);
    if (!all->results)
        all->results = pt_node_new(model->solver);
    if (kind == PRIMITIVE_START)
        constrain_start(all, model, context, stmt);
    else if (kind == PRIMITIVE_JOIN && stmt->args.count > 1)
        pt_transfer(model, word_at(model, context, stmt->args.at[1]), pt_value_slot(all->results));
    else if (kind == PRIMITIVE_EXIT)
        pt_transfer(model, pt_value_slot(all->results), pt_slot_of(model, context, stmt->args.at[0]));
    else if (kind == PRIMITIVE_ONCE)
        pt_call_through(pt_call_new(model, context, stmt), pt_node_of(model, context, VEC_LAST(stmt->args)));
    else if (kind == PRIMITIVE_ATOMIC_LOAD || kind == PRIMITIVE_ATOMIC_WRITE)
        constrain_atomic(model, context, stmt);
    return kind != PRIMITIVE_NONE;
}

static void index_callees(study *all, const pt_context *context)
{
    context_facts *facts = study_context(all, context);
    if (context->callees.count)
        facts->callees = ARENA_ARRAY(all->memory, pt_contexts, context->function->stmts.count);
    VEC_EACH(binding, context->callees) {
        VEC_PUSH(all->memory, facts->callees[binding.call->id], binding.callee);
        if (binding.callee->call != binding.call || binding.callee->caller != context)
            study_context(all, binding.callee)->is_recursive |= binding.callee->depth <= context->depth;
    }
}

static void find_entries(study *all)
{
    VEC_EACH(started, all->threads) {
        started->entries = study_callees(all, started->context, started->shown.start);
        VEC_EACH(entry, started->entries)
            all->is_routine[entry->function->id] = true;
    }
    VEC_EACH(function, all->graph->unit->functions) {
        pt_context *entry = all->model->functions[function->id].from_outside;
        if (entry) {
            thread *root = add_thread(all, NULL, NULL);
            VEC_PUSH(all->memory, root->entries, entry);
        }
    }
}

typedef struct {
    study *all;
    GPtrArray *pending;
} global_search;

static void mark_global(pt_place *place, void *context)
{
    global_search *search = context;
    if (!search->all->is_global[place->region->id])
        g_ptr_array_add(search->pending, place);
    search->all->is_global[place->region->id] = true;
}

static void find_globals(study *all)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    global_search search = {all, pending};
    all->is_global = ARENA_ARRAY(all->memory, bool, pt_region_count(all->model->solver));
    VEC_EACH(object, all->graph->unit->objects)
        if (object->storage != IR_LOCAL && !object->is_thread_local)
            mark_global(pt_places_of(all->model->globals[object->id]).at[0], &search);
    for (guint i = 0; i < pending->len; i++)
        pt_peek(all->model->solver, g_ptr_array_index(pending, i), PT_ANYWHERE, mark_global, &search);
}

study *study_new(const unit_graph *graph, race_findings *findings)
{
    ir_unit *unit = graph->unit;
    study *all = ARENA_NEW(unit->memory, study);
    *all = (study){.graph = graph, .memory = unit->memory, .findings = findings};
    all->primitives = ARENA_ARRAY(all->memory, primitive, unit->functions.count);
    all->is_routine = ARENA_ARRAY(all->memory, bool, unit->functions.count);
    bool *is_primitive = ARENA_ARRAY(all->memory, bool, unit->functions.count);
    bool starts_threads = false;
    VEC_EACH(function, unit->functions) {
        all->primitives[function->id] = primitive_of(function);
        is_primitive[function->id] = all->primitives[function->id] != PRIMITIVE_NONE;
        starts_threads |= all->primitives[function->id] == PRIMITIVE_START;
    }
    if (!starts_threads)
        return NULL;

    all->handles = arena_own(all->memory, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
    pt_closed_world *world = ARENA_NEW(all->memory, pt_closed_world);
    *world = (pt_closed_world){constrain, all, is_primitive};
    all->model = pt_model_new(unit, world);
    if (!all->model) {
        findings->is_complete = false;
        return NULL;
    }
    all->contexts = ARENA_ARRAY(all->memory, context_facts, all->model->contexts.count);
    VEC_EACH(context, all->model->contexts)
        index_callees(all, context);
    find_entries(all);
    find_globals(all);
    return all;
}
