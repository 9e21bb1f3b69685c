/* Each node keeps its places in order of arrival, and how many of them its rules have seen, so a rule
   meets each place once. Memory is a node for each span of a region that is stored or loaded, with a
   flow from each store to each load that overlaps it. */
#include "graph/pointsto_solver.h"

#include "abi/scatter.h"

#include <glib.h>
#include <stdlib.h>

enum {
    MOST_PLACES = 64, /* in a region; later ones are "anywhere" */
    MOST_CELLS = 512, /* likewise, of loads and of stores */
    SHORT_SET = 8,    /* longer ones are also entered in the solver's hash table */
    LARGEST_SPAN = 1 << 30
};

typedef enum { RULE_FLOW, RULE_LOAD, RULE_STORE, RULE_WATCH } rule_kind;

typedef struct {
    rule_kind kind;
    pt_span span;
    void *other; /* a node, or the watcher's context */
    pt_watcher *watcher;
} rule;

struct pt_node {
    uint32_t id, seen;
    bool is_queued;
    pt_places places;
    VEC(rule) rules;
};

struct pt_cell {
    pt_span span;
    pt_node *node;
};

struct pt_solver {
    arena *memory;
    uint64_t steps, budget;
    bool is_sound;
    uint32_t nodes, regions, places;
    GQueue *queue;
    GHashTable *members;
    pt_node *outside, *escaped;
};

int64_t pt_gcd(int64_t a, int64_t b)
{
    while (b) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return llabs(a);
}

static int64_t modulo(int64_t number, int64_t divisor)
{
    return (number % divisor + divisor) % divisor;
}

static bool is_moderate(pt_span span)
{
    return span.offset > -LARGEST_SPAN && span.offset < LARGEST_SPAN && span.stride < LARGEST_SPAN &&
           span.size >= 0 && span.size < LARGEST_SPAN;
}

pt_span pt_shifted(pt_span start, pt_span span)
{
    if (!is_moderate(start) || !is_moderate(span))
        return PT_ANYWHERE;
    pt_span sum = {start.offset + span.offset, pt_gcd(start.stride, span.stride), span.size};
    if (sum.stride)
        sum.offset = modulo(sum.offset, sum.stride);
    return sum.stride && sum.size >= sum.stride ? PT_ANYWHERE : sum;
}

bool pt_overlap(pt_span a, pt_span b)
{
    const int64_t stride = pt_gcd(a.stride, b.stride);
    const int64_t distance = b.offset - a.offset;
    if (!stride)
        return distance < a.size && -distance < b.size;
    return modulo(distance, stride) < a.size || modulo(-distance, stride) < b.size;
}

bool pt_same_span(pt_span a, pt_span b)
{
    return a.offset == b.offset && a.stride == b.stride && a.size == b.size;
}

pt_node *pt_node_new(pt_solver *solver)
{
    pt_node *node = ARENA_NEW(solver->memory, pt_node);
    node->id = ++solver->nodes;
    return node;
}

pt_region *pt_region_new(pt_solver *solver)
{
    pt_region *region = ARENA_NEW(solver->memory, pt_region);
    region->id = solver->regions++;
    return region;
}

uint32_t pt_region_count(const pt_solver *solver)
{
    return solver->regions;
}

static pt_place *place_in(pt_solver *solver, pt_region *region, pt_span span)
{
    span.size = 0;
    VEC_EACH(place, region->places)
        if (pt_same_span(place->span, span) || region->is_outside)
            return place;
    if (region->places.count >= MOST_PLACES && span.stride != 1)
        return place_in(solver, region, PT_ANYWHERE);
    pt_place *place = ARENA_NEW(solver->memory, pt_place);
    *place = (pt_place){solver->places++, region, span};
    VEC_PUSH(solver->memory, region->places, place);
    return place;
}

static guint hash_member(gconstpointer key)
{
    return scatter(GPOINTER_TO_SIZE(key));
}

static bool enter_member(pt_solver *solver, const pt_node *node, const pt_place *place)
{
    return g_hash_table_add(solver->members, GSIZE_TO_POINTER((gsize)node->id << 32 | place->id));
}

static void add_place(pt_solver *solver, pt_node *node, pt_place *place)
{
    solver->steps++;
    for (uint32_t i = 0; i < MIN(node->places.count, SHORT_SET); i++)
        if (node->places.at[i] == place)
            return;
    if (node->places.count >= SHORT_SET && !enter_member(solver, node, place))
        return;
    VEC_PUSH(solver->memory, node->places, place);
    if (!node->is_queued)
        g_queue_push_tail(solver->queue, node);
    node->is_queued = true;
}

pt_node *pt_address(pt_solver *solver, pt_region *region)
{
    pt_node *node = pt_node_new(solver);
    add_place(solver, node, place_in(solver, region, PT_EXACT));
    return node;
}

static pt_node *cell_in(pt_solver *solver, pt_region *region, pt_span span, bool is_store)
{
    __typeof__(region->loads) *cells = is_store ? &region->stores : &region->loads;
    const __typeof__(region->loads) opposite = is_store ? region->loads : region->stores;
    solver->steps += 1 + cells->count / SHORT_SET;
    VEC_EACH(cell, *cells)
        if (pt_same_span(cell->span, span))
            return cell->node;
    if (cells->count >= MOST_CELLS && !pt_same_span(span, PT_ANYWHERE))
        return cell_in(solver, region, PT_ANYWHERE, is_store);

    pt_cell *cell = ARENA_NEW(solver->memory, pt_cell);
    *cell = (pt_cell){span, pt_node_new(solver)};
    VEC_PUSH(solver->memory, *cells, cell);
    VEC_EACH(other, opposite)
        if (pt_overlap(span, other->span))
            pt_flow(solver, is_store ? other->node : cell->node, is_store ? cell->node : other->node,
                    PT_EXACT);
    return cell->node;
}

/* All that such a region holds has escaped, so the outside's place stands for it. */
static bool is_open(const pt_region *region)
{
    return region->escaped && !region->is_read_only;
}

static void apply(pt_solver *solver, rule applied, pt_place *place)
{
    pt_region *region = place->region;
    if (applied.kind == RULE_FLOW && pt_same_span(applied.span, PT_EXACT)) {
        add_place(solver, applied.other, place);
        return;
    }
    if (!solver->is_sound && applied.span.stride == 1 && place->span.offset && !place->span.stride)
        applied.span.stride = 0;
    const pt_span span = pt_shifted(place->span, applied.span);
    solver->steps++;
    switch (applied.kind) {
    case RULE_FLOW:
        add_place(solver, applied.other, place_in(solver, region, span));
        break;
    case RULE_LOAD:
        pt_flow(solver, applied.other,
                is_open(region) ? solver->outside : cell_in(solver, region, span, false), PT_EXACT);
        break;
    case RULE_STORE:
        if (!region->is_read_only)
            pt_flow(solver, is_open(region) ? solver->escaped : cell_in(solver, region, span, true),
                    applied.other, PT_EXACT);
        break;
    case RULE_WATCH:
        applied.watcher(place, applied.other);
        break;
    }
}

static void add_rule(pt_solver *solver, pt_node *node, rule added)
{
    if (!node || !added.other || solver->steps++ > solver->budget)
        return;
    if (node != solver->outside) /* which never grows */
        VEC_PUSH(solver->memory, node->rules, added);
    for (uint32_t i = 0; i < node->seen; i++)
        apply(solver, added, node->places.at[i]);
}

void pt_flow(pt_solver *solver, pt_node *to, pt_node *from, pt_span shift)
{
    add_rule(solver, from, (rule){RULE_FLOW, shift, to, NULL});
}

void pt_load(pt_solver *solver, pt_node *to, pt_node *pointer, pt_span span)
{
    add_rule(solver, pointer, (rule){RULE_LOAD, span, to, NULL});
}

void pt_store(pt_solver *solver, pt_node *pointer, pt_span span, pt_node *from)
{
    add_rule(solver, pointer, (rule){RULE_STORE, span, from, NULL});
}

void pt_initialise(pt_solver *solver, pt_region *region, pt_node *from)
{
    pt_flow(solver, cell_in(solver, region, PT_ANYWHERE, true), from, PT_EXACT);
}

void pt_watch(pt_solver *solver, pt_node *node, pt_watcher *watcher, void *context)
{
    add_rule(solver, node, (rule){RULE_WATCH, PT_EXACT, context, watcher});
}

static void let_escape(pt_place *place, void *context)
{
    pt_solver *solver = context;
    pt_region *region = place->region;
    if (region->escaped)
        return;
    region->escaped = true;
    pt_flow(solver, solver->escaped, cell_in(solver, region, PT_ANYWHERE, false), PT_EXACT);
    if (!region->is_read_only)
        pt_initialise(solver, region, solver->outside);
}

bool pt_solve(pt_solver *solver)
{
    while (!g_queue_is_empty(solver->queue) && solver->steps <= solver->budget) {
        pt_node *node = g_queue_pop_head(solver->queue);
        while (node->seen < node->places.count && solver->steps <= solver->budget) {
            pt_place *place = node->places.at[node->seen++];
            /* Rules that are added meanwhile have met this place already. */
            for (uint32_t i = 0, count = node->rules.count; i < count; i++)
                apply(solver, node->rules.at[i], place);
        }
        node->is_queued = false;
    }
    return solver->steps <= solver->budget;
}

pt_node *pt_outside(const pt_solver *solver)
{
    return solver->outside;
}

pt_node *pt_escaped(const pt_solver *solver)
{
    return solver->escaped;
}

pt_places pt_places_of(const pt_node *node)
{
    return node ? node->places : (pt_places){0};
}

void pt_peek(const pt_solver *solver, const pt_place *place, pt_span span, pt_watcher *visit, void *context)
{
    if (is_open(place->region)) {
        visit(solver->outside->places.at[0], context);
        return;
    }
    span = pt_shifted(place->span, span);
    VEC_EACH(cell, place->region->stores)
        if (pt_overlap(cell->span, span))
            VEC_EACH(held, cell->node->places)
                visit(held, context);
}

pt_solver *pt_solver_new(arena *memory, uint64_t budget, bool is_sound)
{
    pt_solver *solver = ARENA_NEW(memory, pt_solver);
    solver->memory = memory;
    solver->budget = budget;
    solver->is_sound = is_sound;
    solver->queue = arena_own(memory, g_queue_new(), (GDestroyNotify)g_queue_free);
    solver->members =
        arena_own(memory, g_hash_table_new(hash_member, NULL), (GDestroyNotify)g_hash_table_unref);
    pt_region *outside = pt_region_new(solver);
    outside->is_outside = outside->escaped = true;
    solver->outside = pt_address(solver, outside);
    solver->outside->seen = 1;
    solver->escaped = pt_node_new(solver);
    if (is_sound)
        pt_watch(solver, solver->escaped, let_escape, solver);
    return solver;
}
