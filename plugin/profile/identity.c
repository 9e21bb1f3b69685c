#include "profile/identity.h"

#include "ir/query.h"

#include <glib.h>
#include <string.h>

static uint64_t hash(const void *bytes, size_t size)
{
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size);
    digest[2 * sizeof(uint64_t)] = '\0';
    return g_ascii_strtoull(digest, NULL, 16);
}

static uint64_t hash_text(const char *text)
{
    return hash(text, strlen(text));
}

/* Sites in one macro share a place, so each also has its number among its namesakes. */
static uint64_t key_of(GHashTable *namesakes, const ir_function *owner, ir_location place, const char *what)
{
    char *name = g_strdup_printf("%s %u:%u %s", owner->symbol, place.line, place.column, what);
    guint ordinal = GPOINTER_TO_UINT(g_hash_table_lookup(namesakes, name));
    uint64_t key = hash_text(name) + ordinal;
    g_hash_table_replace(namesakes, name, GUINT_TO_POINTER(ordinal + 1));
    return key;
}

profile_sites identify_sites(const ir_unit *unit)
{
    profile_sites sites = {0};
    g_autoptr(GHashTable) namesakes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    VEC_EACH(function, unit->functions) {
        VEC_EACH(loop, function->loops)
            VEC_PUSH(unit->memory, sites,
                     (profile_site){key_of(namesakes, function, loop->location, "(loop)"), loop, NULL});
        VEC_EACH(stmt, function->stmts) {
            const char *callee =
                stmt->op == IR_CALL && ir_callee(stmt) ? ir_callee(stmt)->symbol : "(pointer)";
            if (stmt->op == IR_CALL && !g_str_has_prefix(callee, "__gcov_"))
                VEC_PUSH(unit->memory, sites,
                         (profile_site){key_of(namesakes, function, stmt->location, callee), NULL, stmt});
        }
    }
    return sites;
}

/* The unit's own file, and the user's headers that define its functions, in any order. */
static uint64_t hash_sources(const ir_unit *unit)
{
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(files, (char *)unit->file);
    VEC_EACH(function, unit->functions)
        if (function->blocks.count && function->location.file &&
            !(function->traits & (IR_FROM_SYSTEM | IR_BORROWED)))
            g_hash_table_add(files, (char *)function->location.file);
    g_autofree void **names = g_hash_table_get_keys_as_array(files, NULL);
    uint64_t sum = 0;
    for (void **name = names; *name; name++) {
        g_autofree char *text = NULL;
        gsize size = 0;
        if (g_file_test(*name, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(*name, &text, &size, NULL))
            sum += hash(text, size);
    }
    return sum;
}

par_profile_header identify_unit(const ir_unit *unit, profile_sites sites)
{
    g_autofree char *base = g_path_get_basename(unit->file);
    par_profile_header header = {.version = PAR_PROFILE_VERSION,
                                 .count = sites.count,
                                 .name = hash_text(base),
                                 .sources = hash_sources(unit)};
    memcpy(header.magic, PAR_PROFILE_MAGIC, sizeof header.magic);
    VEC_EACH(site, sites)
        header.layout = header.layout * 31 + site.key;
    return header;
}

bool has_code(const ir_unit *unit)
{
    VEC_EACH(function, unit->functions)
        if (function->blocks.count)
            return true;
    return false;
}
