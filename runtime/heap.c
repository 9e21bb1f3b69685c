#include "runtime/heap.h"

#include "abi/scatter.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

enum { RECENT_SEARCHED = 8, SMALLEST_TABLE = 64, KEPT_BYTES = 1 << 16 };

static size_t home_of(const heap *own, const void *memory)
{
    return scatter((uintptr_t)memory) & (own->table_size - 1);
}

static void insert(heap *own, block added)
{
    size_t slot = home_of(own, added.memory);
    while (own->table[slot].memory)
        slot = (slot + 1) & (own->table_size - 1);
    own->table[slot] = added;
    own->table_count++;
}

static bool make_room(heap *own, size_t count)
{
    size_t old_size = own->table_size;
    size_t size = most(old_size, SMALLEST_TABLE);
    while (size < 2 * count)
        size *= 2;
    if (size == old_size)
        return true;
    int saved = errno;
    block *table = calloc(size, sizeof *table);
    errno = saved;
    if (!table)
        return false;
    block *old = own->table;
    own->table = table;
    own->table_size = size;
    own->table_count = 0;
    for (size_t i = 0; i < old_size; i++)
        if (old[i].memory)
            insert(own, old[i]);
    free(old);
    return true;
}

/* Closes the gap, so that searches still end at the first empty slot. */
static void erase(heap *own, size_t gap)
{
    size_t mask = own->table_size - 1;
    for (size_t slot = (gap + 1) & mask; own->table[slot].memory; slot = (slot + 1) & mask) {
        if (((slot - home_of(own, own->table[slot].memory)) & mask) >= ((slot - gap) & mask)) {
            own->table[gap] = own->table[slot];
            gap = slot;
        }
    }
    own->table[gap].memory = NULL;
    own->table_count--;
}

bool heap_add(heap *own, block added)
{
    return buffer_append(&own->recent, &added, sizeof added);
}

bool heap_remove(heap *own, const void *memory)
{
    block *recent = (block *)own->recent.bytes;
    size_t count = own->recent.used / sizeof(block);
    for (size_t i = count; i > 0 && count - i < RECENT_SEARCHED; i--) {
        if (recent[i - 1].memory == memory) {
            recent[i - 1] = recent[count - 1];
            own->recent.used -= sizeof(block);
            return true;
        }
    }
    if (count > RECENT_SEARCHED && make_room(own, own->table_count + count)) {
        for (size_t i = 0; i < count; i++)
            insert(own, recent[i]);
        own->recent.used = 0;
    }
    if (own->table_count == 0)
        return false;
    for (size_t slot = home_of(own, memory); own->table[slot].memory;
         slot = (slot + 1) & (own->table_size - 1)) {
        if (own->table[slot].memory == memory) {
            erase(own, slot);
            return true;
        }
    }
    return false;
}

/* The latest first, since a block is mostly written soon after it is made. */
static void *find_among(const block *blocks, size_t count, uintptr_t address, size_t size)
{
    while (count-- > 0) {
        uintptr_t offset = address - (uintptr_t)blocks[count].memory;
        size_t room = malloc_usable_size(blocks[count].memory);
        if (offset < room && size <= room - offset)
            return blocks[count].memory;
    }
    return NULL;
}

void *heap_find(const heap *own, uintptr_t address, size_t size)
{
    void *found =
        find_among((const block *)own->recent.bytes, own->recent.used / sizeof(block), address, size);
    return found ? found : find_among(own->table, own->table_size, address, size);
}

static void drop_table(heap *own)
{
    free(own->table);
    own->table = NULL;
    own->table_size = own->table_count = 0;
}

bool heap_gather(heap *own)
{
    if (own->table_count == 0)
        return true;
    if (!buffer_reserve(&own->recent, own->table_count * sizeof(block)))
        return false;
    for (size_t i = 0; i < own->table_size; i++)
        if (own->table[i].memory)
            heap_add(own, own->table[i]);
    drop_table(own);
    return true;
}

void heap_bequeath(heap *own, heap *heir)
{
    heap_gather(own);
    buffer_append(&heir->recent, own->recent.bytes, own->recent.used);
    buffer_append(&heir->released, own->released.bytes, own->released.used);
    heap_clear(own, false);
}

void heap_dispose(const block *blocks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (blocks[i].memory)
            blocks[i].dispose(blocks[i].memory);
}

void heap_clear(heap *own, bool dispose)
{
    if (dispose) {
        heap_dispose((const block *)own->recent.bytes, own->recent.used / sizeof(block));
        heap_dispose(own->table, own->table_size);
    }
    if (own->table)
        drop_table(own);
    buffer_reset(&own->recent, KEPT_BYTES);
    buffer_reset(&own->released, KEPT_BYTES);
}

void heap_free(heap *own)
{
    free(own->recent.bytes);
    free(own->released.bytes);
    free(own->table);
    free(own);
}
