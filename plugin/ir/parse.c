/* Reads what print.c writes. A label may be used before its line, so each scope is read twice: first for
   the labels that it declares, then for the rest. */
#include "ir/build.h"
#include "ir/query.h"
#include "ir/text.h"
#include "ir/tokens.h"
#include "ir/verify.h"
#include "ir/words.h"

#include <glib.h>
#include <limits.h>
#include <string.h>

/* A PHI's arguments can be put in order only when every edge is known. */
typedef struct {
    ir_stmt *stmt;
    ir_blocks sources;
    uint32_t line;
} written_phi;

typedef struct {
    tokens *in;
    ir_unit *unit;
    GHashTable *globals; /* objects and functions, by label */
    GHashTable *locals;  /* the current function's values and blocks */
    ir_function *function;
    ir_block *block;
    VEC(written_phi) phis;
} parser;

/* Labels */

static const char *name_in_label(const parser *p, const char *label)
{
    const char *name = label + 1;
    if (!*name || g_ascii_isdigit(*name))
        return NULL;
    return arena_printf(p->unit->memory, "%.*s", (int)strcspn(name, "."), name);
}

static const char *take_label(parser *p, char sigil)
{
    if (*tokens_peek(p->in, 0) != sigil)
        tokens_fail_expecting(p->in, arena_printf(p->unit->memory, "a label that starts with '%c'", sigil));
    return tokens_take(p->in);
}

static void declare(parser *p, GHashTable *scope, const char *label, void *meaning)
{
    if (!g_hash_table_insert(scope, (char *)label, meaning))
        tokens_fail(p->in, "'%s' is declared twice", label);
}

static void *look_up(parser *p, char sigil)
{
    const char *label = take_label(p, sigil);
    void *meaning = g_hash_table_lookup(sigil == '@' || sigil == '$' ? p->globals : p->locals, label);
    if (!meaning)
        tokens_fail(p->in, "'%s' is not declared", label);
    return meaning;
}

/* Operands */

static ir_type read_type_name(tokens *in)
{
    if (tokens_accept(in, "void"))
        return (ir_type){.kind = IR_VOID};
    if (tokens_accept(in, "other"))
        return (ir_type){.kind = IR_OTHER};
    if (tokens_at(in, 0, "ptr") || tokens_at(in, 0, "wptr")) {
        ir_type pointer = ir_pointer_type();
        pointer.wraps = *tokens_take(in) == 'w';
        return pointer;
    }
    const char *word = tokens_peek(in, 0);
    guint64 bits = 0;
    if (!*word || !strchr("iwuf", *word) ||
        !g_ascii_string_to_unsigned(word + 1, 10, 0, UINT16_MAX, &bits, NULL))
        tokens_fail_expecting(in, "a type");
    tokens_take(in);
    return (ir_type){.kind = *word == 'f' ? IR_FLOAT : IR_INTEGER,
                     .is_signed = *word != 'u',
                     .wraps = *word == 'u' || *word == 'w',
                     .bits = bits,
                     .bytes = (bits + CHAR_BIT - 1) / CHAR_BIT};
}

static ir_type read_type(tokens *in)
{
    tokens_expect(in, ":");
    ir_type type = read_type_name(in);
    type.bytes = tokens_keyed_number(in, "/", type.bytes);
    return type;
}

static bool accept_flag(tokens *in, const ir_flag *flags, void *owner)
{
    for (; flags->word; flags++) {
        if (tokens_accept(in, flags->word)) {
            *(bool *)((char *)owner + flags->offset) = true;
            return true;
        }
    }
    return false;
}

static ir_value *read_value(parser *p)
{
    ir_value *value = look_up(p, '%');
    if (tokens_at(p->in, 0, ":"))
        read_type(p->in);
    return value;
}

static ir_operand read_address(parser *p)
{
    ir_operand address = ir_address(look_up(p, '@'), 0);
    if (tokens_accept(p->in, "{")) {
        address.number = tokens_number(p->in);
        tokens_expect(p->in, "}");
    }
    return address;
}

static ir_operand read_leaf(parser *p)
{
    switch (*tokens_peek(p->in, 0)) {
    case '%':
        return ir_use(read_value(p));
    case '@':
        return read_address(p);
    case '$':
        return ir_function_address(look_up(p, '$'));
    default:
        /* The text does not give a constant's value, so no two may look the same. */
        if (tokens_accept(p->in, "constant"))
            return (ir_operand){
                .kind = IR_CONSTANT, .type = read_type(p->in), .origin = ARENA_NEW(p->in->memory, char)};
        if (!tokens_at_number(p->in))
            tokens_fail_expecting(p->in, "an operand");
        int64_t number = tokens_number(p->in);
        return ir_int(read_type(p->in), number);
    }
}

static ir_index read_index(parser *p)
{
    ir_index index = {.index = read_leaf(p)};
    tokens_expect(p->in, "*");
    index.scale = tokens_number(p->in);
    if (tokens_accept(p->in, "*"))
        index.scale_by = read_leaf(p);
    index.first = tokens_keyed_number(p->in, "first", 0);
    index.length = tokens_keyed_number(p->in, "length", 0);
    return index;
}

static ir_operand read_operand(parser *p)
{
    tokens *in = p->in;
    if (!tokens_accept(in, "["))
        return read_leaf(p);
    ir_ref *ref = ARENA_NEW(in->memory, ir_ref);
    ref->base = read_leaf(p);
    while (tokens_accept(in, "+")) {
        if (tokens_at_number(in) && !tokens_at(in, 1, ":"))
            ref->offset = tokens_number(in);
        else
            VEC_PUSH(in->memory, ref->indices, read_index(p));
    }
    tokens_expect(in, "]");
    ir_type type = read_type(in);
    ref->size = tokens_keyed_number(in, "size", type.bytes);
    ref->member_size = tokens_keyed_number(in, "member", 0);
    while (accept_flag(in, ir_ref_flags, ref))
        continue;
    return (ir_operand){.kind = IR_MEMORY, .type = type, .ref = ref};
}

static void end_line(tokens *in)
{
    if (!tokens_at_end(in))
        tokens_fail(in, "unexpected '%s'", tokens_peek(in, 0));
}

/* Without `at`, a thing is located on its line of the text. */
static ir_location read_location(parser *p)
{
    ir_location location = {p->unit->file, p->in->lines.at[p->in->line].number, 0};
    if (tokens_accept(p->in, "at")) {
        location.line = tokens_number(p->in);
        location.column = tokens_keyed_number(p->in, ":", 0);
    }
    end_line(p->in);
    return location;
}

/* Statements */

static void read_args(parser *p, ir_stmt *stmt)
{
    do
        VEC_PUSH(p->in->memory, stmt->args, read_operand(p));
    while (tokens_accept(p->in, ","));
}

static void read_call(parser *p, ir_stmt *call)
{
    call->callee = read_leaf(p);
    tokens_expect(p->in, "(");
    if (!tokens_at(p->in, 0, ")"))
        read_args(p, call);
    tokens_expect(p->in, ")");
    if (tokens_accept(p->in, "chain"))
        call->chain = read_leaf(p);
}

static void read_phi(parser *p, ir_stmt *stmt)
{
    written_phi phi = {.stmt = stmt, .line = p->in->line};
    do {
        VEC_PUSH(p->in->memory, phi.sources, look_up(p, 'b'));
        VEC_PUSH(p->in->memory, stmt->args, read_leaf(p));
    } while (tokens_accept(p->in, ","));
    VEC_PUSH(p->in->memory, p->phis, phi);
}

static void order_phi(parser *p, written_phi phi)
{
    tokens_seek(p->in, phi.line);
    ir_edges predecessors = phi.stmt->block->predecessors;
    if (phi.sources.count != predecessors.count)
        tokens_fail(p->in, "a PHI needs one argument for each predecessor");
    const ir_operand *written = phi.stmt->args.at;
    memset(&phi.stmt->args, 0, sizeof phi.stmt->args);
    VEC_EACH(edge, predecessors) {
        uint32_t position = 0;
        while (position < phi.sources.count && phi.sources.at[position] != edge->from)
            position++;
        if (position == phi.sources.count)
            tokens_fail(p->in, "a PHI names a block that is not a predecessor");
        VEC_PUSH(p->in->memory, phi.stmt->args, written[position]);
    }
}

static void read_successors(parser *p)
{
    do {
        ir_block *to = look_up(p, 'b');
        if (to == p->function->blocks.at[0])
            tokens_fail(p->in, "the entry has a predecessor");
        int kind = tokens_accept_any(p->in, ir_edge_words);
        ir_edge *edge = ir_connect(p->block, to, kind < 0 ? IR_NORMAL_EDGE : (ir_edge_kind)kind);
        edge->probability = (float)tokens_keyed_number(p->in, "odds", -1) / IR_ODDS_BASE;
    } while (tokens_accept(p->in, ","));
    VEC_EACH(edge, p->block->successors)
        if (edge->probability < 0)
            edge->probability = 1.0F / (float)p->block->successors.count;
}

static bool at_operand(const tokens *in)
{
    return tokens_at_number(in) || tokens_at(in, 0, "constant") || strspn(tokens_peek(in, 0), "%@$[") > 0;
}

static int read_one_of(tokens *in, const char *const *words, const char *what)
{
    int found = tokens_accept_any(in, words);
    if (found < 0)
        tokens_fail_expecting(in, what);
    return found;
}

static void read_stmt(parser *p)
{
    tokens *in = p->in;
    if (!p->block)
        tokens_fail_expecting(in, "a block's label");
    ir_operand dest = {0};
    if (at_operand(in)) {
        dest = read_operand(p);
        tokens_expect(in, "=");
    }
    ir_stmt *stmt = ir_append(p->block, read_one_of(in, ir_op_words, "an operation"));
    stmt->dest = dest;
    if (stmt->op == IR_COMPARE || stmt->op == IR_BRANCH)
        stmt->relation = read_one_of(in, ir_relation_words, "a relation");
    if (stmt->op == IR_CALL)
        read_call(p, stmt);
    else if (stmt->op == IR_PHI)
        read_phi(p, stmt);
    else if (at_operand(in))
        read_args(p, stmt);
    if (stmt->op >= IR_JUMP && tokens_accept(in, "to"))
        read_successors(p);
    while (accept_flag(in, ir_stmt_flags, stmt))
        continue;
    stmt->location = read_location(p);
}

/* Functions and objects */

static bool at_block(const tokens *in)
{
    return *tokens_peek(in, 0) == 'b' && tokens_at(in, 1, ":");
}

static bool at_global(const tokens *in)
{
    return tokens_at(in, 0, "function") || tokens_at(in, 0, "object");
}

/* Moves to the start of the next line, and tells whether that is in the same function. */
static bool next_in_body(tokens *in)
{
    tokens_seek(in, in->line + 1);
    return in->line < in->lines.count && !at_global(in);
}

/* A value is declared by its first mention that has a type. */
static void declare_values(parser *p)
{
    while (!tokens_at_end(p->in)) {
        const char *label = tokens_take(p->in);
        if (*label != '%' || !tokens_at(p->in, 0, ":") || g_hash_table_contains(p->locals, label))
            continue;
        ir_value *value = ir_value_new(p->function, read_type(p->in));
        value->name = name_in_label(p, label);
        declare(p, p->locals, label, value);
    }
}

static void declare_locals(parser *p)
{
    do {
        if (at_block(p->in))
            declare(p, p->locals, tokens_take(p->in), ir_block_new(p->function));
        declare_values(p);
    } while (next_in_body(p->in));
}

static bool accept_string(tokens *in, const char *key, const char **text)
{
    if (!tokens_accept(in, key))
        return false;
    *text = tokens_string(in);
    return true;
}

static void read_parameters(parser *p)
{
    tokens_expect(p->in, "(");
    if (tokens_accept(p->in, ")"))
        return;
    do
        VEC_PUSH(p->in->memory, p->function->parameters,
                 *tokens_peek(p->in, 0) == '@' ? read_address(p) : ir_use(read_value(p)));
    while (tokens_accept(p->in, ","));
    tokens_expect(p->in, ")");
}

static bool accept_function_detail(tokens *in, ir_function *function)
{
    int bit = tokens_accept_any(in, ir_trait_words);
    if (bit >= 0)
        function->traits |= 1U << bit;
    return bit >= 0 || accept_flag(in, ir_function_flags, function) ||
           accept_string(in, "name", &function->name) || accept_string(in, "symbol", &function->symbol);
}

static void read_signature(parser *p)
{
    ir_function *function = p->function;
    read_parameters(p);
    function->result = read_type(p->in);
    if (tokens_accept(p->in, "chain"))
        function->chain = read_value(p);
    if (tokens_accept(p->in, "result_slot"))
        function->result_slot = read_value(p);
    while (accept_function_detail(p->in, function))
        continue;
    function->location = read_location(p);
}

static void read_block_label(parser *p)
{
    p->block = look_up(p, 'b');
    tokens_expect(p->in, ":");
    p->block->count = tokens_keyed_number(p->in, "count", -1);
    end_line(p->in);
    uint32_t line = p->in->line;
    bool is_empty = !next_in_body(p->in) || at_block(p->in);
    tokens_seek(p->in, line);
    if (is_empty)
        tokens_fail(p->in, "a block must end with its only terminator");
}

static void read_function(parser *p)
{
    tokens *in = p->in;
    uint32_t first_line = in->line;
    p->function = look_up(p, '$');
    uint32_t signature = in->word;
    declare_locals(p);
    in->line = first_line;
    in->word = signature;
    read_signature(p);
    while (next_in_body(in)) {
        if (at_block(in))
            read_block_label(p);
        else
            read_stmt(p);
    }
    uint32_t end = in->line;
    VEC_EACH(phi, p->phis)
        order_phi(p, phi);
    tokens_seek(in, end);
    ir_finish(p->function);
    g_hash_table_remove_all(p->locals);
    *p = (parser){.in = in, .unit = p->unit, .globals = p->globals, .locals = p->locals};
}

static bool accept_object_detail(parser *p, ir_object *object)
{
    tokens *in = p->in;
    if (tokens_accept(in, "holds")) {
        VEC_PUSH(in->memory, object->initial_addresses, read_leaf(p));
        return true;
    }
    return accept_flag(in, ir_object_flags, object) || accept_string(in, "name", &object->name) ||
           accept_string(in, "symbol", &object->symbol) || accept_string(in, "text", &object->text);
}

static void read_object(parser *p)
{
    ir_object *object = look_up(p, '@');
    object->storage = read_one_of(p->in, ir_storage_words, "a kind of storage");
    if (object->storage == IR_LOCAL) {
        object->function = look_up(p, '$');
        VEC_PUSH(p->in->memory, object->function->locals, object);
    } else {
        object->symbol = object->name;
    }
    object->size = tokens_keyed_number(p->in, "size", IR_UNKNOWN_SIZE);
    while (accept_object_detail(p, object))
        continue;
    object->location = read_location(p);
    tokens_seek(p->in, p->in->line + 1);
}

static void declare_global(parser *p)
{
    if (tokens_accept(p->in, "object")) {
        const char *label = take_label(p, '@');
        ir_object *object = ir_object_new(p->unit, NULL);
        object->name = name_in_label(p, label);
        declare(p, p->globals, label, object);
    } else if (tokens_accept(p->in, "function")) {
        const char *label = take_label(p, '$');
        ir_function *function = ir_function_new(p->unit);
        function->name = function->symbol = name_in_label(p, label);
        declare(p, p->globals, label, function);
    }
}

static void read_unit(parser *p)
{
    tokens *in = p->in;
    for (tokens_seek(in, 0); in->line < in->lines.count; tokens_seek(in, in->line + 1))
        declare_global(p);
    for (tokens_seek(in, 0); in->line < in->lines.count;) {
        if (tokens_accept(in, "object"))
            read_object(p);
        else if (tokens_accept(in, "function"))
            read_function(p);
        else
            tokens_fail_expecting(in, "'object' or 'function'");
    }
}

static void release_scope(void *scope)
{
    g_hash_table_unref(scope);
}

static GHashTable *new_scope(arena *memory)
{
    return arena_own(memory, g_hash_table_new(g_str_hash, g_str_equal), release_scope);
}

/* Returns NULL, or what is wrong. */
static const char *read_and_verify(parser *p)
{
    if (setjmp(p->in->on_error))
        return p->in->error;
    read_unit(p);
    return g_intern_string(ir_verify(p->unit));
}

ir_unit *ir_parse(const char *text, const char **error)
{
    ir_unit *unit = ir_unit_new("<text>");
    tokens in = {.memory = unit->memory};
    tokens_split(&in, text);
    parser p = {
        .in = &in, .unit = unit, .globals = new_scope(unit->memory), .locals = new_scope(unit->memory)};
    *error = read_and_verify(&p);
    if (!*error)
        return unit;
    arena_free(unit->memory);
    return NULL;
}
