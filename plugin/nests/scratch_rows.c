/* A row that each iteration of some outer loops fills before it reads, as `sum` in

       for (i) { for (j) sum[j] = ...; for (j) a[i][j] = sum[j]; }

   becomes a cell of many elements, so that those iterations can each have a copy. The last one also copies
   it out. Cells live on the stack, so the nest is doubled: its original statements stay for long rows. */
#include "nests/model.h"

enum { MOST_ROW_BYTES = 4096, MOST_DOUBLED = 10 };

typedef struct {
    array *row;
    const statement *filler;
    const operation *fill;
    uint8_t depth;          /* of the outer loops */
    polynomial first, last; /* the subscripts that each iteration fills */
    polyhedron last_iteration;
} scratch;

/* The one start or end of an iterator, if it rests on atoms alone. */
static bool find_limit(arena *memory, polyhedron domain, variable iterator, int side, polynomial *limit)
{
    uint32_t found = 0;
    VEC_EACH(constraint, domain) {
        int64_t factor = poly_coefficient(constraint, iterator);
        if (factor * side >= 0)
            continue;
        found += factor == -side && (poly_variables(constraint) & ITERATORS) == ONLY(iterator) ? 1 : 2;
        *limit = poly_scale(memory, poly_without(memory, constraint, ONLY(iterator)), side);
    }
    return found == 1;
}

static bool find_filler(const nest *model, scratch *found)
{
    arena *memory = model->memory;
    VEC_EACH(each, model->statements)
        if (touches(each, found->row) && (!found->filler || each->position < found->filler->position))
            found->filler = each;
    if (!found->filler || found->filler->depth < 2)
        return false;
    polyhedron domain = found->filler->domain;
    found->fill = VEC_LAST(found->filler->work);
    found->depth = found->filler->depth - 1;
    found->last_iteration = domain;
    if (found->fill->kind != OPERATION_STORE || found->fill->at.in != found->row)
        return false;
    polynomial subscript = found->fill->at.subscripts.at[0], start = {0}, end = {0};
    EACH_VARIABLE(v, BELOW(found->filler->depth)) {
        if (!find_limit(memory, domain, v, -1, &start) || !find_limit(memory, domain, v, 1, &end))
            return false;
        if (v < found->depth)
            found->last_iteration =
                with(memory, found->last_iteration, poly_add(memory, poly_variable(memory, v), -1, end));
    }
    found->first = poly_replace(memory, subscript, found->depth, start);
    found->last = poly_replace(memory, subscript, found->depth, end);
    return (poly_variables(subscript) & ITERATORS) == ONLY(found->depth) &&
           poly_coefficient(subscript, found->depth) == 1;
}

/* Whether the filler has been at this element before, in the same iteration of the outer loops. */
static bool is_filled(const nest *model, const scratch *found, const statement *each, const operation *done)
{
    arena *memory = model->memory;
    polynomial subscript = done->at.subscripts.at[0], own = found->fill->at.subscripts.at[0],
               values[MAX_DEPTH];
    uint8_t shared = common_depth(model, each->loop, found->filler->loop);
    if (each->position == found->filler->position)
        return done == found->fill && each == found->filler;
    if (shared < found->depth || (shared > found->depth && !poly_equal(subscript, own)))
        return false;
    values[found->depth] = poly_add(memory, subscript, -1, poly_without(memory, own, ITERATORS));
    polyhedron filled = substituted(memory, found->filler->domain, ONLY(found->depth), values);
    return simplified(model->sets, filled, each->domain).count == 0;
}

static bool find_scratch(const nest *model, array *row, scratch *found)
{
    *found = (scratch){.row = row};
    if (row->kind != ARRAY_FLAT || !row->is_written || row->strides.count != 1 || !find_filler(model, found))
        return false;
    VEC_EACH(each, model->statements)
        VEC_EACH(done, each->work)
            if (is_access(done) && done->at.in == row && !is_filled(model, found, each, done))
                return false;
    return true;
}

static reference in_cell(arena *memory, const scratch *found, array *cell, reference at)
{
    reference moved = {.in = cell};
    VEC_PUSH(memory, moved.subscripts, poly_add(memory, at.subscripts.at[0], -1, found->first));
    moved.offset = poly_scale(memory, moved.subscripts.at[0], cell->size);
    return moved;
}

/* Other cells are copied too, so that each half of the nest can expand its own. */
static statement *copy_into_cells(nest *model, const scratch *found, array *const *cells,
                                  const statement *each)
{
    arena *memory = model->memory;
    statement *copy = ARENA_NEW(memory, statement);
    operation *copies = ARENA_ARRAY(memory, operation, each->work.count);
    *copy = *each;
    copy->work = (operations){0};
    VEC_EACH(done, each->work) {
        operation *own = &copies[done_index];
        *own = *done;
        own->operands = (operations){0};
        VEC_EACH(operand, done->operands)
            VEC_PUSH(memory, own->operands, &copies[place_in_work(each, operand)]);
        array *cell = is_access(done) ? cells[place_of_array(model, done->at.in)] : NULL;
        if (cell)
            own->at =
                done->at.in == found->row ? in_cell(memory, found, cell, done->at) : (reference){.in = cell};
        VEC_PUSH(memory, copy->work, own);
    }
    return copy;
}

static statement *copying_out(nest *model, const scratch *found, array *cell)
{
    arena *memory = model->memory;
    statement *made = ARENA_NEW(memory, statement);
    operation *load = ARENA_NEW(memory, operation), *store = ARENA_NEW(memory, operation);
    *made = (statement){found->filler->loop, found->filler->depth, found->last_iteration, {0}, INT32_MAX};
    *load = (operation){.kind = OPERATION_LOAD,
                        .type = found->fill->type,
                        .at = in_cell(memory, found, cell, found->fill->at)};
    *store = (operation){.kind = OPERATION_STORE, .type = found->fill->type, .at = found->fill->at};
    VEC_PUSH(memory, store->operands, load);
    VEC_PUSH(memory, made->work, load);
    VEC_PUSH(memory, made->work, store);
    return made;
}

static void make_private(nest *model, const scratch *found)
{
    arena *memory = model->memory;
    uint32_t arrays = model->arrays.count, statements = model->statements.count;
    array **cells = ARENA_ARRAY(memory, array *, arrays);
    for (uint32_t i = 0; i < arrays; i++) {
        const array *old = model->arrays.at[i];
        bool is_row = old == found->row;
        if (!is_row && (old->kind != ARRAY_CELL || old->depth == 0))
            continue;
        cells[i] = ARENA_NEW(memory, array);
        *cells[i] = (array){.kind = ARRAY_CELL,
                            .size = old->size,
                            .is_written = true,
                            .depth = is_row ? found->depth : old->depth,
                            .length = is_row ? MOST_ROW_BYTES / old->size : 1};
        VEC_PUSH(memory, model->arrays, cells[i]);
    }
    array *cell = cells[place_of_array(model, found->row)];
    for (uint32_t i = 0; i < statements; i++)
        VEC_PUSH(memory, model->statements, copy_into_cells(model, found, cells, model->statements.at[i]));
    VEC_PUSH(memory, model->statements, copying_out(model, found, cell));
    polynomial fits = poly_offset(memory, poly_add(memory, found->first, -1, found->last), cell->length - 1);
    uint32_t kept = 0;
    VEC_EACH(each, model->statements) {
        each->domain = with(memory, each->domain, each_index < statements ? violated(memory, fits) : fits);
        if (!is_empty(model->sets, each->domain))
            model->statements.at[kept++] = each;
    }
    model->statements.count = kept;
}

void privatise_scratch_row(nest *model)
{
    scratch found;
    VEC_EACH(row, model->arrays) {
        if (model->statements.count <= MOST_DOUBLED && find_scratch(model, row, &found)) {
            make_private(model, &found);
            return;
        }
    }
}
