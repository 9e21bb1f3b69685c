/* A shared context: a counter whose entry value cancels, a pointer that is set and then followed, and a
 * trailing array that is used past its declared length in the second call.
 * parallel: count_steps through_pointer trailing */
#include "../mix.h"

#include <stdlib.h>

struct context {
    long steps;
    const u64 *current;
};

struct table {
    long count;
    u64 cells[16];
};

static u64 results[100], inputs[100];

__attribute__((noinline)) static long walk(struct context *shared, u64 seed)
{
    long before = shared->steps;
    for (u64 x = mix(seed, 1000); x % 64; x = mix(x, 20))
        shared->steps++;
    return shared->steps - before;
}

__attribute__((noinline)) void count_steps(struct context *shared)
{
    for (int i = 0; i < 100; i++)
        results[i] += walk(shared, i);
}

__attribute__((noinline)) static u64 mix_current(const struct context *shared)
{
    return mix(*shared->current, 2000);
}

__attribute__((noinline)) void through_pointer(struct context *shared)
{
    for (int i = 0; i < 100; i++) {
        shared->current = &inputs[i];
        results[i] += mix_current(shared);
    }
}

__attribute__((noinline)) void trailing(const struct table *from, u64 *to)
{
    for (int i = 0; i < 100; i++)
        to[i] = mix(from->cells[mix(i, 1000) % from->count], 1000);
}

int main(void)
{
    static struct context shared = {7, NULL};
    for (int i = 0; i < 100; i++)
        inputs[i] = mix(i, 2);
    count_steps(&shared);
    through_pointer(&shared);
    printf("%ld %lx %lx\n", shared.steps, *shared.current, digest(results, 100));
    struct table *longer = calloc(1, sizeof *longer + 200 * sizeof(u64));
    if (!longer)
        return 1;
    u64 *cells = (u64 *)(&longer->count + 1);
    for (longer->count = 16; longer->count < 200; longer->count += 100) {
        trailing(longer, cells + 50);
        printf("%lx\n", digest(cells, 200));
    }
    free(longer);
    return 0;
}
