// Settles each particle in a potential well, by a member call in a range-for.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

class Particle
{
  public:
    explicit Particle(double start) : position(start)
    {
    }

    void settle(int steps, double dt)
    {
        for (int s = 0; s < steps; s++) {
            speed += (std::sin(position) - 0.1 * speed) * dt;
            position += speed * dt;
        }
    }

    double where() const noexcept
    {
        return position;
    }

  private:
    double position, speed = 0;
};

int main(int argc, char **argv)
{
    int count = argc > 1 && std::strcmp(argv[1], "train") == 0 ? 2000 : 20000;
    std::vector<Particle> cloud;
    cloud.reserve(count);
    for (int i = 0; i < count; i++)
        cloud.emplace_back(0.001 * i);
    for (Particle &particle : cloud)
        particle.settle(2000, 0.01);
    double sum = 0;
    for (const Particle &particle : cloud)
        sum += particle.where();
    std::printf("%.17g\n", sum);
}
