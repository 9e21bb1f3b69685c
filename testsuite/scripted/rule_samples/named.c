/* Loops whose variables are private or reductions in ways that only their author knows. */
#include <stdio.h>

enum { COUNT = 20000, SLOTS = 64 };
static double samples[COUNT], results[COUNT], work[SLOTS], energy;

/* Each term is a multiple of 1/4, so every grouping gives the same sum. */
__attribute__((noipa)) static double dot(int count)
{
    double total = 0;
    for (int i = 0; i < count; i++)
        total += samples[i] * samples[i];
    return total;
}

__attribute__((noipa)) static void accumulate(int count)
{
    for (int i = 0; i < count; i++)
        energy += samples[i];
}

/* `scale` is only used where it was set. */
__attribute__((noipa)) static double rescale(int count, int low, int high)
{
    double scale = 1;
    for (int i = 0; i < count; i++) {
        if (samples[i] > low)
            scale = samples[i];
        for (int j = 0; j < 20 && samples[i] > high; j++) {
            scale = scale / 3 + j;
            results[i] = scale;
        }
    }
    return scale;
}

/* Only the slots that were written are read, from the end. */
__attribute__((noipa)) static void stack(int count)
{
    for (int i = 0; i < count; i++) {
        int top = SLOTS;
        for (int rest = i + 1; rest; rest /= 2)
            work[--top] = rest % 3;
        for (; top < SLOTS; top++)
            results[i] = results[i] / 2 + work[top];
    }
}

int main(void)
{
    for (int i = 0; i < COUNT; i++)
        samples[i] = (i * 7919 % 101) / 2.0;
    samples[COUNT - 1] = 50;
    accumulate(COUNT);
    printf("%a %a %a\n", dot(COUNT), energy, rescale(COUNT, 2, 3));
    stack(COUNT);
    for (int i = 0; i < COUNT; i += 499)
        printf("%a\n", results[i]);
    printf("%a\n", work[SLOTS - 1]);
    return 0;
}
