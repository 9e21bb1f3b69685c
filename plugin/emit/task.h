/* A site's head and body: GOMP task functions that run a slice of its statements. */
#ifndef LIBPAR_EMIT_TASK_H
#define LIBPAR_EMIT_TASK_H

#include "emit/writer.h"

/* Sets the site's head, body and inputs. */
void write_task_functions(site_writer *owner);

#endif
