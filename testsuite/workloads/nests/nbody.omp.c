/* Advances a star cluster under gravity by direct summation of all
   pairwise forces. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double pos[3], vel[3], acc[3];
    double mass;
} Body;

static double softening = 0.01;

static void compute_forces(Body *bodies, size_t n)
{
#pragma omp parallel for
    for (size_t i = 0; i < n; i++) {
        double ax = 0, ay = 0, az = 0;
        for (size_t j = 0; j < n; j++) {
            if (j == i)
                continue;
            double dx = bodies[j].pos[0] - bodies[i].pos[0];
            double dy = bodies[j].pos[1] - bodies[i].pos[1];
            double dz = bodies[j].pos[2] - bodies[i].pos[2];
            double r2 = dx * dx + dy * dy + dz * dz + softening * softening;
            double f = bodies[j].mass / (r2 * sqrt(r2));
            ax += f * dx;
            ay += f * dy;
            az += f * dz;
        }
        bodies[i].acc[0] = ax;
        bodies[i].acc[1] = ay;
        bodies[i].acc[2] = az;
    }
}

static void advance(Body *bodies, size_t n, double dt)
{
    for (size_t i = 0; i < n; i++) {
        for (int d = 0; d < 3; d++) {
            bodies[i].vel[d] += dt * bodies[i].acc[d];
            bodies[i].pos[d] += dt * bodies[i].vel[d];
        }
    }
}

static void report(const Body *bodies, size_t n, int step)
{
    double kinetic = 0, inertia = 0;
    for (const Body *b = bodies; b < bodies + n; b++) {
        for (int d = 0; d < 3; d++) {
            kinetic += 0.5 * b->mass * b->vel[d] * b->vel[d];
            inertia += b->mass * b->pos[d] * b->pos[d];
        }
    }
    printf("step %3d: kinetic %.17g inertia %.17g\n", step, kinetic, inertia);
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    size_t n = train ? 1100 : 2400;
    int steps = train ? 20 : 40;
    if (train)
        softening = 0.02;

    Body *bodies = calloc(n, sizeof *bodies);
    if (!bodies) {
        perror("calloc");
        exit(1);
    }
    srand(train ? 13 : 1609);
    for (size_t i = 0; i < n; i++) {
        for (int d = 0; d < 3; d++) {
            bodies[i].pos[d] = 2.0 * rand() / RAND_MAX - 1;
            bodies[i].vel[d] = 0.4 * rand() / RAND_MAX - 0.2;
        }
        bodies[i].mass = (0.5 + (double)rand() / RAND_MAX) / n;
    }

    for (int s = 1; s <= steps; s++) {
        compute_forces(bodies, n);
        advance(bodies, n, 0.005);
        if (s % 10 == 0 || s == steps)
            report(bodies, n, s);
    }
    free(bodies);
    return 0;
}
