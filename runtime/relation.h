/* A task's view of the abstract relations that rules declare. See par_operation in abi/abi.h. */
#ifndef LIBPAR_RUNTIME_RELATION_H
#define LIBPAR_RUNTIME_RELATION_H

#include "runtime/model.h"

/* For a task. These need a shielded activation, but for the first. */
int64_t relation_operate(const par_operation *operation);
/* Notes the net effect on each key since the last time. */
void relation_log(task *job);
/* Whether each look-up that went to the real structure would still give the same. */
bool relation_is_current(task *job);
void relation_clear(task *job);

/* For the owner: makes a logged operation real. */
void relation_commit(par_run *run, const par_operation *operation);

#endif
