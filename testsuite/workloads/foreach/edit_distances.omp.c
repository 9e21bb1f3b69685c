/* Computes the edit distance between each DNA read and the stretch of
   reference it was taken from. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pair {
    char *reference, *read;
    int distance;
};

static void *xmalloc(size_t size)
{
    void *p = malloc(size);
    if (!p) {
        perror("malloc");
        exit(1);
    }
    return p;
}

static int min3(int a, int b, int c)
{
    int m = a < b ? a : b;
    return m < c ? m : c;
}

static int edit_distance(const char *a, const char *b)
{
    size_t la = strlen(a), lb = strlen(b);
    int *prev = xmalloc((lb + 1) * sizeof(int));
    int *cur = xmalloc((lb + 1) * sizeof(int));

    for (size_t j = 0; j <= lb; j++)
        prev[j] = (int)j;
    for (size_t i = 1; i <= la; i++) {
        cur[0] = (int)i;
        for (size_t j = 1; j <= lb; j++)
            cur[j] = min3(prev[j] + 1, cur[j - 1] + 1, prev[j - 1] + (a[i - 1] != b[j - 1]));
        int *tmp = prev;
        prev = cur;
        cur = tmp;
    }
    int result = prev[lb];
    free(prev);
    free(cur);
    return result;
}

static char *random_dna(int len)
{
    char *s = xmalloc(len + 1);
    for (int i = 0; i < len; i++)
        s[i] = "ACGT"[rand() % 4];
    s[len] = '\0';
    return s;
}

static char *with_errors(const char *src)
{
    char *s = xmalloc(2 * strlen(src) + 1), *out = s;
    for (; *src; src++) {
        int r = rand() % 100;
        if (r < 3)
            continue;
        if (r < 6)
            *out++ = "ACGT"[rand() % 4];
        *out++ = r > 94 ? 'N' : *src;
    }
    *out = '\0';
    return s;
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    int npairs = train ? 200 : 1300, spread = train ? 800 : 1100;
    struct pair *pairs = xmalloc(npairs * sizeof *pairs);

    srand(train ? 8 : 1953);
    for (int i = 0; i < npairs; i++) {
        pairs[i].reference = random_dna(200 + rand() % spread);
        pairs[i].read = with_errors(pairs[i].reference);
    }

#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < npairs; i++)
        pairs[i].distance = edit_distance(pairs[i].reference, pairs[i].read);

    unsigned long checksum = 0;
    long total = 0;
    for (int i = 0; i < npairs; i++) {
        total += pairs[i].distance;
        checksum = checksum * 1009 + pairs[i].distance;
        free(pairs[i].reference);
        free(pairs[i].read);
    }
    printf("%d pairs, %ld edits, checksum %016lx\n", npairs, total, checksum);
    free(pairs);
    return 0;
}
