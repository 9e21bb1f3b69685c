/* Lists of the byte ranges that single iterations touch, and the search for their first conflict. */
#ifndef LIBPAR_FOOTPRINT_PIECES_H
#define LIBPAR_FOOTPRINT_PIECES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t least, greatest;
    uint32_t iteration;
} fp_piece;

/* A zeroed list is empty. */
typedef struct {
    fp_piece *at;
    uint32_t count, capacity;
} fp_pieces;

/* These two return false when memory runs out. */
bool fp_pieces_add(fp_pieces *list, fp_piece piece);
bool fp_pieces_sort(fp_pieces *list, fp_pieces *scratch);
/* The most iterations, up to `count`, among which two sorted lists share no byte. With `across`, sharing
   within one iteration does not count. */
uint32_t fp_pieces_apart(const fp_pieces *a, const fp_pieces *b, bool across, uint32_t count);

#endif
