/* Older GCCs fold (vector double)(vector float)x to x. Tasks are inlined and vectorised differently from the
   original code, so they could meet that fault where it does not. */
#ifndef LIBPAR_GCC_NARROWING_H
#define LIBPAR_GCC_NARROWING_H

#include "gcc/gcc.h"

void narrowing_register(const char *plugin);

#endif
