/* A time-step loop whose state is a vector, and whose output has a buffer of its own. */
#include <iostream>
#include <vector>

static void simulate(int count)
{
    std::vector<double> cells(count);
    for (int step = 0; step < 2000; step++) {
        cells[0] = step % 17;
        for (int i = 1; i < count - 1; i++)
            cells[i] = (cells[i - 1] + cells[i] + cells[i + 1]) / 3;
        std::cout << step << ' ' << cells[20] << '\n';
    }
}

int main()
{
    std::ios::sync_with_stdio(false);
    simulate(2000);
}
