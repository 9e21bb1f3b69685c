#ifndef LIBPAR_GCC_SUMMARY_TABLE_H
#define LIBPAR_GCC_SUMMARY_TABLE_H

#include "gcc/summary_format.h"

namespace summaries
{

/* `symbols` is a TREE_VEC of what the summary's numbers stand for. */
void define_table(const summary *own, tree symbols);

} // namespace summaries

#endif
