/* Hands remarks to GCC's -fopt-info and diagnostics. */
#ifndef LIBPAR_GCC_REMARKS_H
#define LIBPAR_GCC_REMARKS_H

#include "gcc/gcc.h"

extern "C" {
#include "report/remark.h"
}

/* Call it while the IR's origins are still valid. */
void remarks_print(const remarks &said);

#endif
