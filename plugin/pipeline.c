#include "pipeline.h"

#include "emit/emit.h"

void pipeline_run(ir_unit *unit, const options *settings, draft *code, remarks *said)
{
    const unit_graph *graph = graph_new(unit);
    cost_model *costs = cost_new(graph);
    proposals proposed = rules_propose(graph, costs, settings, said);
    plans chosen = choose_sites(graph, costs, settings, proposed, said);
    emit_sites(code, runtime_link_new(code, unit->memory, settings->runtime_directory), chosen);
}
