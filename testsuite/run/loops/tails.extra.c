#include <stdio.h>

void store_in_database(const unsigned long *result)
{
    printf("stored %lx\n", *result);
}

void note_in_journal(unsigned long result)
{
    printf("noted %lx\n", result);
}
