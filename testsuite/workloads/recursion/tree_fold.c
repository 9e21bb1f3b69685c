/* Finds by bisection the discount rate at which a tree of uncertain cash
   flows is worth its asking price, revaluing the whole tree each time. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node {
    double cash, years, p_up;
    struct node *up, *down;
};

static unsigned long long state;

static double uniform(void)
{
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (state >> 11) / 9007199254740992.0;
}

static struct node *grow(long size)
{
    if (size == 0)
        return NULL;
    struct node *t = malloc(sizeof *t);
    if (!t) {
        perror("malloc");
        exit(1);
    }
    t->cash = 100 * uniform();
    t->years = 0.25 + uniform();
    t->p_up = 0.3 + 0.4 * uniform();
    long up_size = (long)(size * (0.2 + 0.6 * uniform()));
    t->up = grow(up_size);
    t->down = grow(size - 1 - up_size);
    return t;
}

static void destroy(struct node *t)
{
    if (!t)
        return;
    destroy(t->up);
    destroy(t->down);
    free(t);
}

static double present_value(const struct node *t, double rate)
{
    if (!t)
        return 0;
    double up = present_value(t->up, rate);
    double down = present_value(t->down, rate);
    return (t->cash + t->p_up * up + (1 - t->p_up) * down) / pow(1 + rate, t->years);
}

static double implied_rate(const struct node *root, double price, double *residuals)
{
    double lo = 0, hi = 1;
    while (hi - lo > 1e-13) {
        double mid = (lo + hi) / 2;
        double value = present_value(root, mid);
        *residuals += fabs(value - price);
        if (value > price)
            lo = mid;
        else
            hi = mid;
    }
    return lo;
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    long size = train ? 40000 : 300000;
    int offers = train ? 3 : 4;
    state = train ? 12 : 1202;

    struct node *root = grow(size);
    double price = 500, residuals = 0;
    printf("%ld nodes\n", size);
    for (int i = 0; i < offers; i++) {
        double rate = implied_rate(root, price, &residuals);
        printf("price %.17g implies rate %.17g\n", price, rate);
        price *= 1 - rate / 2;
    }
    printf("sum of residuals %.17g\n", residuals);
    destroy(root);
    return 0;
}
