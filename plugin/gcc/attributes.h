/* The function attributes that users may write. */
#ifndef LIBPAR_GCC_ATTRIBUTES_H
#define LIBPAR_GCC_ATTRIBUTES_H

#include "gcc/gcc.h"

void attributes_register();
/* The ir_trait bits that a function's attributes ask for. */
uint32_t attribute_traits(tree function);
/* Gives `caller` the wishes about its own body that `callee` has, whose body it is about to absorb. */
void attributes_inherit(tree caller, tree callee);

#endif
