#include "graph_reader.h"

#include "ir/build.h"
#include "ir/query.h"
#include "ir/verify.h"
#include "ir/words.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    ir_unit *unit;
    const char *at; /* in the current line */
    GHashTable *things;
    ir_function *function;
    ir_block *block;
} reader;

static bool take(reader *in, const char *token)
{
    in->at += strspn(in->at, " ");
    const size_t length = strlen(token);
    const bool found =
        strncmp(in->at, token, length) == 0 &&
        !(g_ascii_isalpha(*token) && (g_ascii_isalnum(in->at[length]) || in->at[length] == '_'));
    in->at += found ? length : 0;
    return found;
}

static void expect(reader *in, const char *token)
{
    if (!take(in, token))
        g_error("expected '%s' at '%s'", token, in->at);
}

static const char *take_span(reader *in, size_t length)
{
    in->at += length;
    return arena_printf(in->unit->memory, "%.*s", (int)length, in->at - length);
}

static const char *take_name(reader *in)
{
    in->at += strspn(in->at, " ");
    return take_span(in, strspn(in->at, G_CSET_a_2_z G_CSET_DIGITS "_"));
}

static const char *take_string(reader *in)
{
    expect(in, "\"");
    const char *text = take_span(in, strcspn(in->at, "\""));
    expect(in, "\"");
    return text;
}

static int64_t take_number(reader *in)
{
    char *end = NULL;
    const int64_t number = strtoll(in->at, &end, 10);
    in->at = end;
    return number;
}

/* The index of the next word in the list, or -1. */
static int take_word(reader *in, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (take(in, words[i]))
            return i;
    return -1;
}

static bool take_flag(reader *in, const ir_flag *flags, void *owner)
{
    for (; flags->word; flags++)
        if (take(in, flags->word))
            return *(bool *)((char *)owner + flags->offset) = true;
    return false;
}

static ir_type take_type(reader *in)
{
    expect(in, ":");
    if (take(in, "ptr"))
        return ir_pointer_type();
    if (take(in, "void"))
        return (ir_type){.kind = IR_VOID};
    if (take(in, "other")) {
        expect(in, "/");
        return (ir_type){.kind = IR_OTHER, .bytes = (uint16_t)take_number(in)};
    }
    const char letter = *in->at++;
    const uint16_t bits = (uint16_t)take_number(in);
    return letter == 'f' ? (ir_type){.kind = IR_FLOAT, .bits = bits, .bytes = bits / 8}
                         : ir_integer_type(bits, letter == 'i');
}

/* Each thing is made where it is first mentioned. `scope` is the function of a value or a block. */
static void **thing_named(reader *in, char sigil, const void *scope, const char *name)
{
    char *key = arena_printf(in->unit->memory, "%c%p%s", sigil, scope, name);
    if (!g_hash_table_contains(in->things, key))
        g_hash_table_insert(in->things, key, ARENA_NEW(in->unit->memory, void *));
    return g_hash_table_lookup(in->things, key);
}

static ir_function *take_function(reader *in)
{
    const char *name = take_name(in);
    void **known = thing_named(in, '$', NULL, name);
    ir_function *function = *known = *known ? *known : ir_function_new(in->unit);
    function->name = name;
    function->symbol = function->symbol ? function->symbol : name;
    return function;
}

static ir_block *take_block(reader *in)
{
    void **known = thing_named(in, 'b', in->function, take_name(in));
    return *known = *known ? *known : ir_block_new(in->function);
}

static ir_operand take_value(reader *in)
{
    const char *name = take_name(in);
    void **known = thing_named(in, '%', in->function, name);
    /* Only a PHI mentions a value before its definition, and the tests' PHIs are pointers. */
    ir_value *value = *known = *known ? *known : ir_value_new(in->function, ir_pointer_type());
    value->name = name;
    if (*in->at == ':')
        value->type = take_type(in);
    return ir_use(value);
}

static ir_operand take_leaf(reader *in)
{
    if (take(in, "%"))
        return take_value(in);
    if (take(in, "$"))
        return ir_function_address(take_function(in));
    if (!take(in, "@")) {
        const int64_t number = take_number(in);
        return ir_int(take_type(in), number);
    }
    ir_operand address = ir_address(*thing_named(in, '@', NULL, take_name(in)), 0);
    if (take(in, "{")) {
        address.number = take_number(in);
        expect(in, "}");
    }
    return address;
}

static ir_operand take_operand(reader *in)
{
    if (!take(in, "["))
        return take_leaf(in);
    ir_ref *ref = ARENA_NEW(in->unit->memory, ir_ref);
    ref->base = take_leaf(in);
    while (take(in, "+")) {
        if (!take(in, "%")) {
            ref->offset += take_number(in);
            continue;
        }
        const ir_operand index = take_value(in);
        expect(in, "*");
        VEC_PUSH(in->unit->memory, ref->indices, (ir_index){.index = index, .scale = take_number(in)});
    }
    expect(in, "]");
    const ir_type type = take_type(in);
    ref->size = type.bytes;
    take_flag(in, ir_ref_flags, ref);
    return (ir_operand){.kind = IR_MEMORY, .type = type, .ref = ref};
}

static bool at_operand(reader *in)
{
    in->at += strspn(in->at, " ");
    return *in->at && strchr("%$@[-" G_CSET_DIGITS, *in->at);
}

/* A PHI's arguments have to be in the order in which the text mentions their edges. */
static void read_stmt(reader *in)
{
    ir_stmt *stmt = ir_append(in->block, IR_OPAQUE);
    if (at_operand(in)) {
        stmt->dest = take_operand(in);
        expect(in, "=");
    }
    stmt->op = take_word(in, ir_op_words);
    if (stmt->op == IR_BRANCH)
        stmt->relation = take_word(in, ir_relation_words);
    if (stmt->op == IR_CALL) {
        stmt->callee = take_leaf(in);
        expect(in, "(");
    }
    do {
        if (stmt->op == IR_PHI)
            take_block(in);
        if (at_operand(in))
            VEC_PUSH(in->unit->memory, stmt->args, take_operand(in));
    } while (take(in, ","));
    take(in, ")");
    while (take(in, "to") || take(in, ",")) {
        ir_block *target = take_block(in);
        ir_connect(in->block, target, take(in, "exception") ? IR_EXCEPTION_EDGE : IR_NORMAL_EDGE);
    }
    take_flag(in, ir_stmt_flags, stmt);
}

static void read_object(reader *in)
{
    expect(in, "@");
    const char *name = take_name(in);
    const ir_storage storage = take_word(in, ir_storage_words);
    ir_object *object = ir_object_new(in->unit, take(in, "$") ? take_function(in) : NULL);
    *thing_named(in, '@', NULL, name) = object;
    object->name = name;
    object->storage = storage;
    expect(in, "size");
    object->size = take_number(in);
    for (;;) {
        if (take(in, "symbol"))
            object->symbol = take_string(in);
        else if (take(in, "text"))
            object->text = take_string(in);
        else if (take(in, "holds"))
            VEC_PUSH(in->unit->memory, object->initial_addresses, take_leaf(in));
        else if (!take_flag(in, ir_object_flags, object))
            return;
    }
}

static void read_function(reader *in)
{
    expect(in, "$");
    ir_function *function = in->function = take_function(in);
    expect(in, "(");
    while (!take(in, ")")) {
        VEC_PUSH(in->unit->memory, function->parameters, take_leaf(in));
        take(in, ",");
    }
    function->result = take_type(in);
    if (take(in, "symbol"))
        function->symbol = take_string(in);
    for (int bit; (bit = take_word(in, ir_trait_words)) >= 0;)
        function->traits |= 1U << bit;
    take_flag(in, ir_function_flags, function);
}

ir_unit *read_unit(const char *text)
{
    g_autoptr(GHashTable) things = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    reader in = {.unit = ir_unit_new("test.c"), .things = things};
    for (char **line = lines; *line; line++) {
        in.at = *line;
        if (take(&in, "object")) {
            read_object(&in);
        } else if (take(&in, "function")) {
            read_function(&in);
        } else if (g_str_has_suffix(*line, ":")) {
            in.block = take_block(&in);
            expect(&in, ":");
        } else if (*in.at) {
            read_stmt(&in);
        }
        if (*in.at)
            g_error("unexpected '%s'", in.at);
    }
    VEC_EACH(function, in.unit->functions)
        ir_finish(function);
    const char *broken = ir_verify(in.unit);
    if (broken)
        g_error("%s", broken);
    return in.unit;
}
