/* Checks what ir/ir.h promises. */
#ifndef LIBPAR_IR_VERIFY_H
#define LIBPAR_IR_VERIFY_H

#include "ir/ir.h"

/* Returns NULL, or the first broken rule and where. */
const char *ir_verify(const ir_unit *unit);

#endif
