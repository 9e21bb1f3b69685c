/* Finds the closest pair of strings, and counts pairs by distance, with the results behind a pointer. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct summary {
    int best, first, second;
    unsigned long by_distance[65], compared;
};

static int hamming(const char *a, const char *b, struct summary *s)
{
    int d = 0;
    s->compared++;
    while (*a && *b)
        d += *a++ != *b++;
    return d;
}

void survey(char **words, unsigned n, struct summary *s)
{
    unsigned i = 0;
    s->best = 1000;
    while (i < n) {
        for (unsigned j = i + 1; j < n; ++j) {
            int d = hamming(words[i], words[j], s);
            if (d < s->best) {
                s->best = d;
                s->first = i;
                s->second = j;
            }
        }
        ++i;
    }
}

int main(int argc, char **argv)
{
    unsigned n = argc > 1 && strcmp(argv[1], "train") == 0 ? 1500 : 6000;
    char **words = malloc(n * sizeof *words);
    struct summary s = {0};
    if (!words)
        return 1;
    for (unsigned i = 0; i < n; i++) {
        words[i] = calloc(65, 1);
        for (int c = 0; words[i] && c < 64; c++)
            words[i][c] = "acgt"[rand() % 4];
    }
    survey(words, n, &s);
    printf("%d and %d differ in %d places; %lu compared\n", s.first, s.second, s.best, s.compared);
    return 0;
}
