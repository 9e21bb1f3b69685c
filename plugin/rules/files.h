/* The rule files that the user named, in order. They last as long as the compiler runs. */
#ifndef LIBPAR_RULES_FILES_H
#define LIBPAR_RULES_FILES_H

#include "ir/ir.h"
#include "plan/options.h"
#include "rules/syntax.h"

typedef enum {
    PART_POINTER, /* or an array of them */
    PART_ARRAY,   /* the descriptor of a Fortran array of numbers */
    PART_MIXED    /* an array or union with pointers among other things */
} part_kind;

typedef struct {
    part_kind kind;
    int64_t offset, size;
} variable_part;

typedef struct {
    int64_t size;
    bool is_integer;
    VEC(variable_part) parts; /* those that are not plain data, in order */
} variable_layout;

typedef struct {
    const rule *rule;
    const rule_action *action;
} rule_use;

/* An action on a loop of the source. GCC's inlining may later let the rule match others. */
typedef struct {
    const rule_action *action;
    const char *place;
} loop_use;

typedef struct rule_set {
    arena *memory;
    VEC(rule_file *) files;
    VEC(rule_use) aggregates; /* by the number in a call's tag */
    VEC(loop_use) loops;
    bool is_fortran; /* so the case of names does not matter */
    /* Of an object, given its address, or of what a pointer parameter refers to. */
    variable_layout (*lay_out)(arena *memory, ir_operand variable);
    /* Whether this is the address of an integer constant, as Fortran passes one. */
    bool (*refers_to_constant)(ir_operand argument, int64_t *number);
} rule_set;

/* Reads a file, or the installed one of a bare name. The file that it adds may hold an error. */
void rules_add_file(options *settings, const char *name);

/* Notes that an action applied to a loop before inlining; and tells afterwards whether it did. */
void rules_note_loop(rule_set *rules, const rule_action *action, const ir_loop *loop);
bool rules_meant_loop(const rule_set *rules, const rule_action *action, const ir_loop *loop);

#endif
