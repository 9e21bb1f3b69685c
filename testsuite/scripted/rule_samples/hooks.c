/* Small functions that GCC inlines early, and hooks that only rule files call. */
#include <stdio.h>

int level;

static int square(int x)
{
    return x * x;
}

static double half(double x)
{
    return x / 2;
}

void note(const char *what, long line)
{
    printf("[%s %ld]", what, line);
}

void show(int value)
{
    printf("<%d>", value);
}

void show_real(double value)
{
    printf("<%g>", value);
}

int square_plus(int x, long extra)
{
    return square(x) + (int)extra;
}

int main(void)
{
    for (int i = 1; i < 3; i++)
        level += square(i + 1);
    printf("%d %g\n", level, half(3));
    return 0;
}
