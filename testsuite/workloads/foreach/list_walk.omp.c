/* Flies every shot in a linked list through air with drag and wind, and
   records its range, apex and flight time in the list node. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct shot {
    struct shot *next;
    int id;
    double speed, angle, drag, wind;
    double range, apex;
    long steps;
} Shot;

static const double gravity = 9.81;
static double time_step;

static Shot *push_shot(Shot *head, int id)
{
    Shot *s = calloc(1, sizeof *s);
    if (!s) {
        perror("calloc");
        exit(1);
    }
    s->id = id;
    s->speed = 20 + rand() % 800 / 10.0;
    s->angle = 0.1 + rand() % 1300 / 1000.0;
    s->drag = 0.001 + rand() % 100 / 20000.0;
    s->wind = rand() % 21 - 10;
    s->next = head;
    return s;
}

static void fly(Shot *s)
{
    double x = 0, y = 0;
    double vx = s->speed * cos(s->angle), vy = s->speed * sin(s->angle);
    s->apex = 0;
    s->steps = 0;
    do {
        double air = vx - s->wind;
        double k = s->drag * exp(-y / 8000) * sqrt(air * air + vy * vy);
        vx -= k * air * time_step;
        vy -= (gravity + k * vy) * time_step;
        x += vx * time_step;
        y += vy * time_step;
        if (y > s->apex)
            s->apex = y;
        s->steps++;
    } while (y > 0);
    s->range = x;
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    int count = train ? 1700 : 14000;
    time_step = train ? 0.0025 : 0.002;
    srand(train ? 6 : 1687);

    Shot *shots = NULL;
    for (int i = 0; i < count; i++)
        shots = push_shot(shots, i);

    Shot **nodes = malloc(count * sizeof *nodes);
    if (!nodes) {
        perror("malloc");
        exit(1);
    }
    int n = 0;
    for (Shot *s = shots; s != NULL; s = s->next)
        nodes[n++] = s;
#pragma omp parallel for schedule(dynamic, 16)
    for (int i = 0; i < n; i++)
        fly(nodes[i]);
    free(nodes);

    double ranges = 0, apexes = 0;
    unsigned long checksum = 0;
    while (shots) {
        Shot *next = shots->next;
        if (shots->id % 1000 == 0)
            printf("shot %4d: range %.3f m, apex %.3f m\n", shots->id, shots->range, shots->apex);
        ranges += shots->range;
        apexes += shots->apex;
        checksum = checksum * 65599 + shots->steps;
        free(shots);
        shots = next;
    }
    printf("mean range %.17g, mean apex %.17g\n", ranges / count, apexes / count);
    printf("step checksum %016lx\n", checksum);
    return 0;
}
