/* How far a stray task's data can move a number or a pointer to private memory. */
#ifndef LIBPAR_PLAN_SWAY_H
#define LIBPAR_PLAN_SWAY_H

#include "graph/accesses.h"

typedef struct {
    double low, high;
} sway;

sway sway_sum(sway a, sway b);
sway sway_of_term(const site_facts *facts, const term *t);
sway sway_of_number(const site_facts *facts, occurrence at, ir_operand number);
/* From the start of its private object. */
sway sway_of_pointer(const site_facts *facts, frame *context, ir_operand pointer);
sway sway_of_ref(const site_facts *facts, occurrence at, const ir_ref *ref);

#endif
