/* Finds the minimum spanning tree of a sparse road network by reverse
   delete: drop each edge, longest first, and put it back if it was needed. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct edge {
    int u, v, length;
    bool present;
};
struct arc {
    int to, edge, next;
};
struct graph {
    int nvertices, nedges;
    struct edge *edges;
    struct arc *arcs;
    int *first_arc;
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

static int longest_first(const void *pa, const void *pb)
{
    const struct edge *a = pa, *b = pb;
    if (a->length != b->length)
        return b->length - a->length;
    return a->u != b->u ? a->u - b->u : a->v - b->v;
}

static void build_network(struct graph *g, int n, int extra)
{
    g->nvertices = n;
    g->nedges = n - 1 + extra;
    g->edges = xcalloc(g->nedges, sizeof *g->edges);
    g->arcs = xcalloc(2 * g->nedges + 1, sizeof *g->arcs);
    g->first_arc = xcalloc(n, sizeof *g->first_arc);
    for (int i = 0; i < g->nedges; i++) {
        int v = i < n - 1 ? i + 1 : 1 + rand() % (n - 1);
        int u = rand() % v;
        g->edges[i] = (struct edge){u, v, 1 + rand() % 100000, true};
    }
    qsort(g->edges, g->nedges, sizeof *g->edges, longest_first);
    for (int i = 0, a = 1; i < g->nedges; i++) {
        const struct edge *e = &g->edges[i];
        g->arcs[a] = (struct arc){e->v, i, g->first_arc[e->u]};
        g->first_arc[e->u] = a++;
        g->arcs[a] = (struct arc){e->u, i, g->first_arc[e->v]};
        g->first_arc[e->v] = a++;
    }
}

static bool has_path(const struct graph *g, int from, int to, int without)
{
    bool *seen = xcalloc(g->nvertices, sizeof *seen);
    int *queue = xcalloc(g->nvertices, sizeof *queue);
    int head = 0, tail = 0;
    queue[tail++] = from;
    seen[from] = true;
    while (head < tail && !seen[to]) {
        for (int a = g->first_arc[queue[head++]]; a; a = g->arcs[a].next) {
            const struct arc *arc = &g->arcs[a];
            if (arc->edge != without && g->edges[arc->edge].present && !seen[arc->to]) {
                seen[arc->to] = true;
                queue[tail++] = arc->to;
            }
        }
    }
    bool found = seen[to];
    free(queue);
    free(seen);
    return found;
}

static void reverse_delete(struct graph *g)
{
    enum { BATCH = 64 };
    for (int base = 0; base < g->nedges; base += BATCH) {
        int end = base + BATCH < g->nedges ? base + BATCH : g->nedges;
        bool spare[BATCH], changed = false;
#pragma omp parallel for schedule(dynamic)
        for (int i = base; i < end; i++)
            spare[i - base] = has_path(g, g->edges[i].u, g->edges[i].v, i);
        /* A needed edge stays needed; a spare one is retested after a deletion. */
        for (int i = base; i < end; i++) {
            struct edge *e = &g->edges[i];
            if (spare[i - base] && (!changed || has_path(g, e->u, e->v, i))) {
                e->present = false;
                changed = true;
            }
        }
    }
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    int n = train ? 2900 : 7400;
    struct graph g;

    srand(train ? 56 : 1956);
    build_network(&g, n, n / 50);
    reverse_delete(&g);

    long length = 0;
    int kept = 0;
    unsigned long checksum = 0;
    for (int i = 0; i < g.nedges; i++) {
        if (g.edges[i].present) {
            kept++;
            length += g.edges[i].length;
            checksum = checksum * 1000003 + i;
        }
    }
    printf("kept %d of %d edges, length %ld, checksum %016lx\n", kept, g.nedges, length, checksum);
    free(g.edges);
    free(g.arcs);
    free(g.first_arc);
    return 0;
}
