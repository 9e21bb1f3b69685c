/* The first call throws: destructors run innermost first, main catches it, and the second call never happens.
 */
#include <cstdio>
#include <stdexcept>
typedef unsigned long u64;

static u64 mix(u64 x, long rounds)
{
    while (rounds-- > 0)
        x = (x + (x >> 31)) * 0xd1b54a32d192ed03UL + 7;
    return x;
}

struct Scope {
    const char *name;
    ~Scope()
    {
        std::printf("leaving %s\n", name);
    }
};

static void parse(u64 &out)
{
    Scope s{"parse"};
    out = mix(1, 24000000);
    if (out % 1000 != 0)
        throw std::runtime_error("malformed");
}

static void build(u64 &out)
{
    out = mix(2, 6000000);
}

int main()
{
    u64 a = 0, b = 0;
    try {
        Scope s{"try"};
#pragma omp parallel
#pragma omp master
        {
#pragma omp task
            parse(a);
            build(b);
        }
    } catch (const std::exception &e) {
        std::printf("caught %s\n", e.what());
    }
    std::printf("%lx %lx\n", a, b);
}
