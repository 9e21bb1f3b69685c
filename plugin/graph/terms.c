#include "graph/terms.h"

#include "ir/query.h"

#include <glib.h>

/* A type this narrow bounds an index usefully all by itself. */
enum { NARROW_BITS = 16, MAX_ADDENDS = 24 };

struct term_pool {
    arena *memory;
    GHashTable *known;
    uint32_t count;
};

typedef struct {
    int64_t factor;
    const term *atom;
} addend;

/* Addends are ordered by their atom's id. */
typedef struct {
    addend at[MAX_ADDENDS];
    uint32_t count;
    int64_t constant;
    bool overflowed;
} sum;

static guint hash_term(gconstpointer key)
{
    const term *t = key;
    guint operands = (t->a ? t->a->id : 0) * 8191 + (t->b ? t->b->id : 0);
    return (operands * 31 + t->op) * 31 + g_int64_hash(&t->number) + g_direct_hash(t->input.value);
}

static gboolean same_term(gconstpointer left, gconstpointer right)
{
    const term *s = left, *t = right;
    return s->op == t->op && s->a == t->a && s->b == t->b && s->number == t->number && s->bits == t->bits &&
           s->flags == t->flags && (s->op != PAR_INPUT || ir_same_operand(s->input, t->input));
}

term_pool *term_pool_new(arena *memory)
{
    term_pool *pool = ARENA_NEW(memory, term_pool);
    pool->memory = memory;
    pool->known =
        arena_own(memory, g_hash_table_new(hash_term, same_term), (GDestroyNotify)g_hash_table_unref);
    return pool;
}

uint32_t term_count(const term_pool *pool)
{
    return pool->count;
}

bool term_bounded(const term *t)
{
    return t->has_low && t->has_high;
}

bool term_fixed(const term *t)
{
    return !t->varies && !t->inexact;
}

bool term_is_constant(const term *t, int64_t *number)
{
    if (t->op == PAR_CONSTANT)
        *number = t->number;
    return t->op == PAR_CONSTANT;
}

static void set_bounds(term *t, bool low, bool high)
{
    t->has_low = low;
    t->has_high = high;
}

/* These only steer the plan. The survey finds the true bounds. */
static void predict_bounds(term *t)
{
    const term *a = t->a, *b = t->b;
    bool both = (!a || term_bounded(a)) && (!b || term_bounded(b));
    set_bounds(t, both && t->op != PAR_ANY, both && t->op != PAR_ANY);
    if (both || !a)
        return;
    if (!b) {
        bool narrow = t->bits <= NARROW_BITS;
        set_bounds(t, narrow || !(t->flags & PAR_SIGNED), narrow);
        return;
    }
    switch (t->op) {
    case PAR_ADD:
    case PAR_EITHER:
        set_bounds(t, a->has_low && b->has_low, a->has_high && b->has_high);
        break;
    case PAR_MUL:
    case PAR_DIV:
    case PAR_SHIFT:
        if (b->op == PAR_CONSTANT && (b->number > 0 || t->op == PAR_SHIFT))
            set_bounds(t, a->has_low, a->has_high);
        else if (b->op == PAR_CONSTANT)
            set_bounds(t, a->has_high, a->has_low);
        break;
    case PAR_MOD:
        set_bounds(t, term_bounded(b), term_bounded(b));
        break;
    case PAR_AND:
        set_bounds(t, term_bounded(b) && b->number >= 0, term_bounded(b) && b->number >= 0);
        break;
    case PAR_MIN:
        set_bounds(t, a->has_low && b->has_low, a->has_high || b->has_high);
        break;
    case PAR_MAX:
        set_bounds(t, a->has_low || b->has_low, a->has_high && b->has_high);
        break;
    case PAR_BETWEEN:
        set_bounds(t, a->has_low, b->has_high);
        break;
    case PAR_AT_LEAST:
        set_bounds(t, a->has_low || b->has_low, a->has_high);
        break;
    case PAR_AT_MOST:
        set_bounds(t, a->has_low, a->has_high || b->has_high);
        break;
    default:
        break;
    }
}

static const term *intern(term_pool *pool, term wanted)
{
    term *t = g_hash_table_lookup(pool->known, &wanted);
    if (t)
        return t;
    t = ARENA_NEW(pool->memory, term);
    *t = wanted;
    t->id = pool->count++;
    const term *operands[] = {t->a, t->b};
    for (size_t i = 0; i < G_N_ELEMENTS(operands) && operands[i]; i++) {
        t->varies |= operands[i]->varies;
        t->inexact |= operands[i]->inexact;
        t->scattered |= operands[i]->scattered;
    }
    t->scattered |= t->varies && (t->op == PAR_LOAD || t->op == PAR_CHAIN || t->op == PAR_MOD);
    predict_bounds(t);
    g_hash_table_add(pool->known, t);
    return t;
}

static uint16_t flags_of(ir_type type)
{
    if (type.kind == IR_POINTER)
        return PAR_POINTER;
    return type.is_signed ? PAR_SIGNED : 0;
}

const term *term_constant(term_pool *pool, int64_t number)
{
    return intern(pool, (term){.op = PAR_CONSTANT, .number = number});
}

const term *term_input(term_pool *pool, ir_operand input)
{
    return intern(pool, (term){.op = PAR_INPUT, .input = input, .flags = flags_of(input.type)});
}

const term *term_index(term_pool *pool)
{
    return intern(pool, (term){.op = PAR_INDEX, .varies = true});
}

const term *term_any(term_pool *pool)
{
    return term_set(pool, PAR_ANY, NULL, NULL);
}

const term *term_set(term_pool *pool, par_operator op, const term *a, const term *b)
{
    if (a && a == b && !a->inexact)
        return a;
    return intern(pool, (term){.op = op, .a = a, .b = b, .number = pool->count, .inexact = true});
}

const term *term_counter(term_pool *pool, const term *low, const term *high, ir_type type)
{
    bool is_signed = type.is_signed && !(low->op == PAR_CONSTANT && low->number >= 0);
    return intern(pool, (term){.op = PAR_BETWEEN,
                               .a = low,
                               .b = high,
                               .number = pool->count,
                               .bits = type.bits - (type.is_signed && !is_signed),
                               .flags = is_signed ? PAR_SIGNED : 0,
                               .inexact = true});
}

static void add_atom(sum *total, const term *atom, int64_t factor)
{
    uint32_t i = 0;
    while (i < total->count && total->at[i].atom->id < atom->id)
        i++;
    if (i < total->count && total->at[i].atom == atom) {
        total->overflowed |= __builtin_add_overflow(total->at[i].factor, factor, &total->at[i].factor);
    } else if (total->count == MAX_ADDENDS) {
        total->overflowed = true;
    } else {
        for (uint32_t later = total->count++; later > i; later--)
            total->at[later] = total->at[later - 1];
        total->at[i] = (addend){factor, atom};
    }
}

static void add_term(sum *total, const term *t, int64_t factor)
{
    int64_t product = 0;
    if (t->op == PAR_CONSTANT) {
        total->overflowed |= __builtin_mul_overflow(t->number, factor, &product) ||
                             __builtin_add_overflow(total->constant, product, &total->constant);
    } else if (t->op == PAR_ADD) {
        add_term(total, t->a, factor);
        add_term(total, t->b, factor);
    } else if (t->op == PAR_MUL && t->b->op == PAR_CONSTANT) {
        total->overflowed |= __builtin_mul_overflow(t->b->number, factor, &product);
        add_atom(total, t->a, product);
    } else {
        add_atom(total, t, factor);
    }
}

static const term *from_sum(term_pool *pool, const sum *total)
{
    if (total->overflowed)
        return term_any(pool);
    const term *result = NULL;
    for (uint32_t i = 0; i < total->count; i++) {
        const term *part = total->at[i].atom;
        if (total->at[i].factor == 0)
            continue;
        if (total->at[i].factor != 1)
            part =
                intern(pool, (term){.op = PAR_MUL, .a = part, .b = term_constant(pool, total->at[i].factor)});
        result = result ? intern(pool, (term){.op = PAR_ADD, .a = result, .b = part}) : part;
    }
    const term *constant = term_constant(pool, total->constant);
    if (!result)
        return constant;
    return total->constant ? intern(pool, (term){.op = PAR_ADD, .a = result, .b = constant}) : result;
}

static const term *combine(term_pool *pool, const term *a, const term *b, int64_t factor)
{
    sum total = {.count = 0};
    add_term(&total, a, 1);
    add_term(&total, b, factor);
    return from_sum(pool, &total);
}

const term *term_offset(term_pool *pool, const term *a, int64_t number)
{
    return combine(pool, a, term_constant(pool, number), 1);
}

const term *term_scale(term_pool *pool, const term *a, int64_t number)
{
    return combine(pool, term_constant(pool, 0), a, number);
}

bool term_distance(term_pool *pool, const term *a, const term *b, int64_t *distance)
{
    return term_is_constant(combine(pool, a, b, -1), distance);
}

bool term_split(term_pool *pool, const term *t, const term *atom, const term **rest, int64_t *factor)
{
    sum total = {.count = 0};
    add_term(&total, t, 1);
    for (uint32_t i = 0; i < total.count; i++) {
        if (total.at[i].atom != atom)
            continue;
        *factor = total.at[i].factor;
        total.at[i].factor = 0;
        *rest = from_sum(pool, &total);
        return true;
    }
    return false;
}

const term *term_binary(term_pool *pool, par_operator op, const term *a, const term *b)
{
    if (op == PAR_ADD || op == PAR_SUB)
        return combine(pool, a, b, op == PAR_ADD ? 1 : -1);
    if (op == PAR_MUL && a->op == PAR_CONSTANT)
        return term_scale(pool, b, a->number);
    if (op == PAR_MUL && b->op == PAR_CONSTANT)
        return term_scale(pool, a, b->number);
    int64_t distance = 0;
    if ((op == PAR_MIN || op == PAR_MAX) && term_distance(pool, a, b, &distance))
        return (distance < 0) == (op == PAR_MIN) ? a : b;
    if (op == PAR_DIV && b->op == PAR_CONSTANT && b->number == 1)
        return a;
    if (op == PAR_DIV && a->op == PAR_CONSTANT && b->op == PAR_CONSTANT && b->number > 0)
        return term_constant(pool, a->number / b->number);
    return intern(pool, (term){.op = op, .a = a, .b = b});
}

static bool constant_fits(int64_t number, ir_type type)
{
    bool is_signed = flags_of(type) & PAR_SIGNED;
    if (type.bits >= 64)
        return is_signed || number >= 0;
    int64_t half = INT64_C(1) << (type.bits - 1);
    return is_signed ? number >= -half && number < half : number >= 0 && number / 2 < half;
}

static bool always_fits(const term *t, ir_type type)
{
    bool wants_sign = flags_of(type) & PAR_SIGNED, has_sign = t->flags & PAR_SIGNED;
    if (t->op == PAR_CONSTANT)
        return constant_fits(t->number, type);
    uint16_t bits = t->op == PAR_INPUT ? t->input.type.bits : t->bits;
    if (bits == 0 || t->op == PAR_IF_FITS)
        return false;
    /* A 64-bit input arrives as an int64_t, so a huge unsigned one looks negative until it is wrapped. */
    if (bits == 64 && (t->op == PAR_LOAD || t->op == PAR_INPUT) && !(t->flags & PAR_POINTER))
        has_sign = true;
    return has_sign == wants_sign ? bits <= type.bits : wants_sign && bits < type.bits;
}

const term *term_wrap(term_pool *pool, const term *a, ir_type type)
{
    if (always_fits(a, type))
        return a;
    return intern(pool,
                  (term){.op = PAR_WRAP, .a = a, .bits = type.bits, .flags = flags_of(type) & PAR_SIGNED});
}

const term *term_if_fits(term_pool *pool, const term *a, const term *b, ir_type type)
{
    if (always_fits(b, type))
        return a;
    uint16_t flags = flags_of(type) & PAR_SIGNED;
    return intern(pool, (term){.op = PAR_IF_FITS, .a = a, .b = b, .bits = type.bits, .flags = flags});
}

const term *term_load(term_pool *pool, const term *address, ir_type type)
{
    return intern(pool,
                  (term){.op = PAR_LOAD, .a = address, .bits = type.bytes * 8, .flags = flags_of(type)});
}

const term *term_chain(term_pool *pool, const term *first, int64_t offset)
{
    return intern(
        pool,
        (term){
            .op = PAR_CHAIN, .a = first, .number = offset, .bits = 64, .flags = PAR_POINTER, .varies = true});
}

const term *term_least(term_pool *pool, const term *t)
{
    if (!t->inexact)
        return t;
    if (t->op == PAR_BETWEEN || t->op == PAR_WRAP || t->op == PAR_AT_MOST)
        return term_least(pool, t->a);
    if (t->op == PAR_AT_LEAST)
        return term_least(pool, t->a->has_low ? t->a : t->b);
    if (t->op != PAR_ADD && (t->op != PAR_MUL || t->b->number < 0))
        return NULL;
    const term *a = term_least(pool, t->a), *b = term_least(pool, t->b);
    return a && b ? term_binary(pool, t->op, a, b) : NULL;
}

const term *term_exact_part(term_pool *pool, const term *t)
{
    sum total = {.count = 0};
    add_term(&total, t, 1);
    total.constant = 0;
    for (uint32_t i = 0; i < total.count; i++)
        total.at[i].factor = total.at[i].atom->inexact ? 0 : total.at[i].factor;
    return from_sum(pool, &total);
}

const term *term_next(term_pool *pool, const term *t)
{
    if (!t->varies || t->op == PAR_INDEX)
        return t->varies ? term_offset(pool, t, 1) : t;
    const term *a = term_next(pool, t->a), *b = t->b ? term_next(pool, t->b) : NULL;
    if (b && (t->op == PAR_ADD || t->op == PAR_MUL))
        return term_binary(pool, t->op, a, b);
    return intern(
        pool, (term){.op = t->op, .bits = t->bits, .flags = t->flags, .a = a, .b = b, .number = t->number});
}
