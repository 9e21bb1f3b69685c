/* Two distinct jobs, each with its own data, point at one tally, which must be folded in call order. */
#include <stdio.h>
#include <stdlib.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = (x ^ (x >> 29)) * 0x9e3779b97f4a7c15UL + 1;
    return x;
}

struct job {
    u64 seed, result;
    long rounds;
    u64 *tally;
};

static struct job *make_job(u64 seed, long rounds, const struct job *like)
{
    struct job *j = malloc(sizeof *j);
    *j = (struct job){seed, 0, rounds, like ? like->tally : calloc(1, sizeof(u64))};
    return j;
}

static void run(struct job *j)
{
    j->result = mix(j->seed, j->rounds);
    *j->tally = *j->tally * 33 + j->result;
}

int main(void)
{
    struct job *a = make_job(1, 20000000, NULL);
    struct job *b = make_job(2, 6000000, a);
#pragma omp parallel
#pragma omp master
    {
#pragma omp task
        run(a);
        run(b);
    }
    printf("%lx %lx %lx\n", a->result, b->result, *b->tally);
    return 0;
}
