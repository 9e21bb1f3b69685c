/* Recursive functions whose ranges unit/ranges.c knows.
 * remark: optimized: libpar: the (call|recursion) of 'lomuto' runs in parallel
 * remark: missed: libpar: the (call|recursion) of 'bad_escape' stays sequential */
#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static inline void swap(int *a, int *b)
{
    int t = *a;
    *a = *b;
    *b = t;
}

void pair_quick(int *first, int *last)
{
    if (last - first < 2)
        return;
    int pv = last[-1], *s = first;
    for (int *p = first; p < last - 1; p++)
        if (*p < pv)
            swap(p, s++);
    swap(s, last - 1);
    pair_quick(first, s);
    pair_quick(s + 1, last);
}

void pair_merge(long *first, long *last, long *buf)
{
    if (last - first < 2)
        return;
    long *mid = first + (last - first) / 2;
    pair_merge(first, mid, buf);
    pair_merge(mid, last, buf + (mid - first));
    long *a = first, *b = mid, *o = buf;
    while (a != mid && b != last)
        *o++ = *b < *a ? *b++ : *a++;
    while (a != mid)
        *o++ = *a++;
    while (b != last)
        *o++ = *b++;
    memcpy(first, buf, (last - first) * sizeof *first);
}

void count_quick(int *a, size_t n)
{
    if (n < 2)
        return;
    swap(a, a + rand() % n);
    size_t last = 0;
    for (size_t i = 1; i < n; i++)
        if (a[i] < a[0])
            swap(a + ++last, a + i);
    swap(a, a + last);
    count_quick(a, last);
    count_quick(a + last + 1, n - last - 1);
}

void lomuto(int *a, int p, int r)
{
    if (p < r) {
        int x = a[r], i = p - 1;
        for (int j = p; j <= r - 1; j++)
            if (a[j] <= x) {
                i++;
                swap(&a[i], &a[j]);
            }
        swap(&a[i + 1], &a[r]);
        lomuto(a, p, i);
        lomuto(a, i + 2, r);
    }
}

void hoare_guarded(int *a, int lo, int hi)
{
    if (lo >= hi)
        return;
    int pv = a[lo], i = lo + 1, j = hi;
    while (i <= j) {
        while (i <= j && a[i] <= pv)
            i++;
        while (i <= j && a[j] > pv)
            j--;
        if (i < j) {
            swap(a + i, a + j);
            i++;
            j--;
        }
    }
    swap(a + lo, a + j);
    hoare_guarded(a, lo, j - 1);
    hoare_guarded(a, j + 1, hi);
}

void hoare_open(int *a, int lo, int hi)
{
    int pv = a[(lo + hi) / 2], i = lo, j = hi;
    while (i <= j) {
        while (a[i] < pv)
            i++;
        while (a[j] > pv)
            j--;
        if (i <= j) {
            swap(a + i, a + j);
            i++;
            j--;
        }
    }
    if (lo < j)
        hoare_open(a, lo, j);
    if (i < hi)
        hoare_open(a, i, hi);
}

void three_way(int *a, long lo, long hi)
{
    if (hi <= lo)
        return;
    long lt = lo, gt = hi, i = lo + 1;
    int v = a[lo];
    while (i <= gt) {
        if (a[i] < v)
            swap(a + lt++, a + i++);
        else if (a[i] > v)
            swap(a + i, a + gt--);
        else
            i++;
    }
    three_way(a, lo, lt - 1);
    three_way(a, gt + 1, hi);
}

static void merge_from_copies(int *arr, int l, int m, int r)
{
    int n1 = m - l + 1, n2 = r - m, i, j, k;
    int *L = malloc(n1 * sizeof(int)), *R = malloc(n2 * sizeof(int));
    for (i = 0; i < n1; i++)
        L[i] = arr[l + i];
    for (j = 0; j < n2; j++)
        R[j] = arr[m + 1 + j];
    i = j = 0;
    k = l;
    while (i < n1 && j < n2) {
        if (L[i] <= R[j])
            arr[k] = L[i++];
        else
            arr[k] = R[j++];
        k++;
    }
    while (i < n1)
        arr[k++] = L[i++];
    while (j < n2)
        arr[k++] = R[j++];
    free(L);
    free(R);
}

void merge_copies(int *arr, int l, int r)
{
    if (l < r) {
        int m = (l + r) / 2;
        merge_copies(arr, l, m);
        merge_copies(arr, m + 1, r);
        merge_from_copies(arr, l, m, r);
    }
}

void ping_pong(int *b, unsigned lo, unsigned hi, int *a)
{
    if (hi - lo <= 1)
        return;
    unsigned m = (lo + hi) >> 1;
    ping_pong(a, lo, m, b);
    ping_pong(a, m, hi, b);
    unsigned i = lo, j = m;
    for (unsigned k = lo; k < hi; k++)
        if (i < m && (j >= hi || b[i] <= b[j]))
            a[k] = b[i++];
        else
            a[k] = b[j++];
}

void fft(const double complex *in, double complex *out, int n, int stride, int sign)
{
    if (n == 1) {
        out[0] = in[0];
        return;
    }
    fft(in, out, n / 2, 2 * stride, sign);
    fft(in + stride, out + n / 2, n / 2, 2 * stride, sign);
    for (int k = 0; k < n / 2; k++) {
        double complex t = cexp(sign * 2 * M_PI * I * k / n) * out[k + n / 2], e = out[k];
        out[k] = e + t;
        out[k + n / 2] = e - t;
    }
}

void swapping_fft(double complex *x, double complex *t, size_t n)
{
    if (n < 2)
        return;
    size_t h = n / 2;
    for (size_t i = 0; i < h; i++) {
        t[i] = x[2 * i];
        t[i + h] = x[2 * i + 1];
    }
    swapping_fft(t, x, h);
    swapping_fft(t + h, x + h, h);
    for (size_t k = 0; k < h; k++) {
        double complex w = cexp(-2 * M_PI * I * k / n) * t[k + h];
        x[k] = t[k] + w;
        x[k + h] = t[k] - w;
    }
}

static int compare_ints(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

void merge_over_qsort(int *a, int *t, size_t n)
{
    if (n < 64) {
        qsort(a, n, sizeof *a, compare_ints);
        return;
    }
    size_t h = n / 2;
    merge_over_qsort(a, t, h);
    merge_over_qsort(a + h, t + h, n - h);
    size_t i = 0, j = h, k = 0;
    while (i < h && j < n)
        t[k++] = a[j] < a[i] ? a[j++] : a[i++];
    memcpy(t + k, a + i, (h - i) * 4);
    k += h - i;
    memcpy(a, t, k * 4);
}

void insertion_leaves(int *a, size_t lo, size_t hi)
{
    if (hi - lo < 16) {
        for (size_t i = lo + 1; i < hi; i++) {
            int v = a[i];
            size_t j = i;
            while (j > lo && a[j - 1] > v) {
                a[j] = a[j - 1];
                j--;
            }
            a[j] = v;
        }
        return;
    }
    size_t m = (lo + hi) / 2;
    insertion_leaves(a, lo, m);
    insertion_leaves(a, m, hi);
}

void looping_quick(int *a, int lo, int hi)
{
    while (lo < hi) {
        int s = lo;
        for (int i = lo; i < hi; i++) {
            int c = a[i] < a[hi];
            swap(a + i, a + s);
            s += c;
        }
        swap(a + s, a + hi);
        looping_quick(a, lo, s - 1);
        lo = s + 1;
    }
}

int *kept;

void bad_escape(int *a, int n)
{
    if (n < 2) {
        kept = a;
        kept[5] = 1;
        return;
    }
    bad_escape(a, n / 2);
    bad_escape(a + n / 2, n - n / 2);
}

void bad_drift(int *a, int n)
{
    if (n < 2) {
        a[0] = 1;
        return;
    }
    bad_drift(a, n / 2);
    bad_drift(a + n, n / 2);
}

void bad_wrap(int *a, unsigned lo, unsigned hi)
{
    if (hi - lo < 2) {
        a[lo - 1] = 0;
        return;
    }
    unsigned m = lo + (hi - lo) / 2;
    bad_wrap(a, lo, m);
    bad_wrap(a, m, hi);
}

void bad_narrow(int *a, int lo, int hi)
{
    if (hi - lo < 2) {
        a[(unsigned char)lo] = 0;
        return;
    }
    int m = lo + (hi - lo) / 2;
    bad_narrow(a, lo, m);
    bad_narrow(a, m, hi);
}

void leaves(int *a, int lo, int hi)
{
    if (hi - lo < 2) {
        a[lo] = 0;
        return;
    }
    int m = lo + (hi - lo) / 2;
    leaves(a, lo, m);
    leaves(a, m, hi);
}

void counted_leaves(int *a, int n)
{
    if (n <= 1) {
        a[0] = 0;
        return;
    }
    counted_leaves(a, n / 2);
    counted_leaves(a + n / 2, n - n / 2);
}

static void bitonic_merge(int *a, int lo, int n, int d)
{
    if (n > 1) {
        int k = n / 2;
        for (int i = lo; i < lo + k; i++)
            if (d == (a[i] > a[i + k]))
                swap(a + i, a + i + k);
        bitonic_merge(a, lo, k, d);
        bitonic_merge(a, lo + k, k, d);
    }
}

void bitonic(int *a, int lo, int n, int d)
{
    if (n > 1) {
        int k = n / 2;
        bitonic(a, lo, k, 1);
        bitonic(a, lo + k, k, 0);
        bitonic_merge(a, lo, n, d);
    }
}

struct table {
    int v[100000];
    int n;
};

void member_leaves(struct table *t, int lo, int hi)
{
    if (lo == hi) {
        t->v[lo]++;
        return;
    }
    int m = (lo + hi) / 2;
    member_leaves(t, lo, m);
    member_leaves(t, m + 1, hi);
}

void bad_scan(char *text, int lo, int hi)
{
    if (hi - lo < 2) {
        for (char *p = text + lo; *p; p++)
            *p = 1;
        return;
    }
    int m = lo + (hi - lo) / 2;
    bad_scan(text, lo, m);
    bad_scan(text, m, hi);
}

void bad_callback(int *a, int n, void (*visit)(int *))
{
    if (n < 2) {
        visit(a);
        return;
    }
    bad_callback(a, n / 2, visit);
    bad_callback(a + n / 2, n - n / 2, visit);
}

void halo(int *a, int lo, int hi)
{
    if (hi - lo < 8) {
        for (int i = lo; i < hi; i += 2)
            a[i] = a[i - 2] + a[i + 3];
        return;
    }
    int m = lo + (hi - lo) / 2;
    halo(a, lo, m);
    halo(a, m, hi);
}

void mutual(short *a, long n);

static void mutual_halves(short *a, long n)
{
    mutual(a, n >> 1);
    mutual(a + (n >> 1), n - (n >> 1));
}

void mutual(short *a, long n)
{
    if (n > 100)
        mutual_halves(a, n);
    else
        while (n--)
            a[n]++;
}
