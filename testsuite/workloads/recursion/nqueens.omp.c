/* Counts the ways to place N queens on a board with a few forbidden
   squares, by backtracking on one board that is undone on return. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_N 20

struct board {
    int n;
    bool forbidden[MAX_N][MAX_N];
    bool column[MAX_N], rising[2 * MAX_N], falling[2 * MAX_N];
};

static bool is_safe(const struct board *b, int row, int col)
{
    return !b->column[col] && !b->rising[row + col] && !b->falling[row - col + b->n] &&
           !b->forbidden[row][col];
}

static void set_queen(struct board *b, int row, int col, bool present)
{
    b->column[col] = present;
    b->rising[row + col] = present;
    b->falling[row - col + b->n] = present;
}

static long solve(struct board *b, int row)
{
    if (row == b->n)
        return 1;
    long count = 0;
    for (int col = 0; col < b->n; col++) {
        if (!is_safe(b, row, col))
            continue;
        set_queen(b, row, col, true);
        count += solve(b, row + 1);
        set_queen(b, row, col, false);
    }
    return count;
}

/* The first two rows of solve(), each placement on its own copy of the board. */
static long solve_top(const struct board *b)
{
    long count = 0;
#pragma omp parallel for collapse(2) schedule(dynamic) reduction(+ : count)
    for (int c0 = 0; c0 < b->n; c0++) {
        for (int c1 = 0; c1 < b->n; c1++) {
            struct board mine = *b;
            if (!is_safe(&mine, 0, c0))
                continue;
            set_queen(&mine, 0, c0, true);
            if (!is_safe(&mine, 1, c1))
                continue;
            set_queen(&mine, 1, c1, true);
            count += solve(&mine, 2);
        }
    }
    return count;
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    int holes = train ? 16 : 10;

    struct board *b = calloc(1, sizeof *b);
    if (!b) {
        perror("calloc");
        exit(1);
    }
    b->n = train ? 13 : 14;
    srand(train ? 4 : 1848);
    for (int i = 0; i < holes; i++) {
        int row = rand() % b->n;
        int col = rand() % b->n;
        b->forbidden[row][col] = true;
    }

    long solutions = solve_top(b);

    for (int row = 0; row < b->n; row++) {
        for (int col = 0; col < b->n; col++)
            putchar(b->forbidden[row][col] ? 'x' : '.');
        putchar('\n');
    }
    printf("%d queens: %ld solutions\n", b->n, solutions);
    free(b);
    return 0;
}
