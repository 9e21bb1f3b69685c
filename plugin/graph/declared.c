#include "graph/declared.h"

#include "ir/query.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static const char prefix[] = "libpar: declared effects";

const char *declared_spell(arena *memory, const library_call *declared)
{
    const char *text = arena_printf(memory, "%s %u", prefix, declared->cost_ns);
    VEC_EACH(access, declared->accesses)
        text = arena_printf(memory, "%s %d %d %d %d %d %d %d", text, access.argument, access.reads,
                            access.writes, access.whole, access.extent, access.size, access.bytes);
    return text;
}

static long next_number(char **text)
{
    return strtol(*text, text, 10);
}

static library_access next_access(char **text)
{
    library_access access = {.count = -1};
    access.argument = (uint8_t)next_number(text);
    access.reads = next_number(text);
    access.writes = next_number(text);
    access.whole = next_number(text);
    access.extent = (library_extent)next_number(text);
    access.size = (int8_t)next_number(text);
    access.bytes = (uint16_t)next_number(text);
    return access;
}

const char *declared_tag(const ir_stmt *call, const char *start)
{
    if (!ir_callee(call) || !call->args.count || VEC_LAST(call->args).kind != IR_ADDRESS)
        return NULL;
    const char *literal = VEC_LAST(call->args).object->text;
    return literal && g_str_has_prefix(literal, start) ? literal + strlen(start) : NULL;
}

const library_call *declared_describe(arena *memory, const ir_stmt *call)
{
    char *text = (char *)declared_tag(call, prefix);
    if (!text)
        return NULL;
    library_call *described = ARENA_NEW(memory, library_call);
    *described = (library_call){.role = LIBRARY_COMPUTES,
                                .stream = -1,
                                .returns_into = -1,
                                .copies_from = -1,
                                .ends_in = -1,
                                .callback = -1,
                                .subject = -1,
                                .sets_errno = true,
                                .uninterruptible = true,
                                .cost_ns = (uint32_t)next_number(&text)};
    while (*text == ' ')
        VEC_PUSH(memory, described->accesses, next_access(&text));
    return described;
}
