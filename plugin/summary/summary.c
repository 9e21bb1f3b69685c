#include "summary/summary.h"

#include <stdlib.h>
#include <string.h>

enum { SUMMARY_VERSION = 1, CHECKSUM_DIGITS = 32 };

static void release_json(void *value)
{
    json_decref(value);
}

static bool says(const summary *source, int number, const char *key)
{
    return json_is_true(json_object_get(summary_symbol(source, number), key));
}

static json_t *body_of(const summary *source, int number)
{
    return json_object_get(summary_symbol(source, number), "body");
}

int summary_count(const summary *source)
{
    return (int)json_array_size(json_object_get(source->code, "symbols"));
}

json_t *summary_symbol(const summary *source, int number)
{
    return json_array_get(json_object_get(source->code, "symbols"), (size_t)number);
}

const char *summary_linker_name(const summary *source, int number)
{
    const char *name = json_string_value(json_object_get(summary_symbol(source, number), "symbol"));
    return name ? name : arena_printf(source->memory, "%s_%d", source->table, number);
}

bool summary_is_entry(const summary *source, int number)
{
    return says(source, number, "entry") && body_of(source, number);
}

bool summary_binds_own_body(const summary *source, int number)
{
    return says(source, number, "own") && body_of(source, number);
}

bool summary_is_named(const summary *source, int number)
{
    return source->named[number] && !says(source, number, "trusted");
}

size_t summary_slot_offset(int number, bool is_own_body)
{
    return (2 * (size_t)number + is_own_body) * sizeof(void *);
}

void summary_visit_uses(const summary *source, int number, summary_visitor *visit, void *context)
{
    size_t index = 0;
    json_t *used = NULL;
    json_array_foreach(json_object_get(body_of(source, number), "calls"), index, used)
    {
        int callee = (int)json_integer_value(used);
        visit(context, callee, !summary_binds_own_body(source, callee));
    }
    json_array_foreach(json_object_get(body_of(source, number), "names"), index, used)
        visit(context, (int)json_integer_value(used), true);
}

static void strike_out(void *sought, int number, bool by_name)
{
    if (*(int *)sought == number && !by_name)
        *(int *)sought = -1;
}

bool summary_calls_itself(const summary *source, int number)
{
    int sought = number;
    summary_visit_uses(source, number, strike_out, &sought);
    return sought != number;
}

static void note_name(void *named, int number, bool by_name)
{
    ((bool *)named)[number] |= by_name;
}

static summary *identify(arena *memory, json_t *code, json_t *files, json_t *flows)
{
    summary *made = ARENA_NEW(memory, summary);
    *made = (summary){.memory = memory,
                      .code = arena_own(memory, code, release_json),
                      .files = arena_own(memory, files, release_json),
                      .flows = arena_own(memory, flows, release_json)};
    char *text = json_dumps(code, JSON_COMPACT);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    free(text);
    made->checksum = arena_printf(memory, "%.*s", CHECKSUM_DIGITS, digest);
    made->table = arena_printf(memory, "__par_unit_%d_%s", SUMMARY_VERSION, made->checksum);
    return made;
}

static summary *find_names(summary *made)
{
    made->named = ARENA_ARRAY(made->memory, bool, summary_count(made));
    for (int number = 0; number < summary_count(made); number++)
        summary_visit_uses(made, number, note_name, made->named);
    return made;
}

summary *summary_new(arena *memory, json_t *code, json_t *files)
{
    return find_names(identify(memory, code, files, json_array()));
}

const char *summary_text(const summary *own)
{
    json_auto_t *whole = json_pack("{si ss sO sO sO}", "version", SUMMARY_VERSION, "checksum", own->checksum,
                                   "files", own->files, "flows", own->flows, "code", own->code);
    return arena_own(own->memory, json_dumps(whole, JSON_COMPACT), free);
}

summary *summary_load(arena *memory, const char *path, const char **fault)
{
    json_error_t error;
    json_auto_t *whole = json_load_file(path, 0, &error);
    int version = 0;
    const char *checksum = NULL;
    json_t *files = NULL, *flows = NULL, *code = NULL;
    *fault = "is damaged";
    if (!whole && json_error_code(&error) == json_error_cannot_open_file)
        *fault = g_file_test(path, G_FILE_TEST_EXISTS) ? "cannot be read" : "is missing";
    else if (!whole && json_error_code(&error) == json_error_premature_end_of_input)
        *fault = "is truncated";
    else if (json_unpack(whole, "{si}", "version", &version) == 0 && version != SUMMARY_VERSION)
        *fault = "is from another version of libpar";
    if (version != SUMMARY_VERSION ||
        json_unpack(whole, "{ss so so so}", "checksum", &checksum, "files", &files, "flows", &flows, "code",
                    &code) != 0 ||
        !json_is_object(code))
        return NULL;
    summary *loaded = identify(memory, json_incref(code), json_incref(files), json_incref(flows));
    return strcmp(loaded->checksum, checksum) == 0 ? find_names(loaded) : NULL;
}
