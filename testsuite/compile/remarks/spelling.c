/* Remarks name members as the source does, even where GCC has kept only an offset or a register.
 * remark: the write of 'a->digest'
 * remark: the read of 'a\[-1\]\.digest'
 * remark: the write of 'all\[i \+ 1\]\.digest'
 * remark: the read of 'values\[i - 1\]'
 * remark: each iteration needs 'state\.seed' */
#include <string.h>

struct account {
    char name[16];
    unsigned char digest[16];
};

void chain_pointers(struct account *a, struct account *end)
{
    for (; a != end; a++)
        memcpy(a->digest, a[-1].digest, sizeof a->digest);
}

void chain_array(struct account *all, long n)
{
    for (long i = 0; i < n; i++)
        memcpy(all[i + 1].digest, all[i].digest, sizeof all->digest);
}

void square_on(long *values, unsigned n)
{
    for (unsigned i = 1; i < n; i++)
        values[i] = values[i - 1] * values[i - 1];
}

struct generator {
    unsigned long seed, step;
};

unsigned long stir(unsigned long seed, long n)
{
    struct generator state = {seed, 5};
    for (long i = 0; i < n; i++)
        state.seed = state.seed * state.seed + state.step;
    return state.seed;
}
