/* Looks at what has already arrived through a pipe, without taking it and without waiting. */
#ifndef LIBPAR_RUNTIME_PIPE_H
#define LIBPAR_RUNTIME_PIPE_H

#include "runtime/base.h"

#include <stdio.h>

typedef struct {
    buffer arrived; /* the stream's next bytes when we looked */
    size_t taken;   /* how many of them it has given since */
} pipe_view;

/* False if nothing has arrived. */
bool pipe_look(pipe_view *view, FILE *stream);
/* Moves the stream to a place among the bytes that had arrived. */
void pipe_move(pipe_view *view, FILE *stream, size_t position);

#endif
