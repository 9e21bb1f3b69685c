/* What the runtime keeps for each site, and the statistics that PAR_STATS asks for. */
#ifndef LIBPAR_RUNTIME_RECORD_H
#define LIBPAR_RUNTIME_RECORD_H

#include "runtime/model.h"

/* Made on first use. NULL when memory runs out. */
record *record_of(par_site *site);
/* Moves a run's counts to the record, whose lock the caller holds. */
void record_count(record *site, tally *counts);
void record_write_statistics(void);
void record_reset_in_child(void);

#endif
