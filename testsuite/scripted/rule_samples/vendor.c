/* A library that comes without source, for C, C++ and Fortran. */
#include <stdint.h>

void smooth(const double *from, double *to, int count);
void smooth_(const double *from, double *to, const int *count);
double weigh(uint32_t seed);

void smooth(const double *from, double *to, int count)
{
    for (int i = 0; i < count; i++) {
        double value = from[i];
        for (int j = 0; j < 50; j++)
            value = (value + from[(i + j) % count]) / 2;
        to[i] = value;
    }
}

void smooth_(const double *from, double *to, const int *count)
{
    smooth(from, to, *count);
}

double weigh(uint32_t seed)
{
    for (int i = 0; i < 10000; i++)
        seed = seed * 1664525 + 1013904223;
    return seed % 1000;
}
