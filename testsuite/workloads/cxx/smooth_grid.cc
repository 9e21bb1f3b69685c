// Smooths a grid that is a vector of vectors, again and again.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

using Grid = std::vector<std::vector<double>>;

static void smooth(Grid &to, const Grid &from) noexcept
{
    for (std::size_t y = 1; y + 1 < from.size(); y++)
        for (std::size_t x = 1; x + 1 < from[y].size(); x++)
            to[y][x] = std::cbrt(from[y - 1][x] * from[y + 1][x] * (from[y][x - 1] + from[y][x + 1]) / 2);
}

int main(int argc, char **argv)
{
    int passes = argc > 1 && std::strcmp(argv[1], "train") == 0 ? 10 : 100;
    Grid grid(600, std::vector<double>(800, 1));
    for (std::size_t y = 0; y < grid.size(); y++)
        grid[y][y] = 2 + y;
    Grid next = grid;
    for (int pass = 0; pass < passes; pass++) {
        smooth(next, grid);
        grid.swap(next);
    }
    std::printf("%.17g\n", grid[300][310]);
}
