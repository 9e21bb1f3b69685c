// Members, destructors and an exception, for objects.cc.
#include <stdexcept>
#include <vector>

struct scorer {
    std::vector<int> weights;
    long score(int seed) const;
};

long scorer::score(int seed) const
{
    std::vector<long> terms(weights.size());
    if (seed == 170)
        throw std::range_error("too much");
    for (size_t i = 0; i < terms.size(); i++)
        terms[i] = static_cast<long>(weights[i]) * seed % 1009;
    long sum = 0;
    for (long term : terms)
        sum = sum * 3 % 1000003 + term;
    return sum;
}
