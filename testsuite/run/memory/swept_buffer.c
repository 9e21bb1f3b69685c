/* Inner loops fill a buffer and read it back. Their checks are made before each loop, and must still notice a
 * gap, a stride, and a read of what an earlier iteration left.
 * parallel: whole with_gap strided beyond */
#include "../mix.h"

enum { ROWS = 200, WIDTH = 64, ODD_ONE = 150 };
static u64 out[ROWS];
static unsigned char line[2 * WIDTH + 2];

#define FILTER(first, place, last)                                                                           \
    for (int row = 0; row < ROWS; row++) {                                                                   \
        int used = width - row % 3;                                                                          \
        u64 seed = mix((u64)row, 30), sum = 0;                                                               \
        for (int i = 0; i < 2 + row % 2; i++)                                                                \
            buffer[i] = (unsigned char)seed;                                                                 \
        for (int i = first; i < used; i++)                                                                   \
            buffer[place] = (unsigned char)(seed >> i % 50);                                                 \
        for (int i = last; i >= 0; i--)                                                                      \
            sum = sum * 31 + buffer[i];                                                                      \
        out[row] = sum;                                                                                      \
    }

__attribute__((noipa)) static void whole(unsigned char *buffer, int width)
{
    FILTER(2, i, used - 1)
}

__attribute__((noipa)) static void with_gap(unsigned char *buffer, int width)
{
    FILTER(row == ODD_ONE ? 5 : 2, i, used - 1)
}

__attribute__((noipa)) static void strided(unsigned char *buffer, int width)
{
    FILTER(row < ODD_ONE ? used : 1, 2L * i, row < ODD_ONE ? 1 : used)
}

__attribute__((noipa)) static void beyond(unsigned char *buffer, int width)
{
    FILTER(2, i, used - (row != ODD_ONE + 1))
}

__attribute__((no_parallelise)) int main(void)
{
    static void (*const filters[])(unsigned char *, int) = {whole, with_gap, strided, beyond};
    for (int i = 0; i < 4; i++) {
        filters[i](line, WIDTH);
        printf("%lx %d\n", digest(out, ROWS), line[WIDTH - 1]);
    }
    return 0;
}
