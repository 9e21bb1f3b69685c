/* The stub through which a unit reaches libparrt. A plugin cannot add a library to the link, so the stub
   uses the runtime if the user linked it, and otherwise loads it when a site first asks.

       static par_run *begin(par_site *site, const int64_t *inputs)
       {
           if (!api)
               load();
           if (api != MISSING)
               return api->begin(site, inputs);
           site->least_cost = site->skip = INT64_MAX;
           return NULL;
       }

   Threads that race to load it all get the same answer, and the first one's is kept. */
#include "emit/runtime.h"

#include "ir/query.h"

#include <dlfcn.h>

/* What the pointer to the par_api holds once loading has failed. */
enum { MISSING = 1 };

struct runtime_link {
    draft *code;
    arena *memory;
    const char *directory;
    ir_object *api;
    draft_function *begin, *condition;
    const char *soname, *symbol;
};

static const ir_type no_result = {.kind = IR_VOID};
static const ir_operand nothing = {.kind = IR_NONE};

runtime_link *runtime_link_new(draft *code, arena *memory, const char *directory)
{
    runtime_link *link = ARENA_NEW(memory, runtime_link);
    *link = (runtime_link){.code = code, .memory = memory, .directory = directory};
    runtime_link_retarget(link, PAR_RUNTIME_SONAME, PAR_API_SYMBOL);
    return link;
}

void runtime_link_retarget(runtime_link *link, const char *soname, const char *symbol)
{
    link->soname = soname;
    link->symbol = symbol;
}

void runtime_link_require(runtime_link *link, draft_function *condition)
{
    link->condition = condition;
}

static ir_operand pointer(int64_t number)
{
    return ir_int(ir_pointer_type(), number);
}

static ir_operand api_address(runtime_link *link)
{
    if (!link->api)
        link->api = draft_common_data(link->code, arena_printf(link->memory, "__%s_pointer", link->symbol),
                                      sizeof(void *));
    return ir_address(link->api, 0);
}

/* Leaves for `target` if the relation to NULL holds, and returns the block in which to go on. */
static draft_block *leave_if(draft_block *block, ir_operand value, ir_relation relation, draft_block *target)
{
    draft_block *next = draft_block_new(draft_owner(block));
    draft_branch(block, value, relation, pointer(0), DRAFT_EVEN, target, next);
    return next;
}

static ir_operand call_for_pointer(draft_block *block, ir_operand callee, ir_operand a, ir_operand b)
{
    return draft_call(block, callee, ir_pointer_type(), (ir_operand[]){a, b}, 2, 0);
}

/* Sets `api` if the library can be loaded. Naming dlopen, even weakly, makes a static link warn, and calling
   it there crashes; looking it up finds nothing in a static program. */
static void open_library(runtime_link *link, draft_block *block, ir_value *api, draft_block *done)
{
    draft_function *loader = draft_owner(block);
    draft_block *opened = draft_block_new(loader);
    draft_block *failed = draft_block_new(loader);
    ir_operand look_up = draft_external(link->code, "dlsym", true);
    ir_operand mode = ir_int(ir_integer_type(32, true), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    ir_value *library = draft_variable(loader, ir_pointer_type());

    block = leave_if(block, look_up, IR_EQ, done);
    ir_operand open =
        call_for_pointer(block, look_up, pointer((intptr_t)RTLD_DEFAULT), draft_string(link->code, "dlopen"));
    block = leave_if(block, open, IR_EQ, failed);
    const char *paths[] = {arena_printf(link->memory, "%s/%s", link->directory, link->soname), link->soname};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        draft_assign(block, library, call_for_pointer(block, open, draft_string(link->code, paths[i]), mode));
        block = leave_if(block, ir_use(library), IR_NE, opened);
    }
    draft_jump(block, failed);

    ir_operand symbol = draft_string(link->code, link->symbol);
    draft_assign(opened, api, call_for_pointer(opened, look_up, ir_use(library), symbol));
    draft_jump(leave_if(opened, ir_use(api), IR_NE, done), failed);

    ir_operand take_error = draft_external(link->code, "dlerror", true);
    failed = leave_if(failed, take_error, IR_EQ, done);
    draft_call(failed, take_error, ir_pointer_type(), NULL, 0, 0);
    draft_assign(failed, api, pointer(MISSING));
    draft_jump(failed, done);
}

static draft_function *write_loader(runtime_link *link)
{
    draft_function *loader = draft_helper(link->code, "par_load", no_result, true);
    draft_block *entry = draft_block_new(loader);
    draft_block *linked = draft_block_new(loader);
    draft_block *done = draft_block_new(loader);
    ir_value *api = draft_variable(loader, ir_pointer_type());
    ir_operand linked_api = ir_address(draft_weak_data(link->code, link->symbol), 0);

    ir_operand locate_errno = draft_external(link->code, "__errno_location", false);
    ir_operand errno_address = draft_call(entry, locate_errno, ir_pointer_type(), NULL, 0, 0);
    ir_operand saved_errno = draft_load(entry, ir_integer_type(32, true), errno_address, 0);
    draft_assign(entry, api, pointer(MISSING));
    open_library(link, leave_if(entry, linked_api, IR_NE, linked), api, done);

    draft_assign(linked, api, linked_api);
    draft_jump(linked, done);

    draft_publish(done, api_address(link), ir_use(api));
    draft_store(done, errno_address, 0, saved_errno);
    draft_return(done, nothing);
    return loader;
}

draft_block *runtime_load(runtime_link *link, draft_block *block, draft_block *missing)
{
    draft_block *load = draft_block_new(draft_owner(block));
    draft_block *tried = draft_block_new(draft_owner(block));
    draft_block *found = draft_block_new(draft_owner(block));

    ir_operand api = draft_acquire(block, api_address(link));
    draft_branch(block, api, IR_EQ, pointer(0), DRAFT_UNLIKELY, load, tried);

    draft_call(load, draft_function_address(write_loader(link)), no_result, NULL, 0, 0);
    draft_assign(load, api.value, draft_acquire(load, api_address(link)));
    draft_jump(load, tried);

    draft_branch(tried, api, IR_EQ, pointer(MISSING), DRAFT_UNLIKELY, missing, found);
    return found;
}

static void shut_gate(draft_block *block, ir_operand site)
{
    ir_operand never = ir_int(ir_integer_type(64, true), INT64_MAX);
    draft_store(block, site, offsetof(par_site, least_cost), never);
    draft_store(block, site, offsetof(par_site, skip), never);
    draft_return(block, pointer(0));
}

/* Bindings do not change, so once the condition has held it is not tested again. */
static draft_block *test_condition(runtime_link *link, draft_block *block, draft_block *failed)
{
    ir_operand verdict = ir_address(draft_data(link->code, "par_verdict", NULL, sizeof(void *)), 0);
    draft_block *held = draft_block_new(draft_owner(block));
    block = leave_if(block, draft_acquire(block, verdict), IR_NE, held);
    ir_operand holds =
        draft_call(block, draft_function_address(link->condition), ir_pointer_type(), NULL, 0, 0);
    block = leave_if(block, holds, IR_EQ, failed);
    draft_publish(block, verdict, holds);
    draft_jump(block, held);
    return held;
}

static draft_function *write_begin(runtime_link *link)
{
    draft_function *begin = draft_helper(link->code, "par_begin", ir_pointer_type(), false);
    ir_operand site = ir_use(draft_parameter(begin, ir_pointer_type()));
    ir_operand inputs = ir_use(draft_parameter(begin, ir_pointer_type()));
    draft_block *entry = draft_block_new(begin);
    draft_block *missing = draft_block_new(begin);
    draft_block *found =
        runtime_load(link, link->condition ? test_condition(link, entry, missing) : entry, missing);

    shut_gate(missing, site);
    ir_operand real_begin = runtime_entry(link, found, RUNTIME_ENTRY(begin));
    draft_return(found, call_for_pointer(found, real_begin, site, inputs));
    return begin;
}

ir_operand runtime_begin(runtime_link *link, draft_block *block, ir_operand site, ir_operand inputs)
{
    if (!link->begin)
        link->begin = write_begin(link);
    return call_for_pointer(block, draft_function_address(link->begin), site, inputs);
}

ir_operand runtime_entry(runtime_link *link, draft_block *block, size_t entry)
{
    ir_operand api = draft_load(block, ir_pointer_type(), api_address(link), 0);
    return draft_load(block, ir_pointer_type(), api, (int64_t)entry);
}
