#include "gcc/remarks.h"

namespace
{

location_t own_location(const ir_stmt *stmt)
{
    return stmt->origin ? LOCATION_LOCUS(gimple_location(static_cast<gimple *>(stmt->origin)))
                        : UNKNOWN_LOCATION;
}

/* PHIs, jumps and some temporaries have no place in the source, so they borrow a neighbour's. */
location_t locate(const remark &said)
{
    if (!said.stmt)
        return said.function ? DECL_SOURCE_LOCATION(static_cast<tree>(said.function->origin))
                             : UNKNOWN_LOCATION;
    const ir_function *owner = said.stmt->block->function;
    for (uint32_t id = said.stmt->id; id < owner->stmts.count; id++)
        if (location_t found = own_location(owner->stmts.at[id]))
            return found;
    return DECL_SOURCE_LOCATION(static_cast<tree>(owner->origin));
}

void print_decision(dump_flags_t kind, location_t where, const char *text)
{
    if (dump_enabled_p())
        dump_printf_loc(kind, dump_user_location_t::from_location_t(where), "libpar: %s\n", text);
}

} // namespace

void remarks_print(const remarks &said)
{
    /* The notes that follow a warning are silenced with it. */
    bool silenced = false;
    VEC_EACH(one, said) {
        location_t where = locate(one);
        /* Diagnostics name the current function. */
        current_function_decl = one.function ? static_cast<tree>(one.function->origin) : NULL_TREE;
        if (one.kind != REMARK_NOTE)
            silenced = false;
        switch (one.kind) {
        case REMARK_OPTIMISED:
            print_decision(MSG_OPTIMIZED_LOCATIONS, where, one.text);
            break;
        case REMARK_MISSED:
            print_decision(MSG_MISSED_OPTIMIZATION, where, one.text);
            break;
        case REMARK_WARNING:
            silenced = !warning_at(where, 0, "libpar: %s", one.text);
            break;
        case REMARK_NOTE:
            if (!silenced)
                inform(where, "libpar: %s", one.text);
            break;
        case REMARK_ERROR:
            error_at(where, "libpar: %s", one.text);
            break;
        }
    }
    current_function_decl = NULL_TREE;
}
