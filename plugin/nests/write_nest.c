/* Writes a nest's site, and its steps. Each parallel step is an ordinary site of its own, with no checks.

     the user's function                          the driver

     run = begin(site, inputs);                   for (each wavefront, say) {
     if (run && admit(run, ..., frame)) {             run = begin(its site, &frame);
         driver(frame);                               while (run && (task = next(run))) done += task->count;
         ...give the counters their last values...    tiles(frame, done, count - done);
     }                                                if (run) finish(run);
     ...the original loop...                      }
     if (run) finish(run); */
#include "nests/nests.h"

#include "emit/launch.h"
#include "ir/query.h"
#include "nests/writing.h"
#include "plan/estimate.h"

static void write_step(nest_writer *to, const step *next);

static int64_t slot(uint32_t place)
{
    return place * (int64_t)sizeof(int64_t);
}

/* With NULL, the end of the frame. */
static int64_t cell_slot(const nest_writer *to, const array *cell)
{
    int64_t offset = slot(VARIABLE_COUNT + to->givens.count);
    VEC_EACH(earlier, to->model->arrays) {
        if (earlier == cell)
            break;
        offset += earlier->copies ? 0 : slot_size(earlier->length * earlier->size);
    }
    return offset;
}

ir_operand cell_address(nest_writer *to, const array *cell)
{
    if (!cell->copies)
        return draft_compute(to->out.block, IR_ADD, ir_pointer_type(), to->frame, word(cell_slot(to, cell)));
    ir_operand *own = &to->cells[place_of_array(to->model, cell)];
    if (own->kind == IR_NONE)
        *own = ir_address(
            draft_local(to->out.function, "par_cells", cell->copies * cell->length * cell->size), 0);
    return *own;
}

static void load_variables(nest_writer *to, variables set)
{
    EACH_VARIABLE(v, set)
        to->values[v] = draft_load(to->out.block, bound_type(), to->frame, slot(v));
}

static variables atoms_of(const nest *model)
{
    return ATOMS & (model->atom_end == VARIABLE_COUNT ? ATOMS : BELOW(model->atom_end));
}

static nest_writer new_function(const nest_writer *caller, const char *suffix, variables coordinates)
{
    site_writer *owner = caller->out.owner;
    const nest *model = caller->model;
    draft_function *function = draft_outline(owner->code, owner->site->area->function, suffix, NO_TYPE);
    nest_writer to = {.out = writer_new(owner, function, NULL),
                      .model = model,
                      .givens = caller->givens,
                      .frame = ir_use(draft_parameter(function, ir_pointer_type())),
                      .cells = ARENA_ARRAY(model->memory, ir_operand, model->arrays.count)};
    load_variables(&to, coordinates | atoms_of(model));
    VEC_EACH(given, to.givens)
        draft_assign(to.out.block, given.value,
                     draft_load(to.out.block, given.type, to.frame, slot(VARIABLE_COUNT + given_index)));
    return to;
}

static variables coordinates_around(const step *box)
{
    return BELOW(box->axes.at[0].coordinate) & ~BELOW(FIRST_COORDINATE);
}

/* Gives each axis's first value and length, and returns the number of points. */
static ir_operand write_box(nest_writer *to, const step *box, ir_operand *firsts, ir_operand *lengths)
{
    ir_operand count = NO_OPERAND;
    VEC_EACH(along, box->axes) {
        limits range = write_axis(to, along);
        ir_operand length =
            write_bound(to, IR_ADD, write_bound(to, IR_SUB, range.last, range.first), bound(1));
        firsts[along_index] = range.first;
        lengths[along_index] = write_bound(to, IR_MAX, length, bound(0));
        count = write_bound(to, IR_MUL, count, lengths[along_index]);
    }
    return count;
}

/* tiles(frame, first, count) */
static ir_operand write_tiles(const nest_writer *caller, const step *box)
{
    nest_writer to = new_function(caller, "par_tiles", coordinates_around(box));
    ir_operand first = ir_use(draft_parameter(to.out.function, bound_type()));
    ir_operand count = ir_use(draft_parameter(to.out.function, bound_type()));
    ir_operand firsts[MAX_DEPTH], lengths[MAX_DEPTH];
    write_box(&to, box, firsts, lengths);
    open_loop loop = write_loop_start(
        &to, (limits){first, write_bound(&to, IR_ADD, first, write_bound(&to, IR_SUB, count, bound(1)))});
    ir_operand number = ir_use(loop.counter);
    for (uint32_t i = box->axes.count; i-- > 0;) {
        ir_operand along = i > 0 ? write_bound(&to, IR_MOD, number, lengths[i]) : number;
        to.values[box->axes.at[i].coordinate] = write_bound(&to, IR_ADD, firsts[i], along);
        number = write_bound(&to, IR_DIV, number, lengths[i]);
    }
    write_step(&to, box->children.at[0]);
    write_loop_end(&to, loop, 1);
    draft_return(to.out.block, NO_OPERAND);
    return draft_function_address(to.out.function);
}

static ir_operand write_body(site_writer *owner, ir_operand tiles)
{
    draft_function *body = draft_outline(owner->code, owner->site->area->function, "par_body", NO_TYPE);
    ir_operand task = ir_use(draft_parameter(body, ir_pointer_type()));
    draft_block *block = draft_block_new(body);
    ir_operand inputs = draft_load(block, ir_pointer_type(), task, TASK_FIELD(inputs));
    ir_operand arguments[] = {draft_load(block, ir_pointer_type(), inputs, owner->inputs.at[0].offset),
                              draft_load(block, bound_type(), task, TASK_FIELD(first)),
                              draft_load(block, bound_type(), task, TASK_FIELD(count))};
    draft_call(block, tiles, NO_TYPE, arguments, G_N_ELEMENTS(arguments), 0);
    draft_return(block, NO_OPERAND);
    return draft_function_address(body);
}

static site_writer *site_of_box(nest_writer *to, const step *box, ir_operand count, ir_operand tiles)
{
    const site_writer *outer = to->out.owner;
    arena *memory = to->model->memory;
    term_pool *pool = to->model->pool;
    plan *site = ARENA_NEW(memory, plan);
    *site = *outer->site;
    site->flags &= ~(uint32_t)PAR_REORDERED;
    site->trips = term_input(pool, count);
    site->cost = term_constant(pool, ((int64_t)box->task_ns + 1) << ESTIMATE_FRACTION_BITS);
    site->tables = guard_new(memory, 0);
    site->tables->trips = guard_term(site->tables, site->trips);
    site->tables->cost = guard_term(site->tables, term_constant(pool, (int64_t)box->task_ns + 1));
    site_writer *owner = ARENA_NEW(memory, site_writer);
    *owner = (site_writer){.code = outer->code,
                           .link = outer->link,
                           .site = site,
                           .input_size = (uint32_t)slot(2),
                           .run = draft_variable(to->out.function, ir_pointer_type())};
    VEC_PUSH(memory, owner->inputs, (site_input){to->frame, (uint32_t)slot(1)});
    owner->body = write_body(owner, tiles);
    return owner;
}

static void write_parallel(nest_writer *to, const step *box)
{
    ir_operand firsts[MAX_DEPTH], lengths[MAX_DEPTH];
    ir_operand tiles = write_tiles(to, box), count = write_box(to, box, firsts, lengths);
    EACH_VARIABLE(v, coordinates_around(box))
        draft_store(to->out.block, to->frame, slot(v), to->values[v]);
    writer out = to->out;
    out.owner = site_of_box(to, box, count, tiles);
    ir_operand run = ir_use(out.owner->run);
    ir_value *done = write_variable(&out, bound(0));
    draft_block *fetch = write_label(&out), *alone = write_label(&out), *after = write_label(&out);
    write_launch(&out, alone);
    write_at(&out, fetch);
    ir_operand task = CALL_RUNTIME(&out, next, ir_pointer_type(), run);
    write_if(&out, task, IR_EQ, null_pointer(), DRAFT_UNLIKELY, alone);
    draft_assign(
        out.block, done,
        write_word(&out, IR_ADD, ir_use(done), draft_load(out.block, word_type(), task, TASK_FIELD(count))));
    draft_jump(out.block, fetch);
    out.block = alone;
    ir_operand left = write_word(&out, IR_SUB, count, ir_use(done));
    draft_call(out.block, tiles, NO_TYPE, OPERANDS(to->frame, ir_use(done), left), 0);
    write_if(&out, run, IR_EQ, null_pointer(), DRAFT_EVEN, after);
    CALL_RUNTIME(&out, finish, NO_TYPE, run);
    write_at(&out, after);
    to->out.block = after;
}

static void write_choice(nest_writer *to, const step *choice, draft_block *after)
{
    draft_block *mixed = write_label(&to->out);
    VEC_EACH(rival, choice->rivals) {
        draft_block *absent = write_label(&to->out);
        VEC_EACH(constraint, rival)
            write_if(&to->out, write_polynomial(to, bound_type(), constraint), IR_LT, bound(0), DRAFT_EVEN,
                     absent);
        draft_jump(to->out.block, mixed);
        to->out.block = absent;
    }
    write_step(to, choice->children.at[0]);
    draft_jump(to->out.block, after);
    to->out.block = mixed;
    write_step(to, choice->children.at[1]);
}

static void write_step(nest_writer *to, const step *next)
{
    draft_block *after = write_label(&to->out);
    open_loop loop;
    write_test(to, next->condition, after);
    switch (next->kind) {
    case STEP_SEQUENCE:
        VEC_EACH(child, next->children)
            write_step(to, child);
        break;
    case STEP_LOOP:
        loop = write_loop_start(to, write_axis(to, next->axes.at[0]));
        to->values[next->axes.at[0].coordinate] = ir_use(loop.counter);
        write_step(to, next->children.at[0]);
        write_loop_end(to, loop, 1);
        break;
    case STEP_PARALLEL:
        write_parallel(to, next);
        break;
    case STEP_CHOICE:
        write_choice(to, next, after);
        break;
    case STEP_KERNEL:
        write_kernel(to, next);
        break;
    }
    write_at(&to->out, after);
}

static operand_list givens_of(const nest *model)
{
    operand_list givens = {0};
    VEC_EACH(each, model->statements) {
        VEC_EACH(done, each->work) {
            bool is_new = done->given.kind == IR_VALUE;
            VEC_EACH(known, givens)
                is_new = is_new && !ir_same_operand(known, done->given);
            if (is_new)
                VEC_PUSH(model->memory, givens, done->given);
        }
    }
    return givens;
}

static void fill_frame(nest_writer *to)
{
    const ir_loop *loop = to->model->loop;
    VEC_EACH(given, to->givens)
        draft_store(to->out.block, to->frame, slot(VARIABLE_COUNT + given_index), given);
    VEC_EACH(phi, loop->header->stmts)
        if (phi->op == IR_PHI && to->model->cells[ir_result(phi)->id])
            draft_store(to->out.block, to->frame, cell_slot(to, to->model->cells[ir_result(phi)->id]),
                        ir_phi_argument(phi, loop->entry));
}

/* The original loop then makes its last test, and leaves. */
static void resume_at_end(nest_writer *to)
{
    const nest *model = to->model;
    load_variables(to, atoms_of(model));
    limits range = write_limits(to, model->outer_range, FIRST_ITERATOR);
    to->values[FIRST_ITERATOR] =
        write_bound(to, IR_MAX, range.first, write_bound(to, IR_ADD, range.last, bound(1)));
    VEC_EACH(phi, model->loop->header->stmts) {
        if (phi->op != IR_PHI)
            continue;
        const array *cell = model->cells[ir_result(phi)->id];
        draft_assign(to->out.block, ir_result(phi),
                     cell ? draft_load(to->out.block, phi->dest.type, to->frame, cell_slot(to, cell))
                          : write_polynomial(to, word_type(), model->forms[ir_result(phi)->id].value));
    }
    draft_resume(to->out.block, model->loop);
}

void nests_write_start(site_writer *owner)
{
    const nest *model = owner->site->nest;
    draft_function *edit = draft_edit(owner->code, owner->site->area->function);
    draft_detour detour = draft_divert_edge(edit, model->loop->entry);
    nest_writer to = {.out = {.owner = owner, .function = edit, .block = detour.enter},
                      .model = model,
                      .givens = givens_of(model)};
    to.frame = ir_address(draft_local(edit, "par_frame", cell_slot(&to, NULL)), 0);
    nest_writer driver = new_function(&to, "par_nest", 0);
    write_step(&driver, model->schedule);
    draft_return(driver.out.block, NO_OPERAND);

    owner->body = draft_function_address(driver.out.function); /* which the runtime never calls */
    owner->input_size = (uint32_t)slot(owner->site->tables->inputs.count);
    write_launch(&to.out, detour.leave);
    ir_object *terms = draft_data(owner->code, "par_table", model->atom_terms.at,
                                  model->atom_terms.count * sizeof(uint16_t));
    ir_operand admitted =
        CALL_RUNTIME(&to.out, admit, ir_integer_type(32, true), ir_use(owner->run), ir_address(terms, 0),
                     word(model->atom_terms.count), ir_address(to.frame.object, slot(FIRST_ATOM)));
    write_if(&to.out, admitted, IR_EQ, ir_int(admitted.type, 0), DRAFT_EVEN, detour.leave);
    fill_frame(&to);
    draft_call(to.out.block, owner->body, NO_TYPE, &to.frame, 1, 0);
    resume_at_end(&to);
}
