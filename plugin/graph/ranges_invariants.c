/* Guesses at a loop's invariants. Assuming them all and dropping those that fail leaves the strongest
   inductive subset, with no convex hull or widening. */
#include "graph/ranges_walk.h"

enum { MOST_RELATED = 5, MOST_GUESSES = 160, COMPARISON_SLACK = 3 };

typedef struct {
    walk *state;
    guesses all;
} guesser;

static void add_guess(guesser *maker, const linear *form, int slack)
{
    if (!form || maker->all.count == MOST_GUESSES)
        return;
    VEC_EACH(known, maker->all)
        if (linear_equal(known.form, form) && known.slack >= slack)
            return;
    VEC_PUSH(maker->state->memory, maker->all, (guess){form, slack});
}

/* Guesses that a difference keeps its sign, or with slack, that it nearly does. */
static void add_both_signs(guesser *maker, const linear *difference, int slack)
{
    arena *memory = maker->state->memory;
    if (!difference || linear_is_constant(difference))
        return;
    for (int sign = -1; sign <= 1; sign += 2) {
        const linear *form =
            linear_divide(memory, linear_scale(memory, difference, sign), linear_stride(difference));
        add_guess(maker, linear_offset(memory, form, slack > 0 ? -1 : 0), slack);
    }
}

/* Sums and differences of up to `room` more counters, such as a merge's k - i - j. */
static void add_combinations(guesser *maker, const linear *sum, uint32_t from, uint32_t end, int room)
{
    arena *memory = maker->state->memory;
    add_both_signs(maker, sum, 0);
    for (uint32_t dimension = from; room > 0 && dimension < end; dimension++)
        for (int sign = -1; sign <= 1; sign += 2)
            add_combinations(maker, linear_add(memory, sum, sign, linear_dimension(memory, dimension)),
                             dimension + 1, end, room - 1);
}

static bool weaken(walk *state, guess *weakened, const loop_counters *counters, const linear *const *next,
                   isl_set *points, bool was_assumed)
{
    arena *memory = state->memory;
    const linear *after = linear_substitute(memory, weakened->form, counters->first, counters->count, next);
    const linear *gain = linear_add(memory, after, -1, weakened->form);
    if ((was_assumed && linear_is_constant(gain) && gain->constant >= 0) || points_imply(points, after))
        return false;
    /* Most guesses are hopeless, which the weakest form shows at once. */
    if (weakened->slack == 0 || !points_imply(points, linear_offset(memory, after, weakened->slack))) {
        weakened->form = NULL;
        return true;
    }
    int amount = 1;
    while (amount < weakened->slack && !points_imply(points, linear_offset(memory, after, amount)))
        amount++;
    *weakened = (guess){linear_offset(memory, weakened->form, amount), weakened->slack - amount};
    return true;
}

static bool weaken_each(walk *state, guesses *all, const loop_counters *counters, const linear *const *next,
                        isl_set *points, bool were_assumed)
{
    bool changed = false;
    for (uint32_t i = 0; i < all->count; i++)
        if (all->at[i].form)
            changed |= weaken(state, &all->at[i], counters, next, points, were_assumed);
    return changed;
}

bool weaken_guesses(walk *state, guesses *all, const loop_counters *counters, const linear *const *next,
                    isl_set *points)
{
    return weaken_each(state, all, counters, next, points, true);
}

guesses guess_invariants(walk *state, const loop_counters *counters, uint32_t first_comparison,
                         isl_set *entry)
{
    arena *memory = state->memory;
    guesser maker = {.state = state};
    uint32_t end = counters->first + counters->count;
    const linear *zeros[LINEAR_DIMENSIONS];
    for (uint32_t i = 0; i < LINEAR_DIMENSIONS; i++)
        zeros[i] = i == 0 ? linear_constant(memory, 0) : zeros[0];
    for (uint32_t i = first_comparison; i < state->comparisons.count; i++) {
        /* An inner loop's comparison counts as it stands when that loop starts. */
        const linear *difference =
            linear_substitute(memory, state->comparisons.at[i], end, LINEAR_DIMENSIONS - end, zeros);
        if (linear_extent(difference) > counters->first)
            add_both_signs(&maker, difference, COMPARISON_SLACK);
    }
    for (uint32_t i = 0; i < counters->count; i++) {
        add_combinations(&maker, linear_dimension(memory, counters->first + i), counters->first + i + 1, end,
                         counters->count <= MOST_RELATED ? 2 : 0);
    }
    weaken_each(state, &maker.all, counters, zeros, entry, false);
    return maker.all;
}

isl_set *assume_guesses(walk *state, const guesses *all, isl_set *points)
{
    VEC_EACH(each, *all)
        points = points_where(state->memory, points, each.form);
    return points;
}
