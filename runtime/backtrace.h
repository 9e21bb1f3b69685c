/* PAR_BACKTRACE=1: the stack of a thread that is about to end the process, through libunwind. */
#ifndef LIBPAR_RUNTIME_BACKTRACE_H
#define LIBPAR_RUNTIME_BACKTRACE_H

#include "runtime/model.h"

/* Reads the setting, and loads libunwind if it asks for traces. A handler could do neither. */
bool backtrace_prepare(void);
/* For a handler. Prints the interrupted stack; that of a task ends where the runtime called it. */
void backtrace_print(int signal, ucontext_t *context, const par_run *run);
/* Goes on with the stack of the run's owner, from the function that holds the site. */
void backtrace_print_owner(ucontext_t *context, const par_run *run);

#endif
