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
bool window_is_valid(const task *job);

#endif
