/* Code for which the estimates and the built-in patterns are checked. It is only compiled. */
#include <stdlib.h>

long slow(long seed);
int table[64];

void counts(int n)
{
    for (int i = 0; i < 10; i++)
        table[i] = 1;
    for (int i = 1; i <= 20; i += 2)
        table[i] = 2;
    for (unsigned i = 30; i != 0; i--)
        table[i] = 3;
    for (int *p = table; p < table + 40; p++)
        *p = 4;
    int k = 0;
    do
        table[k] = 5;
    while (++k < 50);
    for (int i = 0; i < n; i++)
        table[i] = 6;
}

long nest(void)
{
    long sum = 0;
    for (int i = 0; i < 1000; i++)
        for (int j = 0; j < 1000; j++)
            sum += i ^ j;
    return sum;
}

void checked(int n)
{
    if (n < 0) {
        nest();
        abort();
    }
}

long apart(void)
{
    long first = slow(1);
    long second = slow(first + 1);
    return second + slow(3);
}

long either(int n)
{
    if (n)
        return slow(4);
    return slow(5);
}

long through_loop(void)
{
    long seed = slow(6);
    for (int i = 0; i < 3; i++)
        seed *= 3;
    return slow(seed);
}

long tree(long n)
{
    return n < 2 ? n : tree(n - 1) + tree(n - 2);
}
