#include "rules/facts.h"

#include "ir/query.h"
#include "rules/files.h"

#include <math.h>
#include <string.h>

#define FACT(name)                                                                                           \
    static rule_value name(__attribute__((unused)) const node_graph *nodes, const node *subject,             \
                           __attribute__((unused)) uint32_t detail)

static rule_value number(double value)
{
    return (rule_value){.number = value};
}

static rule_value text(const char *value)
{
    return (rule_value){.text = value ? value : ""};
}

duration node_duration(const node_graph *nodes, const node *subject)
{
    if (subject->loop)
        return cost_of_loop(nodes->costs, subject->loop);
    if (subject->stmt)
        return cost_of_stmt(nodes->costs, subject->stmt);
    return cost_of_function(nodes->costs, subject->function);
}

ir_location node_location(const node *subject)
{
    if (subject->loop)
        return subject->loop->location;
    return subject->stmt ? subject->stmt->location : subject->function->location;
}

/* The function that a node is or calls, or NULL. */
static const ir_function *named_function(const node *subject)
{
    if (subject->callee)
        return subject->callee->function;
    return subject->kind == NODE_FUNCTION ? subject->function : NULL;
}

FACT(get_name)
{
    if (subject->variable)
        return text(subject->variable->name);
    const ir_function *function = named_function(subject);
    return text(function ? function->name : NULL);
}

FACT(get_symbol)
{
    const ir_function *function = named_function(subject);
    return text(function ? function->symbol : NULL);
}

FACT(has_trait)
{
    const ir_function *function = named_function(subject);
    return number(function && function->traits & detail);
}

FACT(is_defined)
{
    const ir_function *function = named_function(subject);
    return number(function && function->blocks.count);
}

FACT(is_intrinsic)
{
    const library_call *known = graph_library(nodes->graph, subject->stmt);
    return number(known && known->inlined);
}

static rule_value at_run_time(ir_operand operand)
{
    double constant = operand.type.is_signed ? (double)operand.number : (double)(uint64_t)operand.number;
    return (rule_value){.number = operand.kind == IR_INT ? constant : NAN, .operand = operand};
}

rule_value node_argument(const node_graph *nodes, const node *call, uint32_t position)
{
    ir_operand none = {.kind = IR_NONE};
    rule_value value =
        at_run_time(position - 1 < call->stmt->args.count ? call->stmt->args.at[position - 1] : none);
    int64_t constant = 0;
    if (nodes->rules && nodes->rules->refers_to_constant(value.operand, &constant))
        value.number = (double)constant;
    return value;
}

FACT(get_text)
{
    ir_operand argument = node_argument(nodes, subject, detail).operand;
    const char *characters = argument.kind == IR_ADDRESS ? argument.object->text : NULL;
    return text(characters && (uint64_t)argument.number <= strlen(characters) ? characters + argument.number
                                                                              : NULL);
}

FACT(get_result)
{
    return at_run_time(subject->stmt->dest);
}

FACT(get_value)
{
    const ir_stmt *stmt = subject->stmt;
    if (stmt->op != IR_COPY)
        return at_run_time((ir_operand){.kind = IR_NONE});
    return at_run_time(subject->kind == NODE_READ ? stmt->dest : stmt->args.at[0]);
}

FACT(get_function)
{
    return text(subject->function->name);
}

FACT(get_module)
{
    return text(subject->function->module);
}

FACT(get_file)
{
    const char *path = node_location(subject).file;
    return text(path ? basename(path) : NULL);
}

FACT(get_path)
{
    return text(node_location(subject).file);
}

FACT(get_line)
{
    return number(node_location(subject).line);
}

FACT(get_depth)
{
    unsigned depth = 0;
    for (const node *outer = subject->parent; outer && outer->loop; outer = outer->parent)
        depth++;
    return number(depth);
}

FACT(get_duration)
{
    duration cost = node_duration(nodes, subject);
    return number(cost.bounded ? cost.typical : INFINITY);
}

FACT(get_estimate)
{
    return number(node_duration(nodes, subject).typical);
}

FACT(is_bounded)
{
    return number(node_duration(nodes, subject).bounded);
}

FACT(get_iterations)
{
    return number(cost_iterations(nodes->costs, subject->loop));
}

FACT(get_retry_rate)
{
    return number(ir_retry_rate(subject->loop));
}

FACT(is_marked)
{
    return number((subject->function->traits & IR_PARALLELISE) != 0);
}

FACT(is_recursive)
{
    return number(subject->recursive_calls > 0);
}

FACT(get_recursive_calls)
{
    return number(subject->recursive_calls);
}

FACT(has_effect)
{
    return number((subject->effects & detail) != 0);
}

FACT(may_store)
{
    return number(subject->stores);
}

static bool is_invariant(const ir_loop *loop, ir_operand operand)
{
    return operand.kind != IR_VALUE || !operand.value->definition ||
           !ir_loop_contains(loop, operand.value->definition->block);
}

static bool is_counter(const ir_loop *loop, const ir_stmt *phi)
{
    ir_operand next = ir_phi_argument(phi, loop->latch);
    if (is_invariant(loop, next) || next.type.kind == IR_FLOAT)
        return false;
    const ir_stmt *step = next.value->definition;
    return (step->op == IR_ADD || step->op == IR_SUB) && ir_same_operand(step->args.at[0], phi->dest) &&
           is_invariant(loop, step->args.at[1]);
}

FACT(carries_value)
{
    const ir_loop *loop = subject->loop;
    VEC_EACH(stmt, loop->header->stmts)
        if (stmt->op == IR_PHI && (!loop->latch || !is_counter(loop, stmt)))
            return number(true);
    return number(false);
}

enum { NAMED = NODE_FUNCTION | NODE_CALL };

const rule_fact rule_facts[] = {
    {"name", NAMED | NODE_ACCESS, TYPE_TEXT, get_name, FACT_IDENTIFIER},
    {"symbol", NAMED, TYPE_TEXT, get_symbol, 0},
    {"function", NODE_ANY, TYPE_TEXT, get_function, FACT_IDENTIFIER},
    {"module", NODE_ANY, TYPE_TEXT, get_module, FACT_IDENTIFIER},
    {"file", NODE_ANY, TYPE_TEXT, get_file, 0},
    {"path", NODE_ANY, TYPE_TEXT, get_path, 0},
    {"line", NODE_ANY, TYPE_NUMBER, get_line, 0},
    {"depth", NODE_ANY & ~NODE_FUNCTION, TYPE_NUMBER, get_depth, 0},
    {"duration", NODE_CODE, TYPE_DURATION, get_duration, 0},
    {"estimate", NODE_CODE, TYPE_DURATION, get_estimate, 0},
    {"bounded", NODE_CODE, TYPE_TRUTH, is_bounded, 0},
    {"iterations", NODE_LOOP, TYPE_NUMBER, get_iterations, 0},
    {"retry_rate", NODE_LOOP, TYPE_NUMBER, get_retry_rate, 0},
    {"carries_value", NODE_LOOP, TYPE_TRUTH, carries_value, 0},
    {"stores", NODE_LOOP, TYPE_TRUTH, may_store, 0},
    {"marked", NODE_ANY, TYPE_TRUTH, is_marked, 0},
    {"defined", NAMED, TYPE_TRUTH, is_defined, 0},
    {"system", NAMED, TYPE_TRUTH, has_trait, IR_FROM_SYSTEM | IR_BUILTIN},
    {"intrinsic", NODE_CALL, TYPE_TRUTH, is_intrinsic, 0},
    {"argument", NODE_CALL, TYPE_NUMBER, node_argument, FACT_INDEXED},
    {"text", NODE_CALL, TYPE_TEXT, get_text, FACT_INDEXED},
    {"result", NODE_CALL, TYPE_NUMBER, get_result, 0},
    {"value", NODE_ACCESS, TYPE_NUMBER, get_value, 0},
    {"independent", NAMED, TYPE_TRUTH, has_trait, IR_INDEPENDENT},
    {"recursive", NODE_CODE, TYPE_TRUTH, is_recursive, 0},
    {"recursive_calls", NODE_CODE, TYPE_NUMBER, get_recursive_calls, 0},
    {"reads", NODE_CODE, TYPE_TRUTH, has_effect, EFFECT_READS},
    {"writes", NODE_CODE, TYPE_TRUTH, has_effect, EFFECT_WRITES},
    {"allocates", NODE_CODE, TYPE_TRUTH, has_effect, EFFECT_ALLOCATES},
    {"frees", NODE_CODE, TYPE_TRUTH, has_effect, EFFECT_FREES},
    {"output", NODE_CODE, TYPE_TRUTH, has_effect, EFFECT_OUTPUT},
    {"input", NODE_CODE, TYPE_TRUTH, has_effect, EFFECT_INPUT},
    {"random", NODE_CODE, TYPE_TRUTH, has_effect, EFFECT_RANDOM},
    {"unknown", NODE_CODE, TYPE_TRUTH, has_effect, EFFECT_UNKNOWN | EFFECT_INDIRECT},
    {0},
};
