/* The source is the destination, after its bytes have been through a table, so the guard is needed.
 * sequential: shift */
#include "../mix.h"

#include <stdio.h>

static unsigned long cells[300];

__attribute__((noinline)) static void shift(unsigned long *to, const unsigned long *from)
{
    for (int i = 0; i < 200; i++)
        to[i + 1] = mix(from[i], 5000);
}

__attribute__((noinline)) static void encode(char *text, const unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < 2 * size; i++)
        text[i] = "abcdefghijklmnop"[bytes[i / 2] >> i % 2 * 4 & 15];
}

__attribute__((noinline)) static void decode(unsigned char *bytes, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)(text[2 * i] - 'a' + (text[2 * i + 1] - 'a') * 16);
}

int main(void)
{
    unsigned long *original = cells, *rebuilt = NULL;
    char text[2 * sizeof original];
    encode(text, (unsigned char *)&original, sizeof original);
    decode((unsigned char *)&rebuilt, text, sizeof rebuilt);
    shift(cells, rebuilt);
    printf("%lx\n", cells[200]);
    return 0;
}
