#include "report/journal.h"

#include "ir/query.h"
#include "plan/estimate.h"
#include "plan/subject.h"
#include "report/format.h"
#include "report/nesting.h"
#include "report/sketch.h"
#include "report/values.h"

#include <errno.h>
#include <glib.h>
#include <string.h>

typedef struct {
    const plan *site; /* NULL if it was refused */
    const ir_stmt *at;
} decision;

struct journal {
    const unit_graph *graph;
    cost_model *costs;
    const options *settings;
    proposals proposed;
    nesting *nested;
    json_t *sites;
    VEC(decision) decisions; /* one for each of the sites */
};

static void release_json(void *value)
{
    json_decref(value);
}

journal *journal_new(const unit_graph *graph, cost_model *costs, const options *settings, proposals proposed)
{
    if (!settings->report_directory)
        return NULL;
    const ir_unit *unit = graph->unit;
    journal *kept = ARENA_NEW(unit->memory, journal);
    *kept = (journal){graph,
                      costs,
                      settings,
                      proposed,
                      nesting_new(graph, costs),
                      arena_own(unit->memory, json_array(), release_json),
                      {0}};
    return kept;
}

static bool is_own(const ir_function *function)
{
    return function->blocks.count && !(function->traits & IR_BORROWED);
}

/* Sites. */

static void add_timing(journal *kept, json_t *entry, site_subject what)
{
    const ir_loop *loop = what.loop;
    double each = (loop ? cost_of_loop(kept->costs, loop) : cost_of_stmt(kept->costs, what.call)).typical;
    double iterations = loop ? cost_iterations(kept->costs, loop) : 1;
    ir_timing measured = subject_timing(what);
    double runs = measured.runs > 0
                      ? measured.runs
                      : nesting_runs(kept->nested, loop ? loop->header : what.call->block) / iterations;
    iterations = loop ? cost_completed_iterations(kept->costs, loop) : 1;
    json_object_update_new(entry, json_pack("{sf sf sf sb so}", "runs", runs, "iterations", iterations,
                                            "time_ns", each, "measured", measured.runs > 0, "cpu_ns",
                                            measured.runs > 0 ? json_real(measured.cpu_ns) : json_null()));
}

static bool is_early(const plan *site)
{
    return site && !site->area->loop && !site->forks;
}

static double weigh(const plan *site, bool of_task)
{
    double weight = 0;
    VEC_EACH(stmt, site->area->stmts)
        weight += (plan_role(site, stmt)->stretch != NULL) == of_task ? plan_weight(site, stmt) : 0;
    return weight;
}

/* The other early starts within the work that one overlaps, as multiples of its own task. */
static json_t *list_overlaps(const journal *kept, const plan *site, double own)
{
    json_t *overlaps = json_array();
    VEC_EACH(other, kept->decisions)
        if (own > 0 && is_early(other.site) && other.site->area->function == site->area->function &&
            scope_has(site->area, other.site->segments.at[0]->first))
            json_array_append_new(overlaps, json_real(weigh(other.site, true) / own));
    return overlaps;
}

static json_t *describe_plan(const journal *kept, const plan *site)
{
    const char *shape = site->area->loop ? "loop" : site->forks ? "recursion" : "early";
    double own = is_early(site) ? weigh(site, true) : 0;
    return json_pack("{so so ss sf sf sb sf so si}", "name", json_text(site->name), "pattern",
                     json_text(site->pattern), "shape", shape, "serial",
                     site->work > 0 ? MIN(site->serial / site->work, 1) : 0.0, "work",
                     site->nest ? site->reordered_work : estimate_slowdown(site), "waits",
                     (site->flags & PAR_BLOCKING) != 0, "lead", own > 0 ? weigh(site, false) / own : 0.0,
                     "overlaps", list_overlaps(kept, site, own), "checks", (int)site->tables->checks.count);
}

/* The planner puts its advice after a semicolon. */
static json_t *describe_refusal(const char *reason)
{
    g_auto(GStrv) parts = g_strsplit(reason, "; ", 2);
    return json_pack("{so so}", "reason", json_text(parts[0]), "edit", json_text(parts[0] ? parts[1] : NULL));
}

static const char *name_subject(arena *memory, site_subject what)
{
    if (what.loop)
        return "loop";
    return ir_callee(what.call) ? arena_printf(memory, "call of '%s'", ir_callee(what.call)->name) : "call";
}

void journal_add(journal *kept, const plan *site, const ir_stmt *at, const char *reason)
{
    if (!kept || at->block->function->traits & IR_BORROWED)
        return;
    /* A call of a recursion is tried in two ways. */
    VEC_EACH(earlier, kept->decisions)
        if (reason && !earlier.site && earlier.at == at)
            return;
    site_subject what = subject_of(site, at);
    json_t *entry = json_pack("{so so so so so so}", "place", json_place(place_of(at)), "function",
                              json_text(at->block->function->name), "subject",
                              json_text(name_subject(kept->graph->unit->memory, what)), "plan",
                              reason ? json_null() : describe_plan(kept, site), "refusal",
                              reason ? describe_refusal(reason) : json_null(), "graph", sketch_site(site));
    add_timing(kept, entry, what);
    json_array_append_new(kept->sites, entry);
    VEC_PUSH(kept->graph->unit->memory, kept->decisions, (decision){reason ? NULL : site, at});
    if (!reason)
        nesting_add(kept->nested, site);
}

static void add_nesting(journal *kept)
{
    VEC_EACH(one, kept->decisions)
        json_object_set_new(
            json_array_get(kept->sites, one_index), "nested",
            json_real(nesting_part_in_tasks(kept->nested, one.at, one.site, one.site != NULL)));
}

/* The unit. */

static json_t *count_candidates(const journal *kept)
{
    json_t *counts = json_object();
    VEC_EACH(request, kept->proposed)
        if (is_own(request.function))
            json_object_set_new(
                counts, request.pattern,
                json_integer(json_integer_value(json_object_get(counts, request.pattern)) + 1));
    return counts;
}

static json_t *count_things(const journal *kept)
{
    const uint32_t harmless = EFFECT_READS | EFFECT_LOOPS | EFFECT_RECURSES | EFFECT_FAILS;
    int functions = 0, read_only = 0, calls = 0, loops = 0;
    VEC_EACH(function, kept->graph->unit->functions) {
        if (!is_own(function))
            continue;
        functions++;
        read_only += !(kept->graph->summaries[function->id].effects & ~harmless);
        loops += (int)function->loops.count;
        VEC_EACH(stmt, function->stmts)
            calls += stmt->op == IR_CALL;
    }
    return json_pack("{si si si si}", "functions", functions, "read_only_functions", read_only, "calls",
                     calls, "loops", loops);
}

static json_t *list_roots(journal *kept)
{
    json_t *roots = json_array();
    VEC_EACH(function, kept->graph->unit->functions)
        if (is_own(function) && nesting_is_root(kept->nested, function))
            json_array_append_new(roots,
                                  json_pack("{so sf}", "symbol", json_text(function->symbol), "time_ns",
                                            nesting_runs(kept->nested, function->blocks.at[0]) *
                                                cost_of_function(kept->costs, function).typical));
    return roots;
}

static json_t *list_remarks(remarks said)
{
    static const char *const kinds[] = {[REMARK_OPTIMISED] = "optimized",
                                        [REMARK_MISSED] = "missed",
                                        [REMARK_WARNING] = "warning",
                                        [REMARK_NOTE] = "note",
                                        [REMARK_ERROR] = "error"};
    json_t *list = json_array();
    VEC_EACH(one, said) {
        ir_location place = one.stmt       ? place_of(one.stmt)
                            : one.function ? one.function->location
                                           : (ir_location){0};
        json_array_append_new(list, json_pack("{so ss so}", "place", json_place(place), "kind",
                                              kinds[one.kind], "text", json_text(one.text)));
    }
    return list;
}

static json_t *list_threads(const race_findings *races)
{
    json_t *list = json_array();
    for (uint32_t i = 0; races && i < races->threads.count; i++) {
        const abstract_thread *thread = races->threads.at[i];
        json_array_append_new(
            list, json_pack("{so so so sb sb}", "parent",
                            thread->parent ? json_integer(thread->parent->id) : json_null(), "routine",
                            json_text(thread->routine ? thread->routine->name : NULL), "place",
                            json_place(thread->start ? place_of(thread->start) : (ir_location){0}), "many",
                            thread->is_many, "joined", thread->is_joined));
    }
    return list;
}

/* Sources of one name in different folders must not share a file. */
static char *report_path(const journal *kept, const char *source)
{
    g_autofree char *base = g_path_get_basename(source);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source, -1);
    return g_strdup_printf("%s/%.100s-%.8s" REPORT_SUFFIX, kept->settings->report_directory, base, digest);
}

void journal_write(journal *kept, const race_findings *races, remarks *said)
{
    if (!kept)
        return;
    const ir_unit *unit = kept->graph->unit;
    add_nesting(kept);
    g_autofree char *source = g_canonicalize_filename(unit->file, NULL);
    json_auto_t *report = json_pack(
        "{ss si so sb sf so so so sO so so}", "format", REPORT_FORMAT, "version", REPORT_VERSION, "unit",
        json_text(source), "measured", unit->is_timed, "threshold_ns", (double)kept->settings->threshold_ns,
        "counts", count_things(kept), "candidates", count_candidates(kept), "roots", list_roots(kept),
        "sites", kept->sites, "remarks", list_remarks(*said), "threads", list_threads(races));
    g_autofree char *text = json_dumps(report, JSON_INDENT(1) | JSON_REAL_PRECISION(6));
    g_autofree char *path = report_path(kept, source);
    g_autoptr(GError) error = NULL;
    const char *problem = NULL;
    if (g_mkdir_with_parents(kept->settings->report_directory, 0777) != 0)
        problem = strerror(errno);
    else if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, &error))
        problem = error->message;
    if (problem)
        VEC_PUSH(unit->memory, *said,
                 (remark){REMARK_ERROR, NULL, NULL,
                          arena_printf(unit->memory, "cannot write the report '%s': %s", path, problem)});
}
