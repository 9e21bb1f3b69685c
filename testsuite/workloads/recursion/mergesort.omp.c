/* Sorts each day's log records by host name, ignoring case, with a stable
   top-down merge sort. */
#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct record {
    char host[20];
    unsigned line;
};

static int compare(const struct record *a, const struct record *b)
{
    const unsigned char *p = (const unsigned char *)a->host, *q = (const unsigned char *)b->host;
    while (*p && tolower(*p) == tolower(*q)) {
        p++;
        q++;
    }
    return tolower(*p) - tolower(*q);
}

static void merge(struct record *a, struct record *tmp, size_t lo, size_t mid, size_t hi)
{
    size_t i = lo, j = mid, k = lo;
    while (i < mid && j < hi) {
        if (compare(&a[j], &a[i]) < 0)
            tmp[k++] = a[j++];
        else
            tmp[k++] = a[i++];
    }
    while (i < mid)
        tmp[k++] = a[i++];
    while (j < hi)
        tmp[k++] = a[j++];
    memcpy(a + lo, tmp + lo, (hi - lo) * sizeof *a);
}

static void merge_sort(struct record *a, struct record *tmp, size_t lo, size_t hi)
{
    if (hi - lo < 2)
        return;
    size_t mid = lo + (hi - lo) / 2;
    if (hi - lo > 50000) {
#pragma omp taskgroup
        {
#pragma omp task
            merge_sort(a, tmp, lo, mid);
            merge_sort(a, tmp, mid, hi);
        }
    } else {
        merge_sort(a, tmp, lo, mid);
        merge_sort(a, tmp, mid, hi);
    }
    merge(a, tmp, lo, mid, hi);
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    size_t n = train ? 110000 : 750000;
    int days = train ? 2 : 3;
    unsigned long long seed = train ? 45 : 1945;

    struct record *log = malloc(n * sizeof *log);
    struct record *tmp = malloc(n * sizeof *tmp);
    if (!log || !tmp) {
        perror("malloc");
        exit(1);
    }
    for (int day = 0; day < days; day++) {
        for (size_t i = 0; i < n; i++) {
            seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
            log[i] = (struct record){.line = (unsigned)i};
            strcpy(log[i].host, i % 7 ? "ingest-worker-" : "Ingest-Worker-");
            for (int c = 0; c < 5; c++)
                log[i].host[14 + c] = (char)('a' + (seed >> (60 - 4 * c) & 15));
        }

#pragma omp parallel
#pragma omp single
        merge_sort(log, tmp, 0, n);

        unsigned long checksum = 0;
        for (size_t i = 0; i < n; i++)
            checksum = checksum * 1000003 + log[i].line;
        assert(compare(&log[0], &log[n - 1]) <= 0);
        printf("%zu records, first %s, median %s, last %s\n", n, log[0].host, log[n / 2].host,
               log[n - 1].host);
        printf("checksum %016lx\n", checksum);
    }
    free(tmp);
    free(log);
    return 0;
}
