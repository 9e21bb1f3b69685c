/* Changes to the statements that remove false ties between their instances. */
#include "nests/model.h"

enum { MOST_SPLIT_STATEMENTS = 12 };

static bool is_same_domain(const statement *a, const statement *b)
{
    bool is_same = a->loop == b->loop && a->domain.count == b->domain.count;
    VEC_EACH(constraint, a->domain)
        is_same &= has_constraint(b->domain, constraint);
    return is_same;
}

/* The life of a cell, from the statement that starts it to the one that ends it with a store. */
typedef struct {
    array *cell;
    const statement *first, *last;
    const operation *store;
} lifetime;

static bool find_lifetime(const nest *model, lifetime *life)
{
    uint32_t ends = 0;
    VEC_EACH(each, model->statements) {
        if (!touches(each, life->cell))
            continue;
        life->first = !life->first || each->position < life->first->position ? each : life->first;
        life->last = !life->last || each->position > life->last->position ? each : life->last;
    }
    VEC_EACH(each, model->statements)
        ends += life->first &&
                (each->position == life->first->position || each->position == life->last->position);
    if (ends != 2 || life->first->depth != life->cell->depth || !is_same_domain(life->first, life->last))
        return false;
    life->store = VEC_LAST(life->last->work);
    if (life->store->kind != OPERATION_STORE || life->store->at.in->kind == ARRAY_CELL ||
        life->store->at.in->size != life->cell->size)
        return false;
    return (variables_moving(life->store->at) & ITERATORS) == BELOW(life->cell->depth);
}

/* The first statement may read the element, since it stores to the cell last. */
static bool is_disturbed(const nest *model, const lifetime *life, const statement *each)
{
    arena *memory = model->memory;
    VEC_EACH(done, each->work) {
        bool is_early = each == life->first && done->kind == OPERATION_LOAD;
        if (each == life->first && done->kind == OPERATION_STORE && done != VEC_LAST(each->work))
            return true;
        if (!is_access(done) || done->at.in != life->store->at.in || done == life->store || is_early)
            continue;
        polyhedron pairs = meetings(model, life->last, life->store, each, done);
        EACH_VARIABLE(v, BELOW(life->cell->depth))
            pairs = with_zero(
                memory, pairs,
                poly_add(memory, poly_variable(memory, v), -1, poly_variable(memory, FIRST_LATER + v)));
        if (!is_empty(model->sets, pairs))
            return true;
    }
    return false;
}

static bool is_within(const nest *model, const lifetime *life, const statement *each)
{
    VEC_EACH(constraint, life->last->domain)
        if (!is_empty(model->sets, with(model->memory, each->domain, violated(model->memory, constraint))))
            return false;
    return true;
}

static bool may_borrow(const nest *model, const lifetime *life)
{
    VEC_EACH(each, model->statements) {
        if (each->position < life->first->position || each->position > life->last->position)
            continue;
        if (is_disturbed(model, life, each) || (touches(each, life->cell) && !is_within(model, life, each)))
            return false;
    }
    return true;
}

static bool copies_in_place(const statement *each)
{
    const operation *load = each->work.at[0], *store = VEC_LAST(each->work);
    return each->work.count == 2 && load->kind == OPERATION_LOAD && store->kind == OPERATION_STORE &&
           is_same_element(load->at, store->at);
}

void borrow_elements(nest *model)
{
    VEC_EACH(cell, model->arrays) {
        lifetime life = {.cell = cell};
        if (cell->kind != ARRAY_CELL || !find_lifetime(model, &life) || !may_borrow(model, &life))
            continue;
        VEC_EACH(each, model->statements)
            VEC_EACH(done, each->work)
                if (is_access(done) && done->at.in == cell)
                    done->at = life.store->at;
    }
    uint32_t kept = 0;
    VEC_EACH(each, model->statements)
        if (!copies_in_place(each))
            model->statements.at[kept++] = each;
    model->statements.count = kept;
}

/* Where a store's subscript passes the one that a load keeps fixed meanwhile, as i passes k in
   a[i][j] = f(a[k][j]). Zero if there is no such place inside the domain. */
static polynomial crossing(const nest *model, const statement *each, const operation *store,
                           const operation *load)
{
    arena *memory = model->memory;
    polynomial found = {0};
    VEC_EACH(stored, store->at.subscripts) {
        polynomial loaded = load->at.subscripts.at[stored_index], gap = poly_add(memory, stored, -1, loaded);
        variables moving = poly_variables(stored) & ITERATORS, fixed = poly_variables(loaded) & ITERATORS;
        if (!gap.count)
            continue;
        if (found.count || variable_count(moving) != 1 || fixed >= moving || !fixed)
            return (polynomial){0};
        found = gap;
    }
    bool is_crossed = found.count &&
                      !is_empty(model->sets, with(memory, each->domain, poly_offset(memory, found, -1))) &&
                      !is_empty(model->sets, with(memory, each->domain, violated(memory, found)));
    return is_crossed ? found : (polynomial){0};
}

static polynomial find_crossing(const nest *model, const statement *each)
{
    VEC_EACH(store, each->work) {
        VEC_EACH(load, each->work) {
            bool may_meet =
                store->kind == OPERATION_STORE && load->kind == OPERATION_LOAD && store->at.in == load->at.in;
            polynomial gap = may_meet ? crossing(model, each, store, load) : (polynomial){0};
            if (gap.count)
                return gap;
        }
    }
    return (polynomial){0};
}

bool split_statements(nest *model)
{
    arena *memory = model->memory;
    uint32_t before = model->statements.count;
    for (uint32_t i = 0;
         i < model->statements.count && model->statements.count + 2 <= MOST_SPLIT_STATEMENTS;) {
        statement *each = model->statements.at[i];
        polynomial gap = find_crossing(model, each);
        if (!gap.count) {
            i++;
            continue;
        }
        polyhedron others[] = {with_zero(memory, each->domain, gap),
                               with(memory, each->domain, poly_offset(memory, gap, -1))};
        for (int side = 0; side < 2; side++) {
            statement *part = ARENA_NEW(memory, statement);
            *part = *each;
            part->domain = others[side];
            VEC_PUSH(memory, model->statements, part);
        }
        each->domain = with(memory, each->domain, violated(memory, gap));
    }
    return model->statements.count > before;
}
