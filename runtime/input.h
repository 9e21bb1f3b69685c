/* A site's streams. A task reads through a stream of its own, which moves no descriptor: from a regular
   file, or from a copy of what has already arrived through a pipe. */
#ifndef LIBPAR_RUNTIME_INPUT_H
#define LIBPAR_RUNTIME_INPUT_H

#include "runtime/model.h"

/* Whether the site's streams allow a run. Sets `run->input` and the start's position, if it reads. */
bool input_check_streams(par_run *run, carry *start);
void input_commit(par_run *run, int64_t position, bool at_eof);

/* These need a shielded activation, which they may end. */
void input_load(task *job, const carry *start);
void input_save(task *job, carry *end);
void input_log(task *job);

/* Entries of par_api. */
size_t input_consumed(void);
int64_t input_line(char *line, size_t capacity, int delimiter);
void *input_spare(size_t size);

#endif
