#include "plan/explain.h"

#include "ir/query.h"
#include "plan/dependences.h"
#include "plan/word.h"

#include <inttypes.h>
#include <string.h>

enum { IN_ORDER = EFFECT_ORDERED | EFFECT_THREAD | EFFECT_INPUT | EFFECT_RANDOM };

static const char *callee_name(const ir_stmt *call)
{
    return ir_callee(call) ? ir_callee(call)->name : "a function pointer";
}

static const char *describe(const plan *site, const site_access *made)
{
    arena *memory = site->area->memory;
    const ir_unit *unit = site->area->function->unit;
    const char *verb = made->writes ? "write" : "read";
    uint32_t line = made->at.stmt->location.line;
    if (!made->ref)
        return arena_printf(memory, "the %s by '%s' at line %u", verb, callee_name(made->at.stmt), line);
    const char *spelling = unit->spell ? unit->spell(unit, made->ref) : NULL;
    return arena_printf(memory, "the %s of '%s' at line %u", verb, spelling ? spelling : "memory", line);
}

/* Every iteration writes the same block, before it reads it. */
static bool looks_like_scratch(const plan *site, conflict pair)
{
    return !pair.a->bytes.address->varies && span_bounded(pair.a->bytes) && pair.a->id < pair.b->id &&
           roots_equal(site->facts, pair.a->origin, pair.b->origin);
}

static bool carries_scratch(const plan *site, conflict pair)
{
    return pair.how == MEET_ANYWHERE && looks_like_scratch(site, pair);
}

/* Names every pointer to such a block, since the loop is freed only by all of them. */
static const char *scratch_advice(const plan *site, conflicts found)
{
    arena *memory = site->area->memory;
    const char *names = "";
    VEC_EACH(pair, found) {
        const char *name = carries_scratch(site, pair) ? word_pointer_name(site, pair.a) : NULL;
        const char *quoted = name ? arena_printf(memory, ", \"%s\"", name) : "";
        names = strstr(names, quoted) ? names : arena_printf(memory, "%s%s", names, quoted);
    }
    return arena_printf(memory, "; if it is scratch space, declare it inside the loop%s%s%s",
                        *names ? ", or apply private(loop" : "", names, *names ? ") in a rule" : "");
}

static const char *advice(const plan *site, conflict pair)
{
    bool are_bounded = span_bounded(pair.a->bytes) && span_bounded(pair.b->bytes);
    if (!roots_equal(site->facts, pair.a->origin, pair.b->origin))
        return are_bounded ? ""
               : site->area->loop
                   ? "; if they are different objects, pass them as restrict parameters, or if iterations "
                     "never meet, apply independent(loop) in a rule"
                   : "; if they are different objects, pass them as restrict parameters";
    if (!site->area->loop)
        return "";
    if (looks_like_scratch(site, pair))
        return scratch_advice(site, site->dependences ? site->dependences->found : (conflicts){0});
    return are_bounded ? ""
                       : "; if iterations rarely meet, train a profile or mark the function parallelise, or "
                         "if they never do, apply independent(loop) in a rule";
}

const char *explain_crowding(const plan *site, conflicts found)
{
    bool has_scratch = false;
    VEC_EACH(pair, found)
        has_scratch |= site->area->loop && carries_scratch(site, pair);
    return arena_printf(site->area->memory, "it touches too many different objects to guard%s",
                        has_scratch ? scratch_advice(site, found) : "");
}

const char *explain_conflict(const plan *site, conflict pair)
{
    const char *other = pair.a == pair.b ? "itself" : describe(site, pair.b);
    return arena_printf(site->area->memory, "%s conflicts with %s%s%s", describe(site, pair.a), other,
                        site->area->loop ? " in another iteration"
                        : site->forks    ? " in a sibling call"
                                         : "",
                        advice(site, pair));
}

static const char *explain_cause(arena *memory, const unit_graph *graph, const ir_stmt *cause)
{
    const ir_function *callee = ir_callee(cause);
    uint32_t line = cause->location.line;
    if (cause->op != IR_CALL)
        return arena_printf(memory, "line %u uses asm, errno, or an object that is volatile or thread-local",
                            line);
    if (!callee)
        return arena_printf(memory, "the function that line %u calls through a pointer is not known", line);
    if (!graph_library(graph, cause) && ir_has_body(callee))
        VEC_EACH(inner, callee->stmts)
            if (!graph_doomed(graph, inner->block) && (graph_effects(graph, inner) & IN_ORDER) &&
                (!ir_callee(inner) ||
                 graph->summaries[ir_callee(inner)->id].component != graph->summaries[callee->id].component))
                return explain_cause(memory, graph, inner);
    if (graph_library(graph, cause) || ir_has_body(callee))
        return arena_printf(memory, "the call of '%s' at line %u must run in order", callee_name(cause),
                            line);
    return arena_printf(memory,
                        "nothing is known about '%s', called at line %u; if it touches only what its "
                        "arguments lead to, mark it par_independent",
                        callee_name(cause), line);
}

const char *explain_obstacle(const plan *site, const ir_stmt *stmt)
{
    const ir_stmt *cause = facts_of(site->facts, stmt)->obstacle.stmt;
    return explain_cause(site->area->memory, site->area->graph, cause ? cause : stmt);
}

const char *explain_opaque(const unit_graph *graph, const ir_stmt *stmt)
{
    const ir_function *callee = ir_callee(stmt);
    const ir_stmt *cause = callee && ir_has_body(callee) ? graph->summaries[callee->id].unknown : NULL;
    return explain_cause(graph->unit->memory, graph, cause ? cause : stmt);
}

const char *explain_carried_value(const plan *site, const ir_stmt *phi)
{
    const ir_value *value = ir_result(phi);
    ir_operand next = ir_phi_argument(phi, site->area->loop->latch);
    const ir_stmt *writer = next.kind == IR_VALUE && next.value->definition ? next.value->definition : phi;
    while (writer->op == IR_PHI && !writer->location.line && VEC_LAST(writer->args).kind == IR_VALUE &&
           VEC_LAST(writer->args).value->definition &&
           VEC_LAST(writer->args).value->definition->id < writer->id)
        writer = VEC_LAST(writer->args).value->definition;
    uint32_t line = writer->location.line ? writer->location.line : site->area->loop->location.line;
    return arena_printf(site->area->memory, "each iteration needs '%s' as the one before left it at line %u",
                        value->name ? value->name : "a value", line);
}

const char *explain_fusion(const plan *site, const ir_stmt *source)
{
    return arena_printf(
        site->area->memory,
        "GCC may fuse a product with a sum at line %u, and a task could round it differently; "
        "compile with -ffp-contract=off",
        source->location.line);
}

const char *explain_object(const plan *site, const ir_object *object)
{
    return arena_printf(
        site->area->memory,
        "'%s' is too large to hand to the part that runs in order, or its address outlives it",
        object->name ? object->name : "a temporary");
}

const char *explain_unbuffered(const plan *site, const site_access *write)
{
    return arena_printf(site->area->memory,
                        "it might have to be taken back, and %s has no bounds that would let it be buffered",
                        describe(site, write));
}

const char *explain_region(const plan *site, uint32_t region)
{
    const ir_unit *unit = site->area->function->unit;
    VEC_EACH(made, site->facts->all) {
        bool names_it =
            made->writes && made->ref && unit->spell && site->handlings[made->id].region == (int)region;
        const char *spelling = names_it ? unit->spell(unit, made->ref) : NULL;
        if (spelling)
            return spelling;
    }
    return "memory";
}

static const char *explain_training(arena *memory, ir_mined seen)
{
    const struct {
        uint64_t pairs;
        const char *name;
    } sequences[] = {{seen.set_first, "set before use"},
                     {seen.restored, "restored"},
                     {seen.commuting, "commuting"},
                     {seen.same_value, "the same value again"}};
    const char *text = arena_printf(
        memory, "; in training, %" PRIu64 " of %" PRIu64 " iterations would commit and %" PRIu64 " retry",
        seen.pairs - seen.conflicts, seen.pairs, seen.conflicts);
    if (seen.worst_line)
        text = arena_printf(memory, "%s, most for the read at line %u", text, seen.worst_line);
    text = arena_printf(memory, "%s; write sets would retry %" PRIu64, text, seen.write_conflicts);
    for (size_t i = 0; i < sizeof sequences / sizeof *sequences; i++)
        if (sequences[i].pairs)
            text = arena_printf(memory, "%s, %s: %" PRIu64, text, sequences[i].name, sequences[i].pairs);
    return text;
}

const char *explain_speculation(const plan *site)
{
    arena *memory = site->area->function->unit->memory;
    const char *names = NULL;
    VEC_EACH(region, site->regions)
        if (par_is_validated(region.treatment))
            names = arena_printf(memory, "%s%s'%s'", names ? names : "", names ? ", " : "",
                                 explain_region(site, region_index));
    ir_mined seen = site->area->loop->mined;
    return arena_printf(memory, "each commit validates %s%s", names ? names : "its look-ups",
                        seen.pairs ? explain_training(memory, seen) : "");
}
