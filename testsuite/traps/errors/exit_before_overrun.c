/* validate() rejects the length and exits, so fill() never runs past its buffer into the name that validate()
 * prints. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = ((x >> 23) ^ x) * 0xa24baed4963ee407UL ^ 5;
    return x;
}

static void validate(const char *name, long length)
{
    u64 proof = mix(length, 24000000);
    if (length > 64) {
        printf("%.8s: too long (%lx)\n", name, proof);
        exit(3);
    }
}

static void fill(char *buffer, long length)
{
    for (long i = 0; i < length; i++)
        buffer[i] = 'a' + mix(i, 50000) % 26;
}

int main(int argc, char **argv)
{
    long length = 99 + argc;
    char *buffer = malloc(64), *name = malloc(16);
    if (!buffer || !name)
        return 1;
    strcpy(name, "input");
#pragma omp parallel
#pragma omp master
    {
#pragma omp task
        validate(name, length);
        fill(buffer, length);
    }
    printf("%.64s\n", buffer);
    return 0;
}
