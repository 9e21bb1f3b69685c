/* A marked function in which nothing can run in parallel gets a warning.
 * warning: libpar: */
#if !__has_attribute(parallelise) || !__has_attribute(parallelize) || !__has_attribute(no_parallelise)
#ifndef __clang__
#error "the attributes are not registered"
#endif
#endif

int unknown(int);

__attribute__((parallelise)) void chain(int *cells, int count)
{
    for (int i = 1; i < count; i++)
        cells[i] = unknown(cells[i - 1]);
}
