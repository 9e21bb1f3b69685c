#include "plan/scratch.h"

#include "graph/induction.h"
#include "graph/precedence.h"
#include "ir/query.h"

static bool is_inside(occurrence at, const frame *context, const ir_loop *loop)
{
    while (at.context != context && at.context->parent)
        at = (occurrence){at.context->parent, at.context->call};
    return at.context == context && ir_loop_contains(loop, at.stmt->block);
}

/* Widens the range that each iteration of a loop writes to what the whole loop does, if there are no gaps. */
static bool widen_over_loop(plan *site, frame *context, const ir_block *block, span *written)
{
    term_pool *pool = site->facts->pool;
    symbolic *symbols = site->facts->symbols;
    const ir_loop *loop = block->loop;
    const loop_count *count = induction_repeats(symbols, context, block);
    if (!count)
        return false;
    const term *walker = count->counter ? induction_value(symbols, context, count->counter, block) : NULL;
    const term *start = NULL;
    int64_t size = 0, factor = 0;
    if (!term_is_constant(written->size, &size))
        return false;
    if (walker && term_split(pool, written->address, walker, &start, &factor) && factor == size &&
        walker->op == PAR_BETWEEN)
        start = term_binary(pool, PAR_ADD, start, term_scale(pool, walker->a, factor));
    else if (!term_split(pool, written->address, induction_iteration(symbols, context, loop, block), &start,
                         &factor) ||
             factor != size)
        return false;
    *written = (span){start, term_scale(pool, count->trips, size)};
    return true;
}

/* What a write certainly covers in every iteration, before any of the reads. */
static bool certain_range(plan *site, const site_access *write, accesses members, span *written)
{
    if (write->reads || write->assumed || (write->touch && !write->touch->whole))
        return false;
    *written = write->bytes;
    for (occurrence at = write->at;; at = (occurrence){at.context->parent, at.context->call}) {
        const ir_loop *outermost = at.context->parent ? NULL : site->area->loop;
        const ir_block *block = at.stmt->block;
        for (; block->loop != outermost; block = block->loop->entry->from) {
            VEC_EACH(read, members)
                if (read->reads && is_inside(read->at, at.context, block->loop))
                    return false;
            if (!widen_over_loop(site, at.context, block, written))
                return false;
        }
        if (!at.context->parent)
            return ir_dominates(block, site->area->end->block) && term_fixed(written->address) &&
                   term_fixed(written->size);
        if (at.context->recursive_calls.count || !runs_before_every_return(at.context, block))
            return false;
    }
}

static span joined(term_pool *pool, span so_far, span more)
{
    if (!so_far.address)
        return more;
    const term *size = term_binary(pool, PAR_ADD, so_far.size, more.size);
    if (term_binary(pool, PAR_ADD, so_far.address, so_far.size) == more.address)
        return (span){so_far.address, size};
    if (term_binary(pool, PAR_ADD, more.address, more.size) == so_far.address)
        return (span){more.address, size};
    int64_t growth = 0;
    return so_far.address == more.address && term_distance(pool, more.size, so_far.size, &growth) &&
                   growth > 0
               ? more
               : so_far;
}

bool scratch_cover(plan *site, accesses members, span *cover)
{
    *cover = (span){NULL, NULL};
    VEC_EACH(member, members) {
        span written;
        if (member->reads)
            break;
        if (certain_range(site, member, members, &written))
            *cover = joined(site->facts->pool, *cover, written);
    }
    if (!cover->address)
        return false;
    /* An access that the guard cannot place inside the range is checked as it happens. */
    VEC_EACH(member, members)
        if (span_bounded(member->bytes) && (!member->assumed || member->origin.recursion) &&
            !sample_holds(site->samples, *cover, member->bytes, PAR_COVERS) &&
            !member->bytes.address->inexact)
            return false;
    return true;
}
