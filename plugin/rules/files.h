/* The rule files that the user named, in order. They last as long as the compiler runs. */
#ifndef LIBPAR_RULES_FILES_H
#define LIBPAR_RULES_FILES_H

#include "plan/options.h"
#include "rules/syntax.h"

typedef struct rule_set {
    arena *memory;
    VEC(rule_file *) files;
    bool ignores_case; /* of the names in the source, as Fortran does */
} rule_set;

/* Reads a file, or the installed one of a bare name. The file that it adds may hold an error. */
void rules_add_file(options *settings, const char *name);

#endif
