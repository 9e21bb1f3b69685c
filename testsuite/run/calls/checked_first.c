/* The program checks a length before the call that trusts it. A task that starts early has not.
 * parallel: checked_pair */
#include "../mix.h"

#include <stdlib.h>

enum { ROOM = 8 };
static u64 source[1 << 14];

__attribute__((noinline)) static u64 check(long length)
{
    u64 slowly = mix(length, 2000000);
    if (length > ROOM) {
        puts("too long");
        exit(3);
    }
    return slowly;
}

__attribute__((noinline)) static u64 use(long length)
{
    u64 *own = malloc(ROOM * sizeof *own);
    if (!own)
        abort();
    for (long i = 0; i < length; i++)
        own[i] = source[i] - 1;
    u64 result = mix(digest(own, length), 2000000);
    free(own);
    return result;
}

__attribute__((noinline)) u64 checked_pair(long length)
{
    u64 first = check(length);
    return first + use(length);
}

__attribute__((no_parallelise)) int main(void)
{
    printf("%lx\n", checked_pair(ROOM));
    printf("%lx\n", checked_pair(1 << 14));
    return 0;
}
