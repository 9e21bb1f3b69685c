/* A producer finishes filling in a job after it has queued it.
 * race: input */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

struct job {
    struct job *next;
    long input;
};

static struct job *queue;
static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t arrived = PTHREAD_COND_INITIALIZER;

static void push(struct job *job)
{
    pthread_mutex_lock(&guard);
    job->next = queue;
    queue = job;
    pthread_cond_signal(&arrived);
    pthread_mutex_unlock(&guard);
}

static struct job *pop(void)
{
    pthread_mutex_lock(&guard);
    while (!queue)
        pthread_cond_wait(&arrived, &guard);
    struct job *job = queue;
    queue = job->next;
    pthread_mutex_unlock(&guard);
    return job;
}

static void *work(void *unused)
{
    printf("%ld\n", pop()->input);
    return unused;
}

int main(void)
{
    pthread_t workers[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&workers[i], NULL, work, NULL);
    for (int i = 0; i < 2; i++) {
        struct job *job = calloc(1, sizeof *job);
        push(job);
        job->input = i;
    }
    for (int i = 0; i < 2; i++)
        pthread_join(workers[i], NULL);
    return 0;
}
