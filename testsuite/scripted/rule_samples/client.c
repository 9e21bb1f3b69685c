/* Calls vendor.c. The rows of `overlapping` depend on each other, as only the declared sizes tell. */
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif
void smooth(const double *from, double *to, int count);
double weigh(unsigned seed);
#ifdef __cplusplus
}
#endif

enum { ROWS = 64, WIDTH = 200 };
static double input[ROWS * WIDTH], output[(ROWS + 1) * WIDTH];

__attribute__((noipa)) static void rows(int width)
{
    for (long row = 0; row < ROWS; row++)
        smooth(input + row * WIDTH, output + row * WIDTH, width);
}

__attribute__((noipa)) static void overlapping(int width)
{
    for (long row = 0; row < ROWS; row++)
        smooth(output + row * WIDTH, output + row * WIDTH + WIDTH, width);
}

__attribute__((noipa)) static double through_scratch(void)
{
    static double scratch[WIDTH];
    double total = 0;
    for (long row = 0; row < ROWS; row++) {
        smooth(output + row * WIDTH, scratch, WIDTH);
        total += scratch[row];
    }
    return total;
}

__attribute__((noipa)) static void printing(void)
{
    for (unsigned seed = 0; seed < 50; seed++)
        printf("%g\n", weigh(seed));
}

int main(void)
{
    for (int i = 0; i < ROWS * WIDTH; i++)
        input[i] = i * 7919 % 101;
    rows(WIDTH);
    printf("%a\n", through_scratch());
    overlapping(WIDTH);
    printf("%a\n", through_scratch());
    printing();
    return 0;
}
