/* Runs add to the mapped file in place, so nothing is left to merge at exit, at a fork or after a kill. */
#include "timers/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_ATTEMPTS = 16 };

char *file_relocate(const char *path)
{
    const char *prefix = secure_getenv("GCOV_PREFIX"), *strip = secure_getenv("GCOV_PREFIX_STRIP");
    long levels = strip ? strtol(strip, NULL, 10) : 0;
    if (!prefix || !*prefix)
        prefix = levels > 0 ? "." : NULL;
    for (; levels > 0 && strchr(path + 1, '/'); levels--)
        path = strchr(path + 1, '/');
    char *moved = NULL;
    return asprintf(&moved, "%s%s%s", prefix ? prefix : "", prefix ? "/" : "", path) < 0 ? NULL : moved;
}

static void make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

static size_t size_of(const par_profile_header *header)
{
    return sizeof *header + header->count * sizeof(par_profile_entry);
}

static bool write_empty(int file, const par_profile_header *header, const par_probe *probes)
{
    par_profile_header *image = calloc(1, size_of(header));
    if (!image)
        return false;
    *image = *header;
    par_profile_entry *entries = (par_profile_entry *)(image + 1);
    for (uint32_t i = 0; i < header->count; i++)
        entries[i].key = probes[i].key;
    errno = ENOSPC; /* for a short write */
    bool written = write(file, image, size_of(header)) == (ssize_t)size_of(header);
    free(image);
    return written;
}

typedef enum { READY, TRY_AGAIN, FAILED } readiness;

/* The file is locked. One that does not fit is unlinked, since an older program may still have it mapped. */
static readiness prepare(int file, const char *path, const par_profile_header *header,
                         const par_probe *probes)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return FAILED;
    if (status.st_nlink == 0)
        return TRY_AGAIN;
    if (status.st_size == 0)
        return write_empty(file, header, probes) ? READY : FAILED;
    par_profile_header found;
    if ((size_t)status.st_size == size_of(header) && read(file, &found, sizeof found) == sizeof found &&
        memcmp(&found, header, sizeof found) == 0)
        return READY;
    return unlink(path) == 0 ? TRY_AGAIN : FAILED;
}

static par_profile_header *open_and_map(char *path, const par_profile_header *header, const par_probe *probes)
{
    void *mapped = MAP_FAILED;
    readiness state = TRY_AGAIN;
    make_parents(path);
    for (int attempt = 0; state == TRY_AGAIN && attempt < MOST_ATTEMPTS; attempt++) {
        int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (file < 0)
            return NULL;
        state = TEMP_FAILURE_RETRY(flock(file, LOCK_EX)) == 0 ? prepare(file, path, header, probes) : FAILED;
        if (state == READY)
            mapped = mmap(NULL, size_of(header), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        /* The mapping would keep the lock. */
        flock(file, LOCK_UN);
        close(file);
    }
    return mapped == MAP_FAILED ? NULL : mapped;
}

par_profile_entry *file_map(const char *path, const par_profile_header *header, const par_probe *probes)
{
    char *moved = file_relocate(path);
    par_profile_header *mapped = moved ? open_and_map(moved, header, probes) : NULL;
    if (!mapped)
        dprintf(STDERR_FILENO, "libpar: cannot write the profile '%s': %s\n", moved ? moved : path,
                strerror(errno));
    free(moved);
    return mapped ? (par_profile_entry *)(mapped + 1) : NULL;
}
