/* The start of every generated program, which defines ELEMENT first. Kernels get pointers to the middle
   of a buffer, so that any index within REACH of them is in bounds. All arithmetic wraps. */
#include <assert.h>
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* <math.h> alone would take a fifth of the time to compile a program. */
double fmax(double, double), log(double), sin(double), sqrt(double);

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

struct record {
    u64 whole;
    uint16_t half;
    unsigned low_bits : 5, high_bits : 9;
    uint8_t bytes[3];
    union {
        uint32_t word;
        uint16_t parts[2];
    } either;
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
static struct record records[SLOTS], global_record;
static elem *kept[SLOTS];
static double total;
static FILE *input;
static jmp_buf escape;

/* For what is the same in every program, and not worth the compiler's time. */
#define HOUSEKEEPING static __attribute__((no_parallelise, noinline, optimize("O0")))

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

static struct record make_record(u64 x)
{
    return (struct record){.whole = work(x), .high_bits = x % 512, .either.word = (uint32_t)x};
}

static void copy_bytes(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((char *)to)[i] = ((const char *)from)[i];
}

HOUSEKEEPING void start_memory(u64 x)
{
    input = fopen("input", "w+");
    for (int i = 0; i < CELLS; i++) {
        x = x * 6364136223846793005UL + 1442695040888963407UL;
        global_cells[i] = (elem)(x >> 20);
        heap_cells[i] = (elem)(x >> 30);
        stack_cells[i] = (elem)(x >> 40);
        nodes[i % SLOTS].value = (elem)(x >> 45);
        if (i < 150)
            fprintf(input, "%lu\n", x >> 50);
    }
    rewind(input);
    errno = 0;
}

/* Gives each slot its own index, row and node, in a scattered order. The nodes are a list and a tree. */
HOUSEKEEPING void arrange(elem *base, long n, long step, long width)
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

HOUSEKEEPING void show_memory(void)
{
    u64 cells = 0, rest = counter * 3 + state + (u64)errno;
    for (int i = 0; i < CELLS; i++)
        cells = ((cells * 131 + global_cells[i]) * 131 + heap_cells[i]) * 131 + stack_cells[i];
    for (int i = 0; i < SLOTS; i++) {
        const struct record *r = i + 1 < SLOTS ? &records[i] : &global_record;
        rest = rest * 131 + nodes[i].value + global_bins[i % BINS] + global_scratch[i % BINS];
        rest = rest * 131 + r->whole + r->half + r->low_bits + r->high_bits + r->bytes[1] + r->either.word;
        rest = rest * 131 + (kept[i] ? kept[i][i % 4] : 1);
    }
    printf("memory %lx %lx %a %ld\n", cells, rest, total, ftell(input));
    errno = 0;
}

/* Only abort() raises the signal, so the handler may use stdio. */
static void on_abort(int number)
{
    show_memory();
    fflush(stdout);
    _exit(number);
}
