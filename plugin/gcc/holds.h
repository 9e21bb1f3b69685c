/* GCC's early passes would dissolve the very calls that we look for. Holds put that off until our pass
   has run. They never depend on profiling, so both stages of a profiled build see the same code. */
#ifndef LIBPAR_GCC_HOLDS_H
#define LIBPAR_GCC_HOLDS_H

#include "gcc/gcc.h"

void holds_register(const char *plugin);
/* Holds one more function, before the early passes start. */
void holds_add(tree function);
/* Lets GCC inline what was held, and holds nothing more. Call it before copying any function. */
void holds_release();
/* Runs the tail-recursion elimination that was put off. This invalidates the IR's origins. */
void holds_catch_up();

#endif
