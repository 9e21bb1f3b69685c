/* A site's description, and the code in the user's function that begins a run of it. */
#ifndef LIBPAR_EMIT_LAUNCH_H
#define LIBPAR_EMIT_LAUNCH_H

#include "emit/writer.h"

/* Sets the site's run. Goes to `declined` without one, and otherwise goes on. */
void write_launch(writer *out, draft_block *declined);

#endif
