/* Loads a library, calls its main() in the way that the first argument names, and unloads it; twice. */
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

enum { CALLERS = 3 };

static void *call(void *entry)
{
    ((int (*)(void))entry)();
    return NULL;
}

static void from_threads(void *entry)
{
    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        pthread_create(&callers[i], NULL, call, entry);
    for (int i = 0; i < CALLERS; i++)
        pthread_join(callers[i], NULL);
}

static void from_openmp(void *entry)
{
#pragma omp parallel num_threads(CALLERS)
    call(entry);
}

int main(int argc, char **argv)
{
    for (int round = 0; argc == 3 && round < 2; round++) {
        void *library = dlopen(argv[2], RTLD_NOW);
        void *entry = library ? dlsym(library, "main") : NULL;
        if (!entry)
            return 1;
        if (strcmp(argv[1], "threads") == 0)
            from_threads(entry);
        else if (strcmp(argv[1], "openmp") == 0)
            from_openmp(entry);
        else
            call(entry);
        if (dlclose(library) != 0 || dlopen(argv[2], RTLD_NOW | RTLD_NOLOAD))
            return 2;
    }
    return 0;
}
