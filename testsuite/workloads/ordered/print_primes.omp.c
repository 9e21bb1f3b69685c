/* Lists the primes in a range of large numbers by trial division, with the
   gap from each to the one before. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned long long u64;

static bool is_prime(u64 n)
{
    if (n < 4)
        return n > 1;
    if (n % 2 == 0 || n % 3 == 0)
        return false;
    for (u64 d = 5; d * d <= n; d += 6) {
        if (n % d == 0 || n % (d + 2) == 0)
            return false;
    }
    return true;
}

static int list_primes(u64 from, u64 to)
{
    int count = 0;
    u64 previous = 0;

    bool *prime = malloc((to - from) * sizeof *prime);
    if (!prime) {
        perror("malloc");
        exit(1);
    }
#pragma omp parallel for schedule(dynamic, 64)
    for (u64 n = from; n < to; n++)
        prime[n - from] = is_prime(n);

    for (u64 n = from; n < to; n++) {
        if (!prime[n - from])
            continue;
        count++;
        if (previous)
            printf("%5d  %llu  +%llu\n", count, n, n - previous);
        else
            printf("%5d  %llu\n", count, n);
        previous = n;
    }
    free(prime);
    return count;
}

int main(int argc, char **argv)
{
    u64 from = 100000000000ULL, span = 100000;

    if (argc > 1 && strcmp(argv[1], "train") == 0) {
        from = 20000000000ULL;
        span = 21000;
    }

    printf("primes in [%llu, %llu)\n", from, from + span);
    int count = list_primes(from, from + span);
    printf("%d primes\n", count);
    return 0;
}
