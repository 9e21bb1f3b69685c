/* Sharpens a picture held in a struct with a byte pitch, in the manner of C89: every variable is declared
   at the top of its function, and the window is a small array that each pixel fills. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int width, height;
    long pitch;
    unsigned char *pixels;
} Picture;

static Picture *picture_new(int width, int height)
{
    Picture *p = (Picture *)malloc(sizeof(Picture));
    if (p == NULL)
        abort();
    p->width = width;
    p->height = height;
    p->pitch = (width + 15) & ~15;
    p->pixels = (unsigned char *)calloc(p->pitch, height);
    if (p->pixels == NULL)
        abort();
    return p;
}

static int pixel_at(const Picture *p, int x, int y)
{
    if (x < 0)
        x = 0;
    if (y < 0)
        y = 0;
    if (x >= p->width)
        x = p->width - 1;
    if (y >= p->height)
        y = p->height - 1;
    return p->pixels[y * p->pitch + x];
}

static int median_of(int *v, int n)
{
    int i, j, t;
    for (i = 0; i <= n / 2; i++)
        for (j = i + 1; j < n; j++)
            if (v[j] < v[i]) {
                t = v[i];
                v[i] = v[j];
                v[j] = t;
            }
    return v[n / 2];
}

void despeckle(Picture *to, const Picture *from)
{
    int x, y, dx, dy, n;
    int window[25];
    for (y = 0; y < to->height; y++) {
        unsigned char *row = to->pixels + y * to->pitch;
        for (x = 0; x < to->width; x++) {
            n = 0;
            for (dy = -2; dy <= 2; dy++)
                for (dx = -2; dx <= 2; dx++)
                    window[n++] = pixel_at(from, x + dx, y + dy);
            *row++ = (unsigned char)median_of(window, n);
        }
    }
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    Picture *a = picture_new(train ? 300 : 1203, train ? 200 : 900), *b = picture_new(a->width, a->height);
    unsigned long sum = 0, seed = 7;
    long i;
    for (i = 0; i < a->pitch * a->height; i++) {
        seed = seed * 6364136223846793005UL + 1;
        a->pixels[i] = (unsigned char)(seed >> 56);
    }
    despeckle(b, a);
    for (i = 0; i < b->pitch * b->height; i++)
        sum = sum * 33 + b->pixels[i];
    printf("%016lx\n", sum);
    return 0;
}
