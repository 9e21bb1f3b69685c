/* What compiled programs and libparrt agree on. doc/architecture.md explains the model.

   Heads and bodies run ahead of the program. The tail is the user's own function, on the user's own thread:
   it takes their results in order, and it can go back to the original code between any two tasks.

     a loop                                      a call (PAR_AHEAD: one task of one iteration)

     run = begin(site, inputs);                  run = begin(site, inputs);
     while (run && (task = next(run)))           ...original code...
         ...task->count iterations' tails...     if (run && (task = next(run))) ...take its values...
     ...the original loop goes on...             else ...the original call...
     if (run) finish(run);                       if (run) finish(run);

   A tail may leave by any exit, to finish(), or by longjmp or an exception, without it. */
#ifndef LIBPAR_ABI_ABI_H
#define LIBPAR_ABI_ABI_H

#include "abi/footprint.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* The one symbol that libparrt exports: a const par_api. Its number changes with anything in abi/. */
#define PAR_API_SYMBOL "par_api_1"
#define PAR_RUNTIME_SONAME "libparrt.so.1"

enum {
    PAR_MAX_REGIONS = 16,
    PAR_MAX_BOUNDS = 32,
    PAR_MOST_RESULT_BYTES = 64 << 20,
    PAR_STANDARD_INPUT = -1,
    PAR_BLOCKING_THREADS = 32
};

typedef struct par_run par_run;

/* How a task reaches a region that it must not use in place. Pointers keep their values: each access adds
   its window's displacement. A region's extent is that of its accesses in the footprint. */
typedef enum {
    PAR_BUFFERED,  /* copied in; the bytes that changed are stored in order */
    PAR_SCRATCH,   /* written before it is read; all of it is stored in order */
    PAR_CARRIED,   /* copied in by begin(), advanced by the heads; a body starts with what its head started
                      with, and the bytes that changed are stored in order */
    PAR_SUMMED,    /* starts as zeroes, and grows by reach(); integers of `width` bytes, added in order */
    PAR_VALIDATED, /* copied in, and grows by reach(); if the original differs from that copy when the task's
                      turn comes, the body runs again. The bytes that changed are stored in order */
    PAR_TRACKED,   /* has no extent: each access calls track(). Bytes read before they were written are
                      validated likewise, and the bytes written are stored in order */
    PAR_PRIVATE, /* copied in, and grows by reach(); never stored, so a later task may find it as it was left
                  */
    PAR_FENCE    /* no copy: the window gives the extent over the whole batch, for reads to stay out of */
} par_treatment;

static inline int par_is_validated(par_treatment treatment)
{
    return treatment == PAR_VALIDATED || treatment == PAR_TRACKED;
}

typedef struct {
    uint8_t treatment; /* par_treatment */
    uint8_t width;
} par_region;

typedef struct {
    uintptr_t low, size;    /* in the program's own addresses */
    uintptr_t displacement; /* a multiple of 64, so that alignment is kept */
} par_window;

typedef struct {
    uintptr_t low, size;
} par_bounds;

typedef struct {
    const int64_t *inputs;
    /* `state_size` bytes. The first head gets the start of the inputs, and each head leaves the next one's.
       A body gets what its head got, and leaves its partial reductions for the tail. */
    void *state;
    uint64_t first;
    /* A head lowers it, and sets `last`, if the loop ends sooner. So does a body that meets an exit which
       the tail will take too; the count then includes that iteration. */
    uint64_t count;
    uint64_t last;
    /* Values for the tail, in 8-byte units. A body advances `cursor` and keeps it within `limit`. */
    char *values, *cursor, *limit;
    par_window windows[PAR_MAX_REGIONS];
    /* Under PAR_CONFINES: objects of its own that it has lately written. They start empty. A fork that
       another thread takes uses a copy of the task, with its own. */
    par_bounds bounds[PAR_MAX_BOUNDS];
} par_task;

typedef enum {
    PAR_AHEAD = 1 << 0,
    /* The program may never get to a task. Its crash is a bail, and it is stopped when no longer wanted.
       It changes nothing in place. Without this flag every task that starts is completed and delivered. */
    PAR_SPECULATIVE = 1 << 1,
    /* The body calls open() for each iteration. Otherwise its windows are open, for all of them, on entry. */
    PAR_OPENS = 1 << 2,
    /* The body calls mark(), and the tail calls commit() as often. Otherwise next() commits the whole task.
     */
    PAR_MARKS = 1 << 3,
    PAR_RANDOM = 1 << 4,   /* rand()'s state is carried like a region, and drawn from by random() */
    PAR_READS = 1 << 5,    /* so is the position of streams[0], which stream() stands in for */
    PAR_PRINTS = 1 << 6,   /* stdout and stderr count among the streams */
    PAR_BLOCKING = 1 << 7, /* bodies may wait rather than compute: overlap them beyond the core count */
    PAR_FORCED = 1 << 8,   /* threshold=0 */
    PAR_WANTED = 1 << 9,   /* by attribute or by profile: neither the estimate nor the threshold applies */
    PAR_WEIGHED = 1 << 10, /* its gate is `least_cost`, not `skip` */
    PAR_FORKS = 1 << 11,   /* with PAR_AHEAD: next() follows begin() at once, and the body calls fork() */
    PAR_COUNTED =
        1 << 12, /* the body has no test for the loop's end: it runs only if `trips` is one number */
    /* One iteration to a task, since the tail may leave before a later one that never ends. The tail may also
       change the floating-point mode, which ends the run. */
    PAR_SINGLE = 1 << 13,
    /* With PAR_AHEAD and PAR_SPECULATIVE: the original code has parallel sites of its own, so the task is
       only for a core that the program leaves while it waits, and is dropped if it turns out to be long. */
    PAR_FILLER = 1 << 14,
    /* It has no tasks. If admit() agrees, the tail runs a reordered loop nest in place of the original. */
    PAR_REORDERED = 1 << 15,
    PAR_OPERATES = 1 << 16,    /* the body calls operate() */
    PAR_CONFINES = 1 << 17,    /* it checks writes against `bounds` */
    PAR_COUNTS_DRAWS = 1 << 18 /* with PAR_RANDOM: no head draws, and each iteration makes `draws` draws */
} par_flag;

typedef struct {
    /* Compiled code calls begin() only if its estimate of trips * cost reaches `least_cost`, or else only
       if --skip < 0. The runtime sets them to make a site that does not pay nearly free. */
    int64_t least_cost, skip;
    void *record; /* the runtime's own */
    const char *name, *pattern;
    const char *locations;    /* a line naming each region, if any is validated; else NULL */
    void (*head)(void *task); /* may be NULL */
    void (*body)(void *task);
    /* The site runs only if each of these is the system library's own. */
    const void *const *library;
    /* Terms for FILE pointers, or PAR_STANDARD_INPUT. The site runs only if each is backed by a descriptor.
     */
    const uint16_t *streams;
    uint64_t threshold_ns;
    uint64_t longest_iteration_ns; /* unless 0, a longer one would hand too many results to the tail */
    uint32_t flags;                /* par_flag */
    uint32_t due; /* of two fillers in one function, the program needs the one with the lower first */
    uint32_t input_size, state_size;
    uint16_t library_count, stream_count, region_count;
    uint16_t draws; /* a term */
    par_footprint footprint;
    par_region regions[PAR_MAX_REGIONS];
} par_site;

/* One call of a recursion that another thread may take. It lives in the forking frame. */
typedef struct {
    void (*run)(void *fork); /* its arguments and result follow this header */
    void *reserved[3];
} par_fork;

enum { PAR_OPERATION_WORDS = 6 };
/* x86-64 passes this many integers and pointers in registers, so it stands for any function of fewer. */
typedef int64_t par_operator_function(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t);

/* One call that reads or sets the value at a key of an abstract relation. */
typedef struct {
    par_operator_function *look_up; /* takes the key; may be NULL if `set` is not */
    par_operator_function *set;     /* NULL in a look-up */
    int64_t value, mask;            /* what `set` gives the key, and the bits of a value that count */
    uint32_t relation, key_count;
    int64_t arguments[PAR_OPERATION_WORDS]; /* the key comes first */
} par_operation;

enum { PAR_READ = 1, PAR_WRITE = 2 };

typedef struct {
    /* For the tail. None of them changes errno or the floating-point flags, but to commit a task's. */

    /* Copies the inputs. A run that is returned may still give no task, if it is there to be timed. */
    par_run *(*begin)(par_site *site, const int64_t *inputs);
    /* The next task in order, or NULL once the original code must go on. */
    par_task *(*next)(par_run *run);
    /* The original code has done one more iteration of a loop that reads. NULL if it is to go on; else the
       caller stores the state for the next iteration there, and goes back to next(). */
    void *(*rejoin)(par_run *run);
    /* Makes the current task's effects real, up to its next mark. */
    void (*commit)(par_run *run);
    /* For PAR_REORDERED: nonzero if the guard holds for all iterations and the governor agrees. Then it also
       gives the values of some terms. */
    int (*admit)(par_run *run, const uint16_t *terms, size_t count, int64_t *values);
    void (*finish)(par_run *run);

    /* For heads, bodies and what they call. */

    /* Gives up: the original code will do this task's iterations, and all after them. Does not return. */
    void (*bail)(void);
    /* Makes room for `bytes` more after `cursor`, and returns where the cursor now is. */
    char *(*grow)(par_task *task, char *cursor, size_t bytes);
    /* Logs the effects so far, and moves the PAR_BUFFERED windows to this iteration. */
    void (*open)(par_task *task, uint64_t iteration);
    /* Logs the effects so far: windows, output, frees, errno and floating-point flags. */
    void (*mark)(par_task *task);
    /* Grows a window to hold these bytes, or bails. Its displacement may change. Bytes that it gains only to
       be overwritten are not validated. */
    void (*reach)(par_task *task, uint32_t region, uintptr_t address, size_t size, uint32_t how);
    /* Returns a displacement that is good until the statement ends. */
    uintptr_t (*track)(par_task *task, uint32_t region, uintptr_t address, size_t size, uint32_t how);
    /* Sets some bounds to those of the task's own block that holds these bytes. If there is none it bails,
     * unless `size` is 0. */
    void (*confine)(par_task *task, size_t slot, uintptr_t address, size_t size);
    /* Around a library call that must not be interrupted. `allocated`, unless NULL, is given to `dispose`
       if the task is dropped. */
    void (*enter)(void);
    void (*leave)(void *allocated, void (*dispose)(void *));
    /* Disposes of the task's own memory now, and of older memory in order. */
    void (*release)(void *memory, void (*dispose)(void *));
    /* realloc() for the task's own memory; bails on any other. */
    void *(*resize)(void *memory, size_t size);
    /* Output that is written in order. A NULL stream is stdout. */
    void (*print)(FILE *stream, const char *format, ...);
    void (*write)(FILE *stream, const void *bytes, size_t size);
    void (*flush)(FILE *stream);
    long (*random)(void);
    /* Returns the key's value as the task has left it. A commit makes the last call that set each key,
       unless the key has that value already. Look-ups that came before any are validated. */
    int64_t (*operate)(const par_operation *operation);
    FILE *(*stream)(void);
    /* Follows each use of stream(). Returns how many bytes that took, or bails if it lacked some. In a head
       that reads, a bail gives up only the iterations from `count` on. */
    size_t (*consumed)(void);
    /* getdelim() from stream(), which bails unless there is a line and it fits. */
    int64_t (*line)(char *line, size_t capacity, int delimiter);
    /* Room for input that a head only skips. */
    void *(*spare)(size_t size);

    /* For recursion. Forks share their task's windows, and one's bail is the task's. */

    /* Nonzero if it was offered, and must be joined. Zero: just call; negative: call the plain clone,
       which forks no more. */
    int (*fork)(par_fork *call);
    /* Nonzero if it has been run; zero if it was taken back. */
    int (*join)(par_fork *call);
} par_api;

#endif
