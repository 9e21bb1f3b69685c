#include "plan/buffers.h"

#include "graph/extents.h"

bool buffer_is_destination(const plan *site, const site_access *made)
{
    return made->touch && made->writes &&
           graph_library(site->area->graph, made->at.stmt)->role == LIBRARY_INPUT;
}

bool buffer_is_filled_by(const plan *site, const site_access *made)
{
    return buffer_is_destination(site, made) && made->touch->extent == EXTENT_SIZED;
}

/* Whether a task can tell, just before an access, which bytes it touches. */
static bool is_checkable(const site_access *member)
{
    if (member->immovable || (member->position < 0 && member->at.stmt->op == IR_CALL))
        return false;
    return member->ref ? member->ref->size >= 0 : member->touch && member->touch->extent != EXTENT_UNKNOWN;
}

/* A pointer loses its root when it is kept in memory, as strtol()'s end is, or returned beside NULL. */
static bool seems_inside(const plan *site, const site_access *member, const site_access *buffer)
{
    if (roots_equal(site->facts, member->origin, buffer->origin))
        return true;
    return !term_fixed(extent_base(site->facts, member->origin)) &&
           !pointsto_escapes(site->area->graph->pointers, buffer->origin.pointer) &&
           roots_may_share(site->facts, member->origin, buffer->origin);
}

void buffers_guess_bounds(const plan *site)
{
    VEC_EACH(buffer, site->facts->all) {
        if (!buffer_is_filled_by(site, buffer) || !term_fixed(buffer->bytes.address) ||
            !span_bounded(buffer->bytes))
            continue;
        VEC_EACH(member, site->facts->all) {
            if (span_bounded(member->bytes) || !is_checkable(member) || !seems_inside(site, member, buffer))
                continue;
            member->bytes = buffer->bytes;
            member->guessed = true;
        }
    }
}

bool buffer_can_be_refilled(const plan *site, const group *memory)
{
    const site_access *first = memory->members.at[0];
    VEC_EACH(member, memory->members)
        if (!is_checkable(member))
            return false;
    return buffer_is_filled_by(site, first) && term_fixed(first->bytes.address) &&
           (site->allowed & 1U << ACTION_PRIVATISE);
}

void buffer_refill(const plan *site, group *memory)
{
    memory->kept = KEPT_IN_WINDOW;
    memory->window = (par_region){PAR_SCRATCH, 0};
    memory->cover =
        (span){memory->members.at[0]->bytes.address, term_constant(site->facts->pool, MOST_FILLED)};
    memory->is_filled = true;
}
