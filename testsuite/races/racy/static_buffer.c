/* A helper formats into a static buffer.
 * race: text */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

static const char *label(int number)
{
    static char text[16];
    snprintf(text, sizeof text, "job %d", number);
    return text;
}

static void *announce(void *argument)
{
    puts(label((int)(intptr_t)argument));
    return NULL;
}

int main(void)
{
    pthread_t threads[3];
    for (intptr_t i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, announce, (void *)i);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
