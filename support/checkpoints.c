/* A checkpoint file is a header and then the pieces' bytes. It is written beside its place, synced and
   renamed, so that a reader finds the old one or the new one whenever the writer dies. */
#include "support/support.h"

#include <err.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char MAGIC[8] = "libpar1\n";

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
            hash = (hash ^ ((const unsigned char *)piece->address)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static uint64_t hash_text(const char *text)
{
    return hash_pieces(&(par_piece){(char *)text, (int64_t)strlen(text)}, 1);
}

/* Returns NULL, or why the file will not do. */
static const char *read_pieces(FILE *file, const char *layout, const par_piece *pieces, int64_t count)
{
    header found;
    if (fread(&found, sizeof found, 1, file) != 1)
        return ferror(file) ? strerror(errno) : "it is cut short";
    if (memcmp(found.magic, MAGIC, sizeof MAGIC) != 0)
        return "it is not a checkpoint";
    if (found.layout_hash != hash_text(layout))
        return "it was saved by another loop, or with other variables";
    for (const par_piece *piece = pieces; piece < pieces + count; piece++)
        if (fread(piece->address, 1, (size_t)piece->size, file) != (size_t)piece->size)
            return ferror(file) ? strerror(errno) : "it is cut short";
    if (fgetc(file) != EOF)
        return "it is too long";
    return found.contents_hash == hash_pieces(pieces, count) ? NULL : "its checksum is wrong";
}

int64_t checkpoint_restore(const char *path, const char *layout, const par_piece *pieces, int64_t count)
{
    int saved = errno;
    FILE *file = fopen(path, "rbe");
    if (!file && errno == ENOENT) {
        errno = saved;
        return 0;
    }
    const char *problem = file ? read_pieces(file, layout, pieces, count) : strerror(errno);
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
    header made = {.layout_hash = hash_text(layout), .contents_hash = hash_pieces(pieces, count)};
    memcpy(made.magic, MAGIC, sizeof MAGIC);
    FILE *file = fopen(path, "wbe");
    if (!file)
        return false;
    bool written = fwrite(&made, sizeof made, 1, file) == 1;
    for (const par_piece *piece = pieces; written && piece < pieces + count; piece++)
        written = fwrite(piece->address, 1, (size_t)piece->size, file) == (size_t)piece->size;
    written = written && fflush(file) == 0 && fsync(fileno(file)) == 0;
    return fclose(file) == 0 && written;
}

void checkpoint_save(const char *path, const char *layout, const par_piece *pieces, int64_t count)
{
    int saved = errno;
    /* The iterations that we save will not run again, so what they printed must not die in a buffer. */
    (void)fflush(NULL);
    char draft[PATH_MAX];
    if (!name_draft(&draft, path) || !write_pieces(draft, layout, pieces, count) || rename(draft, path) != 0)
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
