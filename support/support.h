/* libparsupport: what the actions of rule files need at run time. Every function keeps errno. */
#ifndef LIBPAR_SUPPORT_SUPPORT_H
#define LIBPAR_SUPPORT_SUPPORT_H

#include <stdint.h>

#define PAR_SUPPORT_SONAME "libparsupport.so.1"
#define PAR_SUPPORT_SYMBOL "par_support_1"

/* As a size: the address is that of a Fortran array's descriptor. */
enum { PAR_PIECE_ARRAY = -1 };

typedef struct {
    void *address;
    int64_t size;
} par_piece;

typedef struct par_timer par_timer;

int64_t timers_start(void);
/* `slot` starts as NULL, and remembers the row of this name. */
void timers_stop(_Atomic(par_timer *) *slot, const char *name, int64_t start);

/* These two overwrite each PAR_PIECE_ARRAY with its elements.
   Returns 0 if there is no file. A file that is damaged, or has another layout, ends the program. */
int64_t checkpoint_restore(const char *path, const char *layout, par_piece *pieces, int64_t count);
void checkpoint_save(const char *path, const char *layout, par_piece *pieces, int64_t count);
void checkpoint_discard(const char *path);

typedef struct {
    __typeof__(timers_start) *timer_start;
    __typeof__(timers_stop) *timer_stop;
    __typeof__(checkpoint_restore) *checkpoint_restore;
    __typeof__(checkpoint_save) *checkpoint_save;
    __typeof__(checkpoint_discard) *checkpoint_discard;
} par_support_api;

#endif
