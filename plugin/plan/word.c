#include "plan/word.h"

bool word_is_given(const plan *site)
{
    return site->area->loop && site->area->loop->is_independent;
}

static bool is_doubtful(const site_access *made)
{
    span bytes = made->bytes;
    return !span_bounded(bytes) || bytes.address->inexact || bytes.address->scattered || bytes.size->inexact;
}

bool word_waives(const plan *site, const site_access *a, const site_access *b)
{
    return word_is_given(site) && (is_doubtful(a) || is_doubtful(b)) && !word_makes_private(site, a) &&
           !word_makes_private(site, b);
}

bool word_spares_load(const plan *site, const site_access *write, occurrence load)
{
    return word_is_given(site) && is_doubtful(write) && !load.context->parent && load.stmt->op != IR_PHI &&
           load.stmt->block == site->area->loop->header;
}

static const ir_value *pointer_of(const site_access *made)
{
    root origin = made->origin;
    return !origin.context->parent && origin.pointer.kind == IR_VALUE ? origin.pointer.value : NULL;
}

bool word_makes_private(const plan *site, const site_access *made)
{
    if (site->area->loop)
        VEC_EACH(pointer, site->area->loop->private_pointers)
            if (pointer == pointer_of(made))
                return true;
    return false;
}

const char *word_pointer_name(const plan *site, const site_access *made)
{
    const ir_value *pointer = pointer_of(made);
    return pointer && !scope_has(site->area, pointer->definition) ? pointer->name : NULL;
}
