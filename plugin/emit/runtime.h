/* How compiled code finds libparrt and calls it. */
#ifndef LIBPAR_EMIT_RUNTIME_H
#define LIBPAR_EMIT_RUNTIME_H

#include "abi/abi.h"
#include "ir/draft.h"

typedef struct runtime_link runtime_link;

/* Adds nothing to the unit until it is used. */
runtime_link *runtime_link_new(draft *code, arena *memory, const char *directory);
/* Makes a new link reach another library's table of functions. */
void runtime_link_retarget(runtime_link *link, const char *soname, const char *symbol);
/* Unless this function, which takes nothing, returns a pointer other than NULL, begin() finds no runtime. */
void runtime_link_require(runtime_link *link, draft_function *condition);
/* Loads the library now, and returns the block in which runtime_entry() may be used. */
draft_block *runtime_load(runtime_link *link, draft_block *block, draft_block *missing);

/* Calls begin(), after loading the runtime if need be. Without a runtime the result is NULL, and the
   site's gate is shut for good. */
ir_operand runtime_begin(runtime_link *link, draft_block *block, ir_operand site, ir_operand inputs);

#define RUNTIME_ENTRY(name) offsetof(par_api, name)
/* Loads a function pointer of the par_api. Only for code that runs after begin() returned a run. */
ir_operand runtime_entry(runtime_link *link, draft_block *block, size_t entry);

#endif
