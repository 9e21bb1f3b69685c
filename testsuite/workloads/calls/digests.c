/* Computes three checksums of one buffer: a bitwise CRC-32, a
   Fletcher-style modular sum and a small add-rotate-xor hash. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct crc_ctx {
    uint32_t poly, reg;
};
struct sum_ctx {
    uint32_t modulus, a, b;
};
struct arx_ctx {
    uint64_t v[2], length;
    unsigned char block[8];
    size_t fill;
};

static void crc_init(struct crc_ctx *c)
{
    c->poly = 0xedb88320u;
    c->reg = 0xffffffffu;
}
static uint32_t crc_final(const struct crc_ctx *c)
{
    return ~c->reg;
}

static void crc_update(struct crc_ctx *c, const unsigned char *p, size_t len)
{
    while (len--) {
        c->reg ^= *p++;
        for (int bit = 0; bit < 8; bit++)
            c->reg = (c->reg >> 1) ^ (c->poly & -(c->reg & 1));
    }
}

static void sum_init(struct sum_ctx *c, uint32_t modulus)
{
    c->modulus = modulus;
    c->a = 1;
    c->b = 0;
}
static uint32_t sum_final(const struct sum_ctx *c)
{
    return c->b << 16 | c->a;
}

static void sum_update(struct sum_ctx *c, const unsigned char *p, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        c->a = (c->a + p[i]) % c->modulus;
        c->b = (c->b + c->a) % c->modulus;
    }
}

static uint64_t rotl(uint64_t x, int r)
{
    return x << r | x >> (64 - r);
}

static void arx_init(struct arx_ctx *c, uint64_t key)
{
    memset(c, 0, sizeof *c);
    c->v[0] = key;
    c->v[1] = ~key;
}

static void arx_block(struct arx_ctx *c)
{
    uint64_t word;
    memcpy(&word, c->block, sizeof word);
    c->v[0] ^= word;
    for (int round = 0; round < 128; round++) {
        c->v[0] = (rotl(c->v[0], 23) + c->v[1]) ^ (uint64_t)round;
        c->v[1] = rotl(c->v[1], 7) ^ c->v[0];
    }
    c->v[1] += word;
    c->fill = 0;
}

static void arx_update(struct arx_ctx *c, const unsigned char *p, size_t len)
{
    c->length += len;
    for (size_t i = 0; i < len; i++) {
        c->block[c->fill++] = p[i];
        if (c->fill == sizeof c->block)
            arx_block(c);
    }
}

static uint64_t arx_final(struct arx_ctx *c)
{
    memset(c->block + c->fill, 0, sizeof c->block - c->fill);
    arx_block(c);
    return c->v[0] ^ c->v[1] ^ c->length;
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    size_t len = train ? 3000011 : 30000005;
    uint64_t x = train ? 0x1234567 : 0xfeedface1;
    unsigned char *buf = malloc(len + sizeof x);
    if (!buf) {
        perror("malloc");
        exit(1);
    }
    for (size_t i = 0; i < len; i += sizeof x) {
        x ^= x << 13;
        x ^= x >> 7;
        x ^= x << 17;
        memcpy(buf + i, &x, sizeof x);
    }

    struct crc_ctx crc;
    struct sum_ctx sum;
    struct arx_ctx arx;

    arx_init(&arx, len);
    arx_update(&arx, buf, len);

    crc_init(&crc);
    crc_update(&crc, buf, len);

    sum_init(&sum, train ? 65519 : 65521);
    sum_update(&sum, buf, len);

    printf("%zu bytes\n", len);
    printf("crc32 %08" PRIx32 "\n", crc_final(&crc));
    printf("sum32 %08" PRIx32 "\n", sum_final(&sum));
    printf("arx64 %016" PRIx64 "\n", arx_final(&arx));
    free(buf);
    return 0;
}
