#include "runtime/track.h"

#include "abi/scatter.h"
#include "runtime/activation.h"
#include "runtime/log.h"

#include <errno.h>
#include <string.h>

enum { LINE = CACHE_LINE, BLOCK_SIZE = 32 << 10, FEWEST_SLOTS = 256, ACCESSES_A_STATEMENT = 16 };
#define MOST_BYTES (256 * MEGABYTE)

/* The masks have a bit for each byte. */
typedef struct tracked_line {
    char original[LINE];
    uintptr_t address;
    char *copy;
    uint64_t read, written, unlogged;
    struct tracked_line *next_dirty;
    uint32_t region;
} line;

/* An access that spans lines moves their copies side by side. The same statement may still write through
   a displacement that it got before, so for a while such writes are forwarded. */
typedef struct tracked_move {
    char seen[LINE];
    const char *old_copy;
    line *moved;
    unsigned accesses_left;
    struct tracked_move *next;
} move;

typedef struct tracked_block {
    struct tracked_block *next;
    size_t used, size;
    _Alignas(LINE) char bytes[];
} arena_block;

static void *allocate_or_fail(tracker *own, size_t size)
{
    own->bytes += size;
    int saved = errno;
    void *memory = own->bytes <= MOST_BYTES ? allocate_lines(size) : NULL;
    errno = saved;
    if (!memory)
        activation_out_of_room();
    return memory;
}

/* Zeroed and aligned to a line. */
static void *carve(tracker *own, size_t size)
{
    size = round_up(size, LINE);
    if (!own->blocks || own->blocks->size - own->blocks->used < size) {
        size_t room = most(size, BLOCK_SIZE);
        arena_block *added = allocate_or_fail(own, sizeof *added + room);
        added->next = own->blocks;
        added->size = room;
        own->blocks = added;
    }
    own->blocks->used += size;
    return own->blocks->bytes + own->blocks->used - size;
}

static line **slot_of(const tracker *own, uintptr_t address)
{
    size_t mask = own->slot_count - 1;
    size_t slot = scatter(address / LINE) & mask;
    while (own->slots[slot] && own->slots[slot]->address != address)
        slot = (slot + 1) & mask;
    return &own->slots[slot];
}

static void grow_table(tracker *own)
{
    line **old = own->slots;
    size_t old_count = own->slot_count;
    size_t count = most(4 * old_count, FEWEST_SLOTS);
    own->slots = carve(own, count * sizeof(line *));
    own->slot_count = count;
    for (size_t i = 0; i < old_count; i++)
        if (old[i])
            *slot_of(own, old[i]->address) = old[i];
}

static line *line_at(tracker *own, uintptr_t address)
{
    if (2 * own->line_count >= own->slot_count)
        grow_table(own);
    line **slot = slot_of(own, address);
    if (*slot)
        return *slot;
    line *added = carve(own, sizeof *added);
    added->address = address;
    added->copy = carve(own, LINE);
    own->line_count++;
    return *slot = added;
}

static void forward_writes(tracker *own)
{
    for (move **link = &own->moves; *link;) {
        move *each = *link;
        for (size_t i = 0; i < LINE; i++)
            if (each->old_copy[i] != each->seen[i])
                each->moved->copy[i] = each->seen[i] = each->old_copy[i];
        if (--each->accesses_left == 0)
            *link = each->next;
        else
            link = &each->next;
    }
}

static void move_line(tracker *own, line *moved, char *place)
{
    if (moved->unlogged) {
        move *added = carve(own, sizeof *added);
        *added = (move){.old_copy = moved->copy,
                        .moved = moved,
                        .accesses_left = ACCESSES_A_STATEMENT,
                        .next = own->moves};
        memcpy(added->seen, moved->copy, LINE);
        own->moves = added;
    }
    moved->copy = memcpy(place, moved->copy, LINE);
}

/* Returns the first of the lines in [low, high), whose copies then follow each other. */
static line *gather(tracker *own, uintptr_t low, uintptr_t high)
{
    line *first = line_at(own, low);
    uintptr_t address = low + LINE;
    while (address < high && line_at(own, address)->copy == first->copy + (address - low))
        address += LINE;
    if (address < high) {
        char *together = carve(own, round_up(high - low, LINE));
        for (address = low; address < high; address += LINE)
            move_line(own, line_at(own, address), together + (address - low));
    }
    return first;
}

/* A byte is fetched at its first use, not with its line: the task may allocate and fill a neighbour
 * meanwhile. */
static void fetch(line *into, uint64_t mask)
{
    while (mask) {
        uint64_t later_runs = mask & (mask + (mask & -mask));
        size_t from = (size_t)__builtin_ctzll(mask);
        size_t size = LINE - (size_t)__builtin_clzll(mask ^ later_runs) - from;
        copy_unchecked(into->original + from, at_address(into->address) + from, size);
        memcpy(into->copy + from, into->original + from, size);
        mask = later_runs;
    }
}

static void touch(tracker *own, line *touched, uintptr_t low, uintptr_t high, uint32_t how)
{
    size_t from = most(low, touched->address) - touched->address;
    size_t to = least(high - touched->address, LINE);
    uint64_t mask = UINT64_MAX >> (LINE - (to - from)) << from;
    fetch(touched, mask & ~(touched->read | touched->written));
    if (how & PAR_READ)
        touched->read |= mask & ~touched->written;
    if (!(how & PAR_WRITE))
        return;
    if (!touched->unlogged) {
        touched->next_dirty = own->dirty;
        own->dirty = touched;
    }
    touched->written |= mask;
    touched->unlogged |= mask;
}

uintptr_t track_access(tracker *own, uint32_t region, uintptr_t address, size_t size, uint32_t how)
{
    if (size == 0)
        return 0;
    if (size > MOST_BYTES || address > UINTPTR_MAX / 2)
        activation_out_of_room();
    forward_writes(own);
    uintptr_t low = address / LINE * LINE;
    uintptr_t high = address + size;
    line *first = gather(own, low, high);
    first->region = region;
    touch(own, first, address, high, how);
    for (uintptr_t next = low + LINE; next < high; next += LINE) {
        line *later = line_at(own, next);
        later->region = region;
        touch(own, later, address, high, how);
    }
    return (uintptr_t)first->copy - low;
}

void track_log(task *job)
{
    tracker *own = &job->tracker;
    forward_writes(own);
    own->moves = NULL;
    for (; own->dirty; own->dirty = own->dirty->next_dirty) {
        log_masked_line(job, own->dirty->address, own->dirty->copy, own->dirty->unlogged);
        own->dirty->unlogged = 0;
    }
}

int track_find_stale(const tracker *own)
{
    for (size_t i = 0; i < own->slot_count; i++) {
        const line *each = own->slots[i];
        for (uint64_t mask = each ? each->read : 0; mask; mask &= mask - 1) {
            int byte = __builtin_ctzll(mask);
            if (at_address(each->address)[byte] != each->original[byte])
                return (int)each->region;
        }
    }
    return NOTHING_STALE;
}

void track_clear(tracker *own)
{
    while (own->blocks) {
        arena_block *next = own->blocks->next;
        free(own->blocks);
        own->blocks = next;
    }
    *own = (tracker){0};
}
