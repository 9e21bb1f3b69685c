#include "emit/statements.h"

#include "emit/clones.h"
#include "emit/confinement.h"
#include "emit/library_calls.h"
#include "emit/operations.h"
#include "emit/windows.h"
#include "ir/query.h"
#include "plan/aliases.h"

/* By argument position, with the destination's last. */
static ir_operand *write_accesses(writer *out, const ir_stmt *stmt)
{
    const plan *site = out->owner->site;
    ir_operand *displacements = ARENA_ARRAY(site->area->memory, ir_operand, stmt->args.count + 1);

    /* Every check comes first, since a later one may move a window. */
    VEC_EACH(made, facts_of(site->facts, frame_top((occurrence){out->context, stmt}))->shared) {
        if (made->at.context != out->context || made->at.stmt != stmt)
            continue;
        ir_operand displacement = write_access(out, made);
        if (displacement.kind != IR_NONE)
            displacements[made->position < 0 ? stmt->args.count : (uint32_t)made->position] = displacement;
    }
    return displacements;
}

static void classify(writer *out, const ir_stmt *stmt, draft_stmt *copy, int position)
{
    ir_operand operand = position == DRAFT_DEST ? stmt->dest : stmt->args.at[position];
    uint16_t found = operand.kind == IR_MEMORY
                         ? aliases_class_of(out->owner->site, (occurrence){out->context, stmt}, operand.ref)
                         : 0;
    if (found)
        draft_classify(copy, position, found);
}

draft_stmt *write_displaced_copy(writer *out, const ir_stmt *stmt)
{
    const ir_operand *displacements = write_accesses(out, stmt);
    draft_stmt *copy = draft_copy(out->block, stmt);
    if (stmt->op == IR_COPY && clone_serves_one_frame(out->owner, out->context)) {
        classify(out, stmt, copy, DRAFT_DEST);
        classify(out, stmt, copy, 0);
    }
    for (uint32_t i = 0; i <= stmt->args.count; i++)
        if (displacements[i].kind != IR_NONE)
            draft_displace(copy, i == stmt->args.count ? DRAFT_DEST : (int)i, displacements[i]);
    return copy;
}

void write_statement(writer *out, const ir_stmt *stmt)
{
    const plan *site = out->owner->site;
    /* The end of a shared object's life is for the tail to declare. */
    if (stmt->op == IR_CLOBBER &&
        (stmt->dest.kind != IR_MEMORY || stmt->dest.ref->base.kind != IR_ADDRESS ||
         (privacy_of_ref(site->facts->private, out->context, stmt->dest.ref).objects & OLDER_MEMORY)))
        return;
    write_confinements(out, stmt);
    const library_call *known = graph_library(site->area->graph, stmt);
    if (known) {
        write_library_call(out, stmt, known, write_accesses(out, stmt));
        write_bounds_of_result(out, stmt);
        return;
    }
    relation on;
    if (relation_of(site->area, stmt, &on)) {
        write_operation_call(out, stmt, on);
        return;
    }
    draft_stmt *copy = write_displaced_copy(out, stmt);
    frames callees = frame_callees(out->context, stmt);
    if (callees.count == 1 && !callees.at[0]->is_foreign)
        clone_redirect(out, copy, callees.at[0]);
    write_bounds_of_result(out, stmt);
}
