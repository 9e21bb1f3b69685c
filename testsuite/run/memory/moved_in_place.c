/* memmove() fills the buffer, but from the buffer itself, so that is no scratch memory.
 * parallel: shift_window */
#include "../mix.h"

#include <string.h>

static u64 results[100];

__attribute__((noipa)) static void shift_window(u64 *const *holder)
{
    for (int i = 0; i < 100; i++) {
        u64 sample = mix(i, 3000);
        memmove(*holder, *holder, 4 * sizeof **holder);
        results[i] += mix((*holder)[2], 3);
        (*holder)[2] ^= sample;
    }
}

int main(void)
{
    static u64 window[5] = {1, 2, 3, 4, 5};
    shift_window(&(u64 *){window});
    printf("%lx %lx\n", digest(window, 5), digest(results, 100));
    return 0;
}
