/* Runs an image through one convolutional layer of a neural network, with a
   rectifier, and prints the sum of its outputs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct layer {
    int channels, side, window;
    const float *weights;
};

static void convolve(const struct layer *l, const float *in, float *out)
{
    int c = l->channels, n = l->side, w = l->window, m = n - w + 1;
    for (int to = 0; to < c; to++) {
        for (int y = 0; y < m; y++) {
            for (int x = 0; x < m; x++) {
                float sum = 0;
                for (int from = 0; from < c; from++)
                    for (int dy = 0; dy < w; dy++)
                        for (int dx = 0; dx < w; dx++)
                            sum += in[(from * n + y + dy) * n + x + dx] *
                                   l->weights[((to * c + from) * w + dy) * w + dx];
                out[(to * m + y) * m + x] = sum > 0 ? sum : 0;
            }
        }
    }
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    struct layer l = {train ? 6 : 32, train ? 40 : 200, train ? 3 : 5, NULL};
    size_t pixels = (size_t)l.channels * l.side * l.side;
    size_t given = pixels + (size_t)l.channels * l.channels * l.window * l.window;
    float *in = calloc(given + pixels, sizeof *in);
    if (!in)
        return 1;
    unsigned seed = 1;
    for (size_t i = 0; i < given; i++) {
        seed = seed * 1664525U + 1013904223U;
        in[i] = (float)(seed >> 8) / 8388608 - 1;
    }
    l.weights = in + pixels;
    convolve(&l, in, in + given);
    double total = 0;
    for (size_t i = 0; i < pixels; i++)
        total += in[given + i];
    printf("total %a\n", total);
    free(in);
    return 0;
}
