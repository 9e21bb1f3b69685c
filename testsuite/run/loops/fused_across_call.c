/* GCC fuses the last product of decay() with its caller's sum, but only where it knows that steps > 0.
 * flags: -mfma
 * sequential: across
 * parallel: unfused */
#include <math.h>
#include <stdio.h>

enum { COUNT = 200 };
static double in[COUNT], out[COUNT];

static double decay(double x, int steps)
{
    double level = 1;
    for (int i = 0; i < steps; i++)
        level = sin(level) * 0.999 + x * cos(level) + tan(x * level);
    return level * x;
}

__attribute__((noinline)) void across(int steps)
{
    for (int i = 0; i < steps; i++)
        out[i] = decay(in[i], steps) + in[COUNT - 1 - i];
}

__attribute__((noinline, optimize("fp-contract=off"))) void unfused(int steps)
{
    for (int i = 0; i < COUNT; i++)
        for (int step = 0; step < steps; step++)
            out[i] = out[i] * 0.999 + in[i];
}

int main(int argc, char **argv)
{
    (void)argv;
    for (int i = 0; i < COUNT; i++)
        in[i] = 1.0 / (i + 3);
    across(COUNT - 1 + argc);
    for (int i = 0; i < COUNT; i++)
        printf("%a\n", out[i]);
    unfused(299 + argc);
    for (int i = 0; i < COUNT; i++)
        printf("%a\n", out[i]);
    return 0;
}
