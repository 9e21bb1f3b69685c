#include "ir/words.h"

const char *const ir_op_words[] = {[IR_COPY] = "copy",       [IR_ADDRESS_OF] = "address_of",
                                   [IR_CONVERT] = "convert", [IR_ADD] = "add",
                                   [IR_SUB] = "sub",         [IR_MUL] = "mul",
                                   [IR_DIV] = "div",         [IR_MOD] = "mod",
                                   [IR_NEGATE] = "negate",   [IR_ABS] = "abs",
                                   [IR_MIN] = "min",         [IR_MAX] = "max",
                                   [IR_AND] = "and",         [IR_OR] = "or",
                                   [IR_XOR] = "xor",         [IR_NOT] = "not",
                                   [IR_SHL] = "shl",         [IR_SHR] = "shr",
                                   [IR_COMPARE] = "compare", [IR_SELECT] = "select",
                                   [IR_COMPUTE] = "compute", [IR_PHI] = "phi",
                                   [IR_CALL] = "call",       [IR_CLOBBER] = "clobber",
                                   [IR_OPAQUE] = "opaque",   [IR_JUMP] = "jump",
                                   [IR_BRANCH] = "branch",   [IR_SWITCH] = "switch",
                                   [IR_RETURN] = "return",   NULL};

const char *const ir_relation_words[] = {"eq", "ne", "lt", "le", "gt", "ge", "unordered", NULL};
const char *const ir_storage_words[] = {"local", "static", "exported", "imported", NULL};
const char *const ir_edge_words[] = {"normal", "exception", "abnormal", NULL};

const char *const ir_trait_words[] = {
    "parallelise", "no_parallelise", "independent",   "no_return", "no_throw",    "returns_twice",
    "variadic",    "visible",        "address_taken", "builtin",   "from_system", "irregular",
    "uncopyable",  "fuses",          "reassociates",  "comdat",    "borrowed",    NULL};

const ir_flag ir_object_flags[] = {{"result", offsetof(ir_object, is_result)},
                                   {"constant", offsetof(ir_object, is_constant)},
                                   {"thread_local", offsetof(ir_object, is_thread_local)},
                                   {"address_taken", offsetof(ir_object, address_taken)},
                                   {"aliased", offsetof(ir_object, may_be_aliased)},
                                   {NULL, 0}};

const ir_flag ir_function_flags[] = {{"replaceable", offsetof(ir_function, replaceable)}, {NULL, 0}};

const ir_flag ir_stmt_flags[] = {{"may_throw", offsetof(ir_stmt, may_throw)},
                                 {"lends_dest", offsetof(ir_stmt, lends_dest)},
                                 {"ends_lifetime", offsetof(ir_stmt, ends_lifetime)},
                                 {NULL, 0}};

const ir_flag ir_ref_flags[] = {{"volatile", offsetof(ir_ref, is_volatile)},
                                {"partial", offsetof(ir_ref, is_partial)},
                                {"packed", offsetof(ir_ref, is_packed)},
                                {NULL, 0}};
