/* JSON for what the IR names. */
#ifndef LIBPAR_REPORT_VALUES_H
#define LIBPAR_REPORT_VALUES_H

#include "ir/ir.h"

#include <jansson.h>

/* Bytes that are not UTF-8 become replacement characters. NULL gives null. */
json_t *json_text(const char *text);
/* Where a statement is, or else the nearest one after it that has a place. */
ir_location place_of(const ir_stmt *stmt);
/* An object with an absolute "file", a "line" and a "column". */
json_t *json_place(ir_location place);

#endif
