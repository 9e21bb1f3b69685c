/* memmove() fills the buffer, but from the buffer itself, so that is no scratch memory.
 * parallel: shift_window */
#include "../mix.h"

#include <string.h>

static u64 results[100];

__attribute__((noipa)) static void shift_window(u64 *window, size_t count, size_t step)
{
    for (int i = 0; i < 100; i++) {
        u64 sample = mix(i, 3000);
        memmove(window, window + step, count * sizeof *window);
        results[i] += mix(window[0] + window[2], 3);
        window[2] ^= sample;
    }
}

int main(void)
{
    static u64 window[5] = {1, 2, 3, 4, 5};
    shift_window(window, 4, 0);
    shift_window(window, 4, 1);
    printf("%lx %lx\n", digest(window, 5), digest(results, 100));
    return 0;
}
