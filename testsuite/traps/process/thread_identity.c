/* pthread_self and pthread_getspecific store nothing, but every iteration must get main's answers from them.
 */
/* flags: -pthread */
#include <pthread.h>
#include <stdio.h>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = (x + (x >> 31)) * 0xd1b54a32d192ed03UL + 7;
    return x;
}

static pthread_key_t key;
static pthread_t owner;

static u64 by_identity(int i)
{
    return mix(i + (pthread_equal(pthread_self(), owner) ? 100 : 0), 800000);
}

static u64 by_context(int i)
{
    const u64 *salt = pthread_getspecific(key);
    return mix(i + (salt ? *salt : 0), 800000);
}

int main(void)
{
    u64 salt = 77, a = 0, b = 0;
    owner = pthread_self();
    pthread_key_create(&key, NULL);
    pthread_setspecific(key, &salt);
#pragma omp parallel for reduction(+ : a)
    for (int i = 0; i < 16; i++)
        a += by_identity(i);
#pragma omp parallel for reduction(+ : b)
    for (int i = 0; i < 16; i++)
        b += by_context(i);
    printf("%lx %lx\n", a, b);
    return 0;
}
