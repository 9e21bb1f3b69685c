/* Locks are taken and released in helpers, on accounts in the heap. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

struct account {
    pthread_mutex_t guard;
    long balance;
};

struct account *checking, *savings;

struct account *open_account(void)
{
    struct account *a = calloc(1, sizeof *a);
    pthread_mutex_init(&a->guard, NULL);
    return a;
}

__attribute__((noinline)) void enter(struct account *a)
{
    if (pthread_mutex_lock(&a->guard) != 0)
        abort();
}

__attribute__((noinline)) void leave(struct account *a)
{
    pthread_mutex_unlock(&a->guard);
}

void *transfer(void *unused)
{
    enter(checking);
    checking->balance -= 10;
    leave(checking);
    enter(savings);
    savings->balance += 10;
    leave(savings);
    return unused;
}

int main(void)
{
    pthread_t clerks[3];
    checking = open_account();
    savings = open_account();
    for (int i = 0; i < 3; i++)
        pthread_create(&clerks[i], NULL, transfer, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(clerks[i], NULL);
    printf("%ld %ld\n", checking->balance, savings->balance);
    return 0;
}
