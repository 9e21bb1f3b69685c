/* Summarises a series of sensor readings: moments, quartiles,
   autocorrelation, and the strongest of a few candidate cycles. */
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TWO_PI 6.283185307179586

typedef struct {
    double mean, variance, skewness, kurtosis, geomean;
} Moments;
typedef struct {
    int period;
    double power, total;
} Cycle;

static Moments moments(const double *x, size_t n)
{
    double sum = 0, logs = 0, m2 = 0, m3 = 0, m4 = 0;
    for (size_t i = 0; i < n; i++) {
        sum += x[i];
        logs += log(x[i]);
    }
    double mean = sum / n;
    for (size_t i = 0; i < n; i++) {
        m2 += pow(x[i] - mean, 2);
        m3 += pow(x[i] - mean, 3);
        m4 += pow(x[i] - mean, 4);
    }
    double var = m2 / n;
    return (Moments){mean, var, m3 / n / pow(var, 1.5), m4 / n / (var * var), exp(logs / n)};
}

static int cmp_double(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static void quartiles(const double *x, size_t n, double *q1, double *median, double *q3)
{
    double *copy = malloc(n * sizeof *copy);
    if (!copy) {
        perror("malloc");
        exit(1);
    }
    memcpy(copy, x, n * sizeof *copy);
    qsort(copy, n, sizeof *copy, cmp_double);
    *q1 = copy[n / 4];
    *median = copy[n / 2];
    *q3 = copy[3 * n / 4];
    free(copy);
}

static double autocorrelation_time(const double *x, size_t n, const Moments *m, int max_lag)
{
    assert((size_t)max_lag < n);
    double tau = 1;
    for (int lag = 1; lag <= max_lag; lag++) {
        double c = 0;
        for (size_t i = lag; i < n; i++)
            c += (x[i] - m->mean) * (x[i - lag] - m->mean);
        tau += 2 * c / ((n - lag) * m->variance);
    }
    return tau;
}

static Cycle strongest_cycle(const double *x, size_t n, int step, int count)
{
    Cycle best = {0, 0, 0};
    for (int k = 1; k <= count; k++) {
        double w = TWO_PI / (k * step), re = 0, im = 0;
        for (size_t i = 0; i < n; i++) {
            re += x[i] * cos(w * i);
            im += x[i] * sin(w * i);
        }
        double power = (re * re + im * im) / n;
        best.total += power;
        if (power > best.power) {
            best.power = power;
            best.period = k * step;
        }
    }
    return best;
}

int main(int argc, char **argv)
{
    int train = argc > 1 && !strcmp(argv[1], "train");
    size_t n = train ? 240000 : 2160000;
    unsigned seed = train ? 5 : 2024;
    double *x = malloc(n * sizeof *x), drift = 0;
    if (!x) {
        perror("malloc");
        exit(1);
    }
    for (size_t i = 0; i < n; i++) {
        seed = seed * 1664525u + 1013904223u;
        drift = 0.9 * drift + (seed >> 8) / 16777216.0 - 0.5;
        x[i] = 20 + drift + (i % 24 < 9 ? 1.5 : 0);
    }

    double q1, median, q3, tau;
    int max_lag = train ? 180 : 200;
    Moments m;
    Cycle cycle;
#pragma omp parallel sections
    {
#pragma omp section
        {
            m = moments(x, n);
            tau = autocorrelation_time(x, n, &m, max_lag);
        }
#pragma omp section
        quartiles(x, n, &q1, &median, &q3);
#pragma omp section
        cycle = strongest_cycle(x, n, 6, 5);
    }
    double sd = sqrt(m.variance), iqr = q3 - q1, effective = n / tau;

    printf("n %zu mean %.17g sd %.17g geomean %.17g\n", n, m.mean, sd, m.geomean);
    printf("skewness %.17g kurtosis %.17g\n", m.skewness, m.kurtosis);
    printf("median %.17g iqr %.17g\n", median, iqr);
    printf("autocorrelation time %.17g (%.0f effective samples)\n", tau, effective);
    printf("cycle %d power %.17g of %.17g\n", cycle.period, cycle.power, cycle.total);
    free(x);
    return 0;
}
