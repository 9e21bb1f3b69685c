/* Writes the code that timers/timers.h shows. */
#include "profile/profile.h"

#include "emit/runtime.h"
#include "ir/query.h"
#include "mining/mining.h"
#include "plan/cost.h"
#include "profile/identity.h"

#include <string.h>

/* Work that is certainly shorter than this is left to the static estimate. */
static const double WORTH_TIMING_NS = 1000;

enum { ATTACH_ARGUMENTS = 6 };

static const ir_type no_result = {.kind = IR_VOID};

typedef struct {
    runtime_link *link;
    ir_operand probe;
    ir_value *wall, *cpu;
} timer;

static ir_type clock_type(void)
{
    return ir_integer_type(64, false);
}

/* The time of a recursion is taken once, where it is entered. */
static bool recurses(const unit_graph *graph, const ir_stmt *stmt)
{
    const ir_function *callee = stmt->op == IR_CALL ? ir_callee(stmt) : NULL;
    return callee &&
           graph->summaries[callee->id].component == graph->summaries[stmt->block->function->id].component;
}

static bool can_time_loop(const unit_graph *graph, const ir_loop *loop)
{
    VEC_EACH(block, loop->blocks)
        VEC_EACH(stmt, block->stmts)
            if (recurses(graph, stmt))
                return false;
    return loop->entry && loop->entry->kind == IR_NORMAL_EDGE;
}

static bool can_time_call(const unit_graph *graph, const ir_stmt *call)
{
    bool goes_on = ir_terminator(call->block)->op == IR_RETURN;
    VEC_EACH(edge, call->block->successors)
        goes_on |= edge->kind == IR_NORMAL_EDGE;
    return goes_on && !recurses(graph, call);
}

static const ir_block *block_of(profile_site site)
{
    return site.loop ? site.loop->header : site.call->block;
}

/* Such a loop is often over in nanoseconds, where even a skipped timer shows. Its exact counts give it its
   part of the time of the loop around it. */
static bool is_plain_inner_loop(cost_model *costs, const ir_loop *loop)
{
    VEC_EACH(block, loop->blocks)
        VEC_EACH(stmt, block->stmts)
            if (!cost_of_stmt(costs, stmt).bounded)
                return false;
    return loop->outer && !loop->inner.count;
}

static bool is_timed(const unit_graph *graph, cost_model *costs, profile_site site)
{
    duration guess = site.loop ? cost_of_loop(costs, site.loop) : cost_of_stmt(costs, site.call);
    if ((guess.bounded && guess.typical < WORTH_TIMING_NS) || block_of(site)->function->traits & IR_IRREGULAR)
        return false;
    return site.loop ? can_time_loop(graph, site.loop) && !is_plain_inner_loop(costs, site.loop)
                     : can_time_call(graph, site.call);
}

static ir_operand call_timers(runtime_link *link, draft_block *block, size_t entry, ir_type result,
                              const ir_operand *arguments, size_t count)
{
    return draft_call(block, runtime_entry(link, block, entry), result, arguments, count, 0);
}

static void write_start(const timer *watch, draft_detour place)
{
    ir_type count = ir_integer_type(64, true);
    draft_block *block = place.enter, *sample = draft_block_new(draft_owner(block));
    ir_operand skip = draft_load(block, count, watch->probe, offsetof(par_probe, skip));
    skip = draft_compute(block, IR_SUB, count, skip, ir_int(count, 1));
    draft_store(block, watch->probe, offsetof(par_probe, skip), skip);
    draft_assign(block, watch->wall, ir_int(clock_type(), 0));
    draft_assign(block, watch->cpu, ir_int(clock_type(), 0));
    draft_branch(block, skip, IR_LT, ir_int(count, 0), DRAFT_UNLIKELY, sample, place.leave);

    draft_assign(
        sample, watch->cpu,
        call_timers(watch->link, sample, offsetof(par_timers, start), clock_type(), &watch->probe, 1));
    draft_assign(sample, watch->wall,
                 call_timers(watch->link, sample, offsetof(par_timers, now), clock_type(), NULL, 0));
    draft_jump(sample, place.leave);
}

static void write_stop(const timer *watch, draft_detour place)
{
    draft_block *sample = draft_block_new(draft_owner(place.enter));
    ir_operand arguments[] = {watch->probe, ir_use(watch->wall), ir_use(watch->cpu)};
    draft_branch(place.enter, ir_use(watch->wall), IR_NE, ir_int(clock_type(), 0), DRAFT_UNLIKELY, sample,
                 place.leave);
    call_timers(watch->link, sample, offsetof(par_timers, stop), no_result, arguments, 3);
    draft_jump(sample, place.leave);
}

static void write_timer(draft *code, runtime_link *link, profile_site site, ir_operand probe)
{
    ir_function *function = block_of(site)->function;
    draft_function *edit = draft_edit(code, function);
    timer watch = {link, probe, draft_variable(edit, clock_type()), draft_variable(edit, clock_type())};
    if (site.call) {
        write_start(&watch, draft_divert(edit, site.call));
        write_stop(&watch, draft_divert(edit, function->stmts.at[site.call->id + 1]));
        return;
    }
    write_start(&watch, draft_divert_edge(edit, site.loop->entry));
    VEC_EACH(exit, site.loop->exits)
        if (exit->kind == IR_NORMAL_EDGE)
            write_stop(&watch, draft_divert_edge(edit, exit));
}

/* Attaching at load leaves a profile even of a unit whose code never runs. */
static void write_constructor(draft *code, runtime_link *link,
                              const ir_operand arguments[static ATTACH_ARGUMENTS])
{
    draft_function *constructor = draft_constructor(code, "par_attach_timers");
    draft_block *entry = draft_block_new(constructor), *done = draft_block_new(constructor);
    draft_block *loaded = runtime_load(link, entry, done);
    call_timers(link, loaded, offsetof(par_timers, attach), no_result, arguments, ATTACH_ARGUMENTS);
    draft_jump(loaded, done);
    draft_return(done, (ir_operand){.kind = IR_NONE});
}

static ir_object *write_probes(draft *code, arena *memory, profile_sites timed)
{
    /* One more, so that the object is never empty. */
    par_probe *probes = ARENA_ARRAY(memory, par_probe, timed.count + 1);
    VEC_EACH(site, timed)
        probes[site_index] = (par_probe){.skip = INT64_MAX, .key = site.key};
    return draft_data(code, "par_probes", probes, (timed.count + 1) * sizeof *probes);
}

static ir_operand list_defined(draft *code, const summary *own)
{
    g_autoptr(GString) names = g_string_new("");
    for (int number = 0; own && number < summary_count(own); number++)
        if (summary_is_entry(own, number))
            g_string_append_printf(names, "%s\n", summary_linker_name(own, number));
    return draft_string(code, names->str);
}

static ir_operand list_needed(draft *code, const ir_unit *unit)
{
    g_autoptr(GString) names = g_string_new("");
    VEC_EACH(function, unit->functions)
        if (!ir_has_body(function) && !(function->traits & IR_BUILTIN))
            g_string_append_printf(names, "%s\n", function->symbol);
    return draft_string(code, names->str);
}

void profile_instrument(ir_unit *unit, const options *settings, const char *path, const summary *own,
                        draft *code)
{
    if (!has_code(unit))
        return;
    const unit_graph *graph = graph_new(unit);
    cost_model *costs = cost_new(graph);
    profile_sites all = identify_sites(unit), timed = {0};
    VEC_EACH(site, all)
        if (is_timed(graph, costs, site))
            VEC_PUSH(unit->memory, timed, site);

    const mining *mined = mining_choose(unit, all, &timed);

    runtime_link *link = runtime_link_new(code, unit->memory, settings->runtime_directory);
    runtime_link_retarget(link, PAR_TIMERS_SONAME, PAR_TIMERS_SYMBOL);
    ir_object *probes = write_probes(code, unit->memory, timed);
    VEC_EACH(site, timed)
        if (site.loop || site.call)
            write_timer(code, link, site, ir_address(probes, (int64_t)(site_index * sizeof(par_probe))));
    mining_instrument(mined, code, link, probes);

    par_profile_header *header = ARENA_NEW(unit->memory, par_profile_header);
    *header = identify_unit(unit, timed);
    /* As a literal, the path would fail -fcompare-debug, whose second compilation has another name. */
    write_constructor(
        code, link,
        (ir_operand[]){ir_address(draft_data(code, "par_profile_path", path, strlen(path) + 1), 0),
                       ir_address(draft_data(code, "par_profile", header, sizeof *header), 0),
                       ir_address(probes, 0), draft_string(code, own ? summary_text(own) : ""),
                       list_defined(code, own), list_needed(code, unit)});
}
