/* Writes a text file, compresses it block by block with a small LZ77 coder
   into a second file, prints a checksum of that file and removes both. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW = 4096, MIN_MATCH = 4, MAX_MATCH = 120, ESCAPE = 0x80 };

static void die(const char *what)
{
    perror(what);
    exit(1);
}

static void write_sample(const char *path, long size, unsigned seed)
{
    static const char *const words[] = {"the",      "pump",    "valve", "opened", "closed", "at",
                                        "pressure", "north",   "tank",  "level",  "is",     "rising",
                                        "alarm",    "cleared", "by",    "night"};
    FILE *f = fopen(path, "wb");
    if (!f)
        die(path);
    while (size > 0) {
        seed = seed * 1664525u + 1013904223u;
        int n = fprintf(f, "%u %s %s %s %s\n", seed % 9973, words[seed >> 28], words[seed >> 24 & 15],
                        words[seed >> 20 & 15], words[seed >> 16 & 15]);
        if (n < 0)
            die(path);
        size -= n;
    }
    if (fclose(f) != 0)
        die(path);
}

/* Input is 7-bit text, so the output is never longer than the input. */
static size_t compress(const unsigned char *in, size_t len, unsigned char *out)
{
    size_t pos = 0, used = 0;
    while (pos < len) {
        size_t best = 0, distance = 0;
        const unsigned char *here = in + pos, *p = pos > WINDOW ? here - WINDOW : in;
        for (; (p = memchr(p, *here, here - p)) != NULL; p++) {
            size_t n = 1;
            while (n < MAX_MATCH && pos + n < len && p[n] == here[n])
                n++;
            if (n > best) {
                best = n;
                distance = here - p;
            }
        }
        if (best >= MIN_MATCH) {
            out[used++] = (unsigned char)(ESCAPE | best);
            out[used++] = (unsigned char)(distance >> 8);
            out[used++] = (unsigned char)distance;
            pos += best;
        } else {
            out[used++] = in[pos++];
        }
    }
    return used;
}

static int compress_file(const char *src, const char *dst, size_t block_size)
{
    FILE *in = fopen(src, "rb");
    if (!in)
        die(src);
    FILE *out = fopen(dst, "wb");
    if (!out)
        die(dst);
    unsigned char *raw = malloc(block_size), *packed = malloc(block_size);
    if (!raw || !packed)
        die("malloc");

    int blocks = 0;
    size_t got;
    while ((got = fread(raw, 1, block_size, in)) > 0) {
        unsigned size = (unsigned)compress(raw, got, packed);
        if (fwrite(&size, sizeof size, 1, out) != 1 || fwrite(packed, 1, size, out) != size)
            die(dst);
        blocks++;
    }
    if (ferror(in))
        die(src);
    fclose(in);
    if (fclose(out) != 0)
        die(dst);
    free(raw);
    free(packed);
    return blocks;
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    const char *src = "block_compress.txt", *dst = "block_compress.lz";

    write_sample(src, train ? 280000 : 2800000, train ? 77 : 1977);
    int blocks = compress_file(src, dst, train ? 8192 : 16384);

    FILE *f = fopen(dst, "rb");
    if (!f)
        die(dst);
    unsigned long checksum = 0, bytes = 0;
    for (int c; (c = getc(f)) != EOF; bytes++)
        checksum = checksum * 257 + c;
    fclose(f);
    printf("%d blocks, %lu bytes, checksum %016lx\n", blocks, bytes, checksum);
    remove(src);
    remove(dst);
    return 0;
}
