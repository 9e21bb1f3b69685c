/* Finds the longest Collatz chain and the highest value reached over a
   range of starting numbers. On a tie the smallest start wins. */
#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct survey {
    int longest;
    uint64_t longest_start;
    uint64_t highest;
    uint64_t total_steps;
};

static int chain_length(uint64_t n, uint64_t *peak)
{
    int steps = 0;
    *peak = n;
    while (n != 1) {
        if (n % 2 == 0) {
            n /= 2;
        } else {
            assert(n < UINT64_MAX / 3);
            n = 3 * n + 1;
            if (n > *peak)
                *peak = n;
        }
        steps++;
    }
    return steps;
}

static struct survey combine(struct survey a, struct survey b)
{
    if (b.longest > a.longest || (b.longest == a.longest && b.longest_start < a.longest_start)) {
        a.longest = b.longest;
        a.longest_start = b.longest_start;
    }
    if (b.highest > a.highest)
        a.highest = b.highest;
    a.total_steps += b.total_steps;
    return a;
}
#pragma omp declare reduction(best : struct survey : omp_out = combine(omp_out, omp_in))

static struct survey survey_range(uint64_t first, uint64_t last)
{
    struct survey s = {0, 0, 0, 0};
#pragma omp parallel for schedule(monotonic : dynamic, 4096) reduction(best : s)
    for (uint64_t n = first; n <= last; n++) {
        uint64_t peak;
        int steps = chain_length(n, &peak);
        s.total_steps += steps;
        if (steps > s.longest) {
            s.longest = steps;
            s.longest_start = n;
        }
        if (peak > s.highest)
            s.highest = peak;
    }
    return s;
}

int main(int argc, char **argv)
{
    uint64_t first = 48000000, count = 5000000;
    if (argc > 1 && strcmp(argv[1], "train") == 0) {
        first = 29000000;
        count = 500000;
    }

    struct survey s = survey_range(first, first + count - 1);

    printf("%" PRIu64 " starts from %" PRIu64 "\n", count, first);
    printf("longest chain: %d steps from %" PRIu64 "\n", s.longest, s.longest_start);
    printf("highest value: %" PRIu64 "\n", s.highest);
    printf("total steps:   %" PRIu64 "\n", s.total_steps);
    return 0;
}
