/* Tabulates a letter distribution, writes random text with putc, then reads
   it back with getc, counting words and keeping copies of the latest few. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RECENT 8

struct counts {
    long chars, words, lines, repeats;
    unsigned long hash;
};

static void die(const char *what)
{
    perror(what);
    exit(1);
}

static void fill_table(char *table, size_t n, double skew)
{
    for (size_t i = 0; i < n; i++) {
        double u = pow((i + 0.5) / n, skew);
        table[i] = " etaoinshrdlcumwfgypbvk\n"[(int)(24 * u)];
    }
}

static void write_text(const char *path, long size, const char *table, size_t n, unsigned seed)
{
    FILE *f = fopen(path, "w");
    if (!f)
        die(path);
    for (long i = 0; i < size; i++) {
        seed = seed * 1664525u + 1013904223u;
        putc(table[(seed >> 8) * n >> 24], f);
    }
    putc('\n', f);
    if (ferror(f) || fclose(f) != 0)
        die(path);
}

static void count_text(const char *path, struct counts *n)
{
    char word[64], *recent[RECENT] = {NULL};
    size_t len = 0;
    int c;
    FILE *f = fopen(path, "r");
    if (!f)
        die(path);
    while ((c = getc(f)) != EOF) {
        n->chars++;
        n->hash = n->hash * 33 + c;
        if (c == '\n')
            n->lines++;
        if (!isspace(c)) {
            if (len < sizeof word - 1)
                word[len++] = (char)c;
        } else if (len > 0) {
            char **slot = &recent[n->words++ % RECENT];
            word[len] = '\0';
            if (*slot && strcmp(*slot, word) == 0)
                n->repeats++;
            free(*slot);
            *slot = malloc(len + 1);
            if (!*slot)
                die("malloc");
            memcpy(*slot, word, len + 1);
            len = 0;
        }
    }
    for (int i = 0; i < RECENT; i++)
        free(recent[i]);
    fclose(f);
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    const char *path = "getc_count.txt";
    size_t entries = train ? 100000 : 400000;
    struct counts n = {0, 0, 0, 0, 0};

    char *table = malloc(entries);
    if (!table)
        die("malloc");
    fill_table(table, entries, train ? 2.2 : 2.5);
    write_text(path, train ? 6000000 : 60000000, table, entries, train ? 71 : 1971);
    count_text(path, &n);

    printf("%ld lines, %ld words, %ld characters\n", n.lines, n.words, n.chars);
    printf("%ld repeats, hash %016lx\n", n.repeats, n.hash);
    remove(path);
    free(table);
    return 0;
}
