/* Only a specialised clone knows its exponent when it is compiled. */
#include <stdio.h>

__attribute__((noinline, noclone)) static long power(long base, int exponent)
{
    long result = 1;
    long previous = 0;
    for (int i = 0; i < exponent; i++) {
        previous = result;
        result *= base;
    }
    printf("%s ", __builtin_constant_p(exponent) ? "fixed" : "free");
    return result + previous;
}

int main(int argc, char **argv)
{
    (void)argv;
    printf("%ld\n", power(argc + 1, 3));
    printf("%ld\n", power(argc + 2, 3));
    printf("%ld\n", power(argc + 1, 4));
    printf("%ld\n", power(argc + 1, argc));
    return 0;
}
