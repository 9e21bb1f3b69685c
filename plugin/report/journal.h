/* The planner's decisions about a unit, kept for report=DIR. doc/reports.md describes the file. */
#ifndef LIBPAR_REPORT_JOURNAL_H
#define LIBPAR_REPORT_JOURNAL_H

#include "graph/threads/races.h"
#include "plan/plan.h"

typedef struct journal journal;

/* NULL, which the other functions accept, unless a report was asked for. */
journal *journal_new(const unit_graph *graph, cost_model *costs, const options *settings, proposals proposed);
/* `reason` is NULL if the site runs in parallel. `site` is NULL if it was refused before it had a plan. */
void journal_add(journal *kept, const plan *site, const ir_stmt *at, const char *reason);
/* Writes the file, with all that was said. If it cannot, it adds an error. `races` may be NULL. */
void journal_write(journal *kept, const race_findings *races, remarks *said);

#endif
