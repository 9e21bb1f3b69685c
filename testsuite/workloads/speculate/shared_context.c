/* Lints documents for long lines, unbalanced brackets and near-duplicate
   lines. A rare "%width N" line changes the limit for all that follows. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_LINE 96

struct document {
    int nlines, warnings;
    char (*lines)[MAX_LINE];
    unsigned signature;
};

struct lint {
    const struct document *doc;
    int line, depth;
    unsigned signature;
    int max_width;
    long warnings;
};

static unsigned seed;

static int pick(int n)
{
    seed = seed * 1664525u + 1013904223u;
    return (int)((seed >> 16) * n >> 16);
}

static void make_document(struct document *d, int nlines)
{
    d->nlines = nlines;
    d->lines = calloc(nlines, sizeof *d->lines);
    if (!d->lines) {
        perror("calloc");
        exit(1);
    }
    for (int i = 0; i < nlines; i++) {
        if (i > 0 && pick(40) == 0)
            memcpy(d->lines[i], d->lines[pick(i)], MAX_LINE);
        else
            for (int c = 0, len = 30 + pick(60); c < len; c++)
                d->lines[i][c] = "etaoinshrdlucmfwypvbgk     =;,()"[pick(32)];
    }
    if (pick(120) == 0)
        snprintf(d->lines[nlines / 2], MAX_LINE, "%%width %d", 70 + pick(18));
}

static void warn(struct lint *ctx, int code)
{
    ctx->warnings++;
    ctx->signature = ctx->signature * 31 + ctx->line * 8 + code;
}

static int similarity(const char *a, const char *b)
{
    int same = 0, n = 0;
    for (; a[n] && b[n]; n++)
        same += a[n] == b[n];
    return n ? 100 * same / n : 0;
}

static void check_line(struct lint *ctx)
{
    const char *text = ctx->doc->lines[ctx->line];
    if (strncmp(text, "%width ", 7) == 0) {
        ctx->max_width = atoi(text + 7);
        return;
    }
    if ((int)strlen(text) > ctx->max_width)
        warn(ctx, 1);
    for (const char *p = text; *p; p++)
        ctx->depth += (*p == '(') - (*p == ')');
    if (ctx->depth < 0) {
        warn(ctx, 2);
        ctx->depth = 0;
    }
    for (int i = 0; i < ctx->line; i++)
        if (similarity(text, ctx->doc->lines[i]) >= 90)
            warn(ctx, 3);
}

static void lint_document(struct lint *ctx, struct document *d)
{
    long before = ctx->warnings;
    ctx->doc = d;
    ctx->depth = 0;
    ctx->signature = 0;
    for (ctx->line = 0; ctx->line < d->nlines; ctx->line++)
        check_line(ctx);
    d->warnings = (int)(ctx->warnings - before);
    d->signature = ctx->signature;
}

int main(int argc, char **argv)
{
    int train = argc > 1 && strcmp(argv[1], "train") == 0;
    int ndocs = train ? 70 : 440;
    seed = train ? 78 : 1978;
    struct document *docs = calloc(ndocs, sizeof *docs);
    if (!docs) {
        perror("calloc");
        exit(1);
    }
    for (int i = 0; i < ndocs; i++)
        make_document(&docs[i], 200 + pick(train ? 120 : 220));

    struct lint ctx = {.max_width = 80};
    for (int i = 0; i < ndocs; i++)
        lint_document(&ctx, &docs[i]);

    unsigned long checksum = 0;
    for (int i = 0; i < ndocs; i++) {
        checksum = (checksum * 1000003 + docs[i].signature) * 31 + docs[i].warnings;
        free(docs[i].lines);
    }
    printf("%d documents, %ld warnings, final width %d\n", ndocs, ctx.warnings, ctx.max_width);
    printf("checksum %016lx\n", checksum);
    free(docs);
    return 0;
}
