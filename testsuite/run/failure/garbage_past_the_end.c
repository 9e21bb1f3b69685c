/* The lengths after the last record are garbage. A task that used one would overrun its own memory.
 * sequential: in_variable_array
 * parallel: on_stack in_place on_heap clamped until_exit */
#include "../mix.h"

#include <stdlib.h>
#include <string.h>

enum { RECORDS = 300, LAST = 100, ROOM = 8 };
static struct {
    int is_last, length;
} records[RECORDS];
static u64 source[1 << 14];

__attribute__((noinline)) static u64 copy_and_mix(u64 *buffer, int length)
{
    for (int j = 0; j < length; j++)
        buffer[j] = source[j] + 1;
    return mix(length > 0 ? buffer[0] : 0, 3000);
}

#define SCAN(name, ...)                                                                                      \
    __attribute__((noinline)) static u64 name(void)                                                          \
    {                                                                                                        \
        u64 total = 0;                                                                                       \
        for (int i = 0; i < RECORDS; i++) {                                                                  \
            int length = records[i].length;                                                                  \
            u64 v = 0;                                                                                       \
            __VA_ARGS__                                                                                      \
            total += v;                                                                                      \
            if (v && records[i].is_last)                                                                     \
                break;                                                                                       \
        }                                                                                                    \
        return total;                                                                                        \
    }

SCAN(on_stack, u64 own[ROOM]; v = copy_and_mix(own, length);)
SCAN(in_place, u64 own[ROOM]; for (int j = 0; j < length; j++) own[j] = source[j] + j;
     v = mix(digest(own, length), 3000);)
SCAN(on_heap, u64 *own = malloc(ROOM * sizeof *own); memcpy(own, source, length * sizeof *own);
     v = mix(digest(own, length), 3000); free(own);)
SCAN(in_variable_array, u64 own[length]; v = copy_and_mix(own, 1);)
SCAN(clamped, u64 own[ROOM]; v = copy_and_mix(own, length < ROOM ? length : ROOM);)

static void finish_if(int is_last, u64 total)
{
    if (!is_last)
        return;
    printf("%lx\n", total);
    exit(0);
}

__attribute__((noinline)) static void until_exit(void)
{
    for (int i = 0; i < RECORDS; i++) {
        u64 own[ROOM];
        finish_if(records[i].is_last, copy_and_mix(own, records[i].length));
    }
}

__attribute__((no_parallelise)) int main(void)
{
    for (int i = 0; i < RECORDS; i++) {
        records[i].is_last = i == LAST;
        records[i].length = i <= LAST ? 1 + i % ROOM : 1 << 13;
    }
    printf("%lx\n", on_stack());
    printf("%lx\n", on_heap());
    printf("%lx\n", in_variable_array());
    printf("%lx\n", clamped());
    printf("%lx\n", in_place());
    until_exit();
    return 1;
}
