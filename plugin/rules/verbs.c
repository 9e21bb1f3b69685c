#include "rules/verbs.h"

#define DECLARES(how) NODE_CALL, .replaces = true, .use = (how), .write = write_effects

const rule_verb rule_verbs[] = {
    {"share", "", "loop", NODE_LOOP, .proposes = 1 << ACTION_SHARE},
    {"fold", "", "loop", NODE_LOOP, .proposes = 1 << ACTION_FOLD},
    {"privatise", "", "loop", NODE_LOOP, .proposes = 1 << ACTION_PRIVATISE},
    {"pipeline", "", "loop", NODE_LOOP, .proposes = 1 << ACTION_PIPELINE},
    {"speculate", "", "loop", NODE_LOOP, .proposes = 1 << ACTION_SPECULATE},
    {"reorder", "", "loop", NODE_LOOP, .proposes = 1 << ACTION_REORDER},
    {"run_ahead", "", "call or loop", NODE_LOOP | NODE_CALL, .proposes = 1 << ACTION_RUN_AHEAD},
    {"fork", "", "function", NODE_FUNCTION, .proposes = 1 << ACTION_FORK},
    {"parallelise", "", "function or loop", NODE_FUNCTION | NODE_LOOP, LOOP_ACTIONS, .trait = IR_PARALLELISE},
    {"private", "tt*", "loop, \"variable\"...", NODE_LOOP, LOOP_ACTIONS, .write = write_private,
     .mark = private_mark},
    {"reduction", "tt*", "loop, \"variable\"...", NODE_LOOP, LOOP_ACTIONS, .write = write_reduction,
     .mark = reduction_mark},
    {"no_parallelise", "", "function", NODE_FUNCTION, .trait = IR_NO_PARALLELISE},
    {"independent", "", "function or loop", NODE_FUNCTION | NODE_LOOP, LOOP_ACTIONS, .trait = IR_INDEPENDENT},
    {"looks_up", "t", "function, \"relation\"", NODE_FUNCTION, .trait = IR_OPERATION},
    {"sets", "ti?", "function, \"relation\", value", NODE_FUNCTION, .trait = IR_OPERATION, .sets = true},
    {"computes", "d?", "call, duration", DECLARES(0)},
    {"reads", "nv*", "call, position, factors...", DECLARES(USE_READS)},
    {"writes", "nv*", "call, position, factors...", DECLARES(USE_READS | USE_WRITES)},
    {"fills", "nvv*", "call, position, factors...", DECLARES(USE_WRITES | USE_WHOLE)},
    {"before", "tv*", "node, \"function\", values...", NODE_ANY, .intrudes = true, .write = write_before},
    {"after", "tv*", "node, \"function\", values...", NODE_ANY, .intrudes = true, .write = write_after},
    {"instead", "tv*", "call, \"function\", values...", NODE_CALL, .replaces = true, .intrudes = true,
     .write = write_instead},
    {"time", "", "function, loop or call", NODE_CODE, .write = write_timer},
    {"aggregate", "tttn", "call, \"send\", \"receive\", \"release\", window", NODE_CALL, .replaces = true,
     .write = write_aggregate},
    {"read_only", "", "call", NODE_CALL, .use = USE_ASKS},
    {"checkpoint", "ntt*", "loop, every, \"file\", \"variable\"...", NODE_LOOP, .replaces = true,
     .intrudes = true, .write = write_checkpoint},
    {"specialise", "n", "call, position", NODE_CALL, .replaces = true, .write = write_specialise},
    {0},
};

uint32_t verb_proposals(const rule_verb *verb, const node *subject)
{
    return subject->loop ? verb->proposes : verb->proposes & ~(uint32_t)LOOP_ACTIONS;
}

bool verb_vouches(const rule_verb *verb)
{
    return verb->mark || verb->trait == IR_INDEPENDENT;
}
