/* The stub through which a unit reaches libparsupport. Unlike a parallel site, a timer or a checkpoint has
   nothing to fall back on, so a missing library ends the program as the dynamic loader would. */
#include "support/support.h"
#include "emit/runtime.h"
#include "ir/query.h"
#include "rules/actions/actions.h"

enum { LOADER_FAILURE = 127 };

static const ir_type no_result = {.kind = IR_VOID};

static draft_function *write_loader(action_site *site)
{
    draft_function *loader = draft_helper(site->code, "par_support", no_result, false);
    draft_block *entry = draft_block_new(loader), *missing = draft_block_new(loader);
    draft_return(runtime_load(site->support, entry, missing), (ir_operand){.kind = IR_NONE});

    ir_operand message[] = {ir_int(ir_integer_type(32, true), LOADER_FAILURE),
                            draft_string(site->code, "libpar: cannot load " PAR_SUPPORT_SONAME
                                                     " from %s or from the library path"),
                            draft_string(site->code, site->directory)};
    draft_call(missing, draft_external(site->code, "errx", false), no_result, message, 3, 0);
    draft_unreachable(missing);
    return loader;
}

ir_operand support_call(action_site *site, draft_block *block, size_t entry, ir_type result,
                        const ir_operand *arguments, size_t count)
{
    if (!site->support) {
        site->support = runtime_link_new(site->code, site->memory, site->directory);
        runtime_link_retarget(site->support, PAR_SUPPORT_SONAME, PAR_SUPPORT_SYMBOL);
        site->loader = write_loader(site);
    }
    draft_call(block, draft_function_address(site->loader), no_result, NULL, 0, 0);
    return draft_call(block, runtime_entry(site->support, block, entry), result, arguments, count, 0);
}
