/* rand() is called deep in the work. An iteration can be skipped only where the number of calls is known.
 * parallel: constant from_field until_found
 * sequential: conditional stops_early field_changes */
#include "../mix.h"

#include <stdlib.h>

enum { COUNT = 300 };
static u64 out[COUNT];
typedef struct {
    int samples;
} settings;

/* No loop in here is worth sharing by itself. */
#define WORKER __attribute__((noinline, no_parallelise)) static u64

WORKER sample(u64 x, const settings *given)
{
    for (int i = 0; i < given->samples; i++)
        for (int j = 0; j < 2; j++)
            x = mix(x + (u64)rand(), 200);
    return x ^ (u64)random();
}

WORKER sometimes(u64 x)
{
    x = mix(x, 500);
    return x % 3 ? x : mix((u64)rand(), 100);
}

WORKER at_most(u64 x, int samples)
{
    for (int i = 0; i < samples && x % 5; i++)
        x = mix(x + (u64)rand(), 200);
    return x;
}

__attribute__((noipa)) static void constant(void)
{
    static const settings fixed = {3};
    for (int i = 0; i < COUNT; i++)
        out[i] = sample((u64)i, &fixed) + sample(1, &fixed);
}

__attribute__((noipa)) static void from_field(const settings *given)
{
    for (int i = 0; i < COUNT; i++)
        out[i] = sample((u64)i, given);
}

__attribute__((noipa)) static void until_found(const settings *given)
{
    for (int i = 0; i < COUNT; i++)
        if ((out[i] = sample((u64)i, given)) % 16 == 0 && i > COUNT / 2)
            break;
}

__attribute__((noipa)) static void conditional(void)
{
    for (int i = 0; i < COUNT; i++)
        out[i] = sometimes((u64)i);
}

__attribute__((noipa)) static void stops_early(int samples)
{
    for (int i = 0; i < COUNT; i++)
        out[i] = at_most((u64)i, samples);
}

__attribute__((noipa)) static void field_changes(settings *given)
{
    for (int i = 0; i < COUNT; i++) {
        given->samples = i % 4;
        out[i] = sample((u64)i, given);
    }
}

static void show(void)
{
    printf("%lx %d\n", digest(out, COUNT), rand());
}

__attribute__((no_parallelise)) int main(void)
{
    constant();
    show();
    for (int samples = -1; samples < 4; samples += 2) {
        from_field(&(settings){samples});
        show();
    }
    until_found(&(settings){2});
    show();
    conditional();
    show();
    stops_early(4);
    show();
    field_changes(&(settings){1});
    show();
    return 0;
}
