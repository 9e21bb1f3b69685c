// The guard has seen this table of rows many times when one row comes to overlap another, or grows.
// parallel: blend
// guard-fails: blend
#include "../mix.h"

#include <vector>

struct Row {
    u64 *begin, *end;
};

extern "C" __attribute__((noinline)) void blend(const std::vector<Row> &to, const std::vector<Row> &from)
{
    for (size_t y = 0; y < from.size(); y++)
        for (long x = 0; x < from[y].end - from[y].begin; x++)
            to[y].begin[x] = mix(from[y].begin[x] + y, 200);
}

int main()
{
    enum { ROWS = 100, WIDTH = 8 };
    static u64 cells[2 * ROWS * WIDTH];
    std::vector<Row> even(ROWS), odd(ROWS);
    for (int y = 0; y < ROWS; y++) {
        even[y] = {cells + y * WIDTH, cells + (y + 1) * WIDTH};
        odd[y] = {even[y].begin + ROWS * WIDTH, even[y].end + ROWS * WIDTH};
    }
    for (int pass = 0; pass < 12; pass++) {
        for (int y = 1; y + 1 < ROWS; y++) {
            odd[y].end += pass == 4 ? 1 : pass == 6 ? -1 : 0;
            even[y] = pass == 9 ? odd[y - 1] : even[y];
        }
        blend(even, odd);
        blend(odd, even);
        printf("%lx\n", digest(cells, 2 * ROWS * WIDTH));
    }
}
