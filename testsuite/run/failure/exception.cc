// An exception leaves the first, a middle and the last iteration, through destructors that print.
// parallel: convert_all
#include "../mix.h"

#include <stdexcept>

namespace
{

u64 cells[48];

struct Farewell {
    ~Farewell()
    {
        printf("leaving with %lx\n", digest(cells, 48));
    }
};

u64 convert(int i, int fatal)
{
    u64 x = mix(i + fatal, 20000);
    if (i == fatal)
        throw std::runtime_error("fatal");
    return x;
}

} // namespace

extern "C" void convert_all(int fatal)
{
    Farewell farewell;
    for (int i = 0; i < 48; i++)
        cells[i] = convert(i, fatal);
}

int main()
{
    for (int fatal : {0, 24, 47}) {
        try {
            convert_all(fatal);
        } catch (const std::runtime_error &error) {
            puts(error.what());
        }
    }
}
