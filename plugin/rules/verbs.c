#include "rules/verbs.h"

const rule_verb rule_verbs[] = {
    {"share", NODE_LOOP, ACTION_SHARE},         {"fold", NODE_LOOP, ACTION_FOLD},
    {"privatise", NODE_LOOP, ACTION_PRIVATISE}, {"pipeline", NODE_LOOP, ACTION_PIPELINE},
    {"speculate", NODE_LOOP, ACTION_SPECULATE}, {"run_ahead", NODE_LOOP | NODE_CALL, ACTION_RUN_AHEAD},
    {"fork", NODE_FUNCTION, ACTION_FORK},       {0},
};
