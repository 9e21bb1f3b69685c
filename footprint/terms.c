#include "footprint/terms.h"

#include "footprint/exact.h"

#include <stdlib.h>

enum {
    DEEPEST = 200,    /* evaluation recurses, so a deeper term is every integer */
    MOST_PARTS = 8448 /* slots that one term may read */
};

/* What is still to be applied to a part, on its way up to the term that was asked for. */
typedef struct pending {
    const par_term *term;
    const fp_set *other; /* the operand that is not in parts */
    bool part_is_b;
    const struct pending *next;
} pending;

typedef struct {
    fp_terms *terms;
    fp_part_visitor *visit;
    void *context;
    int64_t budget;
} part_walk;

typedef struct {
    fp_wide least, greatest, grain;
} hull;

static unsigned operand_count(const par_term *term)
{
    if (term->op <= PAR_ANY)
        return 0;
    return term->op == PAR_WRAP || term->op >= PAR_LOAD ? 1 : 2;
}

static void classify(fp_terms *terms, uint16_t index)
{
    const par_term *term = &terms->footprint->terms[index];
    fp_slot *slot = &terms->slots[index];
    slot->stamp = 0;
    slot->depth = 0;
    slot->loads = term->op == PAR_LOAD;
    slot->lifetime = slot->loads ? FP_FOR_BATCH : FP_FOR_RUN;
    if (term->op == PAR_INDEX || term->op == PAR_CHAIN)
        slot->lifetime = FP_FOR_WINDOW;
    if (term->op == PAR_CHAIN)
        slot->chain = terms->chain_count++;
    const uint16_t operands[] = {term->a, term->b};
    for (unsigned i = 0; i < operand_count(term); i++) {
        const fp_slot *operand = &terms->slots[operands[i]];
        slot->loads |= operand->loads;
        if (operand->lifetime > slot->lifetime)
            slot->lifetime = operand->lifetime;
        if (operand->depth >= slot->depth)
            slot->depth = operand->depth < DEEPEST ? operand->depth + 1 : DEEPEST;
    }
}

bool fp_terms_init(fp_terms *terms, const par_footprint *footprint)
{
    *terms =
        (fp_terms){.footprint = footprint, .slots = malloc(sizeof(fp_slot) * (footprint->term_count + 1U))};
    if (!terms->slots)
        return false;
    for (uint16_t i = 0; i < footprint->term_count; i++)
        classify(terms, i);
    if (terms->chain_count == 0)
        return true;
    terms->chains = malloc(sizeof(fp_chain) * terms->chain_count);
    if (!terms->chains)
        return false;
    for (uint16_t i = 0; i < footprint->term_count; i++)
        if (footprint->terms[i].op == PAR_CHAIN)
            terms->chains[terms->slots[i].chain].term = i;
    return true;
}

void fp_terms_release(fp_terms *terms)
{
    free(terms->slots);
    free(terms->chains);
}

void fp_terms_refresh(fp_terms *terms)
{
    terms->stamps[FP_FOR_BATCH] = terms->stamps[FP_FOR_WINDOW] = ++terms->clock;
}

void fp_terms_window(fp_terms *terms, uint64_t first, uint64_t count, bool gathers)
{
    terms->first = first;
    terms->last = (int64_t)count - 1;
    terms->gathers = gathers;
    terms->stamps[FP_FOR_WINDOW] = ++terms->clock;
}

void fp_terms_begin(fp_terms *terms, const int64_t *inputs, survey_reader *read, void *context)
{
    terms->inputs = inputs;
    terms->read = read;
    terms->context = context;
    terms->stamps[FP_FOR_RUN] = ++terms->clock;
    fp_terms_refresh(terms);
    for (uint16_t i = 0; i < terms->chain_count; i++) {
        terms->chains[i].first = 0;
        terms->chains[i].count = 0;
    }
}

/* Lists */

static bool start_chain(fp_terms *terms, fp_chain *chain)
{
    uint16_t head = terms->footprint->terms[chain->term].a;
    if (chain->count > 0)
        return true;
    if (chain->first > 0 || terms->slots[head].lifetime == FP_FOR_WINDOW)
        return false;
    const fp_set *start = fp_evaluate(terms, head);
    if (!fp_is_number(start))
        return false;
    chain->nodes[chain->count++] = start->base;
    return true;
}

/* Reads on until the chain holds node `index`, counted from its first. False if it ends or is lost. */
static bool extend_chain(fp_terms *terms, fp_chain *chain, uint64_t index)
{
    const par_term *term = &terms->footprint->terms[chain->term];
    if (index > FP_INSPECTED || !start_chain(terms, chain))
        return false;
    for (; chain->count <= index; chain->count++) {
        uint64_t node = (uint64_t)chain->nodes[chain->count - 1];
        if (node == 0 ||
            !terms->read(terms->context, term, node + (uint64_t)term->number, &chain->nodes[chain->count]))
            return false;
    }
    return true;
}

static bool has_ended(const fp_chain *chain)
{
    return chain->count > 0 && chain->nodes[chain->count - 1] == 0;
}

static void advance_chain(fp_terms *terms, fp_chain *chain, uint64_t first)
{
    do {
        uint64_t step = first - chain->first < FP_INSPECTED ? first - chain->first : FP_INSPECTED;
        if (!extend_chain(terms, chain, step)) {
            chain->count = has_ended(chain) ? 1 : 0;
            chain->nodes[0] = 0;
            chain->first = first;
            return;
        }
        chain->nodes[0] = chain->nodes[step];
        chain->count = 1;
        chain->first += step;
    } while (chain->first < first);
}

uint64_t fp_terms_follow_chains(fp_terms *terms, uint64_t first, uint64_t count)
{
    for (uint16_t i = 0; i < terms->chain_count; i++) {
        fp_chain *chain = &terms->chains[i];
        count = count < FP_INSPECTED ? count : FP_INSPECTED;
        advance_chain(terms, chain, first);
        /* One node further than the batch, since its last iteration may free the link. */
        extend_chain(terms, chain, count);
        if (has_ended(chain) && chain->count - 1 < count)
            count = chain->count - 1;
    }
    return count;
}

__attribute__((noinline)) static void compute_chain(fp_terms *terms, fp_chain *chain, fp_set *result)
{
    uint64_t index = terms->first - chain->first;
    if (terms->last == 0 && terms->first >= chain->first && extend_chain(terms, chain, index))
        fp_set_line(result, chain->nodes[index], 0);
    else
        fp_set_any(result);
}

/* Parts */

static void read_slot(const fp_terms *terms, const par_term *term, int64_t address, fp_set *result)
{
    int64_t value = 0;
    if (!terms->read(terms->context, term, (uint64_t)address, &value))
        fp_set_any(result);
    else if (value < 0 && !(term->flags & PAR_SIGNED))
        fp_set_type(result, term);
    else
        fp_set_line(result, value, 0);
}

static bool pass_up(part_walk *walk, const fp_set *part, const pending *rest);

static bool load_each_slot(part_walk *walk, const fp_set *address, const pending *load)
{
    fp_shape spare;
    const fp_shape *shape = fp_shape_of(address, walk->terms->last, &spare);
    fp_wide step = fp_max(1, fp_gcd(shape->fine.period, shape->fine.phase.slope));
    fp_wide at = fp_least(shape) + fp_residue(shape->fine.phase.base - fp_least(shape), step);
    if (at < 0 || fp_greatest(shape) >= FP_LIMIT || fp_greatest(shape) - at >= step * walk->budget)
        return false;
    for (; at <= fp_greatest(shape); at += step) {
        fp_set value;
        read_slot(walk->terms, load->term, (int64_t)at, &value);
        if (--walk->budget < 0 || !pass_up(walk, &value, load->next))
            return false;
    }
    return true;
}

static bool pass_up(part_walk *walk, const fp_set *part, const pending *rest)
{
    if (part->kind == FP_EMPTY)
        return true;
    if (!rest)
        return walk->visit(walk->context, part);
    if (rest->term->op == PAR_LOAD)
        return load_each_slot(walk, part, rest);
    fp_set result;
    const fp_set *a = rest->part_is_b ? rest->other : part;
    const fp_set *b = rest->part_is_b || rest->term->op == PAR_WRAP ? part : rest->other;
    if (!fp_apply_exactly(rest->term, a, b, walk->terms->last, &result))
        fp_apply(rest->term, a, b, walk->terms->last, &result);
    return pass_up(walk, &result, rest->next);
}

static fp_wide scatter(const fp_set *set)
{
    return set->flags & FP_SCATTERED ? fp_greatest(&set->shape) - fp_least(&set->shape) : -1;
}

/* Only one operand is split at a time: two mentions of a term need not be the same member. */
static bool split(part_walk *walk, uint16_t index, const pending *rest)
{
    const fp_set *whole = fp_evaluate(walk->terms, index);
    const par_term *term = &walk->terms->footprint->terms[index];
    if (!(whole->flags & FP_SCATTERED) || term->op == PAR_BETWEEN)
        return pass_up(walk, whole, rest);
    if (term->op == PAR_EITHER)
        return --walk->budget >= 0 && split(walk, term->a, rest) && split(walk, term->b, rest);
    const fp_set *a = fp_evaluate(walk->terms, term->a);
    const fp_set *b = operand_count(term) == 2 ? fp_evaluate(walk->terms, term->b) : a;
    bool splits_b = term->op <= PAR_MUL && scatter(b) > scatter(a);
    pending step = {term, splits_b ? a : b, splits_b, rest};
    return split(walk, splits_b ? term->b : term->a, &step);
}

bool fp_each_part(fp_terms *terms, uint16_t term, fp_part_visitor *visit, void *context)
{
    part_walk walk = {terms, visit, context, MOST_PARTS};
    return split(&walk, term, NULL);
}

/* Values */

static bool widen_hull(void *context, const fp_set *part)
{
    hull *all = context;
    if (!fp_is_number(part))
        return false;
    if (all->least <= all->greatest)
        all->grain = fp_gcd(part->base - all->least, all->grain);
    all->least = fp_min(all->least, part->base);
    all->greatest = fp_max(all->greatest, part->base);
    return true;
}

/* Out of line, to keep the frames of the recursion small. */
__attribute__((noinline)) static void compute_load(fp_terms *terms, const par_term *term, fp_set *result)
{
    const fp_set *address = fp_evaluate(terms, term->a);
    bool moves = terms->last > 0 && terms->slots[term->a].lifetime == FP_FOR_WINDOW;
    hull all = {FP_INFINITY, -FP_INFINITY, 0};
    part_walk walk = {terms, widen_hull, &all, MOST_PARTS};
    if (fp_is_number(address)) {
        read_slot(terms, term, address->base, result);
    } else if ((moves && !terms->gathers) || !split(&walk, term->a, &(pending){.term = term})) {
        fp_set_type(result, term);
    } else if (all.least > all.greatest) {
        result->kind = FP_EMPTY;
        result->flags = 0;
    } else {
        fp_set_range(result, all.least, all.greatest);
        if (result->kind == FP_SHAPED) {
            result->flags |= FP_SCATTERED;
            if (all.grain <= FP_LIMIT)
                result->shape.fine = (fp_comb){{all.least, 0}, 0, all.grain};
        }
    }
    result->flags |= address->flags & FP_DOUBTFUL;
}

const fp_set *fp_compute(fp_terms *terms, uint16_t index)
{
    const par_term *term = &terms->footprint->terms[index];
    fp_slot *slot = &terms->slots[index];
    fp_set *result = &slot->value;
    switch (slot->depth < DEEPEST ? term->op : PAR_ANY) {
    case PAR_CONSTANT:
        fp_set_line(result, term->number, 0);
        break;
    case PAR_INPUT:
        fp_set_line(result, terms->inputs[term->number], 0);
        break;
    case PAR_INDEX:
        fp_set_line(result, (int64_t)terms->first, terms->last > 0);
        break;
    case PAR_ANY:
        fp_set_any(result);
        break;
    case PAR_LOAD:
        compute_load(terms, term, result);
        break;
    case PAR_CHAIN:
        compute_chain(terms, &terms->chains[slot->chain], result);
        break;
    default: {
        const fp_set *a = fp_evaluate(terms, term->a);
        const fp_set *b = term->op == PAR_WRAP ? a : fp_evaluate(terms, term->b);
        if (!fp_apply_exactly(term, a, b, terms->last, result))
            fp_apply(term, a, b, terms->last, result);
    }
    }
    slot->stamp = terms->stamps[slot->lifetime];
    return result;
}
