/* Namespaces, a member function that may throw, and a function that only seems to. */
#include <cstdio>

namespace trace
{
void note(const char *name);
void note(const char *name)
{
    std::printf("[%s]", name);
}
} // namespace trace

namespace geometry::flat
{
struct Square {
    int side;
    int area() const
    {
        if (side < 0)
            throw side;
        return side * side;
    }
};
} // namespace geometry::flat

static void repeat(int count, char letter)
{
    for (int i = 0; i < count; i++)
        std::printf("%c", letter);
}

int main()
{
    try {
        std::printf("%d ", geometry::flat::Square{3}.area());
        std::printf("%d ", geometry::flat::Square{-1}.area());
    } catch (int) {
        std::printf("caught ");
    }
    repeat(3, '*');
    std::puts("");
}
