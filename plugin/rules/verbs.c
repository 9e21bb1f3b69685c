#include "rules/verbs.h"

const rule_verb rule_verbs[] = {
    {"share", NODE_LOOP, "", "loop", .proposes = 1 << ACTION_SHARE},
    {"fold", NODE_LOOP, "", "loop", .proposes = 1 << ACTION_FOLD},
    {"privatise", NODE_LOOP, "", "loop", .proposes = 1 << ACTION_PRIVATISE},
    {"pipeline", NODE_LOOP, "", "loop", .proposes = 1 << ACTION_PIPELINE},
    {"speculate", NODE_LOOP, "", "loop", .proposes = 1 << ACTION_SPECULATE},
    {"run_ahead", NODE_LOOP | NODE_CALL, "", "call or loop", .proposes = 1 << ACTION_RUN_AHEAD},
    {"fork", NODE_FUNCTION, "", "function", .proposes = 1 << ACTION_FORK},
    {"parallelise", NODE_FUNCTION | NODE_LOOP, "", "function or loop", LOOP_ACTIONS, .trait = IR_PARALLELISE},
    {"no_parallelise", NODE_FUNCTION, "", "function", .trait = IR_NO_PARALLELISE},
    {"independent", NODE_FUNCTION, "", "function", .trait = IR_INDEPENDENT},
    {"before", NODE_ANY, "tv*", "node, \"function\", values...", .write = write_before},
    {"after", NODE_ANY, "tv*", "node, \"function\", values...", .write = write_after},
    {"instead", NODE_CALL, "tv*", "call, \"function\", values...", .replaces = true, .write = write_instead},
    {"time", NODE_CODE, "", "function, loop or call", .write = write_timer},
    {"aggregate", NODE_CALL, "tttn", "call, \"send\", \"receive\", \"release\", window", .replaces = true,
     .write = write_aggregate},
    {"checkpoint", NODE_LOOP, "ntt*", "loop, every, \"file\", \"variable\"...", .replaces = true,
     .write = write_checkpoint},
    {"specialise", NODE_CALL, "n", "call, position", .replaces = true, .write = write_specialise},
    {0},
};

uint32_t verb_proposals(const rule_verb *verb, const node *subject)
{
    return subject->loop ? verb->proposes : verb->proposes & ~(uint32_t)LOOP_ACTIONS;
}
