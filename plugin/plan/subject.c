#include "plan/subject.h"

site_subject subject_of(const plan *site, const ir_stmt *at)
{
    if (site && site->area->loop)
        return (site_subject){.loop = site->area->loop};
    const ir_loop *loop = at->block->loop;
    if (at->op == IR_CALL || !loop)
        return (site_subject){.call = at};
    /* A loop that starts early may be pointed at in one of its inner loops. */
    while (site && loop->outer && loop->outer != site->area->first->block->loop)
        loop = loop->outer;
    return (site_subject){.loop = loop};
}

ir_timing subject_timing(site_subject what)
{
    return what.loop ? what.loop->measured : what.call->measured;
}
