/* Builds two indexes over a table of sales: a search tree of totals per
   customer and a hash table of quantities per stock label. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct sale {
    unsigned customer;
    unsigned short product;
    unsigned char depot, qty;
};
struct tnode {
    unsigned customer;
    long total;
    struct tnode *left, *right;
};
struct entry {
    char label[16];
    long qty;
    struct entry *next;
};
struct table {
    size_t nbuckets, count;
    struct entry **bucket;
};

static void *xcalloc(size_t n, size_t size)
{
    void *p = calloc(n, size);
    if (!p) {
        perror("calloc");
        exit(1);
    }
    return p;
}

static unsigned long hash_string(const char *s)
{
    unsigned long h = 5381;
    while (*s)
        h = h * 131 + (unsigned char)*s++;
    return h;
}

static struct tnode *index_by_customer(const struct sale *sales, size_t n)
{
    struct tnode *root = NULL;
    for (size_t i = 0; i < n; i++) {
        struct tnode **link = &root;
        while (*link && (*link)->customer != sales[i].customer)
            link = sales[i].customer < (*link)->customer ? &(*link)->left : &(*link)->right;
        if (!*link) {
            *link = xcalloc(1, sizeof **link);
            (*link)->customer = sales[i].customer;
        }
        (*link)->total += sales[i].qty;
    }
    return root;
}

static struct table *index_by_label(const struct sale *sales, size_t n, size_t nbuckets)
{
    struct table *t = xcalloc(1, sizeof *t);
    t->nbuckets = nbuckets;
    t->bucket = xcalloc(nbuckets, sizeof *t->bucket);
    for (size_t i = 0; i < n; i++) {
        char label[16];
        snprintf(label, sizeof label, "P%05d/%d", sales[i].product, sales[i].depot);
        size_t b = hash_string(label) % nbuckets;
        struct entry *e = t->bucket[b];
        while (e && strcmp(e->label, label) != 0)
            e = e->next;
        if (!e) {
            e = xcalloc(1, sizeof *e);
            strcpy(e->label, label);
            e->next = t->bucket[b];
            t->bucket[b] = e;
            t->count++;
        }
        e->qty += sales[i].qty;
    }
    return t;
}

static unsigned long drain_tree(struct tnode *t, unsigned long sum)
{
    if (!t)
        return sum * 3;
    sum = drain_tree(t->left, sum) * 1000003 + t->customer * 7UL + t->total;
    sum = drain_tree(t->right, sum);
    free(t);
    return sum;
}

static unsigned long drain_table(struct table *t)
{
    unsigned long sum = 0;
    for (size_t b = 0; b < t->nbuckets; b++)
        for (struct entry *e = t->bucket[b], *next; e; e = next) {
            next = e->next;
            sum = sum * 1000003 + hash_string(e->label) + e->qty;
            free(e);
        }
    free(t->bucket);
    free(t);
    return sum;
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    size_t n = train ? 420000 : 3000000;
    unsigned customers = train ? 16000 : 40000, products = train ? 500 : 1800;
    unsigned long long seed = train ? 17 : 4711;

    struct sale *sales = xcalloc(n, sizeof *sales);
    for (size_t i = 0; i < n; i++) {
        seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
        sales[i].customer = (unsigned)(seed >> 44) % customers;
        sales[i].product = (unsigned)(seed >> 28 & 0xffff) % products;
        sales[i].depot = seed >> 24 & 15;
        sales[i].qty = 1 + (seed >> 20 & 15);
    }

    struct tnode *by_customer;
    struct table *by_label;
#pragma omp parallel sections
    {
#pragma omp section
        by_customer = index_by_customer(sales, n);
#pragma omp section
        by_label = index_by_label(sales, n, products * 8 + 1);
    }

    printf("%zu sales, %zu labels\n", n, by_label->count);
    printf("customer index %016lx\n", drain_tree(by_customer, 0));
    printf("label index    %016lx\n", drain_table(by_label));
    free(sales);
    return 0;
}
