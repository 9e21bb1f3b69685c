/* Renders a field of shiny spheres with shadows and reflections and
   prints a checksum of the image. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double x, y, z;
} vec;
typedef struct {
    vec centre, colour;
    double radius, mirror;
} sphere;
typedef struct {
    sphere *spheres;
    int count, max_depth;
    vec light;
} scene;
typedef struct {
    int width, height;
    unsigned char *rgb;
} image;

static vec add(vec a, vec b)
{
    return (vec){a.x + b.x, a.y + b.y, a.z + b.z};
}
static vec sub(vec a, vec b)
{
    return (vec){a.x - b.x, a.y - b.y, a.z - b.z};
}
static vec scale(vec a, double k)
{
    return (vec){a.x * k, a.y * k, a.z * k};
}
static double dot(vec a, vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static vec unit(vec a)
{
    return scale(a, 1 / sqrt(dot(a, a)));
}

static const sphere *nearest_hit(const scene *sc, vec from, vec dir, double *dist)
{
    const sphere *hit = NULL;
    *dist = 1e30;
    for (int i = 0; i < sc->count; i++) {
        const sphere *s = &sc->spheres[i];
        vec oc = sub(s->centre, from);
        double b = dot(oc, dir), disc = b * b - dot(oc, oc) + s->radius * s->radius;
        if (disc < 0)
            continue;
        double t = b - sqrt(disc);
        if (t > 1e-6 && t < *dist) {
            *dist = t;
            hit = s;
        }
    }
    return hit;
}

static vec trace(const scene *sc, vec from, vec dir, int depth)
{
    double t, unused;
    const sphere *s = nearest_hit(sc, from, dir, &t);
    if (!s)
        return (vec){0.5 - 0.3 * dir.y, 0.7 - 0.2 * dir.y, 0.95};
    vec p = add(from, scale(dir, t));
    vec normal = unit(sub(p, s->centre)), to_light = unit(sub(sc->light, p));
    vec bounce = unit(sub(dir, scale(normal, 2 * dot(dir, normal))));
    double shade = 0.1;
    if (dot(normal, to_light) > 0 && !nearest_hit(sc, p, to_light, &unused))
        shade += 0.8 * dot(normal, to_light) + pow(fmax(0, dot(bounce, to_light)), 40);
    vec c = scale(s->colour, shade * (1 - s->mirror));
    if (depth < sc->max_depth)
        c = add(c, scale(trace(sc, p, bounce, depth + 1), s->mirror));
    return c;
}

static unsigned char to_byte(double v)
{
    return v >= 1 ? 255 : v <= 0 ? 0 : (unsigned char)(255 * sqrt(v));
}

static void render(const scene *sc, image *img)
{
    vec eye = {0, 3, -6};
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < img->height; y++) {
        for (int x = 0; x < img->width; x++) {
            vec dir = {(x - img->width / 2.0) / img->height, 0.25 - (double)y / img->height, 1};
            vec c = trace(sc, eye, unit(dir), 0);
            unsigned char *px = img->rgb + 3 * ((size_t)y * img->width + x);
            px[0] = to_byte(c.x);
            px[1] = to_byte(c.y);
            px[2] = to_byte(c.z);
        }
    }
}

static double frand(void)
{
    return rand() / (double)RAND_MAX;
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    scene sc = {NULL, train ? 60 : 120, 5, {-20, 30, -15}};
    image img = {train ? 520 : 1120, train ? 390 : 840, NULL};
    size_t bytes = (size_t)img.width * img.height * 3;

    sc.spheres = malloc(sc.count * sizeof *sc.spheres);
    img.rgb = malloc(bytes);
    if (!sc.spheres || !img.rgb) {
        perror("malloc");
        exit(1);
    }

    srand(train ? 3 : 99);
    sc.spheres[0] = (sphere){{0, -1000, 0}, {0.6, 0.6, 0.5}, 1000, 0.2};
    for (int i = 1; i < sc.count; i++) {
        sphere *s = &sc.spheres[i];
        s->radius = 0.2 + 0.5 * frand();
        s->centre.x = 18 * frand() - 9;
        s->centre.y = s->radius;
        s->centre.z = 18 * frand() - 1;
        s->colour.x = frand();
        s->colour.y = frand();
        s->colour.z = frand();
        s->mirror = 0.8 * frand();
    }

    render(&sc, &img);

    unsigned long sum = 0;
    for (size_t i = 0; i < bytes; i++)
        sum = sum * 131 + img.rgb[i];
    printf("%dx%d, %d spheres, checksum %016lx\n", img.width, img.height, sc.count, sum);
    free(img.rgb);
    free(sc.spheres);
    return 0;
}
