/* How often the branches of another unit's functions were taken in training, from that unit's .gcda file.

   GCC counts only some edges. So a summary has the flow graph of each instrumented function, from which the
   other counts follow: {"id": its number in the .gcda file, "blocks": [[counter, branch, successor...]...]}.
   `counter` is one that the block increments, and `branch` is the summary's block whose test ends this one;
   either may be -1. A test's first successor is for true. */
#ifndef LIBPAR_SUMMARY_ODDS_H
#define LIBPAR_SUMMARY_ODDS_H

#include "summary/summary.h"

/* By block of the function's body: the chance that its test is true, or 0 if that is not known. Odds only
   guide the optimiser, so a file that is missing or stale gives none or wrong ones, and no complaint. */
const double *odds_of_branches(const summary *source, int number, size_t block_count);

#endif
