/* Asks the kernel whether memory can be read, so that no handler is needed. */
#ifndef LIBPAR_RUNTIME_PROBE_H
#define LIBPAR_RUNTIME_PROBE_H

#include "abi/footprint.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PROBE_PAGES = 128 };

typedef struct {
    uintptr_t stack_low, stack_high; /* the caller's live frames */
    uint64_t age;
    struct {
        uintptr_t page;
        uint64_t age;
    } readable[PROBE_PAGES];
} probe_cache;

bool probe_readable(uintptr_t address, size_t size);
/* Forgets every page, since the program has run and may have unmapped it. */
void probe_restart(probe_cache *cache, uintptr_t stack_low, uintptr_t stack_high);
/* A survey_reader whose context is a probe_cache. */
bool probe_read(void *cache, const par_term *term, uint64_t address, int64_t *value);

#endif
