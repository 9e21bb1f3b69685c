/* Functions with many kinds of type, operand and symbol, for kinds.c to call. */
#include <complex.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    unsigned kind : 3;
    int offset : 11;
    union {
        float real;
        unsigned bits;
    } as;
    long double scale;
} shape;

typedef int lanes __attribute__((vector_size(16)));

static const short primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
static int rounds = 50;
static int scratch[64];

shape make_shape(int n)
{
    return (shape){n % 7, -n, {(float)n / 3}, 1.0L / (n + 3)};
}

double measure(shape one)
{
    double complex turn = 0.5;
    lanes sums = {one.offset, 1, 2, 3};
    __int128 wide = (__int128)one.as.bits << 70;
    for (int i = 0; i < rounds; i++) {
        turn += sin(i * one.as.real) + primes[(i + one.kind) % 8];
        sums += sums >> 3;
    }
    switch (one.kind) {
    case 0 ... 2:
        return creal(turn) + sums[0];
    case 5:
        return (double)(one.scale * (long)(wide >> 80));
    default:
        return sqrt(creal(turn));
    }
}

const char *name_of(int n)
{
    int steps = 0;
    for (; n > 1; steps++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return steps % 2 ? "odd" : &"not even"[4];
}

void report(int n)
{
    long sum = 0;
    for (int i = 0; i < n * rounds; i++)
        sum += (long)i * i % 7;
    printf("%d: %ld\n", n, sum);
}

int through_scratch(int n)
{
    int sum = 0;
    for (int i = 0; i < 64; i++)
        scratch[i] = n * i % 101;
    for (int i = 0; i < 64; i++)
        sum += scratch[i] * scratch[63 - i];
    return sum;
}

int last_scratch(void)
{
    return scratch[5];
}

static int ascending(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

int median(int n)
{
    int numbers[31];
    for (int i = 0; i < 31; i++)
        numbers[i] = n * i * i % 97;
    qsort(numbers, 31, sizeof *numbers, ascending);
    return numbers[15];
}

long paths(int right, int down)
{
    return right && down ? paths(right - 1, down) ^ (3 * paths(right, down - 1)) : right + 1;
}

static _Noreturn void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    exit(3);
}

int checked(int n)
{
    if (n == 150)
        die("%d is too much\n", n);
    return median(n);
}
