#include "ir/tokens.h"

#include <glib.h>
#include <string.h>

#define WORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.-%@$"

/* Labels and numbers are all scanned as identifiers. */
static const GScannerConfig syntax = {.cset_skip_characters = " \t\r",
                                      .cset_identifier_first = WORD_CHARACTERS,
                                      .cset_identifier_nth = WORD_CHARACTERS,
                                      .case_sensitive = TRUE,
                                      .scan_identifier = TRUE,
                                      .scan_identifier_1char = TRUE,
                                      .scan_string_dq = TRUE};

static token_line split_line(arena *memory, GScanner *scanner, const char *text, size_t length)
{
    token_line line = {0};
    g_scanner_input_text(scanner, text, length);
    for (GTokenType kind; (kind = g_scanner_get_next_token(scanner)) != G_TOKEN_EOF;) {
        GTokenValue value = g_scanner_cur_value(scanner);
        if (kind == G_TOKEN_IDENTIFIER || kind == G_TOKEN_STRING)
            VEC_PUSH(memory, line.words,
                     arena_printf(memory, "%s%s", kind == G_TOKEN_STRING ? "\"" : "", value.v_string));
        else if (kind == G_TOKEN_ERROR)
            VEC_PUSH(memory, line.words, "an unfinished string");
        else if (value.v_char == '#')
            break;
        else
            VEC_PUSH(memory, line.words, arena_printf(memory, "%c", value.v_char));
    }
    return line;
}

void tokens_split(tokens *in, const char *text)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (g_str_has_prefix(text, byte_order_mark))
        text += strlen(byte_order_mark);
    GScanner *scanner = g_scanner_new(&syntax);
    for (uint32_t number = 1; *text; number++) {
        size_t length = strcspn(text, "\n");
        token_line line = split_line(in->memory, scanner, text, length);
        line.number = number;
        if (line.words.count > 0)
            VEC_PUSH(in->memory, in->lines, line);
        text += length + (text[length] == '\n');
    }
    g_scanner_destroy(scanner);
}

void tokens_seek(tokens *in, uint32_t line)
{
    in->line = line;
    in->word = 0;
}

void tokens_fail(tokens *in, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = arena_own(in->memory, g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
    in->error =
        g_intern_string(arena_printf(in->memory, "line %u: %s", in->lines.at[in->line].number, reason));
    longjmp(in->on_error, 1);
}

void tokens_fail_expecting(tokens *in, const char *what)
{
    if (tokens_at_end(in))
        tokens_fail(in, "expected %s at the end of the line", what);
    tokens_fail(in, "expected %s, not '%s'", what, tokens_peek(in, 0));
}

const char *tokens_peek(const tokens *in, uint32_t ahead)
{
    const token_line *line = &in->lines.at[in->line];
    return in->word + ahead < line->words.count ? line->words.at[in->word + ahead] : "";
}

const char *tokens_take(tokens *in)
{
    const char *word = tokens_peek(in, 0);
    in->word++;
    return word;
}

bool tokens_at(const tokens *in, uint32_t ahead, const char *word)
{
    return strcmp(tokens_peek(in, ahead), word) == 0;
}

bool tokens_at_end(const tokens *in)
{
    return tokens_at(in, 0, "");
}

bool tokens_accept(tokens *in, const char *word)
{
    bool found = tokens_at(in, 0, word);
    in->word += found;
    return found;
}

void tokens_expect(tokens *in, const char *word)
{
    if (!tokens_accept(in, word))
        tokens_fail_expecting(in, arena_printf(in->memory, "'%s'", word));
}

int tokens_accept_any(tokens *in, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (tokens_accept(in, words[i]))
            return i;
    return -1;
}

bool tokens_at_number(const tokens *in)
{
    char first = *tokens_peek(in, 0);
    return first == '-' || g_ascii_isdigit(first);
}

int64_t tokens_number(tokens *in)
{
    gint64 number = 0;
    if (!g_ascii_string_to_signed(tokens_peek(in, 0), 10, INT64_MIN, INT64_MAX, &number, NULL))
        tokens_fail_expecting(in, "a signed 64-bit number");
    tokens_take(in);
    return number;
}

int64_t tokens_keyed_number(tokens *in, const char *key, int64_t usual)
{
    return tokens_accept(in, key) ? tokens_number(in) : usual;
}

const char *tokens_string(tokens *in)
{
    if (*tokens_peek(in, 0) != '"')
        tokens_fail_expecting(in, "a string");
    return tokens_take(in) + 1;
}
