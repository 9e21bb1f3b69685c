#include "graph/relations.h"

#include "abi/abi.h"
#include "ir/query.h"

#include <string.h>

static bool is_word(ir_type type)
{
    return (type.kind == IR_INTEGER || type.kind == IR_POINTER) && type.bytes <= sizeof(int64_t);
}

bool relation_fits_words(const ir_stmt *call)
{
    VEC_EACH(argument, call->args)
        if (argument.kind == IR_MEMORY || !is_word(argument.type))
            return false;
    const ir_function *callee = ir_callee(call);
    bool has_used_result = call->dest.kind == IR_MEMORY || (ir_result(call) && ir_result(call)->uses.count);
    /* The result of a function that sets a key must not need a hidden argument either. */
    bool returns_simply =
        callee->operation.kind == IR_LOOKS_UP
            ? is_word(callee->result) && call->dest.kind != IR_MEMORY
            : !has_used_result && (is_word(callee->result) || callee->result.kind == IR_VOID);
    return returns_simply && call->args.count <= PAR_OPERATION_WORDS && !call->may_throw &&
           !(callee->traits & (IR_VARIADIC | IR_NO_RETURN | IR_RETURNS_TWICE));
}

bool relation_of(const scope *area, const ir_stmt *call, relation *found)
{
    const ir_function *callee = call->op == IR_CALL ? ir_callee(call) : NULL;
    if (!callee || !callee->operation.relation || !area->loop || !(area->function->traits & IR_PARALLELISE))
        return false;
    *found = (relation){.key_count = call->args.count - (callee->operation.kind == IR_SETS_ARGUMENT)};
    VEC_EACH(other, callee->unit->functions) {
        if (!other->operation.relation || strcmp(other->operation.relation, callee->operation.relation) != 0)
            continue;
        found->number = other->id;
        if (other->operation.kind == IR_LOOKS_UP)
            found->look_up = other;
    }
    return true;
}
