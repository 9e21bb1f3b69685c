/* Each iteration hands the tail a term for every pass of its inner loop. Too many stay with the original
 * code. parallel: sum_terms guard-fails: sum_terms */
#include <math.h>
#include <stdio.h>

__attribute__((noipa)) static double sum_terms(int rows, long columns)
{
    double sum = 0;
    for (int i = 0; i < rows; i++)
        for (long j = 1; j <= columns; j++)
            sum += sin(i + 1 / (double)j) * cos(i + 0.5);
    return sum;
}

int main(void)
{
    printf("%a\n", sum_terms(50, 3001));
    printf("%a\n", sum_terms(2, 9000000));
    return 0;
}
