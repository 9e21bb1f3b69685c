/* Results come back by value, by struct and through pointers. The last call's context is set up by the
 * program and by its task alike, and the task sets one field back to what it was before either.
 * parallel: main */
#include "../mix.h"

struct pair {
    u64 low, high;
};

struct context {
    u64 state, busy;
};

__attribute__((noinline)) static struct pair by_struct(u64 x)
{
    return (struct pair){mix(x, 200000), mix(x + 1, 200000)};
}

__attribute__((noinline)) static void by_pointer(u64 *to, long count)
{
    for (long i = 1; i < count; i++)
        to[i] = mix(to[i - 1], 2000);
}

__attribute__((noinline)) static void finish(struct context *context)
{
    context->state = mix(context->state + context->busy, 300000);
    context->busy = 0;
}

int main(void)
{
    static u64 cells[100];
    static struct context context;
    u64 first = mix(1, 400000);
    struct pair second = by_struct(2);
    u64 between = first ^ second.low;
    by_pointer(cells, 100);
    context.busy = 1;
    finish(&context);
    printf("%lx %lx %lx %lx %lx\n", between, second.high, cells[99], context.state, context.busy);
    return 0;
}
