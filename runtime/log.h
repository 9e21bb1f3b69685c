/* A task's effects, noted by its body and made real by the tail. Noting needs a shielded activation. */
#ifndef LIBPAR_RUNTIME_LOG_H
#define LIBPAR_RUNTIME_LOG_H

#include "runtime/model.h"

typedef enum {
    LOG_MARK,      /* the target holds errno and the floating-point flags */
    LOG_COPY,      /* bytes for the target */
    LOG_CHANGES,   /* words for the target, then for each a mask of the bytes to store */
    LOG_SUM,       /* integers to add to the target's */
    LOG_OUTPUT,    /* bytes for a stream */
    LOG_FLUSH,     /* of a stream */
    LOG_ALLOCATED, /* blocks to dispose of if this is never committed */
    LOG_RELEASED,  /* blocks to dispose of if it is */
    LOG_RANDOM,    /* rand()'s table */
    LOG_OPERATION, /* a par_operation that sets a key */
    LOG_POSITION   /* the target is the input's offset, doubled, plus one at its end */
} log_kind;

/* Room for an entry's payload. It counts only after log_close(), so a crash in between leaves no trace. */
char *log_reserve(task *job, size_t size);
void log_close(task *job, log_kind kind, uintptr_t target, size_t size);
void log_add(task *job, log_kind kind, uintptr_t target, const void *payload, size_t size);

/* Notes the bytes of `now` that differ from `before`, and brings `before` up to date. */
void log_changes(task *job, uintptr_t target, const char *now, char *before, size_t size);
/* Notes the bytes of eight words that a mask selects. */
void log_masked_line(task *job, uintptr_t target, const char *line, uint64_t mask);
/* Notes the integers that are not zero, and zeroes them. */
void log_sums(task *job, uintptr_t target, char *sums, size_t size, unsigned width);
void log_heap(task *job);
/* Takes errno and the floating-point flags, and clears them. */
void log_mark(task *job);

void log_commit_to_mark(task *job);
void log_commit_all(task *job);
/* Drops what was not committed. */
void log_discard(task *job);

#endif
