/* Follows each thread through its calls, and records the moment at which it reaches each access. A thread
   is walked where it is first started, so what it leaves running is known by the time it is joined. */
#include "graph/threads/moment.h"

#include "ir/query.h"

enum { MOST_STEPS = 4000000, DEEPEST_CALL = 200, DEEPEST_LOCKING = 4 };

typedef struct {
    const pt_context *context;
    const void *detail; /* the moment of entry, or a statement */
} walk_key;

typedef struct {
    study *all;
    thread *current;
    GHashTable *exits;  /* of the calls made so far, by context and moment of entry */
    GHashTable *visits; /* by context and statement */
    uint32_t *steps, depth;
} walker;

static guint hash_key(gconstpointer pointer)
{
    const walk_key *key = pointer;
    return key->context->id * 7919U + g_direct_hash(key->detail);
}

static gboolean same_key(gconstpointer first, gconstpointer second)
{
    const walk_key *a = first;
    const walk_key *b = second;
    return a->context == b->context && a->detail == b->detail;
}

static void remember(GHashTable *table, walk_key key, const void *value)
{
    g_hash_table_insert(table, g_memdup2(&key, sizeof key), (void *)value);
}

/* Starts and joins. */

static void walk_thread(study *all, thread *walked, uint32_t *steps);

static const moment *start_thread(walker *walk, thread *started, const moment *when)
{
    study *all = walk->all;
    const uint16_t state = moment_get(when, started->slot);
    started->before = moment_merge(all, started->before, when);
    if (!started->is_reached) {
        started->parent = walk->current;
        walk_thread(all, started, walk->steps);
    } else if (started->parent != walk->current) {
        started->before =
            moment_with(all, started->before, started->slot, RUNS | RUNS_SEVERAL | RUNS_CURRENT);
    }
    return moment_with(all, when, started->slot, RUNS | RUNS_CURRENT | (state ? RUNS_SEVERAL : 0));
}

static const moment *end_thread(study *all, const thread *ended, const moment *when)
{
    if (!moment_get(when, ended->slot))
        return when;
    when = moment_with(all, when, ended->slot, 0);
    VEC_EACH(other, all->threads)
        when = moment_with(all, when, other->slot,
                           moment_get(when, other->slot) | moment_get(ended->end, other->slot));
    return when;
}

/* The handle is surely a thread's if no other that it might name was started while that one ran. */
static const moment *join_one(study *all, threads named, const moment *when)
{
    VEC_EACH(subject, named) {
        const uint16_t state = moment_get(when, subject->slot);
        bool is_sure = !(state & RUNS_SEVERAL);
        VEC_EACH(other, named)
            is_sure &= other == subject || !moment_get(other->before, subject->slot);
        when = is_sure ? end_thread(all, subject, when)
                       : moment_with(all, when, subject->slot, state & ~RUNS_CURRENT);
    }
    return when;
}

static thread_events events_of(study *all, const pt_context *context)
{
    context_facts *facts = study_context(all, context);
    if (facts->has_events)
        return facts->events;
    facts->has_events = true;
    VEC_EACH(stmt, context->function->stmts) {
        const primitive kind = study_primitive(all, stmt);
        const threads joined = kind == PRIMITIVE_JOIN ? study_joined(all, context, stmt) : (threads){0};
        const pt_contexts callees =
            kind == PRIMITIVE_NONE ? study_callees(all, context, stmt) : (pt_contexts){0};
        if (kind == PRIMITIVE_START)
            VEC_PUSH(all->memory, facts->events,
                     (thread_event){stmt, study_started(all, context, stmt), false});
        VEC_EACH(subject, joined)
            VEC_PUSH(all->memory, facts->events, (thread_event){stmt, subject, true});
        VEC_EACH(callee, callees) {
            const thread_events inner = callee->caller == context && callee->call == stmt
                                            ? events_of(all, callee)
                                            : (thread_events){0};
            VEC_EACH(event, inner)
                VEC_PUSH(all->memory, facts->events, (thread_event){stmt, event.subject, event.joins});
        }
    }
    return facts->events;
}

static bool joins_one_variable(const study *all, const ir_stmt *stmt)
{
    if (study_primitive(all, stmt) != PRIMITIVE_JOIN || stmt->args.at[0].kind != IR_VALUE)
        return false;
    const ir_stmt *load = stmt->args.at[0].value->definition;
    const ir_ref *ref =
        load && load->op == IR_COPY && load->args.at[0].kind == IR_MEMORY ? load->args.at[0].ref : NULL;
    return ref && ref->base.kind == IR_ADDRESS && !ref->indices.count;
}

static bool is_loop_of_joins(const study *all, const ir_loop *loop, thread_event event)
{
    return event.joins && event.stmt->block->loop == loop && loop->latch &&
           ir_dominates(event.stmt->block, loop->latch->from) && !joins_one_variable(all, event.stmt) &&
           order_joins_all(loop, event.subject);
}

static const moment *cross_loops(study *all, const pt_context *context, const ir_edge *edge,
                                 const moment *when)
{
    const bool repeats =
        edge->to->loop && edge->to->loop->header == edge->to && edge->to->id <= edge->from->id;
    if (!repeats && edge->from->loop == edge->to->loop)
        return when;
    const thread_events events = events_of(all, context);
    VEC_EACH(event, events) {
        const ir_loop *loop = event.stmt->block->loop;
        const uint16_t state = moment_get(when, event.subject->slot);
        if (!state || !loop || !ir_loop_contains(loop, edge->from))
            continue;
        const bool leaves = !ir_loop_contains(loop, edge->to);
        if (leaves && is_loop_of_joins(all, loop, event))
            when = end_thread(all, event.subject, when);
        else if (leaves || edge->to == loop->header)
            when = moment_with(all, when, event.subject->slot,
                               leaves || event.joins ? state | RUNS_CURRENT : state & ~RUNS_CURRENT);
    }
    return when;
}

/* Locks and barriers. */

static const lock *lock_at(study *all, lock wanted)
{
    VEC_EACH(known, all->locks)
        if (known->region == wanted.region && pt_same_span(known->span, wanted.span) &&
            study_same_variable(known->holder, wanted.holder) && known->is_shared == wanted.is_shared &&
            known->is_uncertain == wanted.is_uncertain)
            return known;
    lock *added = ARENA_NEW(all->memory, lock);
    *added = wanted;
    added->slot = moment_phase_slot(all) + 1 + all->locks.count;
    VEC_PUSH(all->memory, all->locks, added);
    return added;
}

static const moment *take_lock(study *all, const pt_context *context, const ir_stmt *call, bool is_shared,
                               const moment *when)
{
    const pt_places places = study_places(all, context, call->args.at[0]);
    const sole_variable holder = study_holder(all, context, call->args.at[0]);
    VEC_EACH(place, places) {
        const pt_span span = study_span(place, call->args.at[0], (pt_span){0, 0, 1});
        const uint32_t slot =
            lock_at(all, (lock){place->region, span, holder, is_shared, places.count > 1, 0})->slot;
        when = moment_with(all, when, slot, MIN(moment_get(when, slot) + 1, DEEPEST_LOCKING));
    }
    return when;
}

static const moment *release_lock(study *all, const pt_context *context, const ir_stmt *call,
                                  const moment *when)
{
    const pt_places places = study_places(all, context, call->args.at[0]);
    const sole_variable holder = study_holder(all, context, call->args.at[0]);
    VEC_EACH(place, places) {
        const pt_span span = study_span(place, call->args.at[0], (pt_span){0, 0, 1});
        const lock *released = NULL;
        VEC_EACH(held, all->locks)
            if (moment_get(when, held->slot) && held->region == place->region &&
                pt_overlap(held->span, span) && (!released || study_same_variable(held->holder, holder)))
                released = held;
        if (released)
            when = moment_with(all, when, released->slot, moment_get(when, released->slot) - 1);
    }
    return when;
}

/* Takes the lock on the edge where a trylock has returned 0. */
static const moment *cross_trylock(study *all, const pt_context *context, const ir_edge *edge,
                                   const moment *when)
{
    const ir_stmt *test = ir_terminator(edge->from);
    if (test->op != IR_BRANCH || test->args.at[0].kind != IR_VALUE || test->args.at[1].kind != IR_INT ||
        !test->args.at[0].value->definition || (test->relation != IR_EQ && test->relation != IR_NE))
        return when;
    const ir_stmt *call = test->args.at[0].value->definition;
    const primitive kind = study_primitive(all, call);
    const bool is_equal = (edge == edge->from->successors.at[0]) == (test->relation == IR_EQ);
    if ((kind != PRIMITIVE_TRY && kind != PRIMITIVE_TRY_SHARED) || is_equal != (test->args.at[1].number == 0))
        return when;
    return take_lock(all, context, call, kind == PRIMITIVE_TRY_SHARED, when);
}

static const moment *pass_barrier(walker *walk, const pt_context *context, const ir_stmt *call,
                                  const moment *when)
{
    const pt_places places = study_places(walk->all, context, call->args.at[0]);
    if (places.count && !walk->current->barrier)
        walk->current->barrier = places.at[0]->region;
    const uint32_t slot = moment_phase_slot(walk->all);
    const unsigned phases = moment_get(when, slot);
    return moment_with(walk->all, when, slot, (phases << 1 | phases >> (PHASES - 1)) & ((1U << PHASES) - 1));
}

/* Statements, blocks and calls. */

static const moment *walk_call(walker *walk, pt_context *context, const moment *entry);

static void record_visit(walker *walk, pt_context *context, const ir_stmt *stmt, const moment *when)
{
    bool may_access = stmt->op == IR_CALL || stmt->dest.kind == IR_MEMORY;
    VEC_EACH(argument, stmt->args)
        may_access |= argument.kind == IR_MEMORY;
    if (!may_access || stmt->op == IR_ADDRESS_OF || stmt->op == IR_CLOBBER)
        return;
    const walk_key key = {context, stmt};
    visit *known = g_hash_table_lookup(walk->visits, &key);
    if (!known) {
        known = ARENA_NEW(walk->all->memory, visit);
        *known = (visit){walk->current, context, stmt, NULL};
        VEC_PUSH(walk->all->memory, walk->all->visits, known);
        remember(walk->visits, key, known);
    }
    known->when = moment_merge(walk->all, known->when, when);
}

static const moment *walk_callees(walker *walk, pt_contexts callees, const moment *when)
{
    const moment *after = callees.count ? NULL : when;
    VEC_EACH(callee, callees)
        after = moment_merge(walk->all, after, walk_call(walk, callee, when));
    return after;
}

static const moment *walk_stmt(walker *walk, pt_context *context, const ir_stmt *stmt, const moment *when)
{
    study *all = walk->all;
    const primitive kind = study_primitive(all, stmt);
    record_visit(walk, context, stmt, when);
    switch (kind) {
    case PRIMITIVE_NONE:
        return walk_callees(walk, study_callees(all, context, stmt), when);
    case PRIMITIVE_START:
        return start_thread(walk, study_started(all, context, stmt), when);
    case PRIMITIVE_JOIN:
        return join_one(all, study_joined(all, context, stmt), when);
    case PRIMITIVE_EXIT:
        walk->current->end = moment_merge(all, walk->current->end, when);
        return NULL;
    case PRIMITIVE_LOCK:
    case PRIMITIVE_LOCK_SHARED:
        return take_lock(all, context, stmt, kind == PRIMITIVE_LOCK_SHARED, when);
    case PRIMITIVE_UNLOCK:
        return release_lock(all, context, stmt, when);
    case PRIMITIVE_BARRIER:
        return pass_barrier(walk, context, stmt, when);
    default:
        return when;
    }
}

static const moment *walk_block(walker *walk, pt_context *context, const ir_block *block, const moment *when)
{
    *walk->steps += block->stmts.count;
    VEC_EACH(stmt, block->stmts)
        if (when)
            when = walk_stmt(walk, context, stmt, when);
    return when;
}

/* Always takes the first block that has changed, so a loop settles before what follows it is walked. */
static const moment *walk_blocks(walker *walk, pt_context *context, const moment *entry)
{
    study *all = walk->all;
    const ir_blocks blocks = context->function->blocks;
    const moment **before = g_new0(const moment *, blocks.count);
    const moment **walked = g_new0(const moment *, blocks.count);
    const moment *exit = NULL;
    before[0] = entry;
    for (uint32_t next = 0; next < blocks.count && *walk->steps < MOST_STEPS;) {
        const ir_block *block = blocks.at[next++];
        if (walked[block->id] == before[block->id])
            continue;
        walked[block->id] = before[block->id];
        const moment *after = walk_block(walk, context, block, before[block->id]);
        if (ir_terminator(block)->op == IR_RETURN)
            exit = moment_merge(all, exit, after);
        VEC_EACH(edge, block->successors) {
            if (!after || edge->kind == IR_ABNORMAL_EDGE)
                continue;
            const moment *arriving =
                cross_loops(all, context, edge, cross_trylock(all, context, edge, after));
            before[edge->to->id] = moment_merge(all, before[edge->to->id], arriving);
            next = MIN(next, edge->to->id);
        }
    }
    g_free(before);
    g_free(walked);
    return exit;
}

static const moment *walk_call(walker *walk, pt_context *context, const moment *entry)
{
    context_facts *facts = study_context(walk->all, context);
    facts->has_several_runners |= facts->runner && facts->runner != walk->current;
    facts->runner = facts->runner ? facts->runner : walk->current;

    const walk_key key = {context, entry};
    void *known = NULL;
    if (g_hash_table_lookup_extended(walk->exits, &key, NULL, &known))
        return known;
    if (walk->depth == DEEPEST_CALL) {
        walk->all->findings->is_complete = false;
        return entry;
    }
    remember(walk->exits, key, entry); /* a recursive call is taken to change nothing */
    walk->depth++;
    const moment *exit = walk_blocks(walk, context, entry);
    walk->depth--;
    remember(walk->exits, key, exit);
    return exit;
}

static void walk_thread(study *all, thread *walked, uint32_t *steps)
{
    g_autoptr(GHashTable) exits = g_hash_table_new_full(hash_key, same_key, g_free, NULL);
    g_autoptr(GHashTable) visits = g_hash_table_new_full(hash_key, same_key, g_free, NULL);
    walker walk = {all, walked, exits, visits, steps, 0};
    walked->is_reached = true;
    walked->shown.id = all->findings->threads.count;
    walked->shown.parent = walked->parent ? &walked->parent->shown : NULL;
    walked->shown.routine = walked->entries.count ? walked->entries.at[0]->function : NULL;
    VEC_PUSH(all->memory, all->findings->threads, &walked->shown);
    const moment *returned = walk_callees(&walk, walked->entries, moment_initial(all));
    walked->end = moment_merge(all, walked->end, returned);
}

void walk_threads(study *all)
{
    uint32_t steps = 0;
    VEC_EACH(root, all->threads)
        if (!root->shown.start)
            walk_thread(all, root, &steps);
    all->findings->is_complete &= steps < MOST_STEPS;
    VEC_EACH(walked, all->threads) {
        walked->shown.is_many = order_threads_overlap(walked, walked, NULL);
        walked->shown.is_joined =
            walked->parent && walked->parent->end && !moment_get(walked->parent->end, walked->slot);
    }
}
