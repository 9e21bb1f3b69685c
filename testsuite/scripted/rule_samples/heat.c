/* A time-step loop whose state is an array and two scalars. */
#include <stdio.h>

#ifndef CELLS
#define CELLS 2000
#endif

static double state[CELLS];

static void simulate(int steps)
{
    double heat = 0;
    for (int step = 0; step < steps; step++) {
        state[0] = step % 17;
        for (int i = 1; i < CELLS - 1; i++)
            state[i] = (state[i - 1] + state[i] + state[i + 1]) / 3;
        heat += state[step % 50];
        if (step % 500 == 0)
            printf("step %d\n", step);
    }
    printf("%a %a\n", heat, state[100]);
}

int main(void)
{
    simulate(6000);
    return 0;
}
