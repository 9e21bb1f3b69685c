#include "runtime/random.h"

#include <string.h>

static size_t table_size(const int32_t *table)
{
    static const size_t sizes[] = {8, 32, 64, 128, 256};
    return sizes[(uint32_t)table[0] % COUNT_OF(sizes)];
}

/* Switching to another table makes the library complete the first word of its own, and return it. */
void random_capture(int32_t *table)
{
    int32_t parking[2] = {0};
    char *own = setstate((char *)parking);
    memcpy(table, own, table_size((const int32_t *)own));
    setstate(own);
}

void random_commit(const int32_t *table)
{
    int32_t parking[2] = {0};
    char *own = setstate((char *)parking);
    memcpy(own, table, table_size(table));
    setstate(own);
}

void random_load(private_random *own, const int32_t *table)
{
    int32_t parking[2] = {0};
    memcpy(own->table, table, sizeof own->table);
    own->generator = (struct random_data){.state = &parking[1]};
    setstate_r((char *)own->table, &own->generator);
    own->drawn = false;
}

long random_draw(private_random *own)
{
    int32_t value = 0;
    random_r(&own->generator, &value);
    own->drawn = true;
    return value;
}

const int32_t *random_table(private_random *own)
{
    setstate_r((char *)own->table, &own->generator);
    return own->table;
}
