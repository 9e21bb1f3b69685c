/* Writes plans as drafts: each site's description, head, body and task clones, and its tail. */
#ifndef LIBPAR_EMIT_EMIT_H
#define LIBPAR_EMIT_EMIT_H

#include "emit/runtime.h"
#include "plan/choose.h"

void emit_sites(draft *code, runtime_link *link, plans chosen);

#endif
