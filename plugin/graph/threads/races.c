/* Compares the accesses to each region: in bulk by their locks, then as whole threads, then as statements,
   and by whose memory they touch. */
#include "graph/threads/races.h"

#include "graph/pointsto_span.h"
#include "graph/threads/claims.h"
#include "graph/threads/moment.h"
#include "ir/query.h"

#include <string.h>

enum { MOST_PAIRS = 20000000 };

typedef VEC(const lock *) lock_set;

typedef struct {
    const visit *at;
    ir_operand operand; /* IR_MEMORY, or the pointer that a library function is given */
    bool writes, is_atomic;
    bool varies;   /* its address is new in each iteration of its loop */
    bool is_alone; /* it is under a test such as id == 0 */
    claim owner;
    lock_set locks;
} memory_access;

/* Accesses that differ only in their statements, so that one verdict serves for all. */
typedef struct {
    VEC(const memory_access *) made;
    bool is_element; /* one out of many, chosen at run time */
} touch;

typedef VEC(touch) touches;

/* The accesses to the same bytes of one region, under the same locks. */
typedef struct {
    const pt_region *region;
    pt_span span;
    lock_set locks;
    touches writes, reads;
} field;

typedef VEC(field *) fields;

typedef struct {
    study *all;
    fields *regions; /* by id */
    GHashTable *reported;
    uint64_t pairs;
} finder;

/* Gathering. */

static bool picks_one_thread(study *all, const pt_context *context, const ir_edge *edge)
{
    const ir_stmt *test = ir_terminator(edge->from);
    if (test->op != IR_BRANCH || test->args.at[0].kind != IR_VALUE || test->args.at[1].kind != IR_INT ||
        test->relation != (edge == edge->from->successors.at[0] ? IR_EQ : IR_NE))
        return false;
    const ir_stmt *tested = test->args.at[0].value->definition;
    if (tested && study_primitive(all, tested) == PRIMITIVE_BARRIER)
        return test->args.at[1].number != 0;
    const claim identity = claim_address(all, context, test->args.at[0], NULL);
    return identity.kind == CLAIM_ARGUMENT && !identity.ranges && !identity.source;
}

static bool is_alone(study *all, const pt_context *context, const ir_stmt *stmt)
{
    for (const ir_block *block = stmt->block; block; block = block->dominator)
        if (block->predecessors.count == 1 && picks_one_thread(all, context, block->predecessors.at[0]))
            return true;
    return context->caller && study_primitive(all, context->call) != PRIMITIVE_START &&
           is_alone(all, context->caller, context->call);
}

static const memory_access *describe(study *all, memory_access wanted, ir_operand pointer)
{
    const visit *at = wanted.at;
    memory_access *made = ARENA_NEW(all->memory, memory_access);
    *made = wanted;
    made->owner = claim_address(all, at->context, pointer,
                                wanted.operand.kind == IR_MEMORY ? wanted.operand.ref : NULL);
    made->varies = handover_varies(all, at->context, wanted.operand, at->stmt);
    made->is_alone = at->by->shown.is_many && is_alone(all, at->context, at->stmt);
    VEC_EACH(held, all->locks)
        if (moment_get(at->when, held->slot))
            VEC_PUSH(all->memory, made->locks, held);
    return made;
}

static bool same_locks(lock_set a, lock_set b)
{
    return a.count == b.count &&
           (!a.count || memcmp((const void *)a.at, (const void *)b.at, a.count * sizeof *a.at) == 0);
}

static field *field_at(finder *search, const pt_region *region, pt_span span, lock_set locks)
{
    VEC_EACH(known, search->regions[region->id])
        if (pt_same_span(known->span, span) && same_locks(known->locks, locks))
            return known;
    field *added = ARENA_NEW(search->all->memory, field);
    *added = (field){.region = region, .span = span, .locks = locks};
    VEC_PUSH(search->all->memory, search->regions[region->id], added);
    return added;
}

static bool are_alike(const memory_access *a, const memory_access *b)
{
    return a->at->by == b->at->by && a->at->when == b->at->when && a->is_atomic == b->is_atomic &&
           a->varies == b->varies && a->is_alone == b->is_alone && claims_same(a->owner, b->owner);
}

static void add_touch(arena *memory, touches *list, const memory_access *made, bool is_element)
{
    if (!list->count || VEC_LAST(*list).is_element != is_element ||
        !are_alike(VEC_LAST(*list).made.at[0], made))
        VEC_PUSH(memory, *list, (touch){.is_element = is_element});
    VEC_PUSH(memory, VEC_LAST(*list).made, made);
}

static void add_access(finder *search, memory_access wanted, pt_span span)
{
    study *all = search->all;
    const ir_operand pointer = wanted.operand.kind == IR_MEMORY ? wanted.operand.ref->base : wanted.operand;
    if (handover_is_pending(all, wanted.at->context, pointer, wanted.at->stmt))
        return;
    const memory_access *made = NULL;
    const pt_places places = study_places(all, wanted.at->context, pointer);
    VEC_EACH(place, places) {
        const pt_region *region = place->region;
        if (region->is_read_only || (!region->object && !region->allocation))
            continue;
        made = made ? made : describe(all, wanted, pointer);
        field *touched = field_at(search, region, study_span(place, pointer, span), made->locks);
        const bool is_indexed = wanted.operand.kind == IR_MEMORY && wanted.operand.ref->indices.count;
        add_touch(all->memory, wanted.writes ? &touched->writes : &touched->reads, made,
                  is_indexed || touched->span.stride || places.count > 1 || study_is_many(all, region));
    }
}

/* Only the first element of a string or an array, which would otherwise cover the members beside it. */
static pt_span library_span(const ir_stmt *call, library_access through)
{
    const pt_span span = pt_span_of_access(call, through);
    return (pt_span){0, 0, span.size};
}

static void add_accesses(finder *search, const visit *at)
{
    const ir_stmt *stmt = at->stmt;
    if (stmt->dest.kind == IR_MEMORY)
        add_access(search, (memory_access){.at = at, .operand = stmt->dest, .writes = true},
                   pt_span_of(stmt->dest.ref));
    VEC_EACH(argument, stmt->args)
        if (argument.kind == IR_MEMORY)
            add_access(search, (memory_access){.at = at, .operand = argument}, pt_span_of(argument.ref));

    const library_call *described = graph_library(search->all->graph, stmt);
    if (described)
        VEC_EACH(through, described->accesses)
            add_access(search,
                       (memory_access){
                           .at = at, .operand = stmt->args.at[through.argument], .writes = through.writes},
                       library_span(stmt, through));
    const primitive kind = study_primitive(search->all, stmt);
    if (kind == PRIMITIVE_ATOMIC_LOAD || kind == PRIMITIVE_ATOMIC_WRITE)
        add_access(search,
                   (memory_access){.at = at,
                                   .operand = stmt->args.at[0],
                                   .writes = kind == PRIMITIVE_ATOMIC_WRITE,
                                   .is_atomic = true},
                   (pt_span){0, 0, 1});
}

/* Comparing. */

/* Whether `child` may run during an access of its ancestor. In a loop that hands each thread its own
   element, the ancestor may use this iteration's before the start and after the join. */
static bool runs_during(const memory_access *ancestor, const memory_access *child)
{
    const uint16_t state = order_running(ancestor->at->when, child->at->by);
    const bool is_handed = ancestor->varies && child->owner.kind == CLAIM_ARGUMENT && !child->owner.source;
    return is_handed ? state & RUNS_CURRENT : state;
}

static bool may_run_together(const study *all, const thread *keeper, const memory_access *a,
                             const memory_access *b)
{
    const thread *first = a->at->by;
    const thread *second = b->at->by;
    if (!order_threads_overlap(first, second, keeper) && !runs_during(a, b) && !runs_during(b, a))
        return false;
    if (first == second && a->is_alone && b->is_alone)
        return false;
    const uint32_t phases = moment_phase_slot(all);
    return !first->barrier || first->barrier != second->barrier ||
           moment_get(a->at->when, phases) & moment_get(b->at->when, phases);
}

static bool is_one_of_many(const study *all, const lock *held)
{
    return held->is_uncertain || held->span.stride || study_is_many(all, held->region);
}

/* One lock out of many is taken to be the right one for one element out of many. Anything else needs one
   lock, or one variable that points to it. */
static bool is_same_lock(const study *all, const lock *a, const lock *b, bool is_element)
{
    if (a->region != b->region || !pt_overlap(a->span, b->span) || (a->is_shared && b->is_shared))
        return false;
    return is_element || (!is_one_of_many(all, a) && !is_one_of_many(all, b)) ||
           (a->holder.region && study_same_variable(a->holder, b->holder));
}

/* Each instance of a thread has its own copy of a lock that it keeps. */
static bool share_lock(const study *all, const memory_access *a, const memory_access *b, bool is_element)
{
    VEC_EACH(first, a->locks)
        VEC_EACH(second, b->locks)
            if (is_same_lock(all, first, second, is_element) &&
                (a->at->by != b->at->by || study_keeper(all, first->region) != a->at->by))
                return true;
    return false;
}

/* Whichever threads make the accesses. */
static bool always_share_lock(const study *all, const field *a, const field *b)
{
    VEC_EACH(first, a->locks) {
        const thread *keeper = study_keeper(all, first->region);
        VEC_EACH(second, b->locks)
            if (is_same_lock(all, first, second, false) && (!keeper || !keeper->shown.is_many))
                return true;
    }
    return false;
}

static bool is_race(const study *all, const thread *keeper, touch first, touch second)
{
    const memory_access *a = first.made.at[0];
    const memory_access *b = second.made.at[0];
    return !(a->is_atomic && b->is_atomic) && may_run_together(all, keeper, a, b) &&
           !claims_differ(a->owner, b->owner) &&
           !share_lock(all, a, b, first.is_element || second.is_element);
}

static const char *name_of(const study *all, const pt_region *region, const memory_access *written)
{
    const ir_unit *unit = all->graph->unit;
    const ir_operand operand = written->operand;
    const bool is_named = operand.kind == IR_MEMORY && operand.ref->base.kind == IR_ADDRESS;
    if (region->object && region->object->name && !is_named)
        return region->object->name;
    const char *spelt = operand.kind == IR_MEMORY && unit->spell ? unit->spell(unit, operand.ref) : NULL;
    if (spelt)
        return spelt;
    if (region->object && region->object->name)
        return region->object->name;
    return operand.kind == IR_VALUE && operand.value->name
               ? arena_printf(all->memory, "*%s", operand.value->name)
               : "allocated memory";
}

static racing_access shown(const memory_access *made)
{
    return (racing_access){&made->at->by->shown, made->at->stmt, made->writes};
}

static char *line_of(const memory_access *made)
{
    const ir_location where = made->at->stmt->location;
    return g_strdup_printf("%s:%u", where.file ? where.file : "", where.line);
}

static void add_race(finder *search, const pt_region *region, const memory_access *a, const memory_access *b)
{
    g_autofree char *first = line_of(a);
    g_autofree char *second = line_of(b);
    const bool in_order = g_strcmp0(first, second) <= 0;
    /* Allocations from several contexts are often one variable to the user. */
    if (!g_hash_table_add(search->reported,
                          g_strdup_printf("%p %s %s", (const void *)region->object, in_order ? first : second,
                                          in_order ? second : first)))
        return;
    VEC_PUSH(search->all->memory, search->all->findings->races,
             (data_race){name_of(search->all, region, a), shown(a), shown(b)});
}

static void add_races(finder *search, const pt_region *region, touch writes, touch others)
{
    VEC_EACH(write, writes.made)
        VEC_EACH(other, others.made)
            if (++search->pairs <= MOST_PAIRS)
                add_race(search, region, write, other);
}

static void compare_touches(finder *search, const pt_region *region, touch write, touches others,
                            uint32_t first)
{
    const thread *keeper = study_keeper(search->all, region);
    search->pairs += others.count - first;
    for (uint32_t i = first; i < others.count && search->pairs <= MOST_PAIRS; i++)
        if (is_race(search->all, keeper, write, others.at[i]))
            add_races(search, region, write, others.at[i]);
}

static void compare_fields(finder *search, const field *a, const field *b)
{
    if (!pt_overlap(a->span, b->span) || always_share_lock(search->all, a, b))
        return;
    VEC_EACH(write, a->writes) {
        compare_touches(search, a->region, write, b->writes, a == b ? write_index : 0);
        compare_touches(search, a->region, write, b->reads, 0);
    }
    if (a != b)
        VEC_EACH(write, b->writes)
            compare_touches(search, a->region, write, a->reads, 0);
}

static void compare_region(finder *search, fields region)
{
    VEC_EACH(first, region)
        for (uint32_t second = first_index; second < region.count; second++)
            compare_fields(search, first, region.at[second]);
}

static void find_races(study *all)
{
    const uint32_t count = pt_region_count(all->model->solver);
    g_autoptr(GHashTable) reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    finder search = {all, ARENA_ARRAY(all->memory, fields, count), reported, 0};
    VEC_EACH(at, all->visits)
        add_accesses(&search, at);
    for (uint32_t id = 0; id < count; id++)
        compare_region(&search, search.regions[id]);
    all->findings->is_complete &= search.pairs <= MOST_PAIRS;
}

/* Reporting. */

static void say(arena *memory, remarks *said, remark_kind kind, const ir_stmt *stmt, const char *text)
{
    VEC_PUSH(memory, *said, (remark){kind, stmt->block->function, stmt, text});
}

static void note_start(arena *memory, remarks *said, const abstract_thread *started)
{
    if (!started->start)
        return;
    say(memory, said, REMARK_NOTE, started->start,
        arena_printf(memory, "thread '%s' starts here%s", started->routine->name,
                     started->is_many ? ", more than once" : ""));
    if (started->start_caller)
        say(memory, said, REMARK_NOTE, started->start_caller, "by way of this call");
}

static void warn(arena *memory, remarks *said, data_race race)
{
    const abstract_thread *first = race.first.thread;
    const abstract_thread *second = race.second.thread;
    say(memory, said, REMARK_WARNING, race.first.stmt,
        arena_printf(memory, "data race on '%s': thread '%s' writes it here", race.variable,
                     first->routine->name));
    say(memory, said, REMARK_NOTE, race.second.stmt,
        arena_printf(memory, "%sthread '%s' may %s it here at the same time, with no lock in common",
                     first->routine == second->routine ? "another " : "", second->routine->name,
                     race.second.writes ? "write" : "read"));
    note_start(memory, said, first);
    if (second != first)
        note_start(memory, said, second);
}

const race_findings *races_find(const unit_graph *graph, remarks *said)
{
    arena *memory = graph->unit->memory;
    race_findings *findings = ARENA_NEW(memory, race_findings);
    findings->is_complete = true;
    study *all = study_new(graph, findings);
    if (all) {
        walk_threads(all);
        find_races(all);
    }
    VEC_EACH(race, findings->races)
        warn(memory, said, race);
    if (!findings->is_complete)
        VEC_PUSH(memory, *said,
                 (remark){REMARK_WARNING, NULL, NULL, "this unit is too large to search fully for races"});
    return findings;
}
