/* Gives each radio mast the lowest channel that no mast within earshot has: a greedy colouring of a graph
   whose edges are worked out as they are needed. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = 256, UNASSIGNED = 0 };

struct mast {
    double x, y, power;
};

static bool interfere(const struct mast *a, const struct mast *b)
{
    double distance = sqrt((a->x - b->x) * (a->x - b->x) + (a->y - b->y) * (a->y - b->y));
    return (a->power + b->power) / (1 + distance) > 0.1;
}

static void assign_channels(const struct mast *masts, int count, int *channel)
{
    enum { BATCH = 64 };
    static bool taken[BATCH][CHANNELS];
    for (int base = 0; base < count; base += BATCH) {
        int end = base + BATCH < count ? base + BATCH : count;
        memset(taken, 0, sizeof taken);
#pragma omp parallel for schedule(dynamic)
        for (int v = base; v < end; v++)
            for (int u = 0; u < count; u++)
                if (u != v && interfere(&masts[u], &masts[v]))
                    taken[v - base][channel[u]] = true;
        /* Only masts of the same batch are left to consider. */
        for (int v = base; v < end; v++) {
            for (int u = base; u < v; u++)
                if (interfere(&masts[u], &masts[v]))
                    taken[v - base][channel[u]] = true;
            int lowest = UNASSIGNED + 1;
            while (lowest < CHANNELS - 1 && taken[v - base][lowest])
                lowest++;
            channel[v] = lowest;
        }
    }
}

static double uniform(unsigned *seed)
{
    *seed = *seed * 1664525U + 1013904223U;
    return (*seed >> 8) / 16777216.0;
}

int main(int argc, char **argv)
{
    bool train = argc > 1 && strcmp(argv[1], "train") == 0;
    int count = train ? 5000 : 17000;
    unsigned seed = train ? 5 : 1879;
    struct mast *masts = malloc(count * sizeof *masts);
    int *channel = calloc(count, sizeof *channel);
    if (!masts || !channel) {
        perror("malloc");
        exit(1);
    }
    for (int i = 0; i < count; i++) {
        masts[i].x = 1000 * uniform(&seed);
        masts[i].y = 1000 * uniform(&seed);
        masts[i].power = 0.5 + uniform(&seed);
    }

    assign_channels(masts, count, channel);

    int highest = 0;
    unsigned long checksum = 0;
    for (int i = 0; i < count; i++) {
        highest = channel[i] > highest ? channel[i] : highest;
        checksum = checksum * 1000003 + channel[i];
    }
    printf("%d masts, %d channels, checksum %016lx\n", count, highest, checksum);
    free(masts);
    free(channel);
    return 0;
}
