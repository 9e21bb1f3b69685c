#include "graph/accesses.h"

#include "abi/abi.h"
#include "graph/extents.h"
#include "graph/relations.h"
#include "ir/query.h"

#include <string.h>

conduct *facts_of(const site_facts *facts, const ir_stmt *top)
{
    return &facts->stmts[scope_slot(facts->area, top)];
}

bool span_bounded(span bytes)
{
    return term_bounded(bytes.address) && bytes.size->has_high;
}

int64_t index_limit(ir_index index)
{
    /* A shorter array at the end of a struct usually stands for one of any length. */
    enum { SHORTEST_MEANT = 3 };
    return index.length ? index.length : index.declared >= SHORTEST_MEANT ? index.declared : 0;
}

static void does(site_facts *facts, occurrence at, uint32_t deeds)
{
    const uint32_t needs_clone =
        DOES_FAIL | DOES_PRINT | DOES_READ | DOES_RANDOM | DOES_ALLOCATE | DOES_FREE | DOES_OPERATE;
    conduct *whole = facts_of(facts, frame_top(at));
    if (at.context->is_foreign && (deeds & needs_clone))
        deeds |= DOES_ORDERED;
    if ((deeds & DOES_UNKNOWN) && facts->area->loop)
        whole->reads = whole->writes = ~OLDER_MEMORY;
    if ((deeds & ~whole->deeds & DOES_UNKNOWN) || ((deeds & DOES_ORDERED) && !whole->obstacle.stmt))
        whole->obstacle = at;
    whole->deeds |= deeds;
}

static bool is_errno(const site_facts *facts, root origin)
{
    const library_call *maker = root_maker(facts->tree, origin);
    return maker && maker->role == LIBRARY_ERRNO;
}

/* A callee may use errno if it sets it before it looks. */
static bool errno_is_own(const site_facts *facts, const site_access *use)
{
    if (!use->at.context->parent || use->origin.context != use->at.context)
        return false;
    if (!use->reads)
        return true;
    VEC_EACH(stmt, use->at.context->stmts)
        if (stmt != use->at.stmt && stmt->dest.kind == IR_MEMORY && ir_stmt_dominates(stmt, use->at.stmt) &&
            is_errno(facts, frame_root(facts->tree, use->at.context, stmt->dest.ref->base)))
            return true;
    return false;
}

static bool is_table(const site_facts *facts, root origin)
{
    const ir_stmt *load = origin.pointer.kind == IR_VALUE ? origin.pointer.value->definition : NULL;
    if (load && load->op == IR_COPY && load->args.at[0].kind == IR_MEMORY)
        origin = frame_root(facts->tree, origin.context, load->args.at[0].ref->base);
    const library_call *maker = root_maker(facts->tree, origin);
    return maker && maker->role == LIBRARY_TABLE;
}

/* The library's own access covers what a callback does through its parameters. */
static bool is_callback_argument(root origin)
{
    return origin.context && origin.context->is_callback && origin.pointer.kind == IR_VALUE &&
           origin.pointer.value->parameter >= 0;
}

static void record(site_facts *facts, site_access made, spot place)
{
    arena *memory = facts->area->memory;
    conduct *whole = facts_of(facts, frame_top(made.at));
    whole->reads |= made.reads ? place.objects & ~OLDER_MEMORY : 0;
    whole->writes |= made.writes ? place.objects & ~OLDER_MEMORY : 0;
    if (!(place.objects & OLDER_MEMORY))
        return;
    made.origin = frame_root(facts->tree, made.at.context,
                             made.ref ? made.ref->base : made.at.stmt->args.at[made.position]);
    const ir_object *object = made.origin.pointer.kind == IR_ADDRESS ? made.origin.pointer.object : NULL;
    if (is_errno(facts, made.origin)) {
        does(facts, made.at, DOES_SET_ERRNO | (errno_is_own(facts, &made) ? 0 : DOES_ORDERED));
        return;
    }
    if (!made.writes && ((object && object->is_constant) || is_table(facts, made.origin) ||
                         is_callback_argument(made.origin)))
        return;
    if (!object) {
        /* It may come back to private memory whose address was stored in older memory. */
        object_set published = privacy_held_by(facts->private, OLDER_MEMORY);
        whole->reads |= published;
        whole->writes |= made.writes ? published : 0;
    }
    made.id = facts->all.count;
    made.top = frame_top(made.at);
    made.mixed = place.objects != OLDER_MEMORY;
    made.immovable |= made.mixed || made.vouched || made.at.context->is_foreign;
    extent_find(facts, &made);
    site_access *kept = ARENA_NEW(memory, site_access);
    *kept = made;
    VEC_PUSH(memory, facts->all, kept);
    VEC_PUSH(memory, whole->shared, kept);
}

static void record_operand(site_facts *facts, occurrence at, int position, ir_operand operand)
{
    if (operand.type.kind == IR_FLOAT || (operand.type.kind == IR_OTHER && operand.kind == IR_VALUE))
        does(facts, at, DOES_FLOAT);
    if (operand.kind != IR_MEMORY || at.stmt->op == IR_ADDRESS_OF || at.stmt->op == IR_CLOBBER)
        return;
    if (operand.ref->is_volatile)
        does(facts, at, DOES_UNKNOWN);
    site_access made = {.at = at, .position = position, .ref = operand.ref, .writes = position < 0};
    made.reads = !made.writes || operand.ref->is_partial;
    record(facts, made, privacy_of_ref(facts->private, at.context, operand.ref));
}

static spot argument_spot(const site_facts *facts, occurrence at, int position)
{
    return privacy_of_pointer(facts->private, at.context, at.stmt->args.at[position]);
}

static uint32_t stream_deeds(site_facts *facts, occurrence at, const library_call *known)
{
    bool reads = known->role == LIBRARY_INPUT;
    if (known->stream >= 0) {
        const term *stream =
            symbolic_modular(facts->symbols, at.context, at.stmt->args.at[known->stream], at.stmt->block);
        /* A stream that we cannot inspect may be backed by the program's own memory or functions. */
        if (!term_fixed(stream))
            return DOES_UNKNOWN;
        VEC_PUSH(facts->area->memory, facts->streams, (stream_use){stream, frame_top(at), reads});
    }
    if (reads && known->stream < 0)
        VEC_PUSH(facts->area->memory, facts->streams,
                 (stream_use){term_constant(facts->pool, PAR_STANDARD_INPUT), frame_top(at), true});
    if (reads)
        return DOES_READ;
    bool result_used =
        at.stmt->dest.kind != IR_NONE && (!ir_result(at.stmt) || ir_result(at.stmt)->uses.count);
    return DOES_PRINT | (result_used || known->output == OUTPUT_OTHER ? DOES_ORDERED : 0);
}

static uint32_t release_deeds(site_facts *facts, occurrence at)
{
    object_set freed = argument_spot(facts, at, 0).objects;
    facts_of(facts, frame_top(at))->writes |= freed & ~OLDER_MEMORY;
    return DOES_FREE | (freed & OLDER_MEMORY ? DOES_RELEASE : 0);
}

static uint32_t stack_deeds(const site_facts *facts)
{
    return facts->area->loop ? DOES_MOVE_STACK : DOES_ORDERED;
}

static uint32_t role_deeds(site_facts *facts, occurrence at, const library_call *known)
{
    const char *symbol = ir_callee(at.stmt)->symbol;
    switch (known->role) {
    case LIBRARY_ALLOCATES:
        facts_of(facts, frame_top(at))->writes |=
            privacy_of_pointer(facts->private, at.context, at.stmt->dest).objects & ~OLDER_MEMORY;
        if (!known->disposer) /* alloca's memory outlives the iteration; a variable-length array's does not */
            return at.context->parent ? 0 : strcmp(symbol, "alloca") == 0 ? DOES_ORDERED : stack_deeds(facts);
        return DOES_ALLOCATE | (at.stmt->may_throw ? DOES_FAIL : 0);
    case LIBRARY_REALLOCATES:
        if ((release_deeds(facts, at) & DOES_RELEASE) || strcmp(symbol, "realloc") != 0) {
            record(facts, (site_access){.at = at, .reads = true, .writes = true},
                   argument_spot(facts, at, 0));
            return DOES_ALLOCATE | DOES_ORDERED;
        }
        return DOES_ALLOCATE | DOES_FREE;
    case LIBRARY_FREES:
        return release_deeds(facts, at);
    case LIBRARY_OUTPUT:
    case LIBRARY_INPUT:
        return stream_deeds(facts, at, known) | DOES_USE_LOCALE;
    case LIBRARY_RANDOM:
        return DOES_RANDOM;
    case LIBRARY_TABLE:
        return DOES_USE_LOCALE;
    case LIBRARY_COMPUTES:
        if (!at.context->parent && strncmp(symbol, "stack_", strlen("stack_")) == 0)
            return stack_deeds(facts);
        return known->accesses.count && known->cost_ns > 0 ? DOES_USE_LOCALE : 0;
    case LIBRARY_ERRNO:
        return at.context->parent ? 0 : DOES_ORDERED;
    case LIBRARY_ORDERED:
        return DOES_ORDERED | DOES_SYSTEM;
    default:
        return DOES_UNKNOWN;
    }
}

static void record_touch(site_facts *facts, occurrence at, const library_access *touch)
{
    /* In a loop, growing is left to the original code: plan/partition.c sees to that. */
    site_access made = {.at = at,
                        .position = touch->argument,
                        .touch = touch,
                        .reads = touch->reads,
                        .writes = touch->writes && !(touch->grows && facts->area->loop)};
    record(facts, made, argument_spot(facts, at, touch->argument));
}

static void record_library(site_facts *facts, occurrence at, const library_call *known)
{
    uint32_t deeds = role_deeds(facts, at, known) | (known->sets_errno ? DOES_SET_ERRNO : 0);
    if (known->callback >= 0 && !frame_callees(at.context, at.stmt).count)
        deeds |= DOES_UNKNOWN;
    /* Each iteration would start without a buffer, and only the original code can make one. */
    if (library_grows_buffer(ir_callee(at.stmt)->symbol) &&
        argument_spot(facts, at, 0).objects != OLDER_MEMORY)
        deeds |= DOES_UNKNOWN;
    does(facts, at, deeds);
    /* Reads come first: memmove() does not find what it is about to write. */
    for (int reads = 1; reads >= 0; reads--)
        for (uint32_t i = 0; i < known->accesses.count; i++)
            if (known->accesses.at[i].reads == reads)
                record_touch(facts, at, &known->accesses.at[i]);
}

static void record_vouched(site_facts *facts, occurrence at)
{
    does(facts, at, DOES_WAIT | DOES_SET_ERRNO);
    for (uint32_t i = 0; i < at.stmt->args.count; i++)
        if (at.stmt->args.at[i].type.kind == IR_POINTER && at.stmt->args.at[i].kind != IR_MEMORY)
            record(
                facts,
                (site_access){.at = at, .position = (int)i, .reads = true, .writes = true, .vouched = true},
                argument_spot(facts, at, (int)i));
}

/* An operation is made at the commit, by when a task's own memory is gone. */
static bool can_be_deferred(const site_facts *facts, occurrence at)
{
    VEC_EACH(argument, at.stmt->args)
        if (argument.type.kind == IR_POINTER && argument.kind != IR_MEMORY &&
            (argument_spot(facts, at, (int)argument_index).objects & ~OLDER_MEMORY))
            return false;
    return relation_fits_words(at.stmt);
}

static void record_frame(site_facts *facts, frame *context);

static void record_call(site_facts *facts, occurrence at)
{
    const library_call *known = graph_library(facts->area->graph, at.stmt);
    const ir_function *callee = ir_callee(at.stmt);
    frames callees = frame_callees(at.context, at.stmt);
    relation on;
    bool is_operation = relation_of(facts->area, at.stmt, &on);
    if (known) {
        record_library(facts, at, known);
    } else if (is_operation && can_be_deferred(facts, at)) {
        does(facts, at, DOES_OPERATE);
    } else if (!is_operation && callee && (callee->traits & IR_INDEPENDENT)) {
        record_vouched(facts, at);
    } else if (!callees.count) {
        does(facts, at, DOES_UNKNOWN);
        /* Points-to does not count as escaping what a body that we could not follow may touch. */
        if (!callee || ir_has_body(callee))
            facts->has_blind_spot = true;
    }
    VEC_EACH(inner, callees)
        if (inner->parent == at.context && inner->call == at.stmt)
            record_frame(facts, inner);
}

typedef struct {
    site_facts *facts;
    occurrence at;
} use_site;

static void notice_thread_local(ir_operand use, void *context)
{
    const use_site *where = context;
    if (use.kind == IR_ADDRESS && use.object->is_thread_local)
        does(where->facts, where->at, DOES_ORDERED);
}

static void record_frame(site_facts *facts, frame *context)
{
    VEC_EACH(stmt, context->stmts) {
        occurrence at = {context, stmt};
        ir_visit_uses(stmt, notice_thread_local, &(use_site){facts, at});
        for (uint32_t i = 0; i < stmt->args.count; i++)
            record_operand(facts, at, (int)i, stmt->args.at[i]);
        if (stmt->op == IR_CALL)
            record_call(facts, at);
        record_operand(facts, at, -1, stmt->dest);
        if (stmt->op == IR_OPAQUE || stmt->chain.kind != IR_NONE)
            does(facts, at, DOES_UNKNOWN);
        if (context->parent && stmt == ir_terminator(stmt->block))
            VEC_EACH(edge, stmt->block->successors)
                if (edge->kind == IR_NORMAL_EDGE && graph_doomed(facts->area->graph, edge->to))
                    does(facts, at, DOES_FAIL);
    }
    if (context->parent && !context->stmts.count)
        does(facts, (occurrence){context->parent, context->call}, DOES_UNKNOWN);
}

void facts_refresh(site_facts *facts)
{
    symbolic_restart(facts->symbols);
    facts->all.count = 0;
    facts->streams.count = 0;
    facts->stmts = ARENA_ARRAY(facts->area->memory, conduct, facts->area->id_span);
    record_frame(facts, facts->tree->all.at[0]);
    /* glibc's headers look into a FILE directly for feof_unlocked() and the like. */
    VEC_EACH(use, facts->streams)
        VEC_EACH(made, facts->all)
            if (extent_base(facts, made->origin) == use.stream)
                does(facts, made->at, DOES_ORDERED | DOES_SYSTEM);
}

site_facts *facts_gather(const scope *area)
{
    const frame_tree *tree = frames_build(area);
    if (!tree)
        return NULL;
    site_facts *facts = ARENA_NEW(area->memory, site_facts);
    *facts = (site_facts){
        .area = area, .tree = tree, .private = privacy_solve(tree), .pool = term_pool_new(area->memory)};
    facts->symbols = symbolic_new(tree, facts->private, facts->pool);
    facts_refresh(facts);
    return facts;
}
