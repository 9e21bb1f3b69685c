#include "profile/verdict.h"

#include "ir/query.h"
#include "plan/subject.h"

#include <glib.h>

/* Nearer to break-even, the runtime's own estimate for each run does better than an average. */
static const double SURELY_PAYS_NS = 1e6;
/* Calls that are shorter than this part of the threshold surprise nobody. */
static const double NEAR_THRESHOLD = 0.01;

static const char *milliseconds(arena *memory, double nanoseconds)
{
    double time = nanoseconds / 1e6;
    return time < 100 ? arena_printf(memory, "%.3g ms", time) : arena_printf(memory, "%.0f ms", time);
}

static const char *compare(arena *memory, ir_timing measured, uint64_t threshold_ns)
{
    return arena_printf(memory, "it took %s in the profile, and the threshold is %s",
                        milliseconds(memory, measured.wall_ns), milliseconds(memory, (double)threshold_ns));
}

const char *profile_endorse(plan *site, const ir_stmt *at)
{
    arena *memory = site->area->memory;
    ir_timing measured = subject_timing(subject_of(site, at));
    if (measured.runs == 0)
        return "";
    if (measured.wall_ns >= MAX((double)site->threshold_ns, SURELY_PAYS_NS))
        site->flags |= PAR_WANTED;
    return arena_printf(memory, "; %s", compare(memory, measured, site->threshold_ns));
}

void profile_explain_short_calls(const ir_unit *unit, const options *settings, remarks *said)
{
    double threshold = (double)settings->threshold_ns;
    VEC_EACH(function, unit->functions) {
        bool is_marked = function->traits & IR_PARALLELISE;
        if (function->traits & IR_NO_PARALLELISE ||
            (is_marked ? !settings->threshold_given : settings->only_marked))
            continue;
        VEC_EACH(stmt, function->stmts) {
            double time = stmt->measured.wall_ns;
            if (stmt->measured.runs == 0 || time >= threshold || time < NEAR_THRESHOLD * threshold ||
                stmt->block->loop || !ir_callee(stmt) || ir_callee(stmt)->traits & IR_FROM_SYSTEM)
                continue;
            const char *text =
                arena_printf(unit->memory, "the call of '%s' stays sequential: %s", ir_callee(stmt)->name,
                             compare(unit->memory, stmt->measured, settings->threshold_ns));
            VEC_PUSH(unit->memory, *said, (remark){REMARK_MISSED, function, stmt, text});
        }
    }
}
