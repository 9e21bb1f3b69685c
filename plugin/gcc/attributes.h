/* The function attributes that users may write. */
#ifndef LIBPAR_GCC_ATTRIBUTES_H
#define LIBPAR_GCC_ATTRIBUTES_H

#include "gcc/gcc.h"

void attributes_register();
/* The ir_trait bits that a function's attributes ask for. */
uint32_t attribute_traits(tree function);
/* Gives a function the attributes for those of these traits that have one. */
void attributes_add(tree function, uint32_t traits);
/* Gives `caller` the wishes about its own body that `callee` has, whose body it is about to absorb. */
void attributes_inherit(tree caller, tree callee);

#endif
