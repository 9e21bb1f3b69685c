/* The IR as text, for dumps and for tests. doc/ir.md describes the form. */
#ifndef LIBPAR_IR_TEXT_H
#define LIBPAR_IR_TEXT_H

#include "ir/ir.h"

/* The text lives in the unit's arena. */
const char *ir_print(const ir_unit *unit);

/* Returns a finished and verified unit, which arena_free(unit->memory) releases.
   On failure it returns NULL, and sets *error to a message with a line number, which is never freed. */
ir_unit *ir_parse(const char *text, const char **error);

#endif
