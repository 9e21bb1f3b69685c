/* The pass that applies the user's rule files, as soon as every function is in SSA form. */
#ifndef LIBPAR_GCC_RULES_PASS_H
#define LIBPAR_GCC_RULES_PASS_H

#include "gcc/gcc.h"

extern "C" {
#include "plan/options.h"
}

/* Reports the files' mistakes. Without rule files it adds no pass. */
void rules_pass_register(const char *plugin, const options &settings);
/* Lists a file in the output of -MD, in C and C++. */
void add_dependency(const char *path);

#endif
