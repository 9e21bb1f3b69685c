/* Fibonacci hashing, for the tables of the plugin, the runtime and the timers. */
#ifndef LIBPAR_ABI_SCATTER_H
#define LIBPAR_ABI_SCATTER_H

#include <stdint.h>

static inline uint32_t scatter(uint64_t key)
{
    return (uint32_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

#endif
