/* The start of every generated program, which defines ELEMENT first. Kernels get pointers to the middle
   of a buffer, so that any index within REACH of them is in bounds. All arithmetic wraps. */
#include <assert.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef uint64_t u64;
typedef ELEMENT elem;

enum { REACH = 1024, CELLS = 6 * REACH, SLOTS = 512, BINS = 16 };

struct node {
    struct node *next, *left, *right;
    long slot;
    elem value;
};

struct pair {
    u64 low, high;
};

struct job {
    elem *dst, *src;
    long n, stride;
    int *order;
    elem **rows;
    struct node *list;
};

static elem global_cells[CELLS], global_scratch[BINS];
static elem *heap_cells, *stack_cells;
static int slot_table[SLOTS];
static elem *row_table[SLOTS];
static struct node nodes[SLOTS];
static struct job global_job;
static u64 counter, state = 1, global_bins[BINS];
static jmp_buf escape;

/* Keeps a value from the optimiser, so that only a guard can know it. */
static long hidden(long value)
{
    volatile long copy = value;
    return copy;
}

static u64 work(u64 x)
{
    for (u64 rounds = 20 + x % 61; rounds > 0; rounds--)
        x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9UL + rounds;
    return x ^ x >> 32;
}

static u64 counted(u64 x)
{
    counter += x % 7;
    return work(x);
}

static u64 stateful(u64 x)
{
    state = state * 31 + x;
    return work(state);
}

static void *xmalloc(size_t size)
{
    void *memory = malloc(size);
    if (!memory)
        exit(99);
    return memory;
}

static void fill(elem *out, long n, u64 seed)
{
    for (long i = 0; i < n; i++)
        out[i] = (elem)work(seed + (u64)i);
}

static void map(elem *out, const elem *in, long n)
{
    for (long i = 0; i < n; i++)
        out[i] = (elem)work(in[i]);
}

static u64 digest(const elem *in, long n)
{
    u64 hash = 7;
    for (long i = 0; i < n; i++)
        hash = (hash ^ hash >> 31) * 0x94d049bb133111ebUL + in[i];
    return hash;
}

static void digest_into(u64 *out, const elem *in, long n)
{
    *out = work(digest(in, n));
}

static struct pair extremes(const elem *in, long n)
{
    struct pair found = {UINT64_MAX, 0};
    for (long i = 0; i < n; i++) {
        u64 v = work(in[i]);
        found.low = v < found.low ? v : found.low;
        found.high = v > found.high ? v : found.high;
    }
    return found;
}

static int compare(const void *a, const void *b)
{
    elem x = *(const elem *)a, y = *(const elem *)b;
    return (x > y) - (x < y);
}

static elem *copy_sorted(const elem *in, long n)
{
    elem *copy = xmalloc((size_t)(n + 1) * sizeof *copy);
    memcpy(copy, in, (size_t)n * sizeof *copy);
    qsort(copy, (size_t)n, sizeof *copy, compare);
    return copy;
}

/* Gives each slot its own index, row and node, in a scattered order. The nodes are a list and a tree. */
static void arrange(elem *base, long n, long step, long width)
{
    for (long i = 0; i < SLOTS; i++) {
        slot_table[i] = (int)(i * step % SLOTS);
        row_table[i] = base + (i * step % 128 - 64) * width;
        nodes[i].slot = slot_table[i];
        nodes[i].next = i + 1 < n ? &nodes[i + 1] : NULL;
        nodes[i].left = 2 * i + 1 < n ? &nodes[2 * i + 1] : NULL;
        nodes[i].right = 2 * i + 2 < n ? &nodes[2 * i + 2] : NULL;
    }
}

static void show_memory(void)
{
    u64 rest = counter * 3 + state;
    for (int i = 0; i < SLOTS; i++)
        rest = rest * 131 + nodes[i].value + global_bins[i % BINS] + global_scratch[i % BINS];
    printf("memory %lx %lx %lx %lx\n", digest(global_cells, CELLS), digest(heap_cells, CELLS),
           digest(stack_cells, CELLS), rest);
}

/* Only abort() raises the signal, so the handler may use stdio. */
static void on_abort(int number)
{
    show_memory();
    fflush(stdout);
    _exit(number);
}
