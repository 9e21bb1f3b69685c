#include "ir/arena.h"

#include <glib.h>
#include <obstack.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define obstack_chunk_alloc g_malloc
#define obstack_chunk_free g_free

enum { CHUNK_BYTES = 32 * 1024 };

typedef struct owned {
    void *resource;
    void (*release)(void *);
    struct owned *older;
} owned;

struct arena {
    struct obstack stack;
    owned *newest;
};

arena *arena_new(void)
{
    arena *memory = g_new0(arena, 1);
    obstack_begin(&memory->stack, CHUNK_BYTES);
    return memory;
}

void arena_free(arena *memory)
{
    for (const owned *entry = memory->newest; entry; entry = entry->older)
        entry->release(entry->resource);
    obstack_free(&memory->stack, NULL);
    g_free(memory);
}

void *arena_alloc(arena *memory, size_t size)
{
    return memset(obstack_alloc(&memory->stack, (int)size), 0, size);
}

char *arena_printf(arena *memory, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    obstack_vprintf(&memory->stack, format, arguments);
    va_end(arguments);
    obstack_1grow(&memory->stack, '\0');
    return obstack_finish(&memory->stack);
}

void *arena_own(arena *memory, void *resource, void (*release)(void *))
{
    owned *entry = ARENA_NEW(memory, owned);
    *entry = (owned){resource, release, memory->newest};
    memory->newest = entry;
    return resource;
}

void *arena_grow(arena *memory, void *items, uint32_t count, size_t item_size)
{
    if (count & (count - 1))
        return items;
    void *larger = arena_alloc(memory, (count ? 2 * (size_t)count : 1) * item_size);
    return count ? memcpy(larger, items, count * item_size) : larger;
}
