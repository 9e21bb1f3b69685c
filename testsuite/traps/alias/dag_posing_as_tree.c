/* One leaf hangs under both halves of the "tree": it is visited twice, from the left half first. */
#include <stdio.h>
#include <stdlib.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = (x + (x >> 31)) * 0xd1b54a32d192ed03UL + 7;
    return x;
}

struct node {
    u64 value;
    struct node *left, *right;
};

static struct node *build(int depth)
{
    if (depth == 0)
        return NULL;
    struct node *n = malloc(sizeof *n);
    n->value = depth;
    n->left = build(depth - 1);
    n->right = build(depth - 1);
    return n;
}

static void visit(struct node *n, u64 path)
{
    if (!n)
        return;
    n->value = mix(n->value + path, 800000);
#pragma omp task
    visit(n->left, 2 * path);
    visit(n->right, 2 * path + 1);
#pragma omp taskwait
}

static u64 fold(const struct node *n)
{
    return n ? n->value + 3 * fold(n->left) + 5 * fold(n->right) : 0;
}

int main(void)
{
    struct node *root = build(5);
    root->right->right->right->right = root->left->left->left->left->left = build(1);
#pragma omp parallel
#pragma omp master
    visit(root, 1);
    printf("%lx\n", fold(root));
    return 0;
}
