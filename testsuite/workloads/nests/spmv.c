/* Diffuses a quantity over a random weighted graph by multiplying a vector
   again and again by a sparse matrix in compressed-row form. */
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct csr {
    int rows;
    int *row_start, *col;
    double *val;
};

static uint32_t rng;

static uint32_t next_random(void)
{
    rng ^= rng << 13;
    rng ^= rng >> 17;
    rng ^= rng << 5;
    return rng;
}

static void *xmalloc(size_t size)
{
    void *p = malloc(size);
    if (!p) {
        perror("malloc");
        exit(1);
    }
    return p;
}

static void build_matrix(struct csr *m, int rows, int max_per_row, int band)
{
    assert(band < rows && max_per_row > 4);
    m->rows = rows;
    m->row_start = xmalloc((rows + 1) * sizeof(int));
    m->col = xmalloc((size_t)rows * max_per_row * sizeof(int));
    m->val = xmalloc((size_t)rows * max_per_row * sizeof(double));
    int nnz = 0;
    for (int i = 0; i < rows; i++) {
        int count = 4 + next_random() % (max_per_row - 4);
        double total = 0;
        m->row_start[i] = nnz;
        for (int k = 0; k < count; k++, nnz++) {
            m->col[nnz] = (i + rows - band / 2 + (int)(next_random() % band)) % rows;
            m->val[nnz] = 1 + next_random() % 100;
            total += m->val[nnz];
        }
        for (int k = m->row_start[i]; k < nnz; k++)
            m->val[k] /= total;
    }
    m->row_start[rows] = nnz;
}

static void spmv(const struct csr *m, const double *x, double *y)
{
    for (int i = 0; i < m->rows; i++) {
        double sum = 0;
        for (int k = m->row_start[i]; k < m->row_start[i + 1]; k++)
            sum += m->val[k] * x[m->col[k]];
        y[i] = sum;
    }
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    int n = train ? 9000 : 50000, rounds = train ? 350 : 500;
    struct csr m;

    rng = train ? 31 : 271828;
    build_matrix(&m, n, train ? 30 : 36, n / 50);
    double *x = xmalloc(n * sizeof *x), *y = xmalloc(n * sizeof *y);
    for (int i = 0; i < n; i++)
        x[i] = i < n / 3 ? 100 : next_random() % 10 + 1;

    for (int r = 0; r < rounds; r++) {
        spmv(&m, x, y);
        spmv(&m, y, x);
    }

    double total = 0;
    unsigned long checksum = 0;
    for (int i = 0; i < n; i++) {
        uint64_t bits;
        memcpy(&bits, &x[i], sizeof bits);
        checksum = checksum * 1000003 + bits;
        total += x[i];
    }
    printf("%d rows, %d non-zeros, %d products\n", n, m.row_start[n], 2 * rounds);
    printf("mean %.17g, checksum %016lx\n", total / n, checksum);
    free(x);
    free(y);
    free(m.row_start);
    free(m.col);
    free(m.val);
    return 0;
}
