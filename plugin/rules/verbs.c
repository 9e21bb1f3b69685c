#include "rules/verbs.h"

const rule_verb rule_verbs[] = {
    {"share", "", "loop", NODE_LOOP, .proposes = 1 << ACTION_SHARE},
    {"fold", "", "loop", NODE_LOOP, .proposes = 1 << ACTION_FOLD},
    {"privatise", "", "loop", NODE_LOOP, .proposes = 1 << ACTION_PRIVATISE},
    {"pipeline", "", "loop", NODE_LOOP, .proposes = 1 << ACTION_PIPELINE},
    {"speculate", "", "loop", NODE_LOOP, .proposes = 1 << ACTION_SPECULATE},
    {"run_ahead", "", "call or loop", NODE_LOOP | NODE_CALL, .proposes = 1 << ACTION_RUN_AHEAD},
    {"fork", "", "function", NODE_FUNCTION, .proposes = 1 << ACTION_FORK},
    {"parallelise", "", "function or loop", NODE_FUNCTION | NODE_LOOP, LOOP_ACTIONS, .trait = IR_PARALLELISE},
    {"no_parallelise", "", "function", NODE_FUNCTION, .trait = IR_NO_PARALLELISE},
    {"independent", "", "function", NODE_FUNCTION, .trait = IR_INDEPENDENT},
    {"before", "tv*", "node, \"function\", values...", NODE_ANY, .write = write_before},
    {"after", "tv*", "node, \"function\", values...", NODE_ANY, .write = write_after},
    {"instead", "tv*", "call, \"function\", values...", NODE_CALL, .replaces = true, .write = write_instead},
    {"time", "", "function, loop or call", NODE_CODE, .write = write_timer},
    {"aggregate", "tttn", "call, \"send\", \"receive\", \"release\", window", NODE_CALL, .replaces = true,
     .write = write_aggregate},
    {"checkpoint", "ntt*", "loop, every, \"file\", \"variable\"...", NODE_LOOP, .replaces = true,
     .write = write_checkpoint},
    {"specialise", "n", "call, position", NODE_CALL, .replaces = true, .write = write_specialise},
    {0},
};

uint32_t verb_proposals(const rule_verb *verb, const node *subject)
{
    return subject->loop ? verb->proposes : verb->proposes & ~(uint32_t)LOOP_ACTIONS;
}
