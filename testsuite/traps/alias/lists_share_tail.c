/* Two lists with different heads share their last nodes, which must be visited by the first walk first. */
#include <stdio.h>
#include <stdlib.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = (x ^ (x >> 29)) * 0x9e3779b97f4a7c15UL + 1;
    return x;
}

struct node {
    u64 value;
    struct node *next;
};

static struct node *prepend(int count, struct node *rest)
{
    while (count-- > 0) {
        struct node *n = malloc(sizeof *n);
        *n = (struct node){count, rest};
        rest = n;
    }
    return rest;
}

static void walk(struct node *n, u64 salt)
{
    for (; n; n = n->next)
        n->value = mix(n->value + salt, 500000);
}

int main(void)
{
    struct node *tail = prepend(3, NULL);
    struct node *a = prepend(36, tail), *b = prepend(10, tail);
#pragma omp parallel
#pragma omp master
    {
#pragma omp task
        walk(a, 100);
        walk(b, 200);
    }
    printf("%lx %lx\n", a->value, b->value);
    for (; tail; tail = tail->next)
        printf("%lx\n", tail->value);
    return 0;
}
