/* rand()'s state, as a table that setstate() takes: its first word gives its size and the place in it. */
#ifndef LIBPAR_RUNTIME_RANDOM_H
#define LIBPAR_RUNTIME_RANDOM_H

#include "runtime/model.h"

/* The program's own generator. */
void random_capture(int32_t *table);
void random_commit(const int32_t *table);

/* A task's. */
void random_load(private_random *own, const int32_t *table);
long random_draw(private_random *own);
const int32_t *random_table(private_random *own);

#endif
