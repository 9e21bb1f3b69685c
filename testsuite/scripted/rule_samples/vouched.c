/* Loops whose iterations are apart for reasons that only their author knows. */
#include <stdio.h>

enum { COUNT = 400, WIDTH = 256 };
typedef unsigned long word;
typedef struct {
    long count;
    word *cells;
} table;

static word stir(word v)
{
    for (int i = 0; i < 20; i++)
        v = (v ^ v >> 29) * 0x9e3779b97f4a7c15;
    return v;
}

/* Reads from anywhere in the first rows, and writes a later one that no guard can name. */
static void extend_row(const table *rows, long row)
{
    long place = row;
    while (place % 2)
        place = place + COUNT - 1;
    word *own = rows->cells + (COUNT + place) * WIDTH, last = (word)row;
    for (word *at = own; at < own + WIDTH; at++)
        *at = last = stir(last + rows->cells[last % ((word)rows->count * WIDTH)]);
}

/* Each step needs the one before, and GCC inlines it. */
static inline __attribute__((always_inline)) void chain(word *cells, const int *links)
{
    for (int i = 1; i < COUNT; i++)
        cells[links[i]] = stir(stir(cells[links[i - 1]]));
}

__attribute__((noipa)) static void extend(const table *rows, const int *links)
{
    for (long row = 0; row < rows->count; row++)
        extend_row(rows, row);
    chain(rows->cells, links);
}

__attribute__((noipa)) static void shift(word *cells, int count)
{
    for (int i = 1; i < count; i++)
        cells[i] = stir(stir(cells[i - 1]));
}

/* The block is filled from its end, and its first word is never written. */
__attribute__((noipa)) static void look_around(word *results, word *work, int width)
{
    for (int i = 0; i < COUNT; i++) {
        word v = (word)i + work[0];
        for (int j = width; j > 0; j--)
            work[j] = v = stir(v);
        for (int j = 0; j < width; j++)
            v = stir(v + work[1 + v % (word)width]);
        results[i] = v;
    }
}

int main(void)
{
    static int links[COUNT];
    static word cells[3 * COUNT * WIDTH], work[WIDTH + 1] = {7};
    for (int i = 0; i < COUNT * WIDTH; i++)
        cells[i] = (word)(links[i % COUNT] = i % COUNT * 7 % COUNT);
    extend(&(table){COUNT, cells}, links);
    shift(cells + COUNT, COUNT);
    look_around(cells + 2 * COUNT, work, WIDTH);
    word sum = 0;
    for (int i = 0; i < 3 * COUNT * WIDTH; i++)
        sum = sum * 31 + cells[i];
    printf("%lx\n", sum);
    return 0;
}
