/* Usage: crash HOW ITERATION. Dies in that iteration of a loop that writes in place, or that prints. */
#include "../../run/mix.h"

#include <stdlib.h>
#include <string.h>

enum { COUNT = 48 };

static u64 cells[COUNT];

__attribute__((noinline)) static u64 convert(int i, int fatal, const u64 *salt)
{
    u64 x = mix(i, 100000);
    if (i == fatal)
        x += *salt; /* the failing line */
    return x;
}

__attribute__((noinline)) static void fill(int fatal, const u64 *salt)
{
    for (int i = 0; i < COUNT; i++)
        cells[i] = convert(i, fatal, salt);
}

__attribute__((noinline)) static void print(int fatal, const u64 *salt)
{
    for (int i = 0; i < COUNT; i++)
        printf("%lx\n", convert(i, fatal, salt));
}

int main(int argc, char **argv)
{
    (strcmp(argv[1], "fill") == 0 ? fill : print)(atoi(argv[2]), (const u64 *)argv[argc]);
    printf("%lx\n", digest(cells, COUNT));
    return 0;
}
