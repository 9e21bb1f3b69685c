/* Applies a series of sparks to the cells of a fuel bed. Each spark burns
   from its cell's current state; now and then a cell is hit again. */
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct cell {
    double temperature, fuel;
    int hits;
};

static int substeps;

static struct cell burn(struct cell c, double energy)
{
    double dt = 2.0 / substeps;
    c.temperature += energy;
    for (int s = 0; s < substeps; s++) {
        double rate = 40 * c.fuel * exp(-3000 / c.temperature);
        c.fuel -= rate * dt;
        c.temperature += (600 * rate - 0.8 * (c.temperature - 290)) * dt;
    }
    c.hits++;
    return c;
}

static void apply_sparks(struct cell *cells, int ncells, const int *where, const double *energy, int n)
{
    enum { BATCH = 256 };
    for (int base = 0; base < n; base += BATCH) {
        int end = base + BATCH < n ? base + BATCH : n;
        struct cell result[BATCH];
#pragma omp parallel for schedule(dynamic, 4)
        for (int i = base; i < end; i++) {
            assert(where[i] >= 0 && where[i] < ncells);
            result[i - base] = burn(cells[where[i]], energy[i]);
        }
        /* Commit in order, redoing a spark whose cell was hit earlier in the batch. */
        for (int i = base; i < end; i++) {
            struct cell *c = &cells[where[i]];
            *c = result[i - base].hits == c->hits + 1 ? result[i - base] : burn(*c, energy[i]);
        }
    }
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    int ncells = train ? 50000 : 400000, nsparks = train ? 2800 : 22000;
    substeps = train ? 1600 : 2000;

    struct cell *cells = malloc(ncells * sizeof *cells);
    int *where = malloc(nsparks * sizeof *where);
    double *energy = malloc(nsparks * sizeof *energy);
    if (!cells || !where || !energy) {
        perror("malloc");
        exit(1);
    }
    for (int i = 0; i < ncells; i++)
        cells[i] = (struct cell){290, 0.5 + i % 50 / 100.0, 0};
    srand(train ? 45 : 451);
    for (int i = 0; i < nsparks; i++) {
        where[i] = i > 0 && rand() % 400 == 0 ? where[i - 1] : rand() % ncells;
        energy[i] = 50 + rand() % 3000 / 10.0;
    }

    apply_sparks(cells, ncells, where, energy, nsparks);

    double heat = 0, fuel = 0;
    int repeated = 0;
    unsigned long checksum = 0;
    for (int i = 0; i < ncells; i++) {
        heat += cells[i].temperature - 290;
        fuel += cells[i].fuel;
        repeated += cells[i].hits > 1;
        checksum = checksum * 1000003 + (unsigned long)(cells[i].temperature * 1e12);
    }
    printf("%d sparks, %d cells hit more than once\n", nsparks, repeated);
    printf("heat %.17g, fuel %.17g, checksum %016lx\n", heat, fuel, checksum);
    free(cells);
    free(where);
    free(energy);
    return 0;
}
