/* Writes the calls that timers/mining.h describes. */
#include "mining/candidates.h"

#include "emit/writer.h"
#include "ir/query.h"
#include "timers/mining.h"

typedef struct {
    site_writer owner;
    ir_operand watched;
} observer;

#define CALL_MINER(out, name, ...)                                                                           \
    draft_call((out)->block, runtime_entry((out)->owner->link, (out)->block, offsetof(par_timers, name)),    \
               NO_TYPE, OPERANDS(__VA_ARGS__), 0)

/* Goes on only while one of these loops is watched. */
static writer while_watched(observer *unit, draft_detour place, uint64_t loops)
{
    writer out = {.owner = &unit->owner, .function = draft_owner(place.enter), .block = place.enter};
    ir_operand watched = draft_load(out.block, word_type(), unit->watched, 0);
    write_if(&out, write_word(&out, IR_AND, watched, word((int64_t)loops)), IR_EQ, word(0), DRAFT_LIKELY,
             place.leave);
    return out;
}

static void write_observation(observer *unit, observed_access made, const ir_stmt *before, uint32_t events)
{
    draft_detour place = draft_divert(draft_edit(unit->owner.code, before->block->function), before);
    writer out = while_watched(unit, place, made.loops);
    ir_type small = ir_integer_type(32, false);
    CALL_MINER(&out, observe, draft_address_of(out.block, made.ref), word(made.ref->size),
               ir_int(small, events), ir_int(small, made.stmt->location.line));
    draft_jump(out.block, place.leave);
}

static void write_steps(observer *unit, const ir_loop *loop, ir_operand row, uint64_t bit)
{
    draft_function *edit = draft_edit(unit->owner.code, loop->header->function);
    draft_detour place = draft_divert(edit, ir_first_stmt(loop->header));
    writer out = {.owner = &unit->owner, .function = edit, .block = place.enter};
    write_countdown(&out, row, offsetof(par_probe, skip), place.leave);
    CALL_MINER(&out, step, row, unit->watched, word((int64_t)bit));
    draft_jump(out.block, place.leave);
    VEC_EACH(exit, loop->exits) {
        if (exit->kind != IR_NORMAL_EDGE)
            continue;
        place = draft_divert_edge(edit, exit);
        out = while_watched(unit, place, bit);
        CALL_MINER(&out, leave, row);
        draft_jump(out.block, place.leave);
    }
}

void mining_instrument(const mining *chosen, draft *code, runtime_link *link, ir_object *probes)
{
    if (!chosen->loops.count)
        return;
    observer unit = {{.code = code, .link = link},
                     ir_address(draft_data(code, "par_watched", NULL, sizeof(uint64_t)), 0)};
    VEC_EACH(each, chosen->loops)
        write_steps(&unit, each.loop, ir_address(probes, (int64_t)(each.first_probe * sizeof(par_probe))),
                    UINT64_C(1) << each_index);
    /* Detours at one place run in this order, and a write must be seen before the next statement's access. */
    VEC_EACH(made, chosen->accesses)
        if (made.events & MINE_WRITE)
            write_observation(&unit, made, made.stmt->block->function->stmts.at[made.stmt->id + 1],
                              MINE_WRITTEN);
    VEC_EACH(made, chosen->accesses)
        write_observation(&unit, made, made.stmt, made.events);
}
