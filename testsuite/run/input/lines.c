/* Loops that read a file in the usual styles leave the stream, their buffers and errno as they should.
 * parallel: by_getline by_getdelim by_fgets by_scanf by_getchar by_feof */
#include "../mix.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LINES = 300, ROUNDS = 3000 };

static void report(FILE *file)
{
    printf("at %ld, eof %d, errno %d\n", ftell(file), feof(file), errno);
    rewind(file);
}

/* The buffer starts out missing, and has to grow several times. */
__attribute__((noinline)) static void by_getline(FILE *file, long last)
{
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = 0;
    for (int number = 1; (length = getline(&line, &capacity, file)) != -1; number++) {
        if (line[length - 1] == '\n')
            line[length - 1] = '\0';
        printf("%d %zu %lx %s\n", number, capacity, mix(atol(line), ROUNDS), line);
        if (atol(line) == last)
            break;
    }
    printf("%zd %zu %s\n", length, capacity, line);
    free(line);
}

__attribute__((noinline)) static void by_getdelim(FILE *file)
{
    size_t capacity = 2;
    char *word = malloc(capacity);
    u64 sum = 0;
    u64 least = -1;
    while (getdelim(&word, &capacity, ' ', file) > 0) {
        u64 mixed = mix(strlen(word), ROUNDS);
        sum += mixed;
        least = mixed < least ? mixed : least;
    }
    printf("%lx %lx %zu\n", sum, least, capacity);
    free(word);
}

__attribute__((noinline)) static void by_fgets(FILE *file)
{
    char line[64] = "";
    while (fgets(line, sizeof line, file)) {
        char *rest = NULL;
        long first = strtol(line, &rest, 10);
        printf("%lx %td %ld\n", mix(first, ROUNDS), rest - line, strtol(rest, NULL, 36));
    }
    puts(line);
}

__attribute__((noinline)) static void by_scanf(void)
{
    long number = 0;
    char word[8] = "";
    while (scanf("%ld %7s%*[^\n]", &number, word) == 2)
        printf("%lx %s\n", mix(number, ROUNDS), word);
}

__attribute__((noinline)) static void by_getchar(void)
{
    for (int letter = 0; (letter = getchar()) != EOF && letter != '!';)
        putchar('a' + (int)(mix(letter, ROUNDS) % 26));
}

__attribute__((noinline)) static void by_feof(FILE *file)
{
    u64 record[4] = {0};
    u64 check = 0;
    while (!feof(file) && fread(record, sizeof record, 1, file) == 1)
        check = check * 31 + mix(record[0] ^ record[3], ROUNDS);
    printf("%lx %lx\n", check, record[0]);
}

int main(void)
{
    if (!freopen("lines", "w+", stdin))
        return 1;
    for (int i = 0; i < LINES; i++)
        fprintf(stdin, "%d w%0*d%s", i, i % 50 == 49 ? 4 * i : 1, i, i == 40 ? "!\n" : "\n");
    fputs("7 unfinished", stdin);
    rewind(stdin);
    for (long last = 0; last < 2 * LINES; last += LINES - 100) {
        by_getline(stdin, last);
        report(stdin);
    }
    by_getdelim(stdin);
    report(stdin);
    by_fgets(stdin);
    report(stdin);
    by_scanf();
    report(stdin);
    by_getchar();
    report(stdin);
    by_feof(stdin);
    report(stdin);
    return 0;
}
