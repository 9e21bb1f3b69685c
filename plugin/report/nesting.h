/* How often code runs, and how much of that is inside the tasks of a site, where it holds no sites of its
 * own. */
#ifndef LIBPAR_REPORT_NESTING_H
#define LIBPAR_REPORT_NESTING_H

#include "plan/plan.h"

typedef struct nesting nesting;

nesting *nesting_new(const unit_graph *graph, cost_model *costs);
void nesting_add(nesting *known, const plan *site);
/* Whether only other units, or calls through pointers, can start it. */
bool nesting_is_root(const nesting *known, const ir_function *function);
/* In one run of the program: counted, or else guessed. */
double nesting_runs(nesting *known, const ir_block *block);
/* From 0 to 1, once every site has been added. `own` may be NULL, and does not count. An early start's task
   is still sequential within, so it counts only if asked. */
double nesting_part_in_tasks(nesting *known, const ir_stmt *stmt, const plan *own, bool counts_early);

#endif
