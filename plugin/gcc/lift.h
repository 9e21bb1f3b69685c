/* GIMPLE to IR. */
#ifndef LIBPAR_GCC_LIFT_H
#define LIBPAR_GCC_LIFT_H

#include "gcc/gcc.h"

extern "C" {
#include "ir/ir.h"
}

/* Lifts every function and variable. The origins stay valid until a body changes or GCC collects garbage.
   Its only change to the program is to give each loop a preheader and a single latch. */
ir_unit *lift_unit();

#endif
