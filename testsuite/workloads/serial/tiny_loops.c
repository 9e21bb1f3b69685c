/* Runs an adaptive filter over a stream of samples. The filter has between
   4 and 16 taps, and every sample adjusts the weights used for the next. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_TAPS 16

struct filter {
    int taps;
    double *weight, *history;
};

static double dot(const double *a, const double *b, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add_scaled(double *y, const double *x, double k, int n)
{
    for (int i = 0; i < n; i++)
        y[i] += k * x[i];
}

static double filter_sample(struct filter *f, double sample)
{
    assert(f->taps >= 4 && f->taps <= MAX_TAPS);
    double error = sample - dot(f->weight, f->history, f->taps);
    add_scaled(f->weight, f->history, 0.002 * error, f->taps);
    memmove(f->history + 1, f->history, (MAX_TAPS - 1) * sizeof *f->history);
    f->history[0] = sample;
    return error;
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    long samples = train ? 5000000 : 52000000;
    unsigned seed = train ? 60 : 1960;
    struct filter f = {4, calloc(MAX_TAPS, sizeof(double)), calloc(MAX_TAPS, sizeof(double))};
    if (!f.weight || !f.history) {
        perror("calloc");
        exit(1);
    }

    double signal = 0, squared_error = 0;
    for (long t = 0; t < samples; t++) {
        seed = seed * 1664525u + 1013904223u;
        if (t % 50 == 0)
            f.taps = 4 + (seed >> 20) % 13;
        signal = 0.8 * signal + (seed >> 8) / 16777216.0 - 0.5;
        double error = filter_sample(&f, signal);
        squared_error += error * error;
    }

    printf("%ld samples, mean squared error %.17g\n", samples, squared_error / samples);
    for (int i = 0; i < MAX_TAPS; i++)
        printf("w[%2d] = %.17g\n", i, f.weight[i]);
    free(f.weight);
    free(f.history);
    return 0;
}
