#include "report/values.h"

#include <glib.h>

json_t *json_text(const char *text)
{
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

ir_location place_of(const ir_stmt *stmt)
{
    const ir_function *owner = stmt->block->function;
    for (uint32_t id = stmt->id; id < owner->stmts.count; id++)
        if (owner->stmts.at[id]->location.line)
            return owner->stmts.at[id]->location;
    return owner->location;
}

json_t *json_place(ir_location place)
{
    g_autofree char *path = place.file ? g_canonicalize_filename(place.file, NULL) : NULL;
    return json_pack("{so si si}", "file", json_text(path ? path : ""), "line", (int)place.line, "column",
                     (int)place.column);
}
