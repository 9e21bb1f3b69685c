/* Every pair of instances that touch one element, if one of them writes it. Any order that keeps these
   pairs in theirs gives each element the same operations in the same order. */
#include "nests/model.h"

static const polynomial *later_iterators(arena *memory)
{
    polynomial *later = ARENA_ARRAY(memory, polynomial, MAX_DEPTH);
    EACH_VARIABLE(v, ITERATORS)
        later[v] = poly_variable(memory, FIRST_LATER + v);
    return later;
}

polynomial for_later(arena *memory, polynomial value)
{
    return poly_substitute(memory, value, ITERATORS, later_iterators(memory));
}

polyhedron meetings(const nest *model, const statement *a, const operation *first, const statement *b,
                    const operation *second)
{
    arena *memory = model->memory;
    polyhedron pairs =
        with_all(memory, a->domain, substituted(memory, b->domain, ITERATORS, later_iterators(memory)));
    VEC_EACH(subscript, first->at.subscripts)
        pairs = with_zero(
            memory, pairs,
            poly_add(memory, subscript, -1, for_later(memory, second->at.subscripts.at[subscript_index])));
    return pairs;
}

/* One for each loop that may carry it, and one for none. */
static void add_ordered(nest *model, dependence met, dependence_list *all)
{
    arena *memory = model->memory;
    uint8_t shared = common_depth(model, met.from->loop, met.to->loop);
    for (variable v = 0; v < shared; v++) {
        if (is_empty(model->sets, met.pairs))
            return;
        polynomial distance =
            poly_add(memory, poly_variable(memory, FIRST_LATER + v), -1, poly_variable(memory, v));
        dependence carried = met;
        carried.pairs = with(memory, met.pairs, poly_offset(memory, distance, -1));
        if (!is_empty(model->sets, carried.pairs))
            VEC_PUSH(memory, *all, carried);
        met.pairs = with_zero(memory, met.pairs, distance);
    }
    if (met.from->position < met.to->position && !is_empty(model->sets, met.pairs))
        VEC_PUSH(memory, *all, met);
}

/* A store stands for the loads of its own element too. */
static operations distinct_accesses(arena *memory, const statement *each)
{
    operations kept = {0};
    for (int pass = 0; pass < 2; pass++) {
        VEC_EACH(done, each->work) {
            bool is_new = done->kind == (pass ? OPERATION_LOAD : OPERATION_STORE) && done->at.in->is_written;
            VEC_EACH(earlier, kept)
                is_new &= !is_same_element(earlier->at, done->at);
            if (is_new)
                VEC_PUSH(memory, kept, done);
        }
    }
    return kept;
}

dependence_list find_dependences(nest *model)
{
    dependence_list all = {0};
    VEC_EACH(from, model->statements) {
        operations firsts = distinct_accesses(model->memory, from);
        VEC_EACH(to, model->statements) {
            operations seconds = distinct_accesses(model->memory, to);
            VEC_EACH(first, firsts)
                VEC_EACH(second, seconds)
                    if (first->at.in == second->at.in && !model->sets->gave_up &&
                        (first->kind == OPERATION_STORE || second->kind == OPERATION_STORE))
                        add_ordered(
                            model,
                            (dependence){from, to, first->at.in, meetings(model, from, first, to, second)},
                            &all);
        }
    }
    return all;
}
