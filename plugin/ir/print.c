#include "ir/query.h"
#include "ir/text.h"
#include "ir/words.h"

#include <glib.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

#define put g_string_append_printf

static bool is_plain(const char *name)
{
    return name && *name && !g_ascii_isdigit(*name) &&
           name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")] == '\0';
}

/* The id keeps labels apart, and the name makes them readable. */
static void print_label(GString *out, char sigil, const char *name, uint32_t id)
{
    if (is_plain(name))
        put(out, "%c%s.%u", sigil, name, id);
    else
        put(out, "%c%u", sigil, id);
}

static void print_string(GString *out, const char *key, const char *text)
{
    /* GScanner has no escape for a vertical tab. */
    g_autofree char *escaped = g_strescape(text, "\v");
    put(out, " %s \"%s\"", key, escaped);
}

static void print_names(GString *out, const char *name, const char *symbol)
{
    if (name && !is_plain(name))
        print_string(out, "name", name);
    if (symbol && (!is_plain(name) || strcmp(symbol, name) != 0))
        print_string(out, "symbol", symbol);
}

static void print_number(GString *out, const char *key, int64_t number, int64_t usual)
{
    if (number != usual)
        put(out, " %s %" PRId64, key, number);
}

static void print_flags(GString *out, const ir_flag *flags, const void *owner)
{
    for (; flags->word; flags++)
        if (*(const bool *)((const char *)owner + flags->offset))
            put(out, " %s", flags->word);
}

static void print_location(GString *out, ir_location location)
{
    put(out, " at %u:%u", location.line, location.column);
}

static void print_type(GString *out, ir_type type)
{
    switch (type.kind) {
    case IR_INTEGER:
        put(out, ":%s%u", !type.is_signed ? "u" : type.wraps ? "w" : "i", type.bits);
        break;
    case IR_POINTER:
        put(out, type.wraps ? ":wptr" : ":ptr");
        return;
    case IR_FLOAT:
        put(out, ":f%u", type.bits);
        break;
    default:
        put(out, type.kind == IR_VOID ? ":void" : ":other");
    }
    if (type.bytes != (type.bits + CHAR_BIT - 1) / CHAR_BIT)
        put(out, "/%u", type.bytes);
}

static void print_typed_value(GString *out, const ir_value *value)
{
    print_label(out, '%', value->name, value->id);
    print_type(out, value->type);
}

/* A value's type is written where it is defined, or at every use if that is nowhere. */
static bool is_typed_elsewhere(const ir_value *value)
{
    return value->parameter >= 0 || (value->definition && ir_result(value->definition) == value);
}

static void print_leaf(GString *out, ir_operand operand)
{
    switch (operand.kind) {
    case IR_VALUE:
        print_label(out, '%', operand.value->name, operand.value->id);
        if (!is_typed_elsewhere(operand.value))
            print_type(out, operand.type);
        break;
    case IR_INT:
        put(out, "%" PRId64, operand.number);
        print_type(out, operand.type);
        break;
    case IR_ADDRESS:
        print_label(out, '@', operand.object->name, operand.object->id);
        if (operand.number != 0)
            put(out, "{%" PRId64 "}", operand.number);
        break;
    case IR_FUNCTION:
        print_label(out, '$', operand.function->name, operand.function->id);
        break;
    default:
        put(out, "constant");
        print_type(out, operand.type);
    }
}

static void print_index(GString *out, const ir_index *term)
{
    put(out, " + ");
    print_leaf(out, term->index);
    put(out, " * %" PRId64, term->scale);
    if (term->scale_by.kind != IR_NONE) {
        put(out, " * ");
        print_leaf(out, term->scale_by);
    }
    print_number(out, "first", term->first, 0);
    print_number(out, "length", term->length, 0);
}

static void print_operand(GString *out, ir_operand operand)
{
    if (operand.kind != IR_MEMORY) {
        print_leaf(out, operand);
        return;
    }
    const ir_ref *ref = operand.ref;
    put(out, "[");
    print_leaf(out, ref->base);
    print_number(out, "+", ref->offset, 0);
    VEC_EACH(term, ref->indices)
        print_index(out, &term);
    put(out, "]");
    print_type(out, operand.type);
    print_number(out, "size", ref->size, operand.type.bytes);
    print_number(out, "member", ref->member_size, 0);
    print_flags(out, ir_ref_flags, ref);
}

static void print_args(GString *out, const ir_stmt *stmt)
{
    VEC_EACH(argument, stmt->args) {
        if (argument_index > 0)
            put(out, ", ");
        else if (stmt->op != IR_CALL)
            put(out, " ");
        if (stmt->op == IR_PHI)
            put(out, "b%u ", stmt->block->predecessors.at[argument_index]->from->id);
        print_operand(out, argument);
    }
}

static void print_call(GString *out, const ir_stmt *call)
{
    put(out, " ");
    print_leaf(out, call->callee);
    put(out, "(");
    print_args(out, call);
    put(out, ")");
    if (call->chain.kind != IR_NONE) {
        put(out, " chain ");
        print_leaf(out, call->chain);
    }
}

static void print_successors(GString *out, const ir_block *block)
{
    VEC_EACH(edge, block->successors) {
        put(out, "%s b%u", edge_index == 0 ? " to" : ",", edge->to->id);
        if (edge->kind != IR_NORMAL_EDGE)
            put(out, " %s", ir_edge_words[edge->kind]);
        if (block->successors.count > 1)
            put(out, " odds %.0f", edge->probability * (double)IR_ODDS_BASE);
    }
}

static void print_stmt(GString *out, const ir_stmt *stmt)
{
    put(out, "    ");
    if (stmt->dest.kind == IR_VALUE)
        print_typed_value(out, stmt->dest.value);
    else if (stmt->dest.kind == IR_MEMORY)
        print_operand(out, stmt->dest);
    put(out, "%s%s", stmt->dest.kind == IR_NONE ? "" : " = ", ir_op_words[stmt->op]);
    if (stmt->op == IR_COMPARE || stmt->op == IR_BRANCH)
        put(out, " %s", ir_relation_words[stmt->relation]);
    if (stmt->op == IR_CALL)
        print_call(out, stmt);
    else
        print_args(out, stmt);
    if (stmt == ir_terminator(stmt->block))
        print_successors(out, stmt->block);
    print_flags(out, ir_stmt_flags, stmt);
    print_location(out, stmt->location);
    put(out, "\n");
}

static void print_block(GString *out, const ir_block *block)
{
    put(out, "b%u:", block->id);
    print_number(out, "count", block->count, -1);
    if (block->loop)
        put(out, " # %s loop %u", block->loop->header == block ? "heads" : "in", block->loop->id);
    put(out, "\n");
    VEC_EACH(stmt, block->stmts)
        print_stmt(out, stmt);
}

static void print_hidden_parameter(GString *out, const char *key, const ir_value *value)
{
    if (value) {
        put(out, " %s ", key);
        print_typed_value(out, value);
    }
}

static void print_signature(GString *out, const ir_function *function)
{
    put(out, "\nfunction ");
    print_label(out, '$', function->name, function->id);
    put(out, "(");
    VEC_EACH(parameter, function->parameters) {
        if (parameter_index > 0)
            put(out, ", ");
        if (parameter.kind == IR_VALUE)
            print_typed_value(out, parameter.value);
        else
            print_leaf(out, parameter);
    }
    put(out, ")");
    print_type(out, function->result);
    print_hidden_parameter(out, "chain", function->chain);
    print_hidden_parameter(out, "result_slot", function->result_slot);
}

static void print_function(GString *out, const ir_function *function)
{
    print_signature(out, function);
    print_names(out, function->name, function->symbol);
    for (unsigned bit = 0; ir_trait_words[bit]; bit++)
        if (function->traits & (1U << bit))
            put(out, " %s", ir_trait_words[bit]);
    print_flags(out, ir_function_flags, function);
    print_location(out, function->location);
    put(out, "\n");
    VEC_EACH(block, function->blocks)
        print_block(out, block);
}

static void print_object(GString *out, const ir_object *object)
{
    put(out, "object ");
    print_label(out, '@', object->name, object->id);
    put(out, " %s", ir_storage_words[object->storage]);
    if (object->function) {
        put(out, " ");
        print_label(out, '$', object->function->name, object->function->id);
    }
    print_number(out, "size", object->size, IR_UNKNOWN_SIZE);
    print_names(out, object->name, object->symbol);
    print_flags(out, ir_object_flags, object);
    if (object->text)
        print_string(out, "text", object->text);
    VEC_EACH(address, object->initial_addresses) {
        put(out, " holds ");
        print_leaf(out, address);
    }
    print_location(out, object->location);
    put(out, "\n");
}

const char *ir_print(const ir_unit *unit)
{
    GString *out = g_string_new(NULL);
    VEC_EACH(object, unit->objects)
        print_object(out, object);
    VEC_EACH(function, unit->functions)
        print_function(out, function);
    return arena_own(unit->memory, g_string_free(out, FALSE), g_free);
}
