#include "profile/profile.h"

#include "mining/mining.h"
#include "profile/identity.h"

#include <glib.h>
#include <string.h>

/* Why these bytes are no profile of the unit, or NULL. */
static const char *find_fault(const ir_unit *unit, const char *bytes, size_t size)
{
    par_profile_header expected = identify_unit(unit, (profile_sites){0}), found;
    if (memcmp(bytes, expected.magic, MIN(size, sizeof expected.magic)) != 0)
        return "is not a libpar profile";
    if (size < sizeof found)
        return "is truncated";
    memcpy(&found, bytes, sizeof found);
    if (found.version != expected.version)
        return arena_printf(unit->memory, "has version %u, and this libpar reads version %u", found.version,
                            expected.version);
    size_t whole = sizeof found + found.count * sizeof(par_profile_entry);
    if (size != whole)
        return size < whole ? "is truncated" : "is damaged: it is longer than its header says";
    if (found.name != expected.name)
        return "belongs to another source file";
    return found.sources == expected.sources ? NULL : "is stale: the source has changed since it was made";
}

static void annotate(ir_unit *unit, const par_profile_header *header)
{
    par_profile_entry *entries = (par_profile_entry *)(header + 1);
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t i = 0; i < header->count; i++)
        g_hash_table_insert(by_key, &entries[i].key, &entries[i]);
    profile_sites sites = identify_sites(unit);
    VEC_EACH(site, sites) {
        if (site.loop)
            mining_read(site, by_key, entries, header->count);
        const par_profile_entry *entry = g_hash_table_lookup(by_key, &site.key);
        if (!entry || entry->runs == 0)
            continue;
        double runs = (double)entry->runs;
        *(site.loop ? &site.loop->measured : &site.call->measured) =
            (ir_timing){runs, (double)entry->wall_ns / runs, (double)entry->cpu_ns / runs};
    }
    unit->is_timed = true;
}

void profile_read(ir_unit *unit, const char *path, remarks *said)
{
    if (!has_code(unit))
        return;
    g_autofree char *bytes = NULL;
    gsize size = 0;
    g_autoptr(GError) error = NULL;
    const char *fault = NULL;
    if (g_file_get_contents(path, &bytes, &size, &error))
        fault = find_fault(unit, bytes, size);
    else if (error->code == G_FILE_ERROR_NOENT)
        fault = "is missing";
    else
        fault = arena_printf(unit->memory, "cannot be read (%s)", error->message);
    if (!fault) {
        annotate(unit, (const par_profile_header *)bytes);
        return;
    }
    const char *text =
        arena_printf(unit->memory, "the profile '%s' %s; durations are estimated instead", path, fault);
    VEC_PUSH(unit->memory, *said, (remark){REMARK_WARNING, NULL, NULL, text});
}
