#include "summary/shelf.h"

#include "timers/timers.h"

#include <stdlib.h>
#include <string.h>

/* One unit's files. */
typedef struct {
    const char *stem;
    bool is_opened;
    const summary *contents; /* NULL if it is of no use */
    GHashTable *entries;     /* by name: number + 1 */
    char **links;            /* NULL until they are read */
} volume;

struct shelf {
    arena *memory;
    const char *options;
    remarks *said;
    volume *own;
    GHashTable *by_stem, *by_summary;
};

static GHashTable *new_table(arena *memory, GHashFunc hash, GEqualFunc equal)
{
    return arena_own(memory, g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}

static volume *volume_at(shelf *all, const char *stem)
{
    volume *found = g_hash_table_lookup(all->by_stem, stem);
    if (!found) {
        found = ARENA_NEW(all->memory, volume);
        found->stem = arena_printf(all->memory, "%s", stem);
        g_hash_table_insert(all->by_stem, (char *)found->stem, found);
    }
    return found;
}

shelf *shelf_new(arena *memory, const char *profile_path, const char *options, remarks *said)
{
    shelf *made = ARENA_NEW(memory, shelf);
    *made = (shelf){memory, arena_printf(memory, "%s", options),        said,
                    NULL,   new_table(memory, g_str_hash, g_str_equal), new_table(memory, NULL, NULL)};
    /* Links lead from the real folder. */
    const char *real = arena_own(memory, realpath(profile_path, NULL), free),
               *path = real ? real : profile_path;
    made->own =
        volume_at(made, arena_printf(memory, "%.*s", (int)(strlen(path) - strlen(PAR_PROFILE_SUFFIX)), path));
    return made;
}

static void open_volume(shelf *all, volume *lender)
{
    const char *path = arena_printf(all->memory, "%s" PAR_SUMMARY_SUFFIX, lender->stem), *fault = NULL;
    summary *loaded = summary_load(all->memory, path, &fault);
    const char *options = loaded ? json_string_value(json_object_get(loaded->code, "options")) : NULL;
    lender->is_opened = true;
    if (!loaded || g_strcmp0(options, all->options) != 0) {
        const char *text =
            arena_printf(all->memory, "the summary '%s' %s; calls into that unit are not followed", path,
                         loaded ? "was made in another language, or with other options for code" : fault);
        VEC_PUSH(all->memory, *all->said,
                 (remark){loaded ? REMARK_MISSED : REMARK_WARNING, NULL, NULL, text});
        return;
    }
    char *counts = NULL;
    g_file_get_contents(arena_printf(all->memory, "%s.gcda", lender->stem), &counts, &loaded->counts_size,
                        NULL);
    loaded->counts = arena_own(all->memory, counts, g_free);
    lender->contents = loaded;
    lender->entries = new_table(all->memory, g_str_hash, g_str_equal);
    g_hash_table_insert(all->by_summary, loaded, lender);
    for (int number = 0; number < summary_count(loaded); number++)
        if (summary_is_entry(loaded, number))
            g_hash_table_insert(lender->entries, (char *)summary_linker_name(loaded, number),
                                GINT_TO_POINTER(number + 1));
}

static char **links_of(const shelf *all, volume *user)
{
    if (user->links)
        return user->links;
    g_autofree char *text = NULL;
    g_file_get_contents(arena_printf(all->memory, "%s" PAR_LINKS_SUFFIX, user->stem), &text, NULL, NULL);
    return user->links =
               arena_own(all->memory, g_strsplit(text ? text : "", "\n", -1), (GDestroyNotify)g_strfreev);
}

/* A function may have moved since an earlier training run, so later lines come first. */
summary_item shelf_find(shelf *all, const summary *user, const char *symbol)
{
    volume *from = user ? g_hash_table_lookup(all->by_summary, user) : all->own;
    char **links = links_of(all, from);
    size_t length = strlen(symbol);
    for (guint i = g_strv_length(links); i-- > 0;) {
        if (strncmp(links[i], symbol, length) != 0 || links[i][length] != ' ')
            continue;
        g_autofree char *folder = g_path_get_dirname(from->stem),
                        *base = g_canonicalize_filename(folder, NULL);
        g_autofree char *stem = g_canonicalize_filename(links[i] + length + 1, base);
        volume *lender = volume_at(all, stem);
        if (!lender->is_opened)
            open_volume(all, lender);
        int entry = lender->contents ? GPOINTER_TO_INT(g_hash_table_lookup(lender->entries, symbol)) : 0;
        if (entry)
            return (summary_item){lender->contents, entry - 1};
    }
    return (summary_item){0};
}
