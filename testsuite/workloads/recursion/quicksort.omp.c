/* Sorts a few large batches of integers in place with median-of-three
   quicksort, finishing short runs by insertion. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void swap(int *a, int *b)
{
    int t = *a;
    *a = *b;
    *b = t;
}

static void insertion_sort(int *a, int lo, int hi)
{
    for (int i = lo + 1; i <= hi; i++)
        for (int j = i; j > lo && a[j] < a[j - 1]; j--)
            swap(&a[j], &a[j - 1]);
}

static int partition(int *a, int lo, int hi)
{
    int mid = lo + (hi - lo) / 2;
    if (a[mid] < a[lo])
        swap(&a[mid], &a[lo]);
    if (a[hi] < a[lo])
        swap(&a[hi], &a[lo]);
    if (a[mid] < a[hi])
        swap(&a[mid], &a[hi]);

    int pivot = a[hi], store = lo;
    for (int i = lo; i < hi; i++)
        if (a[i] < pivot)
            swap(&a[i], &a[store++]);
    swap(&a[store], &a[hi]);
    return store;
}

static void quicksort(int *a, int lo, int hi)
{
    if (hi - lo < 12) {
        insertion_sort(a, lo, hi);
        return;
    }
    int p = partition(a, lo, hi);
    if (p - lo > 20000) {
#pragma omp task
        quicksort(a, lo, p - 1);
    } else {
        quicksort(a, lo, p - 1);
    }
    quicksort(a, p + 1, hi);
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    int n = train ? 600000 : 3700000, batches = train ? 2 : 3;
    unsigned seed = train ? 61 : 1961;

    int *a = malloc(n * sizeof *a);
    if (!a) {
        perror("malloc");
        exit(1);
    }
    while (batches-- > 0) {
        for (int i = 0; i < n; i++) {
            seed = seed * 1664525u + 1013904223u;
            a[i] = (int)(seed >> 2);
        }

#pragma omp parallel
#pragma omp single
        quicksort(a, 0, n - 1);

        unsigned long checksum = 0;
        for (int i = 0; i < n; i++) {
            assert(i == 0 || a[i - 1] <= a[i]);
            checksum += (unsigned long)a[i] * (i + 1);
        }
        printf("%d values, min %d, median %d, max %d\n", n, a[0], a[n / 2], a[n - 1]);
        printf("checksum %016lx\n", checksum);
    }
    free(a);
    return 0;
}
