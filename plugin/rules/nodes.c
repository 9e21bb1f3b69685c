#include "rules/nodes.h"

#include "ir/query.h"
#include "rules/reach.h"

static node *add_node(node_graph *nodes, node *added, node *parent)
{
    added->id = nodes->all.count;
    VEC_PUSH(nodes->memory, nodes->all, added);
    if (parent) {
        added->function = parent->function;
        added->parent = parent;
        added->rank = parent->children.count;
        VEC_PUSH(nodes->memory, parent->children, added);
    }
    return added;
}

static node *add_child(node_graph *nodes, node *parent, node_kind kind, ir_stmt *stmt)
{
    node *child = ARENA_NEW(nodes->memory, node);
    *child = (node){.kind = kind, .stmt = stmt};
    return add_node(nodes, child, parent);
}

static void add_call(node_graph *nodes, node *parent, ir_stmt *stmt)
{
    node *call = add_child(nodes, parent, NODE_CALL, stmt);
    call->effects = graph_effects(nodes->graph, stmt);
    call->stores = true;
    const ir_function *callee = ir_callee(stmt);
    if (!callee)
        return;
    call->callee = nodes->functions[callee->id];
    VEC_PUSH(nodes->memory, call->callee->callers, call);
    const function_summary *summaries = nodes->graph->summaries;
    call->recursive_calls = summaries[callee->id].component == summaries[stmt->block->function->id].component;
}

static void add_access(node_graph *nodes, node *parent, node_kind kind, ir_stmt *stmt, ir_operand operand)
{
    if (operand.kind == IR_MEMORY && operand.ref->base.kind == IR_ADDRESS && stmt->op != IR_ADDRESS_OF &&
        stmt->op != IR_CLOBBER)
        add_child(nodes, parent, kind, stmt)->variable = operand.ref->base.object;
}

static void add_block(node_graph *nodes, node *parent, const ir_block *block)
{
    VEC_EACH(stmt, block->stmts) {
        VEC_EACH(argument, stmt->args)
            add_access(nodes, parent, NODE_READ, stmt, argument);
        add_access(nodes, parent, NODE_WRITE, stmt, stmt->dest);
        if (stmt->op == IR_CALL) {
            add_call(nodes, parent, stmt);
        } else {
            parent->effects |= graph_effects(nodes->graph, stmt);
            parent->stores |= stmt->dest.kind == IR_MEMORY;
        }
    }
}

static void add_function(node_graph *nodes, node *root)
{
    const ir_function *function = root->function;
    add_node(nodes, root, NULL);
    node **loops = ARENA_ARRAY(nodes->memory, node *, function->loops.count);
    VEC_EACH(block, function->blocks) {
        ir_loop *loop = block->loop;
        if (loop && loop->header == block) {
            node *outer = loop->outer ? loops[loop->outer->id] : root;
            loops[loop->id] = add_child(nodes, outer, NODE_LOOP, block->stmts.at[0]);
            loops[loop->id]->loop = loop;
        }
        add_block(nodes, loop ? loops[loop->id] : root, block);
    }
    for (uint32_t id = nodes->all.count - 1; id > root->id; id--) {
        const node *child = nodes->all.at[id];
        if (!child->parent || graph_doomed(nodes->graph, child->stmt->block))
            continue;
        child->parent->effects |= child->effects;
        child->parent->stores |= child->stores;
        child->parent->recursive_calls += child->recursive_calls;
    }
    root->effects = nodes->graph->summaries[function->id].effects;
}

node_graph *nodes_new(const unit_graph *graph, cost_model *costs)
{
    const ir_unit *unit = graph->unit;
    node_graph *nodes = ARENA_NEW(unit->memory, node_graph);
    *nodes = (node_graph){.graph = graph, .costs = costs, .memory = unit->memory};
    nodes->functions = ARENA_ARRAY(unit->memory, node *, unit->functions.count);
    VEC_EACH(function, unit->functions) {
        nodes->functions[function->id] = ARENA_NEW(unit->memory, node);
        *nodes->functions[function->id] = (node){.kind = NODE_FUNCTION, .function = function};
    }
    VEC_EACH(function, unit->functions)
        add_function(nodes, nodes->functions[function->id]);
    return nodes;
}

/* Edges. */

static bool walk_contains(const node_graph *nodes, node *start, bool forward, node_visitor *visit,
                          void *context)
{
    (void)nodes;
    if (!forward)
        return start->parent && visit(start->parent, context);
    VEC_EACH(child, start->children)
        if (visit(child, context))
            return true;
    return false;
}

static bool walk_callees(node *start, node_visitor *visit, void *context)
{
    if (start->callee)
        return visit(start->callee, context);
    VEC_EACH(child, start->children)
        if (walk_callees(child, visit, context))
            return true;
    return false;
}

static bool walk_calls(const node_graph *nodes, node *start, bool forward, node_visitor *visit, void *context)
{
    (void)nodes;
    if (forward)
        return walk_callees(start, visit, context);
    VEC_EACH(call, start->callers)
        for (node *caller = call; caller; caller = caller->parent)
            if (visit(caller, context))
                return true;
    return false;
}

static bool walk_outwards(node_list list, uint32_t index, bool forward, node_visitor *visit, void *context)
{
    /* Stepping below 0 wraps, which ends the loop too. */
    uint32_t step = forward ? 1 : UINT32_MAX;
    for (uint32_t i = index + step; i < list.count && list.at[i]->kind != NODE_FUNCTION; i += step)
        if (visit(list.at[i], context))
            return true;
    return false;
}

static bool walk_siblings(const node_graph *nodes, node *start, bool forward, node_visitor *visit,
                          void *context)
{
    (void)nodes;
    return walk_outwards(start->parent->children, start->rank, forward, visit, context);
}

static bool walk_function(const node_graph *nodes, node *start, bool forward, node_visitor *visit,
                          void *context)
{
    return walk_outwards(nodes->all, start->id, forward, visit, context);
}

enum { INSIDE = NODE_ANY & ~NODE_FUNCTION };

const rule_relation rule_relations[] = {
    {"contains", NODE_FUNCTION | NODE_LOOP, INSIDE, walk_contains, NULL},
    {"calls", NODE_CODE, NODE_FUNCTION, walk_calls, NULL},
    {"flow", INSIDE, INSIDE, walk_siblings, reach_by_flow},
    {"data", INSIDE, INSIDE, walk_function, reach_by_data},
    {0},
};
