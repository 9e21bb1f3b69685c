/* isl counts operations, but its cuts can make numbers grow until one pivot takes seconds. This stops it
   after far more processor time than its budget takes otherwise, so the outcome is the same either way. */
#ifndef LIBPAR_NESTS_WATCHDOG_H
#define LIBPAR_NESTS_WATCHDOG_H

#include <isl/ctx.h>

typedef struct watchdog watchdog;

watchdog *watchdog_start(isl_ctx *watched);
void watchdog_stop(watchdog *dog);

#endif
