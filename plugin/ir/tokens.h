/* The parser's view of a text: lines of words, with blank lines and comments dropped. */
#ifndef LIBPAR_IR_TOKENS_H
#define LIBPAR_IR_TOKENS_H

#include "ir/arena.h"

#include <setjmp.h>
#include <stdbool.h>

typedef struct {
    uint32_t number;
    VEC(const char *) words; /* a string is its opening quote and then its unescaped characters */
} token_line;

typedef struct {
    arena *memory;
    VEC(token_line) lines;
    uint32_t line, word; /* the position, as indices */
    const char *error;
    jmp_buf on_error;
} tokens;

void tokens_split(tokens *in, const char *text);
void tokens_seek(tokens *in, uint32_t line);
/* Sets `error`, which outlives the arena, and jumps to `on_error`. */
_Noreturn void tokens_fail(tokens *in, const char *format, ...) __attribute__((format(printf, 2, 3)));
_Noreturn void tokens_fail_expecting(tokens *in, const char *what);

/* Both give "" past the end of the line. */
const char *tokens_peek(const tokens *in, uint32_t ahead);
const char *tokens_take(tokens *in);
bool tokens_at(const tokens *in, uint32_t ahead, const char *word);
bool tokens_at_end(const tokens *in);
bool tokens_accept(tokens *in, const char *word);
void tokens_expect(tokens *in, const char *word);
/* Takes one of a list that ends with NULL and returns its index, or returns -1. */
int tokens_accept_any(tokens *in, const char *const *words);

bool tokens_at_number(const tokens *in);
int64_t tokens_number(tokens *in);
/* The number after `key`, or `usual` if `key` is not next. */
int64_t tokens_keyed_number(tokens *in, const char *key, int64_t usual);
const char *tokens_string(tokens *in);

#endif
