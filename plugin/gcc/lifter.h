/* What the parts of the lifter share. */
#ifndef LIBPAR_GCC_LIFTER_H
#define LIBPAR_GCC_LIFTER_H

#include "gcc/lift.h"

extern "C" {
#include "ir/build.h"
#include "ir/query.h"
}

struct lifter {
    ir_unit *unit = nullptr;
    std::unordered_map<tree, ir_function *> functions;
    std::unordered_map<tree, ir_object *> objects;
    ir_function *current = nullptr;
    std::vector<ir_value *> values; /* of the current function, by SSA version */
    bool inexact = false;           /* set on meeting an operand that the IR cannot describe in full */
};

/* lift.cc: symbols, made on first mention. */
ir_function *lift_function(lifter &state, tree decl);
ir_object *lift_object(lifter &state, tree base);
const char *linker_name(tree decl);
tree resolve_function(tree decl);
ir_location lift_location(location_t where);
/* What the user calls a declaration or an SSA name, or NULL if the compiler made it. */
const char *user_name(tree node);

/* lift_operand.cc */
ir_type lift_type(tree type);
int64_t constant_or(tree number, int64_t otherwise);
ir_value *lift_value(lifter &state, tree name);
ir_operand lift_operand(lifter &state, tree operand);
ir_operand lift_memory(lifter &state, tree reference);
/* Whether it is memory or a part of memory, rather than a register, a constant or a part of one. */
bool is_in_memory(tree operand);

/* lift_stmt.cc: appends a statement, unless it means nothing to the IR. */
void lift_stmt(lifter &state, ir_block *block, gimple *original);

/* lift_body.cc: fills in the blocks of a function that has a body. */
void lift_body(lifter &state, ir_function *lifted);
/* Whether a copy of the current function would not behave as it does. */
bool is_uncopyable();

/* spell.cc */
const char *spell_ref(const ir_unit *unit, const ir_ref *ref);
/* The variable that an SSA name stands for, such as "i" or "state.seed", or NULL. */
const char *spell_value(const ir_unit *unit, tree name);

#endif
