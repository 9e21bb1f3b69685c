/* Removes spikes from a signal with a sliding median filter, sorting each
   window in one reusable work buffer. */
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void insertion_sort(float *a, int n)
{
    for (int i = 1; i < n; i++) {
        float v = a[i];
        int j = i;
        while (j > 0 && a[j - 1] > v) {
            a[j] = a[j - 1];
            j--;
        }
        a[j] = v;
    }
}

static long clamp(long i, long lo, long hi)
{
    return i < lo ? lo : i > hi ? hi : i;
}

static void median_filter(const float *in, float *out, long n, int width)
{
    assert(width % 2 == 1);
    float *window = malloc(width * sizeof *window);
    if (!window) {
        perror("malloc");
        exit(1);
    }

    for (long i = 0; i < n; i++) {
        for (int k = 0; k < width; k++)
            window[k] = in[clamp(i + k - width / 2, 0, n - 1)];
        insertion_sort(window, width);
        out[i] = window[width / 2];
    }
    free(window);
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    long n = train ? 60000 : 400000;
    int width = train ? 75 : 101;
    unsigned seed = train ? 21 : 777;

    float *signal = malloc(n * sizeof *signal);
    float *clean = malloc(n * sizeof *clean);
    if (!signal || !clean) {
        perror("malloc");
        exit(1);
    }
    for (long i = 0; i < n; i++) {
        seed = seed * 1664525u + 1013904223u;
        signal[i] = (float)(sin(i * 0.002) + (seed >> 16) / 65536.0 - 0.5);
        if ((seed >> 8) % 61 == 0)
            signal[i] += 25;
    }

    median_filter(signal, clean, n, width);

    double removed = 0;
    unsigned long checksum = 0;
    for (long i = 0; i < n; i++) {
        removed += fabs(signal[i] - clean[i]);
        checksum = checksum * 127 + (unsigned long)(long)(clean[i] * 1e7);
    }
    printf("%ld samples, window %d\n", n, width);
    printf("removed %.17g, checksum %016lx\n", removed, checksum);
    free(signal);
    free(clean);
    return 0;
}
