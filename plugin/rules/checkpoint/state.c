/* A loop's state is the scalars that it carries, which are its header's PHIs, and the memory that it changes
   or that the rule names. Pointers are never saved: the code before the loop makes them again. */
#include "rules/checkpoint/state.h"

#include "ir/query.h"
#include "support/support.h"

#include <glib.h>
#include <string.h>

typedef struct {
    action_site *site;
    const application *applied;
    const ir_loop *loop;
    loop_state *state;
    GHashTable *settled; /* objects and values that are saved, or that end with each iteration */
    GHashTable *sized;   /* those for which the rule gives the size of what they point to */
    GHashTable *warned;
} finder;

#define REFUSE(find, ...) (action_say((find)->site, (find)->applied, REMARK_ERROR, __VA_ARGS__), false)

static void *identity(ir_operand variable)
{
    return variable.kind == IR_ADDRESS ? (void *)variable.object : (void *)variable.value;
}

static const char *name_of(ir_operand variable)
{
    const char *name = variable.kind == IR_ADDRESS ? variable.object->name : variable.value->name;
    return name ? name : "a temporary";
}

/* An object, or what a Fortran argument refers to. In C a pointer's type does not tell how much is there. */
static variable_layout layout_of(const finder *find, ir_operand variable)
{
    const rule_set *rules = find->site->rules;
    bool is_known = variable.kind == IR_ADDRESS ? !variable.object->is_thread_local
                                                : rules->is_fortran && variable.value->parameter >= 0;
    return is_known ? rules->lay_out(find->site->memory, variable)
                    : (variable_layout){.size = IR_UNKNOWN_SIZE};
}

static bool has_part(variable_layout layout, part_kind kind)
{
    VEC_EACH(part, layout.parts)
        if (part.kind == kind)
            return true;
    return false;
}

static void add_piece(const finder *find, ir_operand variable, int64_t offset, int64_t size)
{
    if (size)
        VEC_PUSH(find->site->memory, find->state->pieces,
                 (piece){name_of(variable), variable, .offset = offset, .size = size});
}

/* Returns NULL, or why it cannot be saved. */
static const char *add_variable(const finder *find, ir_operand variable)
{
    variable_layout layout = layout_of(find, variable);
    if (g_hash_table_contains(find->settled, identity(variable)))
        return NULL;
    if (layout.size == IR_UNKNOWN_SIZE)
        return "its size is not known";
    if (has_part(layout, PART_MIXED))
        return "it is a union, or an array of records, that may hold pointers";
    uint32_t before = find->state->pieces.count;
    int64_t start = 0;
    VEC_EACH(part, layout.parts) {
        add_piece(find, variable, start, part.offset - start);
        if (part.kind == PART_ARRAY)
            add_piece(find, variable, part.offset, PAR_PIECE_ARRAY);
        start = part.offset + part.size;
    }
    add_piece(find, variable, start, layout.size - start);
    if (find->state->pieces.count == before && layout.size)
        return "it holds only pointers";
    g_hash_table_add(find->settled, identity(variable));
    return NULL;
}

/* What the rule names. */

static bool has_name(const finder *find, const char *name, const char *sought)
{
    return name && !(find->site->rules->is_fortran ? g_ascii_strcasecmp : strcmp)(name, sought);
}

/* The variable of this name as the loop starts an iteration, or IR_NONE. */
static ir_operand variable_at_loop(const finder *find, const char *name)
{
    const ir_function *function = find->applied->subject->function;
    const ir_stmt *start = ir_first_stmt(find->loop->header);
    ir_value *latest = NULL;
    VEC_EACH(value, function->values) {
        const ir_stmt *stmt = value->definition;
        if (has_name(find, value->name, name) && (stmt ? stmt->id < start->id : value->parameter >= 0) &&
            (!latest || !latest->definition || (stmt && stmt->id > latest->definition->id)))
            latest = latest && !stmt ? latest : value;
    }
    if (latest)
        return !latest->definition || ir_stmt_dominates(latest->definition, start)
                   ? ir_use(latest)
                   : (ir_operand){.kind = IR_NONE};
    ir_object *found = NULL;
    VEC_EACH(object, function->unit->objects)
        if (has_name(find, object->name, name) && (object->function ? object->function == function : !found))
            found = object;
    return found ? ir_address(found, 0) : (ir_operand){.kind = IR_NONE};
}

static bool add_factor(const finder *find, piece *sized, const char *text)
{
    gint64 number = 0;
    factor made = {.operand = variable_at_loop(find, text)};
    if (g_ascii_string_to_signed(text, 10, 1, INT64_MAX, &number, NULL)) {
        made.operand = ir_int(ir_integer_type(64, true), number);
    } else if (made.operand.type.kind != IR_INTEGER) {
        variable_layout layout =
            made.operand.kind == IR_NONE ? (variable_layout){0} : layout_of(find, made.operand);
        if (!layout.is_integer)
            return REFUSE(find, "'%s', in the size of '%s', is neither a number nor an integer variable here",
                          text, sized->name);
        made.bytes = (uint16_t)layout.size;
    }
    VEC_PUSH(find->site->memory, sized->factors, made);
    return true;
}

/* "name: factor * factor" */
static bool add_sized(const finder *find, const char *text)
{
    g_auto(GStrv) halves = g_strsplit(text, ":", 2);
    g_auto(GStrv) factors = g_strsplit(halves[1], "*", -1);
    ir_operand pointer = variable_at_loop(find, g_strstrip(halves[0]));
    if (pointer.type.kind != IR_POINTER || !*factors)
        return REFUSE(find, "expected a pointer and a size in bytes, as in \"cells: 8 * n\", not \"%s\"",
                      text);
    variable_layout layout = layout_of(find, pointer);
    bool holds_pointer =
        layout.parts.count && layout.parts.at[0].kind == PART_POINTER && !layout.parts.at[0].offset;
    if (layout.size != IR_UNKNOWN_SIZE && !holds_pointer)
        return REFUSE(find, "the size of '%s' is known: expected its name alone", name_of(pointer));
    piece sized = {name_of(pointer), pointer, .is_indirect = holds_pointer};
    for (char **each = factors; *each; each++)
        if (!add_factor(find, &sized, g_strstrip(*each)))
            return false;
    VEC_PUSH(find->site->memory, find->state->pieces, sized);
    g_hash_table_add(find->sized, identity(pointer));
    return true;
}

static bool add_or_refuse(const finder *find, ir_operand variable)
{
    const char *reason =
        g_hash_table_contains(find->sized, identity(variable)) ? NULL : add_variable(find, variable);
    return !reason ||
           REFUSE(find, "'%s' cannot be saved: %s; for what a pointer leads to, write \"%s: BYTES\"",
                  name_of(variable), reason, name_of(variable));
}

static bool add_named(const finder *find)
{
    application wildcards = *find->applied;
    wildcards.values = (__typeof__(wildcards.values)){0};
    for (uint32_t i = CHECKPOINT_NAMES; i < find->applied->values.count; i++) {
        rule_value name = find->applied->values.at[i];
        if (!strchr(name.text, ':'))
            VEC_PUSH(find->site->memory, wildcards.values, name);
        else if (!add_sized(find, name.text))
            return false;
    }
    variables named;
    if (!action_find_variables(find->site, &wildcards, &named))
        return false;
    VEC_EACH(value, named.values)
        if (value->type.kind == IR_POINTER &&
            ir_same_operand(variable_at_loop(find, value->name), ir_use(value)) &&
            !add_or_refuse(find, ir_use(value)))
            return false;
    VEC_EACH(object, named.objects)
        if (!add_or_refuse(find, ir_address(object, 0)))
            return false;
    return true;
}

/* What the loop changes. */

static bool stores_plain_pointer(const finder *find, change made)
{
    variable_layout layout = layout_of(find, made.root);
    VEC_EACH(part, layout.parts)
        if (part.kind == PART_ARRAY && part.offset == made.offset)
            return false;
    return made.stores_pointer;
}

static bool add_changed(const finder *find, change made)
{
    void *variable = identity(made.root);
    if (made.root.kind == IR_ADDRESS && !action_is_variable(made.root.object))
        return true;
    if (made.stores_pointer && stores_plain_pointer(find, made))
        return REFUSE(find, "the loop changes a pointer in '%s', which cannot be saved", name_of(made.root));
    if (g_hash_table_contains(find->sized, variable) && (made.is_indirect || made.root.kind == IR_VALUE))
        return true;
    const char *reason = "it is behind a pointer";
    /* An argument that is only handed on may be a constant, which cannot be restored. */
    if (made.root.kind == IR_VALUE && !made.is_certain && !g_hash_table_contains(find->settled, variable))
        reason = "it may not be writable";
    else if (!made.is_indirect || has_part(layout_of(find, made.root), PART_ARRAY))
        reason = add_variable(find, made.root);
    if (reason && g_hash_table_add(find->warned, variable))
        action_say(
            find->site, find->applied, REMARK_WARNING,
            "the loop %s memory through '%s' that is not saved, since %s; if later iterations need it, "
            "name it, with a size for a pointer, as in \"%s: 8 * n\"",
            made.is_certain ? "changes" : "may change", name_of(made.root), reason, name_of(made.root));
    return true;
}

static bool ends_with_iteration(const finder *find, ir_operand root)
{
    VEC_EACH(block, find->loop->blocks)
        VEC_EACH(stmt, block->stmts)
            if (stmt->ends_lifetime && stmt->dest.kind == IR_MEMORY &&
                ir_same_operand(stmt->dest.ref->base, root))
                return true;
    return false;
}

/* Pointers that only trade places need no saving, if what they lead to is saved. */
static bool is_swapped(const finder *find, const ir_stmt *phi)
{
    ir_value *source = action_pointer_source(ir_phi_argument(phi, find->loop->latch));
    return source && source->definition && source->definition->block == find->loop->header &&
           g_hash_table_contains(find->sized, source) && g_hash_table_contains(find->sized, phi->dest.value);
}

static bool add_scalars(const finder *find)
{
    VEC_EACH(phi, find->loop->header->stmts) {
        if (phi->op != IR_PHI || is_swapped(find, phi))
            continue;
        if (phi->dest.type.kind == IR_POINTER || phi->dest.type.bytes > SCALAR_BYTES)
            return REFUSE(find, "the loop carries '%s', a pointer or vector, which cannot be saved",
                          name_of(phi->dest));
        VEC_PUSH(find->site->memory, find->state->scalars, phi);
    }
    return true;
}

bool state_find(action_site *site, const application *applied, loop_state *state)
{
    g_autoptr(GHashTable) settled = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) sized = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) warned = g_hash_table_new(NULL, NULL);
    const finder find = {site, applied, applied->subject->loop, state, settled, sized, warned};
    if (!add_named(&find) || !add_scalars(&find))
        return false;
    changes changed = changes_find(site, find.loop);
    state->prints_fortran = changed.prints_fortran;
    VEC_EACH(made, changed.all)
        if (!ends_with_iteration(&find, made.root) && !add_changed(&find, made))
            return false;
    return true;
}
