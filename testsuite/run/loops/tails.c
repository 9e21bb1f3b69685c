/* Results go, in order, to a growing buffer, a list, a checksum, a function without source and one that the
 * user vouches for. Calls that wait overlap in a loop that prints.
 * parallel: to_buffer to_list to_database to_journal poll_all */
#include "../mix.h"

#include <stdlib.h>
#include <unistd.h>

enum { COUNT = 100, ROUNDS = 5000 };

struct node {
    struct node *next;
    u64 value;
};

void store_in_database(const u64 *result);
__attribute__((par_independent)) void note_in_journal(u64 result);

__attribute__((noinline)) static void to_buffer(void)
{
    u64 *kept = NULL;
    long count = 0;
    long room = 0;
    for (int i = 0; i < COUNT; i++) {
        u64 result = mix(i, ROUNDS);
        if (result % 3 == 0)
            continue;
        if (count == room && !(kept = realloc(kept, (room = 2 * room + 1) * sizeof *kept)))
            abort();
        kept[count++] = result;
    }
    printf("%ld %lx\n", room, digest(kept, count));
    free(kept);
}

__attribute__((noinline)) static struct node *to_list(void)
{
    struct node *first = NULL;
    struct node **end = &first;
    for (int i = 0; i < COUNT; i++) {
        struct node *added = calloc(1, sizeof *added);
        added->value = mix(i, ROUNDS);
        *end = added;
        end = &added->next;
    }
    return first;
}

__attribute__((noinline)) static void to_database(const struct node *orders)
{
    for (; orders; orders = orders->next) {
        u64 result = mix(orders->value, ROUNDS);
        store_in_database(&result);
    }
}

/* Without the attribute, the journal could be what `orders` leads to. */
void to_journal(const u64 *orders, int count)
{
    for (int i = 0; i < count; i++)
        note_in_journal(mix(orders[i], ROUNDS));
}

__attribute__((par_independent)) static int ask(int server)
{
    usleep(1000 * (server % 3));
    return 2 * server;
}

__attribute__((noinline)) static void poll_all(void)
{
    for (int server = 0; server < 20; server++)
        printf("%d says %d\n", server, ask(server));
}

int main(void)
{
    static const u64 orders[COUNT] = {3, 1, 4, 1, 5, 9, 2, 6};
    to_buffer();
    to_database(to_list());
    to_journal(orders, COUNT);
    poll_all();
    return 0;
}
