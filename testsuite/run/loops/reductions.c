/* Folds, a maximum with its index, a counter in a callee, a histogram with no bounds, and an exact sum.
 * parallel: folds best counted histogram exact */
#include "../mix.h"

static long calls;

__attribute__((noinline)) static u64 folds(int count)
{
    u64 sum = 5, product = 3, bits = 0, least = -1;
    for (int i = 0; i < count; i++) {
        u64 x = mix(i, 300);
        sum -= x;
        product *= x | 1;
        bits ^= x;
        least = x < least ? x : least;
    }
    return sum ^ product ^ bits ^ least;
}

__attribute__((noinline)) static int best(int count)
{
    int where = -1, most = -1;
    for (int i = 0; i < count; i++) {
        int score = (int)(mix(i, 300) % 50);
        if (score > most) {
            most = score;
            where = i;
        }
    }
    return where;
}

static void visit(int i)
{
    for (int round = 0; round < 5; round++)
        calls += (long)(mix(i + round, 100) % 3);
}

__attribute__((noinline)) static void counted(int count)
{
    for (int i = 0; i < count; i++)
        visit(i);
}

void histogram(u64 *middle, int count)
{
    for (int i = 0; i < count; i++)
        middle[(int)(mix(i, 300) >> 40) % (i + 1) % 500 - 250]++;
}

__attribute__((noinline)) static double exact(int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += (double)(long)mix(i, 300) / (i * i + 1);
    return sum;
}

int main(void)
{
    static u64 bins[500];
    counted(700);
    histogram(bins + 250, 900);
    printf("%lx %d %ld %lx %a\n", folds(1000), best(800), calls, digest(bins, 500), exact(900));
    return 0;
}
