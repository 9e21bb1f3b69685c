/* Reads the IR's printed form, as far as the tests of the graph use it. A mistake in the text aborts. */
#ifndef LIBPAR_TESTSUITE_UNIT_GRAPH_READER_H
#define LIBPAR_TESTSUITE_UNIT_GRAPH_READER_H

#include "ir/ir.h"

ir_unit *read_unit(const char *text);

#endif
