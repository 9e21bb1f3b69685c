#include "runtime/probe.h"

#include "runtime/base.h"
#include "runtime/machine.h"

#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* rt_sigprocmask() reads its set before it rejects an unknown action, and then changes nothing. */
static bool page_readable(uintptr_t page)
{
    enum { NO_ACTION = -1, KERNEL_SET_SIZE = 8 };
    int saved = errno;
    bool readable = page != 0 &&
                    syscall(SYS_rt_sigprocmask, NO_ACTION, page * MACHINE_PAGE, NULL, KERNEL_SET_SIZE) != 0 &&
                    errno == EINVAL;
    errno = saved;
    return readable;
}

bool probe_readable(uintptr_t address, size_t size)
{
    if (size == 0)
        return true;
    if (address + size < address)
        return false;
    for (uintptr_t page = address / MACHINE_PAGE; page <= (address + size - 1) / MACHINE_PAGE; page++)
        if (!page_readable(page))
            return false;
    return true;
}

void probe_restart(probe_cache *cache, uintptr_t stack_low, uintptr_t stack_high)
{
    cache->stack_low = stack_low;
    cache->stack_high = stack_high;
    cache->age++;
}

static bool byte_readable(probe_cache *cache, uintptr_t address)
{
    uintptr_t page = address / MACHINE_PAGE;
    size_t slot = page % PROBE_PAGES;
    if (cache->readable[slot].page == page && cache->readable[slot].age == cache->age)
        return true;
    if ((address < cache->stack_low || address >= cache->stack_high) && !page_readable(page))
        return false;
    cache->readable[slot].page = page;
    cache->readable[slot].age = cache->age;
    return true;
}

/* Not memcpy(), which a sanitizer would check: a guard may read past the end of an object. */
static uint64_t load(const char *bytes, size_t size)
{
    typedef uint64_t __attribute__((aligned(1), may_alias)) any_64;
    typedef uint32_t __attribute__((aligned(1), may_alias)) any_32;
    if (size == sizeof(any_64))
        return *(const any_64 *)bytes;
    if (size == sizeof(any_32))
        return *(const any_32 *)bytes;
    uint64_t bits = 0;
    while (size-- > 0)
        bits = bits << 8 | (unsigned char)bytes[size];
    return bits;
}

bool probe_read(void *cache, const par_term *term, uint64_t address, int64_t *value)
{
    unsigned width = term->op == PAR_CHAIN ? 64 : term->bits;
    size_t size = (width + 7) / 8;
    if (width == 0 || width > 64 || !byte_readable(cache, address) ||
        !byte_readable(cache, address + size - 1))
        return false;
    uint64_t raised = load(at_address(address), size) << (64 - width);
    *value = term->flags & PAR_SIGNED ? (int64_t)raised >> (64 - width) : (int64_t)(raised >> (64 - width));
    return true;
}
