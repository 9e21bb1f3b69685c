// A loop over a member function of objects_library.cc, which throws in the end.
#include <cstdio>
#include <stdexcept>
#include <vector>

struct scorer {
    std::vector<int> weights;
    long score(int seed) const;
};

static long scores[200];

static void score_all(const scorer &judge)
{
    for (int i = 0; i < 200; i++)
        scores[i] = judge.score(i);
}

__attribute__((no_parallelise)) int main()
{
    const scorer judge{std::vector<int>(300, 17)};
    try {
        score_all(judge);
    } catch (const std::range_error &error) {
        std::puts(error.what());
    }
    for (long score : scores)
        std::printf("%ld\n", score);
}
