/* Finds the first track in a library that contains a noisy sound clip.
   Three tracks near the end contain it; the first one must be reported. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct track {
    short *samples;
    int length;
};
struct match {
    int offset;
    long error;
};

static unsigned seed;

static int next_random(int range)
{
    seed = seed * 1664525u + 1013904223u;
    return (int)(seed >> 12) % range;
}

static struct track make_track(int length)
{
    struct track t = {malloc(length * sizeof(short)), length};
    if (!t.samples) {
        perror("malloc");
        exit(1);
    }
    for (int i = 0; i < length; i++)
        t.samples[i] = (short)(next_random(2001) - 1000);
    return t;
}

static void embed(struct track *t, const struct track *clip, int noise)
{
    int at = next_random(t->length - clip->length);
    for (int i = 0; i < clip->length; i++)
        t->samples[at + i] = (short)(clip->samples[i] + next_random(noise) - noise / 2);
}

static struct match best_alignment(const struct track *t, const struct track *clip)
{
    struct match best = {-1, LONG_MAX};
    for (int at = 0; at + clip->length <= t->length; at++) {
        long error = 0;
        for (int i = 0; i < clip->length; i++)
            error += abs(t->samples[at + i] - clip->samples[i]);
        if (error < best.error) {
            best.error = error;
            best.offset = at;
        }
    }
    return best;
}

static int find_clip(const struct track *library, int n, const struct track *clip, long tolerance,
                     struct match *found)
{
    int first = n;
#pragma omp parallel for schedule(monotonic : dynamic)
    for (int i = 0; i < n; i++) {
        int limit;
#pragma omp atomic read
        limit = first;
        if (i > limit)
            continue;
        struct match m = best_alignment(&library[i], clip);
        if (m.error <= tolerance) {
#pragma omp critical
            if (i < first) {
                *found = m;
#pragma omp atomic write
                first = i;
            }
        }
    }
    return first < n ? first : -1;
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    int n = train ? 180 : 1400;
    seed = train ? 44 : 44100;

    struct track clip = make_track(train ? 300 : 400);
    struct track *library = malloc(n * sizeof *library);
    if (!library) {
        perror("malloc");
        exit(1);
    }
    for (int i = 0; i < n; i++)
        library[i] = make_track(1500 + next_random(2000));
    int planted = n - n / 25;
    embed(&library[planted], &clip, 120);
    embed(&library[planted + 1], &clip, 40);
    embed(&library[n - 2], &clip, 10);

    struct match m = {-1, 0};
    int hit = find_clip(library, n, &clip, 50L * clip.length, &m);
    if (hit < 0)
        printf("no match in %d tracks\n", n);
    else
        printf("track %d of %d, offset %d, error %ld\n", hit, n, m.offset, m.error);

    for (int i = 0; i < n; i++)
        free(library[i].samples);
    free(library);
    free(clip.samples);
    return 0;
}
