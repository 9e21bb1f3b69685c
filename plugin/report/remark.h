/* What libpar has to say about a unit. plugin/gcc/ prints each with "libpar: " in front. */
#ifndef LIBPAR_REPORT_REMARK_H
#define LIBPAR_REPORT_REMARK_H

#include "ir/ir.h"

typedef enum { REMARK_OPTIMISED, REMARK_MISSED, REMARK_WARNING, REMARK_NOTE, REMARK_ERROR } remark_kind;

typedef struct {
    remark_kind kind;
    const ir_function *function; /* may be NULL */
    const ir_stmt *stmt;         /* NULL to point at the function */
    const char *text;
} remark;

typedef VEC(remark) remarks;

#endif
