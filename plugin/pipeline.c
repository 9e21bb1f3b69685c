#include "pipeline.h"

#include "emit/emit.h"
#include "graph/threads/races.h"
#include "profile/verdict.h"

void pipeline_run(ir_unit *unit, const options *settings, draft *code, remarks *said)
{
    const unit_graph *graph = graph_new(unit);
    const race_findings *races = settings->races ? races_find(graph, said) : NULL;
    cost_model *costs = cost_new(graph);
    proposals proposed = rules_propose(graph, costs, settings, said);
    profile_explain_short_calls(unit, settings, said);
    journal *kept = journal_new(graph, costs, settings, proposed);
    plans chosen = choose_sites(graph, costs, settings, proposed, said, kept);
    journal_write(kept, races, said);
    emit_sites(code, runtime_link_new(code, unit->memory, settings->runtime_directory), chosen);
}
