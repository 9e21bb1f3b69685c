/* Integrates the power of a damped multi-harmonic waveform with the
   midpoint rule and prints the result to the last bit. */
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct waveform {
    int harmonics;
    double *amplitude;
    double frequency, damping;
};

static double power_at(const struct waveform *w, double t)
{
    double v = 0;
    for (int k = 1; k <= w->harmonics; k++)
        v += w->amplitude[k - 1] * exp(-w->damping * k * t) * sin(k * w->frequency * t);
    return v * v;
}

static double energy(const struct waveform *w, double from, double to, long steps)
{
    assert(steps > 0 && to > from);
    double h = (to - from) / steps;
    double sum = 0;
    enum { BLOCK = 2048 };
#pragma omp parallel for ordered schedule(dynamic)
    for (long base = 0; base < steps; base += BLOCK) {
        double term[BLOCK];
        long end = base + BLOCK < steps ? base + BLOCK : steps;
        for (long i = base; i < end; i++)
            term[i - base] = power_at(w, from + (i + 0.5) * h);
#pragma omp ordered
        for (long i = base; i < end; i++)
            sum += term[i - base];
    }
    return sum * h;
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    long steps = train ? 600000 : 4000000;
    double duration = train ? 6.0 : 10.0;
    struct waveform w;

    w.harmonics = train ? 11 : 16;
    w.frequency = train ? 31.0 : 55.0;
    w.damping = 0.04;
    w.amplitude = malloc(w.harmonics * sizeof *w.amplitude);
    if (!w.amplitude) {
        perror("malloc");
        exit(1);
    }
    for (int k = 1; k <= w.harmonics; k++)
        w.amplitude[k - 1] = (k % 2 ? 1.0 : -0.4) / k;

    double e = energy(&w, 0, duration, steps);

    printf("%d harmonics, %ld steps\n", w.harmonics, steps);
    printf("energy %.17g (%a)\n", e, e);
    printf("rms    %.17g\n", sqrt(e / duration));
    free(w.amplitude);
    return 0;
}
