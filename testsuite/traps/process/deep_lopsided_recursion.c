/* The tree is 60000 levels deep on one side; the walk must still fit the default 8 MB stack. */
#include <stdio.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = (x + (x >> 31)) * 0xd1b54a32d192ed03UL + 7;
    return x;
}

enum { DEPTH = 60000 };
struct node {
    struct node *left, *right;
    u64 value;
};
static struct node spine[DEPTH], leaf[DEPTH];

static u64 total(const struct node *n)
{
    u64 a, b;
    if (!n)
        return 0;
#pragma omp task shared(a)
    a = total(n->left);
    b = total(n->right);
#pragma omp taskwait
    return mix(a + 3 * b + n->value, 200);
}

int main(void)
{
    u64 sum;
    for (int i = 0; i < DEPTH; i++) {
        leaf[i].value = i;
        spine[i] = (struct node){i + 1 < DEPTH ? &spine[i + 1] : NULL, &leaf[i], 1};
    }
#pragma omp parallel
#pragma omp master
    sum = total(spine);
    printf("%lx\n", sum);
    return 0;
}
