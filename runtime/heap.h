/* What a task has allocated since its last mark, and the older memory that it wants released. */
#ifndef LIBPAR_RUNTIME_HEAP_H
#define LIBPAR_RUNTIME_HEAP_H

#include "runtime/base.h"

typedef struct {
    void *memory;
    void (*dispose)(void *);
} block;

/* Most blocks are released in reverse order or never, so they are hashed only once a search misses. */
typedef struct heap {
    buffer recent, released; /* of blocks */
    block *table;
    size_t table_size, table_count;
    struct heap *next;
} heap;

/* False when memory runs out. */
bool heap_add(heap *own, block added);
/* False if it is not there. */
bool heap_remove(heap *own, const void *memory);
/* The block that holds all of these bytes, or NULL. */
void *heap_find(const heap *own, uintptr_t address, size_t size);
/* Moves every live block to `recent`. False when memory runs out. */
bool heap_gather(heap *own);
/* Moves everything to `heir`. What there is no room to note is leaked. */
void heap_bequeath(heap *own, heap *heir);
/* Forgets everything, after disposing of the live blocks if asked. */
void heap_clear(heap *own, bool dispose);
void heap_free(heap *own);
void heap_dispose(const block *blocks, size_t count);

#endif
