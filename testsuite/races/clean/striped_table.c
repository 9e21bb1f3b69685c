/* A hash table with a lock in each bucket. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

struct entry {
    struct entry *next;
    int key, count;
};
static struct bucket {
    pthread_mutex_t guard;
    struct entry *first;
} buckets[8];

static void count_key(int key)
{
    struct bucket *bucket = &buckets[key % 8];
    pthread_mutex_lock(&bucket->guard);
    struct entry *entry = bucket->first;
    while (entry && entry->key != key)
        entry = entry->next;
    if (!entry) {
        entry = calloc(1, sizeof *entry);
        entry->key = key;
        entry->next = bucket->first;
        bucket->first = entry;
    }
    entry->count++;
    pthread_mutex_unlock(&bucket->guard);
}

static void *count_keys(void *unused)
{
    for (int i = 0; i < 100; i++)
        count_key(i * 7 % 31);
    return unused;
}

int main(void)
{
    pthread_t threads[3];
    for (int i = 0; i < 8; i++)
        pthread_mutex_init(&buckets[i].guard, NULL);
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, count_keys, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    printf("%d\n", buckets[0].first->count);
    return 0;
}
