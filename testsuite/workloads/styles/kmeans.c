/* Clusters points by Lloyd's method, with everything in globals. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIMS 16
#define K 48

int npoints;
double (*points)[DIMS];
double centres[K][DIMS];
int *label;
long members[K], moved;

double distance2(const double *a, const double *b)
{
    double d = 0;
    for (int k = 0; k < DIMS; k++)
        d += (a[k] - b[k]) * (a[k] - b[k]);
    return d;
}

int nearest(const double *p, double *how_far)
{
    int best = -1;
    *how_far = DBL_MAX;
    for (int c = 0; c < K; c++) {
        double d = distance2(p, centres[c]);
        if (d < *how_far) {
            *how_far = d;
            best = c;
        }
    }
    return best;
}

double assign(void)
{
    double inertia = 0, d;
    memset(members, 0, sizeof members);
    for (int i = npoints - 1; i >= 0; i--) {
        int c = nearest(points[i], &d);
        if (c != label[i])
            moved++;
        label[i] = c;
        members[c]++;
        inertia += d;
    }
    return inertia;
}

void recentre(void)
{
    memset(centres, 0, sizeof centres);
    for (int i = 0; i < npoints; i++)
        for (int k = 0; k < DIMS; k++)
            centres[label[i]][k] += points[i][k] / members[label[i]];
}

int main(int argc, char **argv)
{
    npoints = argc > 1 && strcmp(argv[1], "train") == 0 ? 10000 : 120000;
    points = malloc(npoints * sizeof *points);
    label = calloc(npoints, sizeof *label);
    if (!points || !label)
        return 1;
    for (int i = 0; i < npoints; i++)
        for (int k = 0; k < DIMS; k++)
            points[i][k] = rand() % 1000 / 10.0;
    memcpy(centres, points, sizeof centres);
    for (int round = 0; round < 20; round++) {
        double inertia = assign();
        recentre();
        printf("%2d %.17g %ld\n", round, inertia, moved);
    }
    return 0;
}
