#include "emit/clones.h"

#include "emit/confinement.h"
#include "emit/statements.h"
#include "emit/sweeps.h"
#include "emit/windows.h"
#include "ir/query.h"
#include "plan/fork.h"

struct clone_set {
    bool *special;         /* by frame: its code depends on its context, so it shares its clone with none */
    draft_function **made; /* by frame */
};

static bool depends_on_context(const plan *site, const bool *special, const frame *context)
{
    VEC_EACH(stmt, context->stmts) {
        frames callees = frame_callees(context, stmt);
        if (callees.count && !ir_callee(stmt))
            return true;
        VEC_EACH(callee, callees)
            if (special[callee->id])
                return true;
    }
    return site->forks && context == site->forks->context;
}

clone_set *clones_new(const plan *site)
{
    arena *memory = site->area->memory;
    frames all = site->facts->tree->all;
    clone_set *set = ARENA_NEW(memory, clone_set);
    *set =
        (clone_set){ARENA_ARRAY(memory, bool, all.count), ARENA_ARRAY(memory, draft_function *, all.count)};
    VEC_EACH(member, site->facts->all)
        set->special[member->at.context->id] |= handling_is_special(site->handlings[member->id]);
    VEC_EACH(check, site->confinements)
        set->special[check.at.context->id] = true;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t id = all.count; id-- > 0;)
            if (!set->special[id] && depends_on_context(site, set->special, all.at[id]))
                changed = set->special[id] = true;
    }
    return set;
}

bool clone_serves_one_frame(const site_writer *owner, const frame *callee)
{
    VEC_EACH(other, owner->site->facts->tree->all)
        if (other != callee && other->function == callee->function && other->parent && callee->parent &&
            !owner->clones->special[callee->id])
            return false;
    return true;
}

bool clone_needs_task(const site_writer *owner, const frame *callee)
{
    return owner->clones->special[callee->id] &&
           (owner->site->regions.count || owner->site->confinements.count);
}

writer clone_begin(site_writer *owner, frame *callee, const char *suffix)
{
    writer out = writer_new(owner, draft_clone(owner->code, callee->function, suffix), callee);
    if (clone_needs_task(owner, callee)) {
        out.task = ir_use(draft_parameter(out.function, ir_pointer_type()));
        write_window_loads(&out);
        write_bounds_on_entry(&out);
    }
    return out;
}

typedef struct {
    writer *out;
    const ir_stmts *order;
    statement_writer *each;
    void *context;
} block_cloner;

static draft_block *fill_block(draft_block *block, const ir_block *original, void *context)
{
    const block_cloner *cloner = context;
    ir_stmts stmts = cloner->order ? cloner->order[original->id] : original->stmts;
    cloner->out->block = block;
    VEC_EACH(stmt, stmts)
        if (stmt->op != IR_PHI)
            cloner->each(cloner->out, stmt, cloner->context);
    return cloner->out->block;
}

static bool is_doomed(const ir_block *original, void *context)
{
    const block_cloner *cloner = context;
    return graph_doomed(cloner->out->owner->site->area->graph, original);
}

void clone_blocks(writer *out, const ir_stmts *order, statement_writer *each, void *context)
{
    block_cloner cloner = {out, order, each, context};
    draft_copy_body(out->block, &(draft_copier){fill_block, is_doomed, write_bail_label(out), &cloner});
}

void clone_plainly(writer *out, const ir_stmt *stmt, void *unused)
{
    (void)unused;
    if (stmt != ir_terminator(stmt->block))
        write_statement(out, stmt);
    else
        write_sweeps_after(out, stmt->block);
}

static draft_function *clone_of(site_writer *owner, frame *callee)
{
    clone_set *set = owner->clones;
    VEC_EACH(other, owner->site->facts->tree->all)
        if (set->made[other->id] &&
            (other == callee ||
             (other->function == callee->function && !set->special[other->id] && !set->special[callee->id])))
            return set->made[other->id];
    writer out = clone_begin(owner, callee, "par_task");
    set->made[callee->id] = out.function;
    /* It has one caller, and its checks have made it look larger than the original. */
    if (set->special[callee->id] && !owner->site->area->graph->summaries[callee->function->id].is_recursive &&
        !callee->function->locals.count)
        draft_inline(out.function);
    clone_blocks(&out, NULL, clone_plainly, NULL);
    return out.function;
}

ir_operand clone_address(site_writer *owner, frame *callee)
{
    return draft_function_address(clone_of(owner, callee));
}

void clone_redirect(writer *out, draft_stmt *call, frame *callee)
{
    draft_replace_callee(call, clone_address(out->owner, callee));
    if (!clone_needs_task(out->owner, callee))
        return;
    draft_append_argument(call, out->task);
    if (windows_may_grow(out->owner->site))
        write_window_loads(out);
}
