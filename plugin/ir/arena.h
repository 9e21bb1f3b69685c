/* Memory that is released all at once, and vectors that live in it. */
#ifndef LIBPAR_IR_ARENA_H
#define LIBPAR_IR_ARENA_H

#include <stddef.h>
#include <stdint.h>

typedef struct arena arena;

arena *arena_new(void);
void arena_free(arena *memory);
/* Returns zeroed memory, never NULL. */
void *arena_alloc(arena *memory, size_t size);
char *arena_printf(arena *memory, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Runs release(resource) when the arena is freed, and returns the resource. */
void *arena_own(arena *memory, void *resource, void (*release)(void *));
void *arena_grow(arena *memory, void *items, uint32_t count, size_t item_size);

#define ARENA_NEW(memory, type) ((type *)arena_alloc(memory, sizeof(type)))
#define ARENA_ARRAY(memory, type, count) ((type *)arena_alloc(memory, sizeof(type) * (size_t)(count)))

/* A zeroed vector is empty. Its capacity is the next power of two, so only VEC_PUSH may fill it. */
#define VEC(type)                                                                                            \
    struct {                                                                                                 \
        type *at;                                                                                            \
        uint32_t count;                                                                                      \
    }

#define VEC_PUSH(memory, vec, ...)                                                                           \
    do {                                                                                                     \
        __typeof__(*(vec).at) pushed_ = __VA_ARGS__;                                                         \
        (vec).at = (__typeof__((vec).at))arena_grow(memory, (vec).at, (vec).count, sizeof pushed_);          \
        (vec).at[(vec).count++] = pushed_;                                                                   \
    } while (0)

/* Binds `item` to a copy of each element, those pushed meanwhile too. break and continue work. */
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name to declare.
#define VEC_EACH(item, vec)                                                                                  \
    for (uint32_t item##_index = 0, item##_left = 0; !item##_left && item##_index < (vec).count;             \
         item##_index++)                                                                                     \
        for (__typeof__(*(vec).at) item = (item##_left = 1, (vec).at[item##_index]); item##_left;            \
             item##_left = 0)
// NOLINTEND(bugprone-macro-parentheses)

#define VEC_LAST(vec) ((vec).at[(vec).count - 1])

#endif
