/* At -O3 a tail's loop would be simple enough to vectorise, which would stop the product being fused.
 * flags: -O3 -march=native -mtune=skylake
 * sequential: main */
#include "../mix.h"

int main(int argc, char **argv)
{
    (void)argv;
    double sum = 0;
    for (int i = 0; i < 999 + argc; i++)
        sum += ((double)(long)mix(i, 5000) / 3e18) * ((double)(long)mix(i + 1000, 5000) / 3e18);
    printf("%a\n", sum);
    return 0;
}
