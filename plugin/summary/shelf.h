/* Finds summaries, through the links that a training run left beside each unit's profile. */
#ifndef LIBPAR_SUMMARY_SHELF_H
#define LIBPAR_SUMMARY_SHELF_H

#include "report/remark.h"
#include "summary/summary.h"

typedef struct shelf shelf;

/* A symbol of a summary; no `source` if there is none. */
typedef struct {
    const summary *source;
    int number;
} summary_item;

/* `options` are this unit's, as a summary records them. Each unusable summary gets one warning. */
shelf *shelf_new(arena *memory, const char *profile_path, const char *options, remarks *said);
/* The public function that a name led to in training: from the unit of `user`, or from this one if that is
 * NULL. */
summary_item shelf_find(shelf *all, const summary *user, const char *symbol);

#endif
