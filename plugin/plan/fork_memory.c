#include "plan/fork_memory.h"

#include "graph/extents.h"
#include "ir/query.h"
#include "plan/conflicts.h"
#include "plan/explain.h"

enum { NO_PARAMETER = -1 };

bool fork_passes_private(const plan *site)
{
    frame *context = site->forks->context;
    VEC_EACH(again, context->recursive_calls) {
        VEC_EACH(argument, again.stmt->args) {
            if (argument.kind == IR_MEMORY
                    ? privacy_held_by(site->facts->private, ~OLDER_MEMORY) != 0
                    : argument.type.kind == IR_POINTER &&
                          (privacy_of_pointer(site->facts->private, context, argument).objects &
                           ~OLDER_MEMORY))
                return true;
        }
    }
    return false;
}

static int32_t parameter_behind(const plan *site, root origin)
{
    if (origin.recursion == site->forks->context)
        return origin.parameter;
    bool is_own = origin.context == site->forks->context && origin.pointer.kind == IR_VALUE;
    return is_own ? origin.pointer.value->parameter : NO_PARAMETER;
}

/* Memory that this very call of the recursion declared or allocated. */
static bool is_own_memory(const plan *site, root origin)
{
    const library_call *maker = root_maker(site->facts->tree, origin);
    if (origin.recursion == site->forks->context || !origin.context->parent)
        return false;
    return origin.pointer.kind == IR_ADDRESS || (maker && maker->role == LIBRARY_ALLOCATES);
}

typedef struct {
    plan *site;
    bool writes_parameter, strays;
} private_survey;

static void survey_pointer(private_survey *seen, frame *context, ir_operand pointer, bool writes)
{
    const site_facts *facts = seen->site->facts;
    if (!(privacy_of_pointer(facts->private, context, pointer).objects & ~OLDER_MEMORY))
        return;
    root origin = frame_root(facts->tree, context, pointer);
    if (parameter_behind(seen->site, origin) != NO_PARAMETER)
        seen->writes_parameter |= writes;
    else if (!is_own_memory(seen->site, origin))
        seen->strays |= writes || seen->writes_parameter;
}

/* Private memory that is handed down is shared by the siblings, and only ranges can keep them apart. */
static void survey_private(private_survey *seen)
{
    const frame_tree *tree = seen->site->facts->tree;
    VEC_EACH(context, tree->all) {
        VEC_EACH(stmt, context->stmts) {
            const library_call *known = graph_library(tree->area->graph, stmt);
            if (stmt->dest.kind == IR_MEMORY && stmt->op != IR_CLOBBER)
                survey_pointer(seen, context, stmt->dest.ref->base, true);
            VEC_EACH(argument, stmt->args)
                if (argument.kind == IR_MEMORY && stmt->op != IR_ADDRESS_OF)
                    survey_pointer(seen, context, argument.ref->base, false);
            if (!known)
                continue;
            VEC_EACH(touch, known->accesses)
                survey_pointer(seen, context, stmt->args.at[touch.argument], touch.writes);
            if ((known->role == LIBRARY_FREES || known->role == LIBRARY_REALLOCATES) &&
                parameter_behind(seen->site, frame_root(tree, context, stmt->args.at[0])) != NO_PARAMETER)
                seen->strays = true;
        }
    }
}

static bool is_in_recursion(const site_access *member)
{
    return member->at.context->parent != NULL;
}

static bool is_placed(const plan *site, const site_access *member)
{
    int32_t parameter = parameter_behind(site, member->origin);
    return parameter != NO_PARAMETER && site->forks->ranges && site->forks->ranges->ranges[parameter].bounded;
}

bool fork_separate_memory(plan *site)
{
    fork_plan *forks = site->forks;
    private_survey seen = {.site = site};
    if (fork_passes_private(site)) {
        survey_private(&seen);
        survey_private(&seen); /* now knowing whether parameters are written */
    }
    bool writes = seen.writes_parameter;
    VEC_EACH(member, site->facts->all)
        writes |= member->writes && is_in_recursion(member);
    forks->ranges = writes ? extent_ranges(site->area->graph, forks->context->function) : NULL;
    if (seen.writes_parameter)
        for (uint32_t p = 0; p < forks->context->function->parameters.count; p++)
            seen.strays |=
                !forks->ranges || ((forks->ranges->ranges[p].reads || forks->ranges->ranges[p].writes) &&
                                   !forks->ranges->ranges[p].bounded);
    if (seen.strays)
        return plan_refuse(site, "its calls may write to memory that their caller shares between them");
    VEC_EACH(write, site->facts->all) {
        if (!write->writes || !is_in_recursion(write))
            continue;
        VEC_EACH(other, site->facts->all) {
            bool guardable = parameter_behind(site, other->origin) == NO_PARAMETER && !other->writes &&
                             span_bounded(write->bytes) && span_bounded(other->bytes);
            if (is_in_recursion(other) && roots_may_share(site->facts, write->origin, other->origin) &&
                !(is_placed(site, write) && (is_placed(site, other) || guardable)))
                return plan_refuse(site, explain_conflict(site, (conflict){write, other, MEET_ANYWHERE}));
        }
    }
    return true;
}

void fork_guard(plan *site)
{
    term_pool *pool = site->facts->pool;
    if (!site->forks->ranges)
        return;
    VEC_EACH(write, site->facts->all)
        VEC_EACH(read, site->facts->all)
            if (write->writes && is_in_recursion(write) && is_in_recursion(read) && !is_placed(site, read) &&
                roots_may_share(site->facts, write->origin, read->origin))
                guard_check(site->tables, write->bytes, read->bytes, PAR_APART);
    /* Only an exact range covers itself. */
    span assumed = {extent_assuming(site->facts, site->forks->context, term_constant(pool, 0)),
                    term_constant(pool, 1)};
    guard_check(site->tables, assumed, assumed, PAR_COVERS);
    conflicts_pin_loads(site);
}
