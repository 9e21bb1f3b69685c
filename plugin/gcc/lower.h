/* Turns a draft into GIMPLE in SSA form. */
#ifndef LIBPAR_GCC_LOWER_H
#define LIBPAR_GCC_LOWER_H

/* GCC has an enum of the same name as our ir_type. */
#include "gcc/gcc.h"

extern "C" {
#include "ir/draft.h"
}

/* Call it with no function current. The IR's origins are stale afterwards. */
void lower_draft(const draft *code);

#endif
