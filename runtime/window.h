/* A task's private copies of regions. */
#ifndef LIBPAR_RUNTIME_WINDOW_H
#define LIBPAR_RUNTIME_WINDOW_H

#include "runtime/model.h"

/* For the owner, between tasks: finds the batch's extents, and copies PAR_CARRIED regions into the carry. */
bool window_begin_batch(par_run *run);
/* Frees what is too large to keep for another task. */
void window_clear(task *job);

/* The rest need a shielded activation, which they may end. */

void window_load_carried(task *job, const carry *start);
void window_save_carried(const task *job, carry *end);
/* Sees to it that opening and moving the other windows cannot fail. */
void window_reserve(task *job);
void window_open(task *job);
void window_move(task *job, uint64_t iteration);
void window_reach(task *job, uint32_t region, uintptr_t address, size_t size, uint32_t how);
void window_log(task *job);
/* A PAR_VALIDATED region whose bytes are no longer those that the task read, or NOTHING_STALE. */
int window_find_stale(const task *job);
/* After a body has completed: lets the next one start from its replicas, if nothing changes meanwhile. */
void window_keep_replicas(task *job);
/* After memory that tasks have replicas of was written. */
void window_note_change(par_run *run);

#endif
