/* Each thread's arguments are filled in just before it starts, and read just after it is joined. */
#include <pthread.h>
#include <stdio.h>

struct task {
    pthread_t thread;
    long from, to, sum;
};

static void *add_up(void *argument)
{
    struct task *task = argument;
    for (long n = task->from; n < task->to; n++)
        task->sum += n;
    return NULL;
}

int main(void)
{
    struct task tasks[4];
    long total = 0;
    for (int i = 0; i < 4; i++) {
        tasks[i].from = i * 100;
        tasks[i].to = tasks[i].from + 100;
        tasks[i].sum = 0;
        pthread_create(&tasks[i].thread, NULL, add_up, &tasks[i]);
    }
    for (int i = 0; i < 4; i++) {
        pthread_join(tasks[i].thread, NULL);
        total += tasks[i].sum;
    }
    printf("%ld\n", total);
    return 0;
}
