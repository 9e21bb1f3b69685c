/* The second call's argument is read from memory that is freed, and reused, before the call. A task that
 * started earlier must not read it then.
 * parallel: run
 * remark: :19:.* runs in parallel with the work from line 18 */
#include "../mix.h"

#include <stdlib.h>

struct job {
    u64 seed, rounds;
};

__attribute__((noinline)) u64 run(struct job *job)
{
    u64 first = mix(1, 2000);
    u64 seed = job->seed;
    free(job);
    u64 other = mix(2, 300000);
    return first ^ other ^ mix(seed, 300000);
}

__attribute__((no_parallelise)) int main(void)
{
    for (u64 seed = 0; seed < 50; seed++) {
        struct job *job = malloc(sizeof *job);
        if (!job)
            return 1;
        job->seed = seed;
        printf("%lx\n", run(job));
    }
    return 0;
}
