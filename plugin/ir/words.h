/* The vocabulary that the printer and the parser share. Each list ends with NULL. */
#ifndef LIBPAR_IR_WORDS_H
#define LIBPAR_IR_WORDS_H

#include "ir/ir.h"

#include <stddef.h>

/* Indexed by the enumeration's values; for traits, by the number of the bit. */
extern const char *const ir_op_words[];
extern const char *const ir_relation_words[];
extern const char *const ir_storage_words[];
extern const char *const ir_edge_words[];
extern const char *const ir_trait_words[];

/* A word that stands for a bool member being true. */
typedef struct {
    const char *word;
    size_t offset;
} ir_flag;

extern const ir_flag ir_object_flags[];
extern const ir_flag ir_function_flags[];
extern const ir_flag ir_stmt_flags[];
extern const ir_flag ir_ref_flags[];

/* Edges give their probability as this many parts. */
enum { IR_ODDS_BASE = 1000 };

#endif
