/* Stretches each account's key with a toy hash that has a context struct, walking the accounts by pointer
   and choosing the mixer through a function pointer. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef uint32_t (*mixer)(uint32_t, uint32_t);

struct hash {
    uint32_t state[4];
    uint8_t buffer[16];
    unsigned used;
    mixer mix;
};

struct account {
    char name[24];
    unsigned rounds;
    uint8_t digest[16];
};

static uint32_t by_rotation(uint32_t a, uint32_t b)
{
    return (a << 7 | a >> 25) + b * 0x9e3779b1u;
}

static void hash_block(struct hash *h)
{
    for (int i = 0; i < 32; i++)
        h->state[i & 3] = h->mix(h->state[(i + 1) & 3] ^ h->buffer[i & 15], h->state[i & 3]);
    h->used = 0;
}

static void hash_add(struct hash *h, const void *data, size_t size)
{
    for (const uint8_t *p = data; size > 0; size--) {
        h->buffer[h->used++] = *p++;
        if (h->used == sizeof h->buffer)
            hash_block(h);
    }
}

static int stretch(struct account *a, mixer mix)
{
    struct hash h = {{1, 2, 3, 4}, {0}, 0, mix};
    char salted[48];
    if (a->rounds == 0) {
        fprintf(stderr, "%s: no rounds\n", a->name);
        exit(2);
    }
    for (unsigned r = 0; r < a->rounds; r++) {
        int length = r % 64 ? 20 : snprintf(salted, sizeof salted, "%s:%020u", a->name, r);
        hash_add(&h, salted, length);
    }
    memcpy(a->digest, h.state, sizeof a->digest);
    return a->digest[0] < 16;
}

int main(int argc, char **argv)
{
    size_t n = argc > 1 && strcmp(argv[1], "train") == 0 ? 300 : 3000;
    struct account *accounts = calloc(n, sizeof *accounts), *end = accounts + n;
    if (!accounts)
        return 1;
    for (size_t i = 0; i < n; i++) {
        sprintf(accounts[i].name, "user%zu", i);
        accounts[i].rounds = 500 + i * 37 % 4000;
    }
    unsigned short weak = 0;
    for (struct account *a = accounts; a != end; ++a)
        weak += stretch(a, by_rotation);
    printf("%u weak, last %02x%02x\n", weak, end[-1].digest[3], end[-1].digest[9]);
    free(accounts);
    return 0;
}
