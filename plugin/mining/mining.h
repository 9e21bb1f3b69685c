/* Learns from a training run which loops are independent in practice. See doc/speculation.md. */
#ifndef LIBPAR_MINING_MINING_H
#define LIBPAR_MINING_MINING_H

#include "emit/runtime.h"
#include "profile/identity.h"

#include <glib.h>

typedef struct mining mining;

/* Stage one: picks the loops to watch among `all`, and appends the keys of their probes to `probed`.
   From then on GCC's own counters are hidden in the IR. */
mining *mining_choose(ir_unit *unit, profile_sites all, profile_sites *probed);
/* `probes` has one for each of `probed`. */
void mining_instrument(const mining *chosen, draft *code, runtime_link *link, ir_object *probes);

/* Stage two: fills in a loop's `mined`. */
void mining_read(profile_site site, GHashTable *by_key, const par_profile_entry *entries, uint32_t count);

#endif
