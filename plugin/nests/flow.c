/* Walks a nest in the order of its text, and finds the points at which each block runs. */
#include "nests/model.h"

#include "ir/query.h"

enum { MOST_PARTS = 4, MOST_CONDITION_DEPTH = 3 };

typedef struct {
    nest *model;
    nest_flow *flow;
    uint32_t *arrivals; /* by block id */
    int32_t position;
} walk;

static polyhedra only(arena *memory, polyhedron points)
{
    polyhedra one = {0};
    VEC_PUSH(memory, one, points);
    return one;
}

static polyhedra intersection(nest *model, polyhedra a, polyhedra b)
{
    polyhedra both = {0};
    VEC_EACH(left, a) {
        VEC_EACH(right, b) {
            polyhedron points = with_all(model->memory, left, right);
            if (!is_empty(model->sets, points))
                VEC_PUSH(model->memory, both, points);
        }
    }
    return both;
}

static polyhedra union_of(nest *model, polyhedra a, polyhedra b)
{
    polyhedra all = {0};
    VEC_EACH(part, a)
        VEC_PUSH(model->memory, all, part);
    VEC_EACH(part, b)
        VEC_PUSH(model->memory, all, part);
    return all.count > 1 ? united(model->sets, all) : all;
}

static bool difference_of(nest *model, const ir_stmt *test, polynomial *difference)
{
    polynomial a, b;
    if (!exact_form(model, test->args.at[0], test->block, &a) ||
        !exact_form(model, test->args.at[1], test->block, &b))
        return false;
    *difference = poly_add(model->memory, a, -1, b);
    return make_affine(model, difference);
}

static polyhedra where_related(nest *model, polynomial difference, ir_relation relation)
{
    arena *memory = model->memory;
    if (relation == IR_NE)
        return union_of(model, where_related(model, difference, IR_LT),
                        where_related(model, difference, IR_GT));
    if (relation == IR_EQ)
        return only(memory, with_zero(memory, (polyhedron){0}, difference));
    polynomial excess = poly_scale(memory, difference, relation == IR_GT || relation == IR_GE ? 1 : -1);
    return only(memory, with(memory, (polyhedron){0},
                             poly_offset(memory, excess, relation == IR_GT || relation == IR_LT ? -1 : 0)));
}

static const ir_stmt *truth_behind(ir_operand operand)
{
    return operand.kind == IR_VALUE && operand.type.bits == 1 ? operand.value->definition : NULL;
}

/* Where a comparison, or a combination of them, has an outcome. False if that depends on data. */
static bool where_comes_out(nest *model, const ir_stmt *test, bool outcome, unsigned depth, polyhedra *points)
{
    if (!is_inside(model, test) || depth > MOST_CONDITION_DEPTH)
        return false;
    const ir_operand *args = test->args.at;
    if (test->op == IR_AND || test->op == IR_OR) {
        polyhedra left, right;
        if (!where_comes_out(model, truth_behind(args[0]), outcome, depth + 1, &left) ||
            !where_comes_out(model, truth_behind(args[1]), outcome, depth + 1, &right))
            return false;
        *points = ((test->op == IR_AND) == outcome ? intersection : union_of)(model, left, right);
        return true;
    }
    if (test->op != IR_BRANCH && test->op != IR_COMPARE)
        return false;
    if (truth_behind(args[0]) && args[1].kind == IR_INT && args[1].number == 0 &&
        (test->relation == IR_NE || test->relation == IR_EQ))
        return where_comes_out(model, truth_behind(args[0]), outcome == (test->relation == IR_NE), depth + 1,
                               points);
    polynomial difference;
    if (!difference_of(model, test, &difference))
        return false;
    *points = where_related(model, difference, outcome ? test->relation : ir_negated(test->relation));
    return true;
}

static stretch_of_code *new_stretch(walk *state, const ir_block *block, polyhedra domain)
{
    arena *memory = state->model->memory;
    stretch_of_code *made = ARENA_NEW(memory, stretch_of_code);
    *made =
        (stretch_of_code){.loop = block->loop, .block = block, .domain = domain, .end = state->position += 2};
    VEC_PUSH(memory, state->flow->all, made);
    return made;
}

static void take_in(walk *state, const ir_block *block, stretch_of_code *code)
{
    state->flow->of_block[block->id] = code;
    state->model->domains[block->id] = code->domain;
    VEC_EACH(stmt, block->stmts)
        state->flow->positions[stmt->id] = state->position += 2;
    code->end = state->position;
}

static bool visit(walk *state, const ir_block *block, stretch_of_code *code);

/* A loop that goes on while a != b is one that stops at b, provided that it starts on the right side. */
static bool range_before(nest *model, const ir_loop *loop, polynomial first, polyhedra *range)
{
    arena *memory = model->memory;
    variable iterator = depth_of(model, loop) - 1;
    polynomial distance;
    if (!difference_of(model, ir_terminator(loop->header), &distance))
        return false;
    int64_t step = poly_coefficient(distance, iterator);
    VEC_EACH(part, distance)
        if (step == 0 || part.coefficient % step != 0)
            return false;
    distance = poly_scale(memory, distance, step > 0 ? -1 : 1);
    requirement starts_before = {poly_replace(memory, distance, iterator, first), ir_integer_type(63, false),
                                 loop->outer == model->loop->outer ? NULL : loop->entry->from};
    VEC_PUSH(memory, model->requirements, starts_before);
    *range = where_related(model, distance, IR_GT);
    return true;
}

static bool range_of(nest *model, const ir_loop *loop, polynomial first, polyhedron *range)
{
    const ir_stmt *test = ir_terminator(loop->header);
    bool stays_if = loop->header->successors.at[0] != loop->exits.at[0];
    variable iterator = depth_of(model, loop) - 1;
    polyhedra staying;
    bool is_unequal = test->relation == (stays_if ? IR_NE : IR_EQ) && !truth_behind(test->args.at[0]);
    if (!(is_unequal ? range_before(model, loop, first, &staying)
                     : where_comes_out(model, test, stays_if, 0, &staying)) ||
        staying.count != 1 || !staying.at[0].count)
        return false;
    VEC_EACH(constraint, staying.at[0])
        if (poly_coefficient(constraint, iterator) >= 0)
            return false;
    *range = with(model->memory, staying.at[0],
                  poly_add(model->memory, poly_variable(model->memory, iterator), -1, first));
    return true;
}

/* The header runs at the first point, and one past each point of the body. */
static polyhedra header_domain(nest *model, variable iterator, polynomial first, polyhedra around,
                               polyhedra body)
{
    arena *memory = model->memory;
    polynomial own = poly_variable(memory, iterator), earlier[MAX_DEPTH];
    earlier[iterator] = poly_offset(memory, own, -1);
    polyhedra all = {0};
    VEC_EACH(part, around)
        VEC_PUSH(memory, all, with_zero(memory, part, poly_add(memory, own, -1, first)));
    VEC_EACH(part, body)
        VEC_PUSH(memory, all, substituted(memory, part, ONLY(iterator), earlier));
    return all;
}

static bool go_along(walk *state, const ir_edge *edge, stretch_of_code *code);

static bool visit_loop(walk *state, const ir_loop *loop, polyhedra around)
{
    nest *model = state->model;
    const ir_block *header = loop->header;
    polyhedron range;
    if (!loop->entry || loop->exits.count != 1 || loop->exits.at[0]->from != header ||
        ir_terminator(header)->op != IR_BRANCH || depth_of(model, loop) > MAX_DEPTH)
        return false;
    polynomial first = find_counters(model, loop);
    if (!range_of(model, loop, first, &range))
        return false;
    polyhedra body = intersection(model, around, only(model->memory, range));
    take_in(state, header,
            new_stretch(state, header, header_domain(model, depth_of(model, loop) - 1, first, around, body)));
    const ir_edge *exit = loop->exits.at[0], *stay = header->successors.at[header->successors.at[0] == exit];
    if (stay == loop->latch || !go_along(state, stay, new_stretch(state, header, body)))
        return false;
    if (loop == model->loop) {
        model->outer_range = range;
        return true;
    }
    return exit->to->loop == loop->outer && go_along(state, exit, new_stretch(state, exit->to, around));
}

static stretch_of_code **stretch_on(const walk *state, const ir_edge *edge)
{
    return &state->flow->of_edge[edge->from->id][edge->from->successors.at[0] != edge];
}

static bool go_along(walk *state, const ir_edge *edge, stretch_of_code *code)
{
    const ir_block *to = edge->to;
    *stretch_on(state, edge) = code;
    if (to == to->loop->header)
        return edge == to->loop->latch || visit_loop(state, to->loop, code->domain);
    if (to->predecessors.count == 1)
        return visit(state, to, code);
    if (++state->arrivals[to->id] < to->predecessors.count)
        return true;
    polyhedra domain = {0};
    VEC_EACH(incoming, to->predecessors)
        VEC_EACH(part, (*stretch_on(state, incoming))->domain)
            VEC_PUSH(state->model->memory, domain, part);
    return visit(state, to, new_stretch(state, to, united(state->model->sets, domain)));
}

static const ir_block *past_empty_arm(const ir_block *arm)
{
    return arm->stmts.count == 1 && arm->predecessors.count == 1 && arm->successors.count == 1
               ? arm->successors.at[0]->to
               : arm;
}

/* A branch on data may only choose between values that are already there. */
static bool visit_selection(walk *state, const ir_block *block, stretch_of_code *code)
{
    const ir_block *join = past_empty_arm(block->successors.at[0]->to);
    if (join != past_empty_arm(block->successors.at[1]->to) || join->predecessors.count != 2 ||
        join == join->loop->header)
        return false;
    state->flow->selectors[join->id] = ir_terminator(block);
    VEC_EACH(edge, block->successors)
        if (edge->to != join)
            take_in(state, edge->to, code);
    return visit(state, join, code);
}

static bool visit(walk *state, const ir_block *block, stretch_of_code *code)
{
    nest *model = state->model;
    take_in(state, block, code);
    if (code->domain.count > MOST_PARTS || model->sets->gave_up)
        return false;
    if (ir_terminator(block)->op == IR_JUMP)
        return block->successors.count == 1 && go_along(state, block->successors.at[0], code);
    VEC_EACH(edge, block->successors) {
        polyhedra taken;
        if (!where_comes_out(model, ir_terminator(block), edge_index == 0, 0, &taken))
            return edge_index == 0 && visit_selection(state, block, code);
        if (!go_along(state, edge, new_stretch(state, block, intersection(model, code->domain, taken))))
            return false;
    }
    return true;
}

bool follow_flow(nest *model, nest_flow *flow)
{
    arena *memory = model->memory;
    const ir_function *function = model->loop->header->function;
    uint32_t blocks = function->blocks.count;
    *flow = (nest_flow){.of_block = ARENA_ARRAY(memory, stretch_of_code *, blocks),
                        .of_edge = arena_alloc(memory, blocks * sizeof *flow->of_edge),
                        .selectors = ARENA_ARRAY(memory, const ir_stmt *, blocks),
                        .positions = ARENA_ARRAY(memory, int32_t, function->stmts.count)};
    model->domains = ARENA_ARRAY(memory, polyhedra, blocks);
    walk state = {model, flow, ARENA_ARRAY(memory, uint32_t, blocks), 0};
    bool is_affine = visit_loop(&state, model->loop, only(memory, (polyhedron){0}));
    VEC_EACH(block, model->loop->blocks)
        is_affine &= flow->of_block[block->id] != NULL;
    return is_affine;
}
