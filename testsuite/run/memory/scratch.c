/* Scratch memory that is swept, filled through a cursor, or read beyond what was filled. Its last contents
 * are live each time.
 * parallel: swept by_cursor partly */
#include "../mix.h"

static u64 scratch[64], results[80];

void swept(u64 *buffer, int width)
{
    for (int i = 0; i < 80; i++) {
        for (int k = 0; k < width; k++)
            buffer[k] = mix(i * 64 + k, 50);
        results[i] += digest(buffer, width);
    }
}

__attribute__((noinline)) static void by_cursor(void)
{
    for (int i = 0; i < 80; i++) {
        int used = 0;
        for (u64 k = 0; k < 64; k++)
            if ((k * 7 + i) % 3)
                scratch[used++] = k * i;
        results[i] += digest(scratch, used);
    }
}

__attribute__((noinline)) static void partly(void)
{
    for (int i = 0; i < 80; i++) {
        for (int k = 0; k < (i == 60 ? 10 : 40); k++)
            scratch[k] = (u64)i * k;
        results[i] += digest(scratch, i == 60 ? 64 : 40);
    }
}

int main(void)
{
    swept(scratch, 50);
    printf("%lx\n", digest(scratch, 64));
    by_cursor();
    printf("%lx\n", digest(scratch, 64));
    partly();
    printf("%lx %lx\n", digest(scratch, 64), digest(results, 80));
    return 0;
}
