/* A summary holds the code of a unit's public functions, so that another unit can analyse and clone them.
   plugin/gcc/ writes and reads the code; this side sees only its symbols. See doc/units.md.

   A summary may be stale, and a name may be bound to another definition. So in stage two a unit exports a
   table, named by the checksum of its summary as it is then. For each symbol, the table has the address that
   the unit's code reaches by that name, and the address of the unit's own body. */
#ifndef LIBPAR_SUMMARY_SUMMARY_H
#define LIBPAR_SUMMARY_SUMMARY_H

#include "ir/arena.h"

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* In statements: a function with all that it calls, and all that one unit borrows. */
enum { SUMMARY_LARGEST_CLOSURE = 20000, SUMMARY_MOST_BORROWED = 60000 };

typedef struct {
    arena *memory;
    json_t *code;       /* "options", "types" and "symbols" */
    json_t *files;      /* outside the checksum, so that a build may move */
    json_t *flows;      /* by symbol, for odds.h; likewise outside it, since only stage one has them */
    const void *counts; /* the .gcda file of a summary that was loaded */
    size_t counts_size;
    const char *checksum, *table;
    bool *named; /* by symbol: some body reaches it by its name */
} summary;

/* Takes over both references. */
summary *summary_new(arena *memory, json_t *code, json_t *files);
const char *summary_text(const summary *own);
/* On failure it returns NULL, and sets *fault to words that follow the file's name. */
summary *summary_load(arena *memory, const char *path, const char **fault);

/* Symbols go by their numbers. */
int summary_count(const summary *source);
json_t *summary_symbol(const summary *source, int number);
/* The name by which another unit reaches it. */
const char *summary_linker_name(const summary *source, int number);
/* Whether it is a public function with a body here. */
bool summary_is_entry(const summary *source, int number);
/* Whether the unit's own calls of it certainly run a body that is here. */
bool summary_binds_own_body(const summary *source, int number);
/* Whether the table has to say what its name is bound to. */
bool summary_is_named(const summary *source, int number);
bool summary_calls_itself(const summary *source, int number);
size_t summary_slot_offset(int number, bool is_own_body);

typedef void summary_visitor(void *context, int number, bool by_name);
/* Visits the symbols that a body uses. */
void summary_visit_uses(const summary *source, int number, summary_visitor *visit, void *context);

#endif
