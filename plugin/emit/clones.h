/* Task clones: the copies of callees that tasks run, so that the user's functions stay as they are. */
#ifndef LIBPAR_EMIT_CLONES_H
#define LIBPAR_EMIT_CLONES_H

#include "emit/writer.h"

clone_set *clones_new(const plan *site);
ir_operand clone_address(site_writer *owner, frame *callee);
/* Makes a copied call go to the clone for this frame. */
void clone_redirect(writer *out, draft_stmt *call, frame *callee);
bool clone_serves_one_frame(const site_writer *owner, const frame *callee);
/* Whether a frame's clone takes the task as an extra argument. */
bool clone_needs_task(const site_writer *owner, const frame *callee);

typedef void statement_writer(writer *out, const ir_stmt *stmt, void *context);

/* Writes a statement as a task makes it, with no forks. */
statement_writer clone_plainly;
/* Starts a clone of a frame's function. */
writer clone_begin(site_writer *owner, frame *callee, const char *suffix);
/* Copies all its blocks. `order`, by block id, may be NULL; `each` writes every statement but the PHIs, and
   only what must precede a terminator. */
void clone_blocks(writer *out, const ir_stmts *order, statement_writer *each, void *context);

#endif
