/* Small rewrites, before lifting, that spell out what the analyses could not otherwise see. They change no
   block or edge, and never depend on profiling. */
#ifndef LIBPAR_GCC_PREPARE_H
#define LIBPAR_GCC_PREPARE_H

#include "gcc/gcc.h"

void prepare_unit();

#endif
