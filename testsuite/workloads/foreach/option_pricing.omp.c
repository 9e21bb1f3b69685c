/* Values a book of European options under a jump-diffusion model, with
   delta and vega by finite differences. */
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum kind { CALL, PUT };

struct option {
    enum kind kind;
    double spot, strike, years, vol;
    double price, delta, vega;
};

static struct {
    double rate, jump_rate, jump_vol;
    int terms;
} market;
static unsigned long long rng_state;

static double uniform(double lo, double hi)
{
    rng_state = rng_state * 2862933555777941757ULL + 3037000493ULL;
    return lo + (hi - lo) * (rng_state >> 11) / 9007199254740992.0;
}

static double norm_cdf(double x)
{
    return 0.5 * erfc(-x / sqrt(2.0));
}

static double black_scholes(enum kind kind, double s, double k, double t, double vol)
{
    assert(t > 0 && vol > 0);
    double d1 = (log(s / k) + (market.rate + vol * vol / 2) * t) / (vol * sqrt(t));
    double d2 = d1 - vol * sqrt(t);
    double discounted = k * exp(-market.rate * t);
    if (kind == CALL)
        return s * norm_cdf(d1) - discounted * norm_cdf(d2);
    return discounted * norm_cdf(-d2) - s * norm_cdf(-d1);
}

static double jump_price(const struct option *o, double spot, double vol)
{
    double expected = market.jump_rate * o->years;
    double weight = exp(-expected), price = 0;
    for (int jumps = 0; jumps < market.terms; jumps++) {
        double v = sqrt(vol * vol + jumps * market.jump_vol * market.jump_vol / o->years);
        price += weight * black_scholes(o->kind, spot, o->strike, o->years, v);
        weight *= expected / (jumps + 1);
    }
    return price;
}

static void value_book(struct option *book, size_t n)
{
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t i = 0; i < n; i++) {
        struct option *o = &book[i];
        o->price = jump_price(o, o->spot, o->vol);
        o->delta = (jump_price(o, o->spot + 0.01, o->vol) - o->price) / 0.01;
        o->vega = (jump_price(o, o->spot, o->vol + 0.001) - o->price) / 0.001;
    }
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    size_t n = train ? 45000 : 370000;
    rng_state = train ? 11 : 20011;
    market.rate = train ? 0.02 : 0.035;
    market.jump_rate = 1.5;
    market.jump_vol = 0.15;
    market.terms = train ? 16 : 20;

    struct option *book = calloc(n, sizeof *book);
    if (!book) {
        perror("calloc");
        exit(EXIT_FAILURE);
    }
    for (size_t i = 0; i < n; i++) {
        book[i].kind = uniform(0, 1) < 0.55 ? CALL : PUT;
        book[i].spot = uniform(20, 200);
        book[i].strike = book[i].spot * uniform(0.7, 1.3);
        book[i].years = uniform(0.05, 3);
        book[i].vol = uniform(0.1, 0.6);
    }

    value_book(book, n);

    double value = 0, delta = 0, vega = 0;
    for (size_t i = 0; i < n; i++) {
        double position = (double)(i % 19) - 8.5;
        value += position * book[i].price;
        delta += position * book[i].delta;
        vega += position * book[i].vega;
    }
    printf("%zu options\nvalue %.17g\ndelta %.17g\nvega  %.17g\n", n, value, delta, vega);
    free(book);
    return 0;
}
