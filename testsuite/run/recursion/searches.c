/* Searches that recurse from a loop: with a path that is set before use, state that is undone on return, a
 * global counter, and a best value.
 * parallel: paths_below tours_below best_below */
#include "../mix.h"

enum { DEPTH = 7 };
static long visits;
static int is_taken[DEPTH];

static long paths_below(int *path, int depth)
{
    if (depth == DEPTH)
        return 1;
    long count = 0;
    for (int step = 0; step < 5; step++) {
        path[depth] = step;
        if (depth < 2 || path[depth - 1] + path[depth - 2] != step)
            count += paths_below(path, depth + 1);
    }
    return count;
}

static long tours_below(int depth, u64 seed)
{
    visits++;
    if (depth == DEPTH)
        return mix(seed, 30) % 3 == 0;
    long count = 0;
    for (int city = 0; city < DEPTH; city++) {
        if (is_taken[city])
            continue;
        is_taken[city] = 1;
        count += tours_below(depth + 1, seed * DEPTH + city);
        is_taken[city] = 0;
    }
    return count;
}

static u64 best_below(int depth, unsigned taken, u64 seed)
{
    u64 best = depth == DEPTH ? mix(seed, 30) : 0;
    for (int city = 0; city < DEPTH; city++) {
        u64 found = taken >> city & 1 ? 0 : best_below(depth + 1, taken | 1U << city, seed * DEPTH + city);
        best = found > best ? found : best;
    }
    return best;
}

__attribute__((noinline)) long count_paths(int *path)
{
    return paths_below(path, 0);
}

__attribute__((noinline)) long count_tours(void)
{
    return tours_below(0, 1);
}

__attribute__((noinline)) u64 best_tour(void)
{
    return best_below(0, 0, 1);
}

__attribute__((no_parallelise)) int main(void)
{
    int path[DEPTH];
    long paths = count_paths(path), tours = count_tours();
    printf("%ld %d %d %ld %ld %lx\n", paths, path[0], path[DEPTH - 1], tours, visits, best_tour());
    return 0;
}
