#include "runtime/backtrace.h"

#include "runtime/module.h"

#define UNW_LOCAL_ONLY
#include <dlfcn.h>
#include <libunwind.h>
#include <link.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

/* libunwind's names are macros for the real ones. */
#define SPELLING(name) #name
#define FIND(library, name) ((__typeof__(name) *)dlsym(library, SPELLING(name)))

enum { MOST_FRAMES = 100 };

static struct {
    __typeof__(unw_init_local2) *start;
    __typeof__(unw_step) *step;
    __typeof__(unw_get_reg) *get;
    __typeof__(unw_get_proc_name) *name;
    span runtime;
    unsigned printed;
} unwinder;

bool backtrace_prepare(void)
{
    const char *setting = secure_getenv("PAR_BACKTRACE");
    if (!setting || strcmp(setting, "1") != 0)
        return false;
    /* Linked or global, it would replace the unwinder that exceptions and pthread_exit() use. */
    void *library = module_open("libunwind.so.8", RTLD_NOW | RTLD_LOCAL);
    if (library) {
        unwinder.start = FIND(library, unw_init_local2);
        unwinder.step = FIND(library, unw_step);
        unwinder.get = FIND(library, unw_get_reg);
        unwinder.name = FIND(library, unw_get_proc_name);
    }
    unwinder.runtime = module_segment((uintptr_t)backtrace_prepare);
    return true;
}

/* The crash may have left stderr or the allocator locked. */
__attribute__((format(printf, 1, 2))) static void say(const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    (void)!write(STDERR_FILENO, line, least((size_t)length, sizeof line - 1));
}

static uintptr_t value_of(unw_cursor_t *frame, unw_regnum_t which)
{
    unw_word_t value = 0;
    unwinder.get(frame, which, &value);
    return value;
}

static bool is_in(span code, unw_cursor_t *frame)
{
    return value_of(frame, UNW_REG_IP) - code.low < code.high - code.low;
}

/* The address is as addr2line takes it: within the module, and within the call if it is a caller's. */
static void print_frame(unw_cursor_t *frame, bool is_caller)
{
    char function[256] = "??";
    unw_word_t offset = 0;
    uintptr_t address = value_of(frame, UNW_REG_IP) - is_caller;
    Dl_info module = {.dli_fname = "??"};
    const struct link_map *map = NULL;
    unwinder.name(frame, function, sizeof function, &offset);
    dladdr1(at_address(address), &module, (void **)&map, RTLD_DL_LINKMAP);
    say("  #%u %s (%s+%#lx)\n", unwinder.printed++, function, module.dli_fname,
        address - (map ? map->l_addr : 0));
}

/* Prints up to the runtime's call of `task_code`, if that is given. */
static void print_frames(unw_cursor_t *frame, bool is_caller, const span *task_code)
{
    bool was_in_task = false;
    for (unsigned count = 0; count < MOST_FRAMES; count++) {
        if (was_in_task && is_in(unwinder.runtime, frame))
            return;
        print_frame(frame, is_caller || count > 0);
        was_in_task = task_code && is_in(*task_code, frame);
        if (unwinder.step(frame) <= 0)
            return;
    }
    say("  ...\n");
}

static bool start(unw_cursor_t *frame, ucontext_t *context)
{
    return unwinder.start && unwinder.start(frame, context, UNW_INIT_SIGNAL_FRAME) == 0;
}

void backtrace_print(int signal, ucontext_t *context, const par_run *run)
{
    unw_cursor_t frame;
    say("libpar: SIG%s in %s%s\n", sigabbrev_np(signal), run ? "a task of " : "the program's own code",
        run ? run->site->name : "");
    if (start(&frame, context))
        print_frames(&frame, false, run ? &run->record->code : NULL);
    else
        say("  no stack: libunwind.so.8 could not be loaded\n");
}

void backtrace_print_owner(ucontext_t *context, const par_run *run)
{
    unw_cursor_t frame;
    unw_cursor_t caller;
    bool is_caller = false;
    if (!start(&frame, context) || !start(&caller, context))
        return;
    /* The site's inputs lie in its function's frame, which ends where its caller's begins. */
    for (; unwinder.step(&caller) > 0 && value_of(&caller, UNW_REG_SP) <= run->anchor; is_caller = true)
        unwinder.step(&frame);
    say("  which was started by\n");
    print_frames(&frame, is_caller, NULL);
}
