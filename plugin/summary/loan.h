/* What a unit borrows from other units' summaries, and the test at run time that it still holds. */
#ifndef LIBPAR_SUMMARY_LOAN_H
#define LIBPAR_SUMMARY_LOAN_H

#include "ir/draft.h"
#include "summary/shelf.h"

/* A slot of a lender's table, which must hold what this unit reaches by the symbol's name. */
typedef struct {
    summary_item item;
    bool is_own_body;
} binding;

/* A function of this unit that another module could replace, and a name that only this body has. */
typedef struct {
    const char *symbol, *local_symbol;
} own_binding;

typedef struct {
    VEC(summary_item) entries; /* functions whose names are to stand for their bodies */
    VEC(binding) bindings;
    VEC(own_binding) own_bindings;
} loan;

/* Chooses the functions of other units that long loops and calls reach. The result lives in `memory`. */
loan loan_choose(arena *memory, const ir_unit *unit, shelf *summaries, uint64_t threshold_ns);
/* `stand_ins` is by function id. Every mention of a function that has one becomes a mention of that. */
void loan_substitute(ir_unit *unit, ir_function *const *stand_ins);
/* What there is to say about a borrowed function, its own unit says. */
void loan_drop_remarks(remarks *said);
/* A function that returns NULL unless every binding holds. */
draft_function *loan_write_test(draft *code, const loan *taken);

#endif
