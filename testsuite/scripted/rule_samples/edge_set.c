/* A graph whose edges are lists of heap nodes: removing an edge and adding it again changes the bytes. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { VERTICES = 48 };

struct edge {
    struct edge *next;
    int to;
};

struct graph {
    struct edge *edges[VERTICES];
    short labels[VERTICES];
};

static bool has_edge(const struct graph *graph, int from, int to)
{
    const struct edge *edge = graph->edges[from];
    while (edge && edge->to != to)
        edge = edge->next;
    return edge != NULL;
}

static void add_edge(struct graph *graph, int from, int to)
{
    if (has_edge(graph, from, to))
        return;
    struct edge *added = malloc(sizeof *added);
    if (!added)
        abort();
    *added = (struct edge){graph->edges[from], to};
    graph->edges[from] = added;
}

static void remove_edge(struct graph *graph, int from, int to)
{
    for (struct edge **link = &graph->edges[from]; *link; link = &(*link)->next) {
        struct edge *edge = *link;
        if (edge->to == to) {
            *link = edge->next;
            free(edge);
            return;
        }
    }
}

static short label_of(const struct graph *graph, int vertex)
{
    return graph->labels[vertex];
}

static void set_label(struct graph *graph, int vertex, short label)
{
    graph->labels[vertex] = label;
}

static int count_reachable(const struct graph *graph, int start)
{
    int queue[VERTICES] = {start}, count = 1;
    bool seen[VERTICES] = {false};
    seen[start] = true;
    for (int done = 0; done < count; done++)
        for (int to = 0; to < VERTICES; to++)
            if (!seen[to] && has_edge(graph, queue[done], to))
                seen[queue[count++] = to] = true;
    return count;
}

/* Every iteration restores what it changed. */
long survey(struct graph *graph)
{
    long total = 0;
    for (int from = 0; from < VERTICES; from++) {
        int to = (from + 1) % VERTICES;
        remove_edge(graph, from, to);
        total += (long)from * count_reachable(graph, from);
        add_edge(graph, from, to);
    }
    return total;
}

/* Many iterations change what later ones read, and one leaves the loop. */
void prune(struct graph *graph)
{
    for (int i = 0; i < VERTICES * VERTICES; i++) {
        int from = i * 7 % VERTICES, to = i / VERTICES;
        if (!has_edge(graph, from, to))
            continue;
        remove_edge(graph, from, to);
        int reached = count_reachable(graph, from);
        if (reached < VERTICES)
            add_edge(graph, from, to);
        set_label(graph, to, (short)(label_of(graph, from) - reached));
        printf("%d %d %d\n", from, to, label_of(graph, to));
        if (to == VERTICES - 3 && reached == VERTICES)
            break;
    }
}

/* Each iteration has a graph of its own, which is gone by the commit. */
long local_graphs(void)
{
    long total = 0;
    for (int i = 0; i < VERTICES; i++) {
        struct graph own = {{NULL}, {0}};
        add_edge(&own, 0, i);
        total += count_reachable(&own, 0);
        remove_edge(&own, 0, i);
    }
    return total;
}

int main(void)
{
    static struct graph graph;
    for (int from = 0; from < VERTICES; from++) {
        add_edge(&graph, from, (from + 1) % VERTICES);
        if (from % 3)
            add_edge(&graph, from, from * from % VERTICES);
    }
    printf("%ld\n", survey(&graph));
    prune(&graph);
    for (int from = 0; from < VERTICES; from++)
        for (int to = 0; to < VERTICES; to++)
            if (has_edge(&graph, from, to))
                printf("%d>%d:%d ", from, to, label_of(&graph, from));
    printf("\n%ld\n", local_graphs());
    return 0;
}
