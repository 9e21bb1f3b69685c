/* Integers and addresses, as polynomials of iterators and atoms. */
#include "nests/model.h"

#include "ir/query.h"

enum { MOST_MONOMIALS = 24, MOST_NESTING = 64 };

static const form no_form = {.state = FORM_NONE};

uint8_t depth_of(const nest *model, const ir_loop *loop)
{
    uint8_t depth = 0;
    for (; loop != model->loop->outer; loop = loop->outer)
        depth++;
    return depth;
}

uint8_t common_depth(const nest *model, const ir_loop *a, const ir_loop *b)
{
    while (!ir_loop_contains(a, b->header))
        a = a->outer;
    return depth_of(model, a);
}

bool is_inside(const nest *model, const ir_stmt *stmt)
{
    return stmt && ir_loop_contains(model->loop, stmt->block);
}

ir_operand through_phis(const nest *model, ir_operand operand)
{
    const ir_stmt *phi = operand.kind == IR_VALUE ? operand.value->definition : NULL;
    if (!phi || !is_inside(model, phi) || phi->op != IR_PHI)
        return operand;
    VEC_EACH(argument, phi->args)
        if (!ir_same_operand(argument, phi->args.at[0]))
            return operand;
    return through_phis(model, phi->args.at[0]);
}

variables moving_atoms(const nest *model)
{
    variables moving = 0;
    for (variable v = FIRST_ATOM; v < model->atom_end; v++)
        moving |= model->atoms[v].value ? 0 : ONLY(v);
    return moving;
}

static bool is_fixed(const nest *model, polynomial value)
{
    return !(poly_variables(value) & (ITERATORS | moving_atoms(model)));
}

const term *term_of(const nest *model, polynomial value)
{
    const term *sum = term_constant(model->pool, 0);
    VEC_EACH(part, value) {
        const term *product = term_constant(model->pool, 1);
        for (int i = 0; i < part.degree; i++)
            product = term_binary(model->pool, PAR_MUL, product, model->atoms[part.factors[i]].value);
        sum = term_binary(model->pool, PAR_ADD, sum, term_scale(model->pool, product, part.coefficient));
    }
    return sum;
}

static form known(polynomial value, bool is_exact)
{
    return value.count <= MOST_MONOMIALS ? (form){FORM_KNOWN, is_exact, value} : no_form;
}

/* The evaluator reads a 64-bit input as signed. */
static form atom_form(nest *model, atom wanted, ir_type type)
{
    wanted.is_pointer = type.kind == IR_POINTER;
    variable v = FIRST_ATOM;
    while (v < model->atom_end &&
           (model->atoms[v].value != wanted.value || !poly_equal(model->atoms[v].address, wanted.address)))
        v++;
    if (v == VARIABLE_COUNT)
        return no_form;
    if (v == model->atom_end)
        model->atoms[model->atom_end++] = wanted;
    return known(poly_variable(model->memory, v),
                 type.kind == IR_INTEGER && (type.is_signed || type.bits < 64));
}

bool make_affine(nest *model, polynomial *value)
{
    arena *memory = model->memory;
    polynomial whole = *value;
    VEC_EACH(part, whole) {
        int64_t coefficient = part.coefficient;
        part.coefficient = 1;
        polynomial product = poly_of(memory, part);
        if (part.degree < 2 || !is_fixed(model, product))
            continue;
        form named = atom_form(model, (atom){.value = term_of(model, product)}, ir_integer_type(64, true));
        if (named.state == FORM_KNOWN)
            *value = poly_add(memory, *value, coefficient, poly_add(memory, named.value, -1, product));
    }
    EACH_VARIABLE(v, poly_variables(*value) & ATOMS)
        if (model->atoms[v].is_pointer)
            return false;
    return is_modest(*value);
}

static form find_form(nest *model, ir_operand operand, const ir_block *user, unsigned nesting);

static form find_exact(nest *model, ir_operand operand, const ir_block *user, unsigned nesting)
{
    form found = find_form(model, operand, user, nesting);
    if (found.state != FORM_KNOWN || found.is_exact)
        return found;
    if (poly_variables(found.value) & moving_atoms(model))
        return no_form;
    VEC_PUSH(model->memory, model->requirements,
             (requirement){found.value, operand.type, ir_loop_contains(model->loop, user) ? user : NULL});
    return known(found.value, true);
}

static form product_of(nest *model, form a, form b)
{
    if (a.state != FORM_KNOWN || b.state != FORM_KNOWN ||
        poly_degree(a.value) + poly_degree(b.value) > MAX_DEGREE)
        return no_form;
    /* Coefficients that wrapped would still be right modulo 2^64, but no longer exact. */
    bool is_small = true;
    VEC_EACH(left, a.value)
        VEC_EACH(right, b.value)
            is_small &= __builtin_fabs((double)left.coefficient * (double)right.coefficient) < 0x1p50;
    return is_small ? known(poly_multiply(model->memory, a.value, b.value), a.is_exact && b.is_exact)
                    : no_form;
}

static form sum_of(nest *model, form a, int64_t factor, form b)
{
    b = product_of(model, b, known(poly_constant(model->memory, factor), true));
    if (a.state != FORM_KNOWN || b.state != FORM_KNOWN)
        return no_form;
    return known(poly_add(model->memory, a.value, 1, b.value), a.is_exact && b.is_exact);
}

static form number_form(nest *model, int64_t number)
{
    return known(poly_constant(model->memory, number), true);
}

static form find_address(nest *model, const ir_ref *ref, const ir_block *user, unsigned nesting)
{
    form address =
        sum_of(model, find_form(model, ref->base, user, nesting), 1, number_form(model, ref->offset));
    VEC_EACH(index, ref->indices) {
        form element =
            (index.index.type.bits < 64 ? find_exact : find_form)(model, index.index, user, nesting);
        element = sum_of(model, element, -1, number_form(model, index.first));
        if (index.scale_by.kind != IR_NONE)
            element = product_of(model, element, find_form(model, index.scale_by, user, nesting));
        address = sum_of(model, address, index.scale, element);
    }
    return address;
}

/* The guard shows that the nest does not write there. */
static form of_load(nest *model, const ir_stmt *load, unsigned nesting)
{
    const ir_ref *ref = load->args.at[0].ref;
    form address = is_inside(model, load) ? find_address(model, ref, load->block, nesting) : no_form;
    ir_type type = load->dest.type;
    if (address.state != FORM_KNOWN || type.bits != 8 * ref->size)
        return no_form;
    if (is_fixed(model, address.value))
        return atom_form(
            model, (atom){term_load(model->pool, term_of(model, address.value), type), address.value, false},
            type);
    return type.kind == IR_POINTER ? atom_form(model, (atom){.address = address.value}, type) : no_form;
}

static form of_fixed_operands(nest *model, const ir_stmt *stmt, unsigned nesting)
{
    static const par_operator operators[] = {[IR_DIV] = PAR_DIV, [IR_MOD] = PAR_MOD, [IR_MIN] = PAR_MIN,
                                             [IR_MAX] = PAR_MAX, [IR_AND] = PAR_AND, [IR_SHR] = PAR_SHIFT};
    const term *operands[2];
    for (int i = 0; i < 2; i++) {
        form found =
            is_inside(model, stmt) ? find_exact(model, stmt->args.at[i], stmt->block, nesting) : no_form;
        if (found.state != FORM_KNOWN || !is_fixed(model, found.value))
            return no_form;
        operands[i] =
            term_scale(model->pool, term_of(model, found.value), i == 1 && stmt->op == IR_SHR ? -1 : 1);
    }
    return atom_form(model,
                     (atom){.value = term_binary(model->pool, operators[stmt->op], operands[0], operands[1])},
                     stmt->dest.type);
}

static form of_conversion(nest *model, const ir_stmt *stmt, unsigned nesting)
{
    ir_type from = stmt->args.at[0].type, to = stmt->dest.type;
    bool widens = to.bits > from.bits;
    form found = (widens ? find_exact : find_form)(model, stmt->args.at[0], stmt->block, nesting);
    found.is_exact &= to.is_signed == from.is_signed ? to.bits >= from.bits : widens && to.is_signed;
    return found;
}

/* A length from before the nest, such as n - 2, is one stride, and not one for each of its terms. */
static form as_factor(nest *model, ir_operand operand, form found)
{
    if (found.state != FORM_KNOWN || found.value.count < 2 || operand.kind != IR_VALUE ||
        is_inside(model, operand.value->definition))
        return found;
    return atom_form(model, (atom){.value = term_input(model->pool, operand)}, operand.type);
}

static form of_arithmetic(nest *model, const ir_stmt *stmt, unsigned nesting)
{
    const ir_operand *args = stmt->args.at;
    form a = find_form(model, args[0], stmt->block, nesting);
    form b = stmt->args.count > 1 ? find_form(model, args[1], stmt->block, nesting) : no_form;
    switch (stmt->op) {
    case IR_ADD:
    case IR_SUB:
        return sum_of(model, a, stmt->op == IR_ADD ? 1 : -1, b);
    case IR_MUL:
        if (args[0].kind == IR_INT || args[1].kind == IR_INT || !is_inside(model, stmt))
            return product_of(model, a, b);
        return product_of(model, as_factor(model, args[0], a), as_factor(model, args[1], b));
    case IR_NEGATE:
    case IR_NOT:
        return sum_of(model, number_form(model, stmt->op == IR_NOT ? -1 : 0), -1, a);
    default:
        a.is_exact = false;
        return args[1].kind == IR_INT && args[1].number >= 0 && args[1].number < 32
                   ? product_of(model, a, number_form(model, INT64_C(1) << args[1].number))
                   : no_form;
    }
}

static bool cannot_wrap(ir_type type)
{
    return type.kind == IR_INTEGER && type.is_signed && !type.wraps;
}

static form of_definition(nest *model, const ir_stmt *stmt, unsigned nesting)
{
    form found = no_form;
    switch (stmt->op) {
    case IR_COPY:
        return stmt->args.at[0].kind == IR_MEMORY ? of_load(model, stmt, nesting)
                                                  : find_form(model, stmt->args.at[0], stmt->block, nesting);
    case IR_CONVERT:
        return of_conversion(model, stmt, nesting);
    case IR_DIV:
    case IR_MOD:
    case IR_MIN:
    case IR_MAX:
    case IR_AND:
    case IR_SHR:
        return of_fixed_operands(model, stmt, nesting);
    case IR_ADDRESS_OF:
        found = find_address(model, stmt->args.at[0].ref, stmt->block, nesting);
        break;
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_NEGATE:
    case IR_NOT:
    case IR_SHL:
        found = of_arithmetic(model, stmt, nesting);
        break;
    default:
        break;
    }
    found.is_exact &= cannot_wrap(stmt->dest.type);
    return found;
}

/* Arithmetic before the nest is followed too, so that n and n - 1 are not two unrelated atoms. */
static form of_value(nest *model, ir_value *value, unsigned nesting)
{
    form *found = &model->forms[value->id];
    if (found->state != FORM_UNSEEN)
        return *found;
    *found = value->definition && nesting < MOST_NESTING
                 ? of_definition(model, value->definition, nesting + 1)
                 : no_form;
    bool is_input = value->definition ? !is_inside(model, value->definition)
                                      : value->parameter >= 0 || value == value->function->chain;
    if (found->state != FORM_KNOWN && is_input)
        *found = atom_form(model, (atom){.value = term_input(model->pool, ir_use(value))}, value->type);
    return *found;
}

static form find_form(nest *model, ir_operand operand, const ir_block *user, unsigned nesting)
{
    operand = through_phis(model, operand);
    uint16_t bits = operand.type.bits;
    if ((operand.type.kind != IR_INTEGER && operand.type.kind != IR_POINTER) || bits < 8 || bits > 64)
        return no_form;
    if (operand.kind == IR_INT) {
        int64_t nearest = (int64_t)((uint64_t)operand.number << (64 - bits)) >> (64 - bits);
        return known(poly_constant(model->memory, nearest), operand.type.is_signed || nearest >= 0);
    }
    if (operand.kind == IR_ADDRESS && !operand.object->is_thread_local) {
        atom start = {.value = term_input(model->pool, ir_address(operand.object, 0))};
        return sum_of(model, atom_form(model, start, ir_pointer_type()), 1,
                      number_form(model, operand.number));
    }
    if (operand.kind != IR_VALUE)
        return no_form;
    form found = of_value(model, operand.value, nesting);
    const ir_stmt *definition = operand.value->definition;
    bool has_ended = is_inside(model, definition) && !ir_loop_contains(definition->block->loop, user);
    return has_ended && !is_fixed(model, found.value) ? no_form : found;
}

static form form_of(nest *model, ir_operand operand, const ir_block *user)
{
    return find_form(model, operand, user, 0);
}

bool exact_form(nest *model, ir_operand operand, const ir_block *user, polynomial *value)
{
    form found = find_exact(model, operand, user, 0);
    *value = found.value;
    return found.state == FORM_KNOWN;
}

bool address_form(nest *model, const ir_ref *ref, const ir_block *user, polynomial *address)
{
    form found = find_address(model, ref, user, 0);
    *address = found.value;
    return found.state == FORM_KNOWN;
}

/* Only a step from outside the loop is asked about, since forms are remembered. */
static form step_of(nest *model, const ir_stmt *phi)
{
    const ir_loop *loop = phi->block->loop;
    ir_operand next = through_phis(model, ir_phi_argument(phi, loop->latch));
    const ir_stmt *update = next.kind == IR_VALUE ? next.value->definition : NULL;
    if (!update || (update->op != IR_ADD && update->op != IR_SUB))
        return no_form;
    bool is_second = update->op == IR_ADD && ir_same_operand(update->args.at[1], phi->dest);
    ir_operand step = update->args.at[!is_second];
    if (!ir_same_operand(update->args.at[is_second], phi->dest) ||
        (step.kind == IR_VALUE && step.value->definition &&
         ir_loop_contains(loop, step.value->definition->block)))
        return no_form;
    form found =
        sum_of(model, number_form(model, 0), update->op == IR_ADD ? 1 : -1, form_of(model, step, phi->block));
    return is_fixed(model, found.value) ? found : no_form;
}

static form start_of(nest *model, const ir_stmt *phi)
{
    const ir_edge *entry = phi->block->loop->entry;
    return form_of(model, ir_phi_argument(phi, entry), entry->from);
}

/* A counter that moves by one is the iterator, so that loops over one range line up whatever their starts. */
static polynomial first_iteration(nest *model, const ir_loop *loop)
{
    VEC_EACH(phi, loop->header->stmts) {
        form step = phi->op == IR_PHI ? step_of(model, phi) : no_form;
        int64_t by = poly_degree(step.value) == 0 ? poly_constant_part(step.value) : 0;
        form start = by == 1 || by == -1 ? start_of(model, phi) : no_form;
        if (start.state == FORM_KNOWN && make_affine(model, &start.value))
            return poly_scale(model->memory, start.value, by);
    }
    return (polynomial){0};
}

polynomial find_counters(nest *model, const ir_loop *loop)
{
    polynomial first = first_iteration(model, loop);
    polynomial iterator = poly_variable(model->memory, depth_of(model, loop) - 1);
    form done = known(poly_add(model->memory, iterator, -1, first), true);
    VEC_EACH(phi, loop->header->stmts) {
        if (phi->op != IR_PHI)
            continue;
        form travelled = product_of(model, step_of(model, phi), done);
        form *counter = &model->forms[ir_result(phi)->id];
        *counter =
            travelled.state == FORM_KNOWN ? sum_of(model, start_of(model, phi), 1, travelled) : no_form;
        counter->is_exact &= cannot_wrap(phi->dest.type);
    }
    return first;
}
