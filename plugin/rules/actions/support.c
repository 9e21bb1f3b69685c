/* The stub through which a unit reaches libparsupport. Unlike a parallel site, a timer or a checkpoint has
   nothing to fall back on, so a missing library ends the program as the dynamic loader would.

       static const par_support_api *load(void)
       {
           if (!api)
               api = dlsym(dlopen(path) ?: dlopen(soname) ?: fail(), symbol);
           return api;
       } */
#include "support/support.h"
#include "ir/query.h"
#include "rules/actions/actions.h"

#include <dlfcn.h>

enum { LOADER_FAILURE = 127 };

static ir_operand call_libc(action_site *site, draft_block *block, const char *name,
                            const ir_operand *arguments, size_t count)
{
    return draft_call(block, draft_external(site->code, name, false), ir_pointer_type(), arguments, count, 0);
}

static ir_operand integer(int number)
{
    return ir_int(ir_integer_type(32, true), number);
}

static void open_library(action_site *site, draft_block *block, ir_value *library, draft_block *opened)
{
    const char *paths[] = {arena_printf(site->memory, "%s/" PAR_SUPPORT_SONAME, site->directory),
                           PAR_SUPPORT_SONAME};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        ir_operand arguments[] = {draft_string(site->code, paths[i]), integer(RTLD_NOW | RTLD_NODELETE)};
        draft_assign(block, library, call_libc(site, block, "dlopen", arguments, 2));
        draft_block *next = draft_block_new(draft_owner(block));
        draft_branch(block, ir_use(library), IR_NE, ir_int(library->type, 0), DRAFT_LIKELY, opened, next);
        block = next;
    }
    ir_operand message[] = {integer(LOADER_FAILURE), draft_string(site->code, "libpar: %s"),
                            call_libc(site, block, "dlerror", NULL, 0)};
    call_libc(site, block, "errx", message, 3);
    draft_unreachable(block);
}

static draft_function *write_loader(action_site *site)
{
    draft_function *loader = draft_helper(site->code, "par_support", ir_pointer_type(), false);
    draft_block *entry = draft_block_new(loader), *load = draft_block_new(loader);
    draft_block *opened = draft_block_new(loader), *known = draft_block_new(loader);
    ir_operand slot = ir_address(draft_data(site->code, "support", NULL, sizeof(void *)), 0);
    ir_operand api = draft_acquire(entry, slot);
    draft_branch(entry, api, IR_EQ, ir_int(api.type, 0), DRAFT_UNLIKELY, load, known);
    draft_return(known, api);

    ir_operand errno_address = call_libc(site, load, "__errno_location", NULL, 0);
    ir_operand saved_errno = draft_load(load, ir_integer_type(32, true), errno_address, 0);
    ir_value *library = draft_variable(loader, ir_pointer_type());
    open_library(site, load, library, opened);
    ir_operand arguments[] = {ir_use(library), draft_string(site->code, PAR_SUPPORT_SYMBOL)};
    ir_operand found = call_libc(site, opened, "dlsym", arguments, 2);
    draft_publish(opened, slot, found);
    draft_store(opened, errno_address, 0, saved_errno);
    draft_return(opened, found);
    return loader;
}

ir_operand support_call(action_site *site, draft_block *block, size_t entry, ir_type result,
                        const ir_operand *arguments, size_t count)
{
    if (!site->loader)
        site->loader = write_loader(site);
    ir_operand api = draft_call(block, draft_function_address(site->loader), ir_pointer_type(), NULL, 0, 0);
    ir_operand function = draft_load(block, ir_pointer_type(), api, (int64_t)entry);
    return draft_call(block, function, result, arguments, count, 0);
}
