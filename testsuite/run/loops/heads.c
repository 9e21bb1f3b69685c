/* A list, rand(), the program's own generator and a file each stand where a sequential loop leaves them.
 * parallel: walk draw generate read_until */
#include "../mix.h"

#include <stdlib.h>

struct node {
    struct node *next;
    u64 value;
};

static u64 seed = 1;

__attribute__((noinline)) static void walk(struct node *node)
{
    for (; node; node = node->next)
        node->value = mix(node->value, 2000);
}

__attribute__((noinline)) static u64 draw(int count)
{
    u64 sum = 0;
    for (int i = 0; i < count; i++)
        sum += mix(rand(), 2000);
    return sum;
}

__attribute__((noinline)) static void generate(u64 *to, int count)
{
    for (int i = 0; i < count; i++) {
        seed = seed * 6364136223846793005UL + 1;
        to[i] = mix(seed, 2000);
    }
}

__attribute__((noinline)) static void read_until(FILE *file, u64 wanted)
{
    u64 record = 0;
    while (fread(&record, sizeof record, 1, file) == 1)
        if (mix(record, 2000) == wanted)
            break;
}

int main(void)
{
    static struct node nodes[100];
    static u64 records[200];
    for (int i = 0; i < 100; i++)
        nodes[i * 37 % 100] = (struct node){i < 99 ? &nodes[(i + 1) * 37 % 100] : NULL, i};
    walk(nodes);
    generate(records, 200);
    FILE *file = fopen("records", "w+");
    if (!file || fwrite(records, sizeof records, 1, file) != 1)
        return 1;
    rewind(file);
    read_until(file, mix(records[150], 2000));
    printf("%lx %lx %ld\n", nodes[77].value, seed, ftell(file));
    printf("%lx\n", draw(150));
    printf("%d\n", rand());
    return fclose(file);
}
