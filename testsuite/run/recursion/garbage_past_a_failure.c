/* The program stops at a leaf, and those after it have garbage lengths. A fork that used one would overrun
 * its own memory.
 * parallel: on_stack on_heap through_callee */
#include "../mix.h"

#include <setjmp.h>
#include <stdlib.h>

enum { LEAVES = 256, ROOM = 8 };
static struct {
    int is_last, length;
} leaves[LEAVES];
static u64 source[1 << 14];
static jmp_buf stopped;

static inline u64 copy_and_mix(u64 *buffer, int length)
{
    for (int j = 0; j < length; j++)
        buffer[j] = source[j] + j;
    return mix(digest(buffer, length), 3000);
}

__attribute__((noinline)) static u64 apart(u64 *buffer, int length)
{
    return copy_and_mix(buffer, length);
}

#define FOLD(name, ...)                                                                                      \
    if (high - low > 1)                                                                                      \
        return name(low, (low + high) / 2) ^ 3 * name((low + high) / 2, high);                               \
    int length = leaves[low].length;                                                                         \
    u64 v = 0;                                                                                               \
    __VA_ARGS__                                                                                              \
    if (mix(v, 30000) && leaves[low].is_last)                                                                \
        longjmp(stopped, 1);                                                                                 \
    return v

static u64 fold_on_stack(int low, int high)
{
    FOLD(fold_on_stack, u64 own[ROOM]; v = copy_and_mix(own, length););
}

__attribute__((noipa)) static u64 on_stack(int count)
{
    return fold_on_stack(0, count);
}

static u64 fold_through_callee(int low, int high)
{
    FOLD(fold_through_callee, u64 own[ROOM]; v = apart(own, length););
}

__attribute__((noipa)) static u64 through_callee(int count)
{
    return fold_through_callee(0, count);
}

static u64 fold_on_heap(int low, int high)
{
    FOLD(fold_on_heap, u64 *own = malloc(ROOM * sizeof *own); v = apart(own, length); free(own););
}

__attribute__((noipa)) static u64 on_heap(int count)
{
    return fold_on_heap(0, count);
}

__attribute__((no_parallelise)) int main(void)
{
    static u64 (*const folds[])(int) = {on_stack, through_callee, on_heap};
    static const int lasts[] = {LEAVES, 0, LEAVES / 2 - 1};
    for (volatile int trial = 0; trial < 9; trial++) {
        for (int i = 0; i < LEAVES; i++) {
            leaves[i].is_last = i == lasts[trial / 3];
            leaves[i].length = i <= lasts[trial / 3] ? ROOM - i % 2 : 1 << 13;
        }
        if (setjmp(stopped))
            puts("stopped");
        else
            printf("%lx\n", folds[trial % 3](LEAVES));
    }
    return 0;
}
