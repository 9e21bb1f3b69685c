/* Does three unrelated jobs in turn, each of which returns an error code that is checked at once. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct report {
    long primes;
    double median, orbit;
};

static int count_primes(long limit, long *count)
{
    char *composite = calloc(limit + 1, 1);
    if (!composite)
        return -1;
    *count = 0;
    for (long p = 2; p <= limit; p++) {
        if (composite[p])
            continue;
        ++*count;
        for (long m = p * p; m <= limit; m += p)
            composite[m] = 1;
    }
    free(composite);
    return 0;
}

static void sift(double *v, long root, long n)
{
    for (long child; (child = 2 * root + 1) < n; root = child) {
        child += child + 1 < n && v[child] < v[child + 1];
        if (v[root] >= v[child])
            return;
        double t = v[root];
        v[root] = v[child];
        v[child] = t;
    }
}

static int heap_median(double *v, long n, double *median)
{
    if (n < 1)
        return -1;
    for (long i = n / 2; i-- > 0;)
        sift(v, i, n);
    for (long last = n - 1; last > 0; last--) {
        double t = v[0];
        v[0] = v[last];
        v[last] = t;
        sift(v, 0, last);
    }
    *median = v[n / 2];
    return 0;
}

static double follow_orbit(double x, long steps)
{
    while (steps--)
        x = sin(3.7 * x) + 0.1;
    return x;
}

int main(int argc, char **argv)
{
    long scale = argc > 1 && strcmp(argv[1], "train") == 0 ? 1 : 10, n = 250000 * scale;
    double *samples = malloc(n * sizeof *samples);
    struct report r;
    if (!samples)
        return 1;
    for (long i = 0; i < n; i++)
        samples[i] = rand();
    puts("working");
    if (count_primes(4000000 * scale, &r.primes) != 0) {
        fputs("out of memory\n", stderr);
        return 1;
    }
    printf("%ld primes\n", r.primes);
    if (heap_median(samples, n, &r.median) != 0)
        return 1;
    r.orbit = follow_orbit(0.3, 1000000 * scale);
    printf("median %.0f, orbit %.17g\n", r.median, r.orbit);
    free(samples);
    return 0;
}
