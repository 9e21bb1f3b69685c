#include "runtime/relation.h"

#include "abi/scatter.h"
#include "runtime/activation.h"
#include "runtime/log.h"

#include <string.h>

enum { FEWEST_SLOTS = 64, KEPT_BYTES = 1 << 20 };

/* The net effect of a task's operations on one key. */
typedef struct {
    par_operation last; /* the latest that set it, or else the first look-up */
    int64_t found;      /* what the real structure held, if `was_read` */
    int64_t logged;     /* what it will hold once the log is committed, if `is_settled` */
    bool was_read, is_settled, is_pending;
} keyed;

static keyed *entry_at(const relation_view *view, size_t place)
{
    return (keyed *)view->entries.bytes + place;
}

static size_t entry_count(const relation_view *view)
{
    return view->entries.used / sizeof(keyed);
}

static int64_t call(par_operator_function *function, const par_operation *operation)
{
    const int64_t *words = operation->arguments;
    return function(words[0], words[1], words[2], words[3], words[4], words[5]);
}

static int64_t look_up(const par_operation *operation)
{
    return call(operation->look_up, operation) & operation->mask;
}

static bool has_same_key(const par_operation *a, const par_operation *b)
{
    for (uint32_t i = 0; i < a->key_count; i++)
        if (a->arguments[i] != b->arguments[i])
            return false;
    return a->relation == b->relation;
}

/* A slot holds an entry's place plus one. */
static uint32_t *slot_of(const relation_view *view, const par_operation *operation)
{
    uint32_t *slots = (uint32_t *)view->slots.bytes;
    uint64_t hash = operation->relation, mask = view->slots.used / sizeof *slots - 1;
    for (uint32_t i = 0; i < operation->key_count; i++)
        hash = scatter((hash << 32 | hash) + (uint64_t)operation->arguments[i]);
    uint64_t slot = hash & mask;
    while (slots[slot] && !has_same_key(&entry_at(view, slots[slot] - 1)->last, operation))
        slot = (slot + 1) & mask;
    return &slots[slot];
}

static void grow_slots(relation_view *view)
{
    size_t bytes = most(4 * view->slots.used, FEWEST_SLOTS * sizeof(uint32_t));
    view->slots.used = 0;
    if (view->entries.used > 256 * MEGABYTE || !buffer_reserve(&view->slots, bytes))
        activation_fail();
    memset(view->slots.bytes, 0, view->slots.used = bytes);
    for (size_t place = 0; place < entry_count(view); place++)
        *slot_of(view, &entry_at(view, place)->last) = (uint32_t)place + 1;
}

/* A commit may be changing the structure, and a doomed task may pass any key. So it may have to be stopped.
 */
static int64_t look_up_unshielded(activation *current, const par_operation *operation)
{
    shield_lower(current);
    int64_t found = look_up(operation);
    shield_raise();
    return found;
}

static keyed *entry_of(activation *current, const par_operation *operation)
{
    relation_view *view = &current->task->relations;
    if (2 * entry_count(view) >= view->slots.used / sizeof(uint32_t))
        grow_slots(view);
    uint32_t *slot = slot_of(view, operation);
    if (*slot)
        return entry_at(view, *slot - 1);
    keyed added = {.last = *operation, .was_read = !operation->set, .is_settled = !operation->set};
    /* Acquire, with relation_commit(): a change that the look-ups may miss leaves another version. */
    if (!view->entries.used)
        view->version = atomic_load_explicit(&current->task->run->relations_version, memory_order_acquire);
    if (added.was_read)
        added.found = added.logged = added.last.value = look_up_unshielded(current, operation);
    if (!buffer_append(&view->entries, &added, sizeof added))
        activation_fail();
    *slot = (uint32_t)entry_count(view);
    return entry_at(view, *slot - 1);
}

int64_t relation_operate(const par_operation *operation)
{
    activation *current = shield_raise();
    relation_view *view = &current->task->relations;
    keyed *entry = entry_of(current, operation);
    size_t place = (size_t)(entry - entry_at(view, 0));
    if (operation->set) {
        if (!entry->is_pending && !buffer_append(&view->pending, &place, sizeof place))
            activation_fail();
        entry->is_pending = true;
        entry->last = *operation;
        entry->last.value &= operation->mask;
    }
    int64_t value = entry->last.value;
    shield_lower(current);
    return value;
}

void relation_log(task *job)
{
    relation_view *view = &job->relations;
    for (size_t i = 0; i < view->pending.used / sizeof(size_t); i++) {
        keyed *entry = entry_at(view, ((const size_t *)view->pending.bytes)[i]);
        if (!entry->is_settled || entry->logged != entry->last.value)
            log_add(job, LOG_OPERATION, 0, &entry->last, sizeof entry->last);
        entry->logged = entry->last.value;
        entry->is_settled = true;
        entry->is_pending = false;
    }
    view->pending.used = 0;
}

bool relation_is_current(task *job)
{
    const relation_view *view = &job->relations;
    if (view->version == PEEK(job->run->relations_version))
        return true;
    for (size_t place = 0; place < entry_count(view); place++) {
        const keyed *entry = entry_at(view, place);
        if (entry->was_read && look_up(&entry->last) != entry->found)
            return false;
    }
    return true;
}

void relation_clear(task *job)
{
    buffer_reset(&job->relations.entries, KEPT_BYTES);
    buffer_reset(&job->relations.slots, KEPT_BYTES);
    buffer_reset(&job->relations.pending, KEPT_BYTES);
}

void relation_commit(par_run *run, const par_operation *operation)
{
    if (operation->look_up && look_up(operation) == operation->value)
        return;
    call(operation->set, operation);
    atomic_fetch_add_explicit(&run->relations_version, 1, memory_order_release);
}
