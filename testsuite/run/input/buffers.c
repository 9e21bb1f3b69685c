/* The work changes the buffer that was read, so a head cannot carry it. An iteration that looks at what an
 * earlier one left there is done in order.
 * parallel: encrypt scramble_lines peek_past_end load_records */
#include "../mix.h"

#include <stdlib.h>

enum { BLOCK = 24, LINES = 200, ROUNDS = 500 };

__attribute__((noinline)) static void encrypt(FILE *from, FILE *to, size_t size)
{
    unsigned char *block = calloc(size, 1);
    size_t got = 0;
    while ((got = fread(block, 1, size, from)) > 0) {
        for (size_t i = 0; i < got; i++)
            block[i] ^= mix(block[i] + i, ROUNDS);
        fwrite(block, 1, got, to);
    }
    fwrite(block, 1, size, to);
    free(block);
}

__attribute__((noinline)) static void scramble_lines(FILE *from)
{
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, from) > 0) {
        for (char *at = line; *at > '\n'; at++)
            *at = (char)('a' + mix(*at, ROUNDS) % 26);
        fputs(line, stdout);
    }
    free(line);
}

__attribute__((noinline)) static void peek_past_end(FILE *from)
{
    static char line[BLOCK];
    while (fgets(line, sizeof line, from)) {
        line[line[0] == '7' ? 9 : 1] += (char)(mix(line[0] + line[line[0] == '9' ? 9 : 0], 20 * ROUNDS) % 2);
        printf("%d ", line[1]);
    }
    fwrite(line, 1, sizeof line, stdout);
}

__attribute__((noinline)) static int load_records(FILE *from, u64 *records, int most)
{
    int count = 0;
    for (; count < most && fread(&records[count], sizeof *records, 1, from) == 1; count++)
        records[count] = mix(records[count], 20 * ROUNDS);
    return count;
}

int main(void)
{
    static u64 records[LINES];
    FILE *text = fopen("text", "w+");
    FILE *secret = fopen("secret", "w");
    if (!text || !secret)
        return 1;
    for (int i = 0; i < LINES; i++)
        fprintf(text, "%d%s\n", i, i % 13 ? "" : " is longer");
    rewind(text);
    encrypt(text, secret, BLOCK);
    rewind(text);
    scramble_lines(text);
    rewind(text);
    peek_past_end(text);
    rewind(text);
    int count = load_records(text, records, LINES);
    printf("%d %lx\n", count, digest(records, LINES));
    return fclose(secret);
}
