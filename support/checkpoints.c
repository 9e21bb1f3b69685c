/* A checkpoint file is a header and then the pieces' bytes. It is written beside its place, synced and
   renamed, so that a reader finds the old one or the new one whenever the writer dies. */
#include "support/support.h"

#include <err.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const uint64_t HASH_PRIME = UINT64_C(0x100000001b3);
static const char MAGIC[] = {'l', 'i', 'b', 'p', 'a', 'r', '1', '\n'};

typedef struct {
    char magic[sizeof MAGIC];
    uint64_t layout_hash, contents_hash;
} header;

/* 64-bit FNV-1a. */
static uint64_t hash_pieces(const par_piece *pieces, int64_t count)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (const par_piece *piece = pieces; piece < pieces + count; piece++)
        for (int64_t i = 0; i < piece->size; i++)
            hash = (hash ^ ((const unsigned char *)piece->address)[i]) * HASH_PRIME;
    return hash;
}

static uint64_t hash_layout(const char *layout, const par_piece *pieces, int64_t count)
{
    uint64_t hash = hash_pieces(&(par_piece){(char *)layout, (int64_t)strlen(layout)}, 1);
    for (const par_piece *piece = pieces; piece < pieces + count; piece++)
        hash = (hash ^ (uint64_t)piece->size) * HASH_PRIME;
    return hash;
}

/* How gfortran has described arrays since version 8. */
typedef struct {
    void *elements;
    size_t offset, element_size;
    int version;
    signed char rank, type;
    short attribute;
    ptrdiff_t span;
    struct {
        ptrdiff_t stride, lower, upper;
    } dimensions[];
} descriptor;

/* Returns NULL, or why an array cannot be saved. */
static const char *find_elements(par_piece *piece)
{
    const descriptor *array = piece->address;
    ptrdiff_t count = array && array->elements;
    for (int i = 0; count && i < array->rank; i++) {
        ptrdiff_t extent = array->dimensions[i].upper - array->dimensions[i].lower + 1;
        if (extent > 1 &&
            (array->dimensions[i].stride != count || (size_t)array->span != array->element_size))
            return "an array is not contiguous";
        count *= extent > 0 ? extent : 0;
    }
    *piece = count ? (par_piece){array->elements, count * (int64_t)array->element_size} : (par_piece){0};
    return NULL;
}

static const char *find_memory(par_piece *pieces, int64_t count)
{
    for (par_piece *piece = pieces; piece < pieces + count; piece++) {
        const char *problem = piece->size == PAR_PIECE_ARRAY ? find_elements(piece) : NULL;
        if (problem)
            return problem;
        piece->size = piece->address ? piece->size : 0;
    }
    return NULL;
}

/* Returns NULL, or why the file will not do. */
static const char *read_pieces(FILE *file, const char *layout, const par_piece *pieces, int64_t count)
{
    header found;
    if (fread(&found, sizeof found, 1, file) != 1)
        return ferror(file) ? strerror(errno) : "it is cut short";
    if (memcmp(found.magic, MAGIC, sizeof MAGIC) != 0)
        return "it is not a checkpoint";
    if (found.layout_hash != hash_layout(layout, pieces, count))
        return "it was saved by another loop, or with other variables or sizes";
    for (const par_piece *piece = pieces; piece < pieces + count; piece++)
        if (piece->size && fread(piece->address, 1, (size_t)piece->size, file) != (size_t)piece->size)
            return ferror(file) ? strerror(errno) : "it is cut short";
    if (fgetc(file) != EOF)
        return "it is too long";
    return found.contents_hash == hash_pieces(pieces, count) ? NULL : "its checksum is wrong";
}

int64_t checkpoint_restore(const char *path, const char *layout, par_piece *pieces, int64_t count)
{
    int saved = errno;
    FILE *file = fopen(path, "rbe");
    if (!file && errno == ENOENT) {
        errno = saved;
        return 0;
    }
    const char *problem = file ? find_memory(pieces, count) : strerror(errno);
    if (!problem)
        problem = read_pieces(file, layout, pieces, count);
    if (problem) {
        /* The variables may be half restored, so exit handlers must not see them. */
        warnx("libpar: cannot resume from %s: %s", path, problem);
        _exit(EXIT_FAILURE);
    }
    (void)fclose(file);
    errno = saved;
    return 1;
}

static bool name_draft(char (*draft)[PATH_MAX], const char *path)
{
    errno = ENAMETOOLONG;
    return snprintf(*draft, sizeof *draft, "%s.new", path) < PATH_MAX;
}

static bool write_pieces(const char *path, const char *layout, const par_piece *pieces, int64_t count)
{
    header made = {.layout_hash = hash_layout(layout, pieces, count),
                   .contents_hash = hash_pieces(pieces, count)};
    memcpy(made.magic, MAGIC, sizeof MAGIC);
    FILE *file = fopen(path, "wbe");
    if (!file)
        return false;
    bool written = fwrite(&made, sizeof made, 1, file) == 1;
    for (const par_piece *piece = pieces; written && piece < pieces + count; piece++)
        written = !piece->size || fwrite(piece->address, 1, (size_t)piece->size, file) == (size_t)piece->size;
    written = written && fflush(file) == 0 && fsync(fileno(file)) == 0;
    return fclose(file) == 0 && written;
}

void checkpoint_save(const char *path, const char *layout, par_piece *pieces, int64_t count)
{
    int saved = errno;
    /* The iterations that we save will not run again, so what they printed must not die in a buffer. */
    (void)fflush(NULL);
    char draft[PATH_MAX];
    const char *problem = find_memory(pieces, count);
    if (problem)
        warnx("libpar: cannot save %s: %s", path, problem);
    else if (!name_draft(&draft, path) || !write_pieces(draft, layout, pieces, count) ||
             rename(draft, path) != 0)
        warn("libpar: cannot save %s", path);
    errno = saved;
}

void checkpoint_discard(const char *path)
{
    int saved = errno;
    char draft[PATH_MAX];
    if (name_draft(&draft, path))
        unlink(draft);
    unlink(path);
    errno = saved;
}
