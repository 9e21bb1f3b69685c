/* The user's side of a site: it begins a run, takes the tasks' results in order, and finishes the run. */
#ifndef LIBPAR_EMIT_TAIL_H
#define LIBPAR_EMIT_TAIL_H

#include "emit/writer.h"

/* Where sites meet at one place, the first of these must run there first, and so on. */
void write_finishes(site_writer *owner);
void write_start(site_writer *owner);
void write_taking(site_writer *owner);

#endif
