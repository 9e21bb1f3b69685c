/* A new node shares a cache line with one that its task has already read.
 * parallel: insert_all */
#include <stdio.h>
#include <stdlib.h>

struct node {
    unsigned key;
    long total;
    struct node *left, *right;
};

__attribute__((parallelise, noinline)) static struct node *insert_all(const unsigned *keys, size_t count)
{
    struct node *root = NULL;
    for (size_t i = 0; i < count; i++) {
        struct node **link = &root;
        while (*link && (*link)->key != keys[i])
            link = keys[i] < (*link)->key ? &(*link)->left : &(*link)->right;
        if (!*link) {
            *link = calloc(1, sizeof **link);
            (*link)->key = keys[i];
        }
        (*link)->total += (long)i;
    }
    return root;
}

static unsigned long digest(const struct node *tree)
{
    return tree ? (digest(tree->left) * 1000003 + tree->key + (unsigned long)tree->total) * 31 +
                      digest(tree->right)
                : 1;
}

int main(void)
{
    enum { COUNT = 60000 };
    static unsigned keys[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        keys[i] = (unsigned)rand() % 16000;
    printf("%lx\n", digest(insert_all(keys, COUNT)));
    return 0;
}
