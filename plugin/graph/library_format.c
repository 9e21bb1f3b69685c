#include "graph/library_format.h"

#include <glib.h>
#include <string.h>

typedef struct {
    arena *memory;
    library_call *described;
    const char *at;
    uint32_t next_argument;
} format_reader;

enum { NO_NUMBER = -1, LARGEST_FIELD = 4096 };

static const char *constant_text(ir_operand pointer)
{
    while (pointer.kind == IR_VALUE && pointer.value->definition &&
           (pointer.value->definition->op == IR_COPY || pointer.value->definition->op == IR_CONVERT))
        pointer = pointer.value->definition->args.at[0];
    if (pointer.kind != IR_ADDRESS || !pointer.object->is_constant || !pointer.object->text)
        return NULL;
    const char *text = pointer.object->text;
    return pointer.number >= 0 && (size_t)pointer.number <= strlen(text) ? text + pointer.number : NULL;
}

static bool take(format_reader *reader, char wanted)
{
    const bool found = *reader->at == wanted;
    reader->at += found;
    return found;
}

/* Stops growing once it is past LARGEST_FIELD. */
static int take_number(format_reader *reader)
{
    int number = NO_NUMBER;
    for (; g_ascii_isdigit(*reader->at); reader->at++)
        number = number > LARGEST_FIELD ? number : MAX(number, 0) * 10 + (*reader->at - '0');
    return number;
}

typedef struct {
    const char *spelling;
    uint16_t integer_bytes, float_bytes;
    bool is_wide;
} length_modifier;

static const length_modifier *take_length(format_reader *reader)
{
    static const length_modifier modifiers[] = {
        {"hh", 1, 4, false}, {"h", 2, 4, false}, {"ll", 8, 16, true}, {"l", 8, 8, true}, {"L", 8, 16, true},
        {"q", 8, 16, true},  {"j", 8, 8, true},  {"z", 8, 8, true},   {"t", 8, 8, true}, {"", 4, 4, false}};
    const length_modifier *modifier = modifiers;
    while (!g_str_has_prefix(reader->at, modifier->spelling))
        modifier++;
    reader->at += strlen(modifier->spelling);
    return modifier;
}

static bool is_one_of(char letter, const char *letters)
{
    return letter && strchr(letters, letter);
}

/* An access through the next argument, of at most `bytes` if that is a field's size. */
static library_access next_access(format_reader *reader, int bytes)
{
    const bool bounded = bytes >= 0 && bytes <= LARGEST_FIELD;
    return (library_access){.argument = (uint8_t)reader->next_argument++,
                            .extent = bounded ? EXTENT_FIXED : EXTENT_UNKNOWN,
                            .bytes = bounded ? (uint16_t)bytes : 0,
                            .size = -1,
                            .count = -1};
}

static bool read_printed(format_reader *reader)
{
    reader->at += strspn(reader->at, "-+ #0'");
    reader->next_argument += take(reader, '*');
    take_number(reader);
    int precision = NO_NUMBER;
    int8_t precision_argument = -1;
    if (take(reader, '.')) {
        if (take(reader, '*'))
            precision_argument = (int8_t)reader->next_argument++;
        const int written = take_number(reader);
        precision = precision_argument < 0 ? MAX(written, 0) : NO_NUMBER;
    }
    const bool is_wide = take_length(reader)->is_wide;
    const char conversion = *reader->at++;
    if (conversion != 's') {
        reader->described->spells_pointers |= conversion == 'p';
        reader->next_argument++;
        return is_one_of(conversion, "diouxXcpaAeEfFgG");
    }
    library_access string = next_access(reader, is_wide ? NO_NUMBER : precision);
    string.reads = true;
    if (!is_wide && precision == NO_NUMBER) {
        string.extent = EXTENT_STRING;
        string.size = precision_argument;
    }
    VEC_PUSH(reader->memory, reader->described->accesses, string);
    return true;
}

static bool skip_scan_set(format_reader *reader)
{
    take(reader, '^');
    take(reader, ']');
    reader->at += strcspn(reader->at, "]");
    return take(reader, ']');
}

static bool read_scanned(format_reader *reader)
{
    const bool assigns = !take(reader, '*');
    const int width = take_number(reader);
    const length_modifier *length = take_length(reader);
    const char conversion = *reader->at++;
    int bytes = NO_NUMBER;
    /* %a is left out: before C99 it asked glibc to allocate. */
    if (is_one_of(conversion, "diouxXn")) {
        bytes = length->integer_bytes;
    } else if (is_one_of(conversion, "eEfFgG")) {
        bytes = length->float_bytes;
    } else if (conversion == 'p') {
        bytes = sizeof(void *);
        reader->described->spells_pointers = true;
    } else if (conversion == 'c') {
        bytes = length->is_wide ? NO_NUMBER : MAX(width, 1);
    } else if (conversion == 's' || (conversion == '[' && skip_scan_set(reader))) {
        bytes = length->is_wide || width <= 0 ? NO_NUMBER : width + 1;
    } else {
        return false;
    }
    if (assigns) {
        library_access field = next_access(reader, bytes);
        field.writes = true;
        VEC_PUSH(reader->memory, reader->described->accesses, field);
    }
    return true;
}

static bool add_conversions(arena *memory, library_call *described, const ir_stmt *call, uint32_t position,
                            bool (*read_conversion)(format_reader *))
{
    format_reader reader = {memory, described, constant_text(call->args.at[position]), position};
    if (!reader.at)
        return false;
    library_access format = next_access(&reader, NO_NUMBER);
    format.reads = true;
    format.extent = EXTENT_STRING;
    VEC_PUSH(memory, described->accesses, format);
    while ((reader.at = strchr(reader.at, '%'))) {
        reader.at++;
        if (!take(&reader, '%') && (!read_conversion(&reader) || reader.next_argument > call->args.count))
            return false;
    }
    return true;
}

bool library_add_printed(arena *memory, library_call *described, const ir_stmt *call, uint32_t position)
{
    return add_conversions(memory, described, call, position, read_printed);
}

bool library_add_scanned(arena *memory, library_call *described, const ir_stmt *call, uint32_t position)
{
    return add_conversions(memory, described, call, position, read_scanned);
}
