/* Estimates how often a driven pendulum goes over the top: each trial draws
   its parameters with rand() and then integrates the motion. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PI 3.141592653589793

struct params {
    double angle, friction, drive, frequency;
};
struct outcome {
    double energy;
    int flipped;
};

static double draw(double lo, double hi)
{
    return lo + (hi - lo) * rand() / RAND_MAX;
}

static struct outcome simulate(const struct params *p, int steps, double dt)
{
    struct outcome o = {0, 0};
    double angle = p->angle, speed = 0;
    for (int s = 0; s < steps; s++) {
        double torque = p->drive * cos(p->frequency * s * dt) - sin(angle) - p->friction * speed;
        speed += torque * dt;
        angle += speed * dt;
        if (fabs(angle) > PI)
            o.flipped = 1;
    }
    o.energy = 0.5 * speed * speed + 1 - cos(angle);
    return o;
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    int trials = train ? 1200 : 8000, steps = train ? 3000 : 4500;
    double sum = 0, sum_squares = 0;
    int flips = 0;

    srand(train ? 49 : 1949);
    for (int t = 0; t < trials; t++) {
        struct params p;
        p.angle = draw(-1.5, 1.5);
        p.friction = draw(0.05, 0.5);
        p.drive = draw(0.2, 1.3);
        p.frequency = draw(0.4, 1.2);

        struct outcome o = simulate(&p, steps, 0.01);

        sum += o.energy;
        sum_squares += o.energy * o.energy;
        flips += o.flipped;
        if ((t + 1) % 1000 == 0)
            printf("after %5d trials: %.4f flipped\n", t + 1, (double)flips / (t + 1));
    }

    double mean = sum / trials;
    printf("%d of %d flipped\n", flips, trials);
    printf("energy mean %.17g, variance %.17g\n", mean, sum_squares / trials - mean * mean);
    printf("next draw %d\n", rand());
    return 0;
}
