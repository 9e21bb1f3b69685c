#include "footprint/pieces.h"

#include <stdlib.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, SHORT_LIST = 32 };

/* Of the pieces passed so far, the one that reaches furthest, and the furthest from another iteration. */
typedef struct {
    const fp_piece *best, *runner_up;
} frontier;

static bool reserve(fp_pieces *list, uint32_t count)
{
    if (count <= list->capacity)
        return true;
    uint32_t capacity = 2 * count + SHORT_LIST;
    fp_piece *grown = realloc(list->at, sizeof(fp_piece) * capacity);
    if (!grown)
        return false;
    list->at = grown;
    list->capacity = capacity;
    return true;
}

bool fp_pieces_add(fp_pieces *list, fp_piece piece)
{
    if (!reserve(list, list->count + 1))
        return false;
    list->at[list->count++] = piece;
    return true;
}

static int compare_pieces(const void *a, const void *b)
{
    int64_t x = ((const fp_piece *)a)->least;
    int64_t y = ((const fp_piece *)b)->least;
    return (x > y) - (x < y);
}

static unsigned digit_of(const fp_piece *piece, unsigned shift)
{
    return (((uint64_t)piece->least ^ (uint64_t)INT64_MIN) >> shift) % DIGITS;
}

static void sort_by_digit(fp_pieces *list, fp_pieces *scratch, unsigned shift)
{
    uint32_t starts[DIGITS + 1] = {0};
    for (uint32_t i = 0; i < list->count; i++)
        starts[digit_of(&list->at[i], shift) + 1]++;
    for (unsigned digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (uint32_t i = 0; i < list->count; i++)
        scratch->at[starts[digit_of(&list->at[i], shift)]++] = list->at[i];
    fp_pieces sorted = {scratch->at, list->count, scratch->capacity};
    *scratch = *list;
    *list = sorted;
}

/* A radix sort, since qsort would cost more than all the rest of an inspection. */
bool fp_pieces_sort(fp_pieces *list, fp_pieces *scratch)
{
    uint64_t differing = 0;
    bool sorted = true;
    for (uint32_t i = 1; i < list->count; i++) {
        differing |= (uint64_t)(list->at[i].least ^ list->at[0].least);
        sorted &= list->at[i - 1].least <= list->at[i].least;
    }
    if (sorted)
        return true;
    if (list->count <= SHORT_LIST) {
        qsort(list->at, list->count, sizeof(fp_piece), compare_pieces);
        return true;
    }
    if (!reserve(scratch, list->count))
        return false;
    for (unsigned shift = (unsigned)__builtin_ctzll(differing); shift < 64; shift += DIGIT_BITS)
        if ((differing >> shift) % DIGITS != 0)
            sort_by_digit(list, scratch, shift);
    return true;
}

static void pass(frontier *passed, const fp_piece *piece)
{
    const fp_piece *best = passed->best;
    if (!best || piece->greatest > best->greatest) {
        if (best && best->iteration != piece->iteration)
            passed->runner_up = best;
        passed->best = piece;
    } else if (best->iteration != piece->iteration &&
               (!passed->runner_up || piece->greatest > passed->runner_up->greatest)) {
        passed->runner_up = piece;
    }
}

/* The later iteration of some conflict among the first `count`, or `count` if there is none. */
static uint32_t some_conflict(const fp_pieces *a, const fp_pieces *b, bool across, uint32_t count)
{
    frontier passed[2] = {{0}};
    uint32_t i = 0;
    uint32_t j = 0;
    while (i < a->count || j < b->count) {
        bool from_b = i == a->count || (j < b->count && b->at[j].least < a->at[i].least);
        const fp_piece *piece = from_b ? &b->at[j++] : &a->at[i++];
        if (piece->iteration >= count)
            continue;
        const fp_piece *rival = passed[!from_b].best;
        if (across && rival && rival->iteration == piece->iteration)
            rival = passed[!from_b].runner_up;
        if (rival && rival->greatest >= piece->least)
            return rival->iteration > piece->iteration ? rival->iteration : piece->iteration;
        pass(&passed[from_b], piece);
    }
    return count;
}

uint32_t fp_pieces_apart(const fp_pieces *a, const fp_pieces *b, bool across, uint32_t count)
{
    uint32_t at_most = some_conflict(a, b, across, count);
    uint32_t at_least = at_most == count ? count : 0;
    while (at_least < at_most) {
        uint32_t tried = at_most - (at_most - at_least) / 2;
        uint32_t conflict = some_conflict(a, b, across, tried);
        if (conflict == tried)
            at_least = tried;
        else
            at_most = conflict;
    }
    return at_least;
}
