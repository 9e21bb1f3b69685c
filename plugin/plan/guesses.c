#include "plan/guesses.h"

#include "graph/extents.h"
#include "plan/conflicts.h"
#include "plan/updates.h"

static void guess_counters(const plan *site)
{
    VEC_EACH(store, site->facts->all) {
        site_access *load = load_of_update(site->facts, store);
        const term *address = store->bytes.address,
                   *base = load ? extent_base(site->facts, store->origin) : NULL;
        if (!load || address->has_low || !address->has_high || !term_fixed(base))
            continue;
        load->bytes.address = store->bytes.address =
            term_binary(site->facts->pool, PAR_AT_LEAST, address, base);
        load->guessed = store->guessed = true;
    }
}

/* The bytes from where this iteration's part of an array starts to where the next one's does. */
static bool own_part(const plan *site, const site_access *member, span *part)
{
    term_pool *pool = site->facts->pool;
    const term *start = member->unbounded && member->ref ? term_exact_part(pool, member->unbounded) : NULL;
    if (!start || !start->varies || start->scattered || member->immovable)
        return false;
    int64_t size = 0;
    *part = (span){start, term_binary(pool, PAR_SUB, term_next(pool, start), start)};
    return !term_is_constant(part->size, &size) || size > 2 * member->ref->size;
}

static void guess_own_parts(const plan *site)
{
    term_pool *pool = site->facts->pool;
    span written, part;
    VEC_EACH(write, site->facts->all) {
        if (!write->writes || write->guessed || !own_part(site, write, &written))
            continue;
        VEC_EACH(member, site->facts->all) {
            if (member->indexed || !own_part(site, member, &part) || part.address != written.address)
                continue;
            const term *last = term_offset(pool, term_next(pool, part.address), -member->ref->size);
            member->bytes.address = term_set(pool, PAR_BETWEEN, part.address, last);
            member->guessed = true;
        }
    }
}

static void guess_declared_length(const plan *site, site_access *member)
{
    ir_ref declared = *member->ref;
    declared.indices.at = NULL;
    declared.indices.count = 0;
    VEC_EACH(index, member->ref->indices) {
        index.length = index_limit(index);
        VEC_PUSH(site->area->memory, declared.indices, index);
    }
    bool is_needed = false;
    const term *address = symbolic_address(site->facts->symbols, member->at.context, &declared,
                                           member->at.stmt->block, &is_needed);
    if (!is_needed || !term_bounded(address))
        return;
    member->bytes.address = address;
    member->guessed = member->indexed = true;
}

/* Only where the site writes, since reads alone need no bounds. */
void guess_trailing_arrays(const plan *site)
{
    VEC_EACH(write, site->facts->all)
        VEC_EACH(member, site->facts->all)
            if (write->writes && member->ref && member->ref->size >= 0 && !member->immovable &&
                !term_bounded(member->bytes.address) &&
                roots_equal(site->facts, write->origin, member->origin))
                guess_declared_length(site, member);
}

void guess_bounds(const plan *site)
{

    guess_counters(site);
    guess_own_parts(site);
}
