/* Only the running program knows which units it is made of, wherever each was built. */
#include "timers/links.h"

#include "timers/file.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <search.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* These last as long as the process. */
typedef struct {
    char *stem;  /* its profile's real path, without the suffix */
    char *links; /* as they were when it was loaded, or NULL */
} unit;

typedef struct waiter {
    const unit *user;
    struct waiter *next;
} waiter;

typedef struct {
    char *name;
    const unit *definer;
    waiter *waiting;
} symbol;

static void *symbols;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static char *path_of(const unit *owner, const char *suffix)
{
    char *path = NULL;
    return asprintf(&path, "%s%s", owner->stem, suffix) < 0 ? NULL : path;
}

static char *read_text(const unit *owner, const char *suffix)
{
    char *path = path_of(owner, suffix), *text = NULL;
    FILE *file = path ? fopen(path, "re") : NULL;
    size_t size = 0;
    if (file && getdelim(&text, &size, '\0', file) < 0) {
        free(text);
        text = NULL;
    }
    if (file)
        (void)fclose(file);
    free(path);
    return text;
}

static bool write_text(const char *path, int flags, const char *text)
{
    int file = path ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666) : -1;
    bool written = file >= 0 && write(file, text, strlen(text)) == (ssize_t)strlen(text);
    return file >= 0 && close(file) == 0 && written;
}

/* Readers never see half of it. */
static void save_summary(const unit *owner, const char *summary)
{
    char *old = read_text(owner, PAR_SUMMARY_SUFFIX), *path = path_of(owner, PAR_SUMMARY_SUFFIX),
         *draft = NULL;
    if (path && (!old || strcmp(old, summary) != 0) && asprintf(&draft, "%s.%d", path, getpid()) >= 0) {
        if (!write_text(draft, O_TRUNC, summary) || rename(draft, path) != 0)
            unlink(draft);
        free(draft);
    }
    free(path);
    free(old);
}

/* The path is relative, so that the profiles can be moved together. */
static void write_link(FILE *line, const unit *user, const symbol *used)
{
    const char *from = user->stem, *to = used->definer->stem;
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    (void)fprintf(line, "\n%s ", used->name);
    for (const char *slash = strchr(from + shared, '/'); slash; slash = strchr(slash + 1, '/'))
        (void)fputs("../", line);
    (void)fprintf(line, "%s\n", to + shared);
}

/* A line is appended in one piece, so concurrent runs can at worst repeat it. */
static void record(const unit *user, const symbol *used)
{
    char *text = NULL, *path = path_of(user, PAR_LINKS_SUFFIX);
    size_t size = 0;
    FILE *line = open_memstream(&text, &size);
    if (line) {
        write_link(line, user, used);
        if (fclose(line) == 0 && !(user->links && strstr(user->links, text)))
            write_text(path, O_APPEND, text);
    }
    free(text);
    free(path);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const symbol *)a)->name, ((const symbol *)b)->name);
}

/* The symbol for the next name of a list, or NULL at its end or without memory. */
static symbol *take_symbol(const char **names)
{
    size_t length = strcspn(*names, "\n");
    symbol *fresh = length ? calloc(1, sizeof *fresh + length + 1) : NULL;
    if (!fresh)
        return NULL;
    fresh->name = memcpy(fresh + 1, *names, length);
    *names += length + 1;
    symbol **found = tsearch(fresh, &symbols, by_name);
    if (!found || *found != fresh)
        free(fresh);
    return found ? *found : NULL; // NOLINT(clang-analyzer-unix.Malloc): the tree keeps it.
}

static void define(const unit *definer, symbol *defined)
{
    defined->definer = definer;
    for (const waiter *each = defined->waiting; each; each = each->next)
        record(each->user, defined);
}

static void need(const unit *user, symbol *needed)
{
    if (needed->definer)
        record(user, needed);
    waiter *added = malloc(sizeof *added);
    if (added) {
        *added = (waiter){user, needed->waiting};
        needed->waiting = added;
    }
}

void links_add(const char *profile_path, const char *summary, const char *defined, const char *needed)
{
    char *moved = file_relocate(profile_path), *stem = moved ? realpath(moved, NULL) : NULL;
    unit *added = stem && strlen(stem) > strlen(PAR_PROFILE_SUFFIX) ? malloc(sizeof *added) : NULL;
    free(moved);
    if (!added) {
        free(stem);
        return;
    }
    stem[strlen(stem) - strlen(PAR_PROFILE_SUFFIX)] = '\0';
    added->stem = stem;
    added->links = read_text(added, PAR_LINKS_SUFFIX);
    if (*summary)
        save_summary(added, summary);
    pthread_mutex_lock(&lock);
    for (symbol *each; (each = take_symbol(&defined));)
        define(added, each);
    for (symbol *each; (each = take_symbol(&needed));)
        need(added, each);
    pthread_mutex_unlock(&lock); // NOLINT(clang-analyzer-unix.Malloc): the symbols keep the unit.
}
