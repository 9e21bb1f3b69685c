#include "mining/candidates.h"

#include "timers/mining.h"

static void read_entry(ir_mined *mined, uint64_t which, par_profile_entry entry, uint64_t *most_blamed)
{
    if (which == MINED_PAIRS) {
        mined->pairs = entry.runs;
        mined->conflicts = entry.wall_ns;
        mined->write_conflicts = entry.cpu_ns;
    } else if (which == MINED_ORDERS) {
        mined->accesses = entry.runs;
        mined->set_first = entry.wall_ns;
        mined->commuting = entry.cpu_ns;
    } else if (which == MINED_REPEATS) {
        mined->restored = entry.wall_ns;
        mined->same_value = entry.cpu_ns;
    } else if (entry.runs > *most_blamed) {
        *most_blamed = entry.runs;
        mined->worst_line = (uint32_t)(which - MINED_LINES);
    }
}

void mining_read(profile_site site, GHashTable *by_key, const par_profile_entry *entries, uint32_t count)
{
    uint64_t row = mined_row_of(site.key), most_blamed = 0;
    if (!g_hash_table_contains(by_key, &row))
        return;
    for (uint32_t i = 0; i < count; i++)
        if (MINED_ROW(entries[i].key) == row)
            read_entry(&site.loop->mined, entries[i].key - row, entries[i], &most_blamed);
}
