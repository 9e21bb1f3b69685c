/* The variables that an action names. */
#include "rules/actions/actions.h"

#include "ir/query.h"

#include <fnmatch.h>
#include <string.h>

bool action_is_variable(const ir_object *object)
{
    return !object->is_constant && !strpbrk(object->name, " .");
}

/* Notes in `used` each of the action's wildcards that the name fits. */
static bool is_named(const action_site *site, const application *applied, const char *name, bool *used)
{
    bool fits = false;
    for (uint32_t i = 0; name && i < applied->values.count; i++)
        if (!fnmatch(applied->values.at[i].text, name, site->rules->is_fortran ? FNM_CASEFOLD : 0))
            fits = used[i] = true;
    return fits;
}

bool action_find_variables(action_site *site, const application *applied, variables *found)
{
    const ir_function *function = applied->subject->function;
    bool *used = ARENA_ARRAY(site->memory, bool, applied->values.count);
    *found = (variables){0};
    VEC_EACH(value, function->values)
        if (is_named(site, applied, value->name, used))
            VEC_PUSH(site->memory, found->values, value);
    VEC_EACH(object, function->unit->objects)
        if (action_is_variable(object) && (!object->function || object->function == function) &&
            is_named(site, applied, object->name, used))
            VEC_PUSH(site->memory, found->objects, object);
    for (uint32_t i = 0; i < applied->values.count; i++)
        if (!used[i]) {
            action_say(site, applied, REMARK_ERROR, "'%s' names no variable here",
                       applied->values.at[i].text);
            return false;
        }
    return true;
}

ir_value *action_pointer_source(ir_operand pointer)
{
    if (pointer.kind != IR_VALUE || pointer.type.kind != IR_POINTER)
        return NULL;
    const ir_stmt *stmt = pointer.value->definition;
    ir_value *earlier = stmt && (stmt->op == IR_COPY || stmt->op == IR_CONVERT)
                            ? action_pointer_source(stmt->args.at[0])
                            : NULL;
    return earlier ? earlier : pointer.value;
}
