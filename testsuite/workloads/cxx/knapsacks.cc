// Solves a knapsack for each capacity, with a vector of its own for each and checked element access.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <vector>

struct Item {
    int weight, value;
};

static long best_load(const std::vector<Item> &items, int capacity)
{
    if (capacity < 0)
        throw std::invalid_argument("negative capacity");
    std::vector<long> best(capacity + 1, 0);
    for (const Item &item : items)
        for (int room = capacity; room >= item.weight; room--)
            best[room] = std::max(best[room], best[room - item.weight] + item.value);
    return best.at(capacity);
}

int main(int argc, char **argv)
{
    std::size_t count = argc > 1 && std::strcmp(argv[1], "train") == 0 ? 100 : 900;
    std::vector<Item> items;
    items.reserve(400);
    for (int i = 0; i < 400; i++)
        items.push_back({1 + i * 37 % 91, 1 + i * 53 % 107});
    std::vector<long> loads(count);
    try {
        for (std::size_t i = 0; i < loads.size(); i++)
            loads[i] = best_load(items, 3000 + static_cast<int>(i));
    } catch (const std::exception &error) {
        std::puts(error.what());
    }
    std::printf("%ld %ld\n", loads.front(), loads.back());
}
