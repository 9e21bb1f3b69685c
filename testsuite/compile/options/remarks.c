/* Each decision is a remark, on the line of its loop.
 * remark: remarks.c:1[56]:.*optimized: +libpar:
 * remark: remarks.c:2[12]:.*missed: +libpar:
 * no-remark: remarks.c:2[12]:.*optimized: */

static unsigned long mix(unsigned long x)
{
    for (int round = 0; round < 20000; round++)
        x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9UL + 1;
    return x;
}

void apart(unsigned long *cells, int count)
{
    for (int i = 0; i < count; i++)
        cells[i] = mix(cells[i]);
}

void chained(unsigned long *cells, int count)
{
    for (int i = 1; i < count; i++)
        cells[i] = mix(cells[i - 1]);
}
