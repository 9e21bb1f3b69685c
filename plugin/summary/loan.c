#include "summary/loan.h"

#include "ir/query.h"

/* Everything is tried on a copy of the loan, which is kept only if all that a function needs can be had. */
typedef struct {
    arena *memory;
    shelf *summaries;
    loan taken;
    GHashTable *own_names; /* the unit's definitions: whether each is public */
    GPtrArray *marks;      /* the keys of `marked`, in order */
    GHashTable *marked;
    VEC(summary_item) bodies;
    const summary *current;
    int64_t size;
    bool clashes;
} borrower;

/* False if it was marked before. */
static bool mark(borrower *state, const char *kind, const summary *source, const char *name)
{
    char *key = arena_printf(state->memory, "%s %s %s", kind, source ? source->checksum : "", name);
    if (g_hash_table_contains(state->marked, key))
        return false;
    g_hash_table_add(state->marked, key);
    g_ptr_array_add(state->marks, key);
    return true;
}

static const char *name_of(summary_item item)
{
    return summary_linker_name(item.source, item.number);
}

static void need_body(borrower *state, summary_item item)
{
    if (!mark(state, "body", item.source, name_of(item)))
        return;
    const json_t *body = json_object_get(summary_symbol(item.source, item.number), "body");
    state->size += json_integer_value(json_object_get(body, "size"));
    VEC_PUSH(state->memory, state->bodies, item);
}

static void need_entry(borrower *state, summary_item item)
{
    if (!item.source || g_hash_table_contains(state->own_names, name_of(item)) ||
        !mark(state, "entry", NULL, name_of(item)))
        return;
    VEC_PUSH(state->memory, state->taken.entries, item);
    if (summary_is_entry(item.source, item.number))
        VEC_PUSH(state->memory, state->taken.bindings, (binding){item, true});
    need_body(state, item);
}

static void need_use(void *context, int number, bool by_name)
{
    borrower *state = context;
    summary_item item = {state->current, number};
    if (!by_name) {
        need_body(state, item);
        return;
    }
    /* One object file cannot mean two things by a name. */
    void *is_public = NULL;
    state->clashes |=
        g_hash_table_lookup_extended(state->own_names, name_of(item), NULL, &is_public) && !is_public;
    if (!summary_is_named(item.source, number) || !mark(state, "name", item.source, name_of(item)))
        return;
    VEC_PUSH(state->memory, state->taken.bindings, (binding){item, false});
    bool is_here = summary_binds_own_body(item.source, number) || summary_is_entry(item.source, number);
    need_entry(state, is_here ? item : shelf_find(state->summaries, item.source, name_of(item)));
}

static void borrow(borrower *state, const char *symbol)
{
    const borrower before = *state;
    guint marks = state->marks->len;
    int64_t most = MIN(before.size + SUMMARY_LARGEST_CLOSURE, SUMMARY_MOST_BORROWED);
    need_entry(state, shelf_find(state->summaries, NULL, symbol));
    for (uint32_t i = before.bodies.count; i < state->bodies.count && state->size <= most; i++) {
        state->current = state->bodies.at[i].source;
        summary_visit_uses(state->current, state->bodies.at[i].number, need_use, state);
    }
    if (state->size <= most && !state->clashes)
        return;
    while (state->marks->len > marks)
        g_hash_table_remove(state->marked, g_ptr_array_steal_index(state->marks, state->marks->len - 1));
    *state = before;
}

static bool is_long(ir_timing measured, uint64_t threshold_ns)
{
    return measured.runs > 0 && measured.wall_ns >= (double)threshold_ns;
}

static bool may_be_shared(const ir_stmt *stmt, uint64_t threshold_ns)
{
    for (const ir_loop *loop = stmt->block->loop; loop; loop = loop->outer)
        if (is_long(loop->measured, threshold_ns))
            return true;
    /* A loop that ends by exit() or an exception has no time of its own. */
    return stmt->measured.runs > 0 && stmt->measured.runs * stmt->measured.wall_ns >= (double)threshold_ns;
}

typedef struct {
    arena *memory;
    bool *is_listed; /* by id */
    ir_functions functions;
} function_list;

static void list_function(ir_operand use, void *context)
{
    function_list *list = context;
    if (use.kind != IR_FUNCTION || list->is_listed[use.function->id])
        return;
    list->is_listed[use.function->id] = true;
    VEC_PUSH(list->memory, list->functions, use.function);
}

static ir_functions reached_by_long_work(const ir_unit *unit, uint64_t threshold_ns)
{
    function_list list = {unit->memory, ARENA_ARRAY(unit->memory, bool, unit->functions.count), {0}};
    VEC_EACH(function, unit->functions)
        VEC_EACH(stmt, function->stmts)
            if (may_be_shared(stmt, threshold_ns))
                ir_visit_uses(stmt, list_function, &list);
    VEC_EACH(function, list.functions)
        VEC_EACH(stmt, function->stmts)
            ir_visit_uses(stmt, list_function, &list);
    return list.functions;
}

loan loan_choose(arena *memory, const ir_unit *unit, shelf *summaries, uint64_t threshold_ns)
{
    g_autoptr(GHashTable) own_names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) marked = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) marks = g_ptr_array_new();
    VEC_EACH(function, unit->functions)
        if (function->blocks.count)
            g_hash_table_insert(own_names, (char *)function->symbol,
                                GINT_TO_POINTER(function->traits & IR_VISIBLE));
    VEC_EACH(object, unit->objects)
        if (object->symbol && object->storage != IR_IMPORTED)
            g_hash_table_insert(own_names, (char *)object->symbol,
                                GINT_TO_POINTER(object->storage == IR_EXPORTED));
    borrower state = {
        .memory = memory, .summaries = summaries, .own_names = own_names, .marks = marks, .marked = marked};
    ir_functions wanted = reached_by_long_work(unit, threshold_ns);
    VEC_EACH(function, wanted)
        if (!function->blocks.count && !(function->traits & (IR_BUILTIN | IR_INDEPENDENT | IR_NO_RETURN)))
            borrow(&state, function->symbol);
    return state.taken;
}

static void substitute(ir_operand *operand, ir_function *const *stand_ins)
{
    if (operand->kind == IR_FUNCTION && stand_ins[operand->function->id])
        operand->function = stand_ins[operand->function->id];
}

void loan_substitute(ir_unit *unit, ir_function *const *stand_ins)
{
    VEC_EACH(function, unit->functions) {
        VEC_EACH(stmt, function->stmts) {
            substitute(&stmt->callee, stand_ins);
            for (uint32_t i = 0; i < stmt->args.count; i++)
                substitute(&stmt->args.at[i], stand_ins);
        }
    }
    VEC_EACH(object, unit->objects)
        for (uint32_t i = 0; i < object->initial_addresses.count; i++)
            substitute(&object->initial_addresses.at[i], stand_ins);
}

void loan_drop_remarks(remarks *said)
{
    uint32_t kept = 0;
    VEC_EACH(one, *said)
        if (!one.function || !(one.function->traits & IR_BORROWED))
            said->at[kept++] = one;
    said->count = kept;
}
