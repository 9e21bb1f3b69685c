/* A task fails in the first, a middle and the last iteration, by each means. Whoever looks afterwards sees
 * exactly the earlier iterations' stores and output.
 * parallel: convert_all */
#include "../mix.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 48 };
enum means { BY_EXIT, BY_ABORT, BY_CRASH, BY_LONGJMP, BY_PTHREAD_EXIT, MEANS };

static u64 cells[COUNT];
static jmp_buf recovery;

static void show(void)
{
    printf("cells %lx\n", digest(cells, COUNT));
}

static u64 convert(int i, int fatal, enum means how, const u64 *salt)
{
    u64 x = mix(i, 20000);
    if (i == fatal && how == BY_EXIT)
        exit(3);
    if (i == fatal && how == BY_ABORT)
        abort();
    if (i == fatal && how == BY_LONGJMP)
        longjmp(recovery, 1);
    if (i == fatal && how == BY_PTHREAD_EXIT)
        pthread_exit(NULL);
    return i == fatal ? x + *salt : x;
}

void convert_all(int fatal, enum means how, const u64 *salt)
{
    for (int i = 0; i < COUNT; i++) {
        cells[i] = convert(i, fatal, how, salt);
        printf("%d ", i);
        fflush(stdout);
    }
}

static void attempt(int fatal, enum means how)
{
    memset(cells, 0, sizeof cells);
    if (setjmp(recovery) == 0)
        convert_all(fatal, how, NULL);
    show();
    fflush(stdout);
}

int main(void)
{
    const int positions[] = {0, COUNT / 2, COUNT - 1};
    for (int trial = 0; trial < 3 * MEANS; trial++) {
        int status = 0;
        pid_t child = fork();
        if (child == 0) {
            atexit(show);
            attempt(positions[trial % 3], trial / 3);
            _exit(0);
        }
        if (waitpid(child, &status, 0) != child)
            return 1;
        printf("status %d, signal %d\n", WEXITSTATUS(status), WTERMSIG(status));
        fflush(stdout);
    }
    attempt(COUNT - 1, BY_LONGJMP);
    return 0;
}
