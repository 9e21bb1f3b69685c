#include "emit/sweeps.h"

#include "emit/confinement.h"
#include "emit/statements.h"
#include "emit/windows.h"
#include "ir/query.h"

typedef struct {
    ir_operand ends[2], steps;
    draft_block *done; /* where to go on, with or without a check */
} swept;

/* The loop's own values are variables here, which it assigns again before it reads them. */
static ir_operand write_address_at(writer *out, const sweep *moves, ir_operand counter)
{
    draft_assign(out->block, ir_result(moves->counter), counter);
    VEC_EACH(stmt, moves->for_address)
        write_statement(out, stmt);
    return write_word(out, IR_CONVERT, draft_address_of(out->block, moves->ref), NO_OPERAND);
}

static swept write_ends(writer *out, const sweep *moves)
{
    bool rises = moves->stays == IR_LT || moves->stays == IR_LE;
    ir_operand first = ir_use(write_variable(out, ir_phi_argument(moves->counter, moves->loop->entry)));
    swept found = {.done = write_label(out)};
    VEC_EACH(stmt, moves->for_limit)
        write_statement(out, stmt);
    write_if(out, first, ir_negated(moves->stays), moves->limit, DRAFT_UNLIKELY, found.done);
    ir_operand last = draft_compute(
        out->block, IR_CONVERT, first.type,
        write_wrapping(out, rises ? IR_SUB : IR_ADD, moves->limit,
                       ir_int(moves->limit.type, moves->stays == IR_LT || moves->stays == IR_GT)),
        NO_OPERAND);
    /* Too few for the address to have wrapped between its ends. */
    found.steps = write_word(out, IR_SUB, rises ? last : first, rises ? first : last);
    write_if(out, found.steps, IR_GT, word(INT32_MAX), DRAFT_UNLIKELY, write_bail_label(out));
    found.ends[0] = write_address_at(out, moves, first);
    found.ends[1] = write_address_at(out, moves, last);
    return found;
}

static bool is_due(const writer *out, const ir_block *block, const sweep *moves, occurrence at)
{
    return moves && at.context == out->context && moves->loop->entry->from == block;
}

void write_sweeps_after(writer *out, const ir_block *block)
{
    const plan *site = out->owner->site;
    VEC_EACH(check, site->confinements) {
        if (!is_due(out, block, check.hoisted, check.at) ||
            (out->is_head && !out->context->parent && !plan_role(site, check.at.stmt)->in_head))
            continue;
        swept range = write_ends(out, check.hoisted);
        write_swept_confinement(out, check, range.ends);
        write_at(out, range.done);
    }
    VEC_EACH(made, site->facts->all) {
        const sweep *moves = site->handlings[made->id].hoisted;
        if (out->is_head || !is_due(out, block, moves, made->at))
            continue;
        swept range = write_ends(out, moves);
        write_swept_access(out, made, range.ends, range.steps);
        write_at(out, range.done);
    }
}
