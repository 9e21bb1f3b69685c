/* One structure of arguments is refilled for each thread.
 * race: request */
#include <pthread.h>
#include <stdio.h>

struct request {
    int id;
    double amount;
};

static void *handle(void *argument)
{
    const struct request *request = argument;
    printf("%d %g\n", request->id, request->amount);
    return NULL;
}

int main(void)
{
    struct request request;
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) {
        request.id = i;
        request.amount = i * 1.5;
        pthread_create(&threads[i], NULL, handle, &request);
    }
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
