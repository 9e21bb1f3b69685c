#include "pipeline.h"

#include "emit/emit.h"
#include "graph/threads/races.h"
#include "plan/effort.h"
#include "profile/verdict.h"
#include "verify/verify.h"

void pipeline_run(ir_unit *unit, const options *settings, const loan *taken, draft *code, remarks *said)
{
    const unit_graph *graph = graph_new(unit);
    const race_findings *races = settings->races ? races_find(graph, said) : NULL;
    cost_model *costs = cost_new(graph);
    proposals proposed =
        effort_select(graph, costs, settings, rules_propose(graph, costs, settings, said), said);
    profile_explain_short_calls(unit, settings, said);
    journal *kept = journal_new(graph, costs, settings, proposed);
    plans chosen = choose_sites(graph, costs, settings, proposed, said, kept);
    if (settings->checking)
        verify_plans(chosen, said);
    loan_drop_remarks(said);
    journal_write(kept, races, said);
    runtime_link *link = runtime_link_new(code, unit->memory, settings->runtime_directory);
    /* Points-to has seen the code in question, so any site may rest on it. */
    if ((taken->bindings.count || taken->own_bindings.count) && chosen.count)
        runtime_link_require(link, loan_write_test(code, taken));
    emit_sites(code, link, chosen);
}
