/* Histograms the distances between all pairs of atoms in a periodic box. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct atom {
    double x, y, z;
};

static double box;

static double wrap(double d)
{
    d = fabs(d);
    return d < box - d ? d : box - d;
}

static double distance(const struct atom *a, const struct atom *b)
{
    double dx = wrap(a->x - b->x), dy = wrap(a->y - b->y), dz = wrap(a->z - b->z);
    return sqrt(dx * dx + dy * dy + dz * dz);
}

static void pair_histogram(const struct atom *atoms, int n, long *hist, int nbins, double bin_width)
{
    for (int i = 0; i < n; i++) {
        for (int j = i + 1; j < n; j++) {
            int bin = (int)(distance(&atoms[i], &atoms[j]) / bin_width);
            if (bin >= nbins)
                bin = nbins - 1;
            hist[bin]++;
        }
    }
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    int n = train ? 5200 : 16500;
    int nbins = train ? 120 : 400;
    box = train ? 30.0 : 45.0;

    struct atom *atoms = malloc(n * sizeof *atoms);
    long *hist = calloc(nbins, sizeof *hist);
    if (!atoms || !hist) {
        perror("malloc");
        exit(1);
    }
    srand(train ? 2 : 602);
    for (int i = 0; i < n; i++) {
        atoms[i].x = box * rand() / RAND_MAX;
        atoms[i].y = box * rand() / RAND_MAX;
        atoms[i].z = box * rand() / RAND_MAX;
    }

    double bin_width = 0.8 * box / nbins;
    pair_histogram(atoms, n, hist, nbins, bin_width);

    long pairs = 0;
    for (int b = 0; b < nbins; b++) {
        printf("%8.3f %ld\n", b * bin_width, hist[b]);
        pairs += hist[b];
    }
    printf("%ld pairs\n", pairs);
    free(hist);
    free(atoms);
    return 0;
}
