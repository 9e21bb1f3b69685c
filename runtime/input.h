/* A site's streams. A task reads a regular file through a stream of its own, which moves no descriptor. */
#ifndef LIBPAR_RUNTIME_INPUT_H
#define LIBPAR_RUNTIME_INPUT_H

#include "runtime/model.h"

/* Whether the site's streams allow a run. Sets `run->input` and the start's position, if it reads. */
bool input_check_streams(par_run *run, carry *start);
void input_commit(FILE *stream, int64_t position, bool at_eof);

/* These need a shielded activation, which they may end. */
void input_load(task *job, const carry *start);
void input_save(task *job, carry *end);
void input_log(task *job);

#endif
