/* Siblings that build, fold and fill; and a pair whose ranges overlap at some levels, which must wait.
 * parallel: grow_tree fold_tree fill_range */
#include "../mix.h"

#include <stdlib.h>

struct tree {
    struct tree *left, *right;
    u64 value;
};

static struct tree *grow(int depth, u64 seed)
{
    if (depth == 0)
        return NULL;
    struct tree *node = malloc(sizeof *node);
    if (!node)
        abort();
    node->value = mix(seed, 100);
    node->left = grow(depth - 1, 2 * seed);
    node->right = grow(depth - 1, 2 * seed + 1);
    return node;
}

static u64 fold(const struct tree *node)
{
    return node ? mix(node->value, 100) + 3 * fold(node->left) + 5 * fold(node->right) : 0;
}

static void fill(u64 *cells, long low, long high)
{
    if (high - low < 4) {
        for (long i = low; i < high; i++)
            cells[i] = mix(cells[i] + low, 300);
        return;
    }
    long middle = low + (high - low) / 2;
    fill(cells, low, middle + 1);
    fill(cells, middle + (middle & 1), high);
}

__attribute__((noinline)) struct tree *grow_tree(int depth)
{
    return grow(depth, 1);
}

__attribute__((noinline)) u64 fold_tree(const struct tree *root)
{
    return fold(root);
}

__attribute__((noinline)) void fill_range(u64 *cells, long count)
{
    fill(cells, 0, count);
}

int main(void)
{
    static u64 cells[1002];
    static struct tree *root;
    root = grow_tree(10);
    fill_range(cells, 1002);
    printf("%lx %lx\n", fold_tree(root), digest(cells, 1002));
    return 0;
}
