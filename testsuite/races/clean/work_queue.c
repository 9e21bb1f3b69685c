/* Jobs are filled in, queued, and then owned by the worker that takes them. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

struct job {
    struct job *next;
    long input, output;
};

struct queue {
    pthread_mutex_t guard;
    pthread_cond_t changed;
    struct job *head, *tail;
    int closed;
    long total;
};

static void push(struct queue *q, struct job *job)
{
    job->next = NULL;
    pthread_mutex_lock(&q->guard);
    if (q->head)
        q->tail->next = job;
    else
        q->head = job;
    q->tail = job;
    pthread_cond_signal(&q->changed);
    pthread_mutex_unlock(&q->guard);
}

static struct job *pop(struct queue *q)
{
    pthread_mutex_lock(&q->guard);
    while (!q->head && !q->closed)
        pthread_cond_wait(&q->changed, &q->guard);
    struct job *job = q->head;
    if (job)
        q->head = job->next;
    pthread_mutex_unlock(&q->guard);
    return job;
}

static void *work(void *argument)
{
    struct queue *q = argument;
    struct job *job;
    while ((job = pop(q))) {
        for (long n = 0; n < job->input; n++)
            job->output += n;
        pthread_mutex_lock(&q->guard);
        q->total += job->output;
        pthread_mutex_unlock(&q->guard);
        free(job);
    }
    return NULL;
}

int main(void)
{
    struct queue q = {.guard = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    pthread_t workers[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&workers[i], NULL, work, &q);
    for (int i = 0; i < 50; i++) {
        struct job *job = malloc(sizeof *job);
        job->input = i;
        job->output = 0;
        push(&q, job);
    }
    pthread_mutex_lock(&q.guard);
    q.closed = 1;
    pthread_cond_broadcast(&q.changed);
    pthread_mutex_unlock(&q.guard);
    for (int i = 0; i < 3; i++)
        pthread_join(workers[i], NULL);
    printf("%ld\n", q.total);
    return 0;
}
