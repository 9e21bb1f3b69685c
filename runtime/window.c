#include "runtime/window.h"

#include "runtime/activation.h"
#include "runtime/log.h"

#include <errno.h>
#include <string.h>

#define LARGEST_WINDOW (256 * MEGABYTE)
#define KEPT_BACKING (16 * MEGABYTE)

/* The task's own bytes, those bytes as last logged, and as first copied in. */
typedef enum { PLANE_WORKING, PLANE_LOGGED, PLANE_ORIGINAL } plane;

static const struct {
    unsigned planes;
    bool copied_in, per_task;
} treatments[] = {
    [PAR_BUFFERED] = {2, true, true}, [PAR_SCRATCH] = {1, false, true},  [PAR_CARRIED] = {2, false, false},
    [PAR_SUMMED] = {1, false, true},  [PAR_VALIDATED] = {3, true, true}, [PAR_TRACKED] = {0, false, false},
    [PAR_PRIVATE] = {1, true, true},  [PAR_FENCE] = {0, false, false},
};

static par_treatment treatment_of(const par_run *run, unsigned region)
{
    return run->site->regions[region].treatment;
}

static bool find_extent(const par_run *run, unsigned region, uint64_t first, uint64_t count,
                        par_window *found)
{
    uint64_t low = 0;
    uint64_t high = 0;
    if (run->record->placed >> region & 1 && !survey_extent(run->survey, region, first, count, &low, &high))
        return false;
    *found = (par_window){.low = low, .size = high - low};
    return true;
}

bool window_begin_batch(par_run *run)
{
    run->carry.used = sizeof(carry) + run->site->state_size;
    for (unsigned r = 0; r < run->site->region_count; r++) {
        par_treatment treatment = treatment_of(run, r);
        par_window *extent = &run->extents[r];
        if (treatment != PAR_CARRIED && treatment != PAR_FENCE)
            continue;
        if (!find_extent(run, r, run->batch_first, run->batch_end - run->batch_first, extent))
            return false;
        if (treatment == PAR_FENCE)
            continue;
        if (extent->size > LARGEST_WINDOW || !probe_readable(extent->low, extent->size) ||
            !buffer_reserve(&run->carry, extent->size))
            return false;
        copy_unchecked(run->carry.bytes + run->carry.used, at_address(extent->low), extent->size);
        run->carry.used += extent->size;
    }
    return true;
}

static char *in_plane(const backing *store, plane which, uintptr_t address)
{
    return store->memory + which * store->capacity + (address - store->origin);
}

static char *window_plane(const task *job, unsigned region, plane which)
{
    return in_plane(&job->backings[region], which, job->shared.windows[region].low);
}

/* Makes a backing stand for these addresses. Its contents are lost. */
static void lay_out(backing *store, unsigned planes, uintptr_t low, size_t size)
{
    store->origin = low / CACHE_LINE * CACHE_LINE;
    store->capacity = round_up(low - store->origin + most(size, 1), CACHE_LINE);
    if (planes * store->capacity <= store->allocated)
        return;
    int saved = errno;
    free(store->memory);
    store->memory = aligned_alloc(CACHE_LINE, planes * store->capacity);
    store->allocated = store->memory ? planes * store->capacity : 0;
    errno = saved;
}

static void show(task *job, unsigned region, uintptr_t low, size_t size)
{
    const backing *store = &job->backings[region];
    job->shared.windows[region] = (par_window){low, size, (uintptr_t)store->memory - store->origin};
}

/* Integers are added a word's worth at a time, so they must be aligned. */
static bool suits(par_region region, uintptr_t low, size_t size)
{
    if (size > LARGEST_WINDOW || low > UINTPTR_MAX / 2)
        return false;
    return region.treatment != PAR_SUMMED ||
           (sizeof(uint64_t) % region.width == 0 && (low | size) % region.width == 0);
}

static void place(task *job, unsigned region, par_window extent)
{
    if (!suits(job->run->site->regions[region], extent.low, extent.size))
        activation_fail();
    lay_out(&job->backings[region], treatments[treatment_of(job->run, region)].planes, extent.low,
            extent.size);
    if (!job->backings[region].memory)
        activation_fail();
    show(job, region, extent.low, extent.size);
}

static void place_over(task *job, unsigned region, uint64_t first, uint64_t count)
{
    par_window extent;
    if (!find_extent(job->run, region, first, count, &extent))
        activation_fail();
    place(job, region, extent);
}

/* Gives part of a window its first contents. The program's memory is read once, since it may be changing. */
static void fill(task *job, unsigned region, uintptr_t low, size_t size)
{
    const backing *store = &job->backings[region];
    par_treatment treatment = treatment_of(job->run, region);
    char *working = in_plane(store, PLANE_WORKING, low);
    if (treatment == PAR_SUMMED)
        memset(working, 0, size);
    if (!treatments[treatment].copied_in)
        return;
    copy_unchecked(working, at_address(low), size);
    for (plane other = PLANE_LOGGED; other < treatments[treatment].planes; other++)
        memcpy(in_plane(store, other, low), working, size);
}

static void open_over(task *job, unsigned region, uint64_t first, uint64_t count)
{
    place_over(job, region, first, count);
    fill(job, region, job->shared.windows[region].low, job->shared.windows[region].size);
}

void window_load_carried(task *job, const carry *start)
{
    const par_run *run = job->run;
    const char *bytes = (const char *)(start + 1) + run->site->state_size;
    for (unsigned r = 0; r < run->site->region_count; r++) {
        job->shared.windows[r] = treatment_of(run, r) == PAR_FENCE ? run->extents[r] : (par_window){0};
        if (treatment_of(run, r) != PAR_CARRIED)
            continue;
        place(job, r, run->extents[r]);
        memcpy(window_plane(job, r, PLANE_WORKING), bytes, run->extents[r].size);
        memcpy(window_plane(job, r, PLANE_LOGGED), bytes, run->extents[r].size);
        bytes += run->extents[r].size;
    }
}

void window_save_carried(const task *job, carry *end)
{
    const par_run *run = job->run;
    char *bytes = (char *)(end + 1) + run->site->state_size;
    for (unsigned r = 0; r < run->site->region_count; r++) {
        if (treatment_of(run, r) != PAR_CARRIED)
            continue;
        memcpy(bytes, window_plane(job, r, PLANE_WORKING), run->extents[r].size);
        bytes += run->extents[r].size;
    }
}

static bool moves(const par_run *run, unsigned region)
{
    return run->flags & PAR_OPENS && treatment_of(run, region) == PAR_BUFFERED;
}

void window_reserve(task *job)
{
    const par_run *run = job->run;
    for (unsigned r = 0; r < run->site->region_count; r++) {
        uint64_t step = moves(run, r) ? 1 : job->count;
        const par_window *window = &job->shared.windows[r];
        for (uint64_t done = 0; treatments[treatment_of(run, r)].per_task && done < job->count;
             done += step) {
            place_over(job, r, job->shared.first + done, step);
            if (treatments[treatment_of(run, r)].copied_in && !probe_readable(window->low, window->size))
                activation_fail();
        }
    }
}

/* Acquire: pairs with window_note_change(). */
static uint64_t version_of(par_run *run)
{
    return atomic_load_explicit(&run->version, memory_order_acquire);
}

void window_note_change(par_run *run)
{
    /* Release: whoever reads the new number copies the new bytes. */
    atomic_fetch_add_explicit(&run->version, 1, memory_order_release);
}

/* In a loop only commits write there. Beside a call the program may. */
static bool is_current(const task *job, uint64_t version)
{
    return !(job->run->flags & PAR_AHEAD) && job->version == version;
}

static bool reuse_replica(task *job, unsigned region)
{
    par_window kept = job->backings[region].intact, needed;
    if (kept.size == 0 || !find_extent(job->run, region, job->shared.first, job->count, &needed) ||
        (needed.size && (needed.low < kept.low || needed.low + needed.size > kept.low + kept.size)))
        return false;
    job->shared.windows[region] = kept;
    return true;
}

void window_open(task *job)
{
    uint64_t version = version_of(job->run);
    bool may_reuse = is_current(job, version);
    job->version = version;
    job->changes_replicas = false;
    for (unsigned r = 0; r < job->run->site->region_count; r++) {
        if (treatments[treatment_of(job->run, r)].per_task && !moves(job->run, r) &&
            !(may_reuse && reuse_replica(job, r)))
            open_over(job, r, job->shared.first, job->count);
        job->backings[r].intact.size = 0;
    }
}

void window_keep_replicas(task *job)
{
    for (unsigned r = 0; r < job->run->site->region_count && !job->changes_replicas; r++)
        if (treatment_of(job->run, r) == PAR_VALIDATED || treatment_of(job->run, r) == PAR_PRIVATE)
            job->backings[r].intact = job->shared.windows[r];
}

static void log_region(task *job, unsigned region)
{
    par_window window = job->shared.windows[region];
    par_region kind = job->run->site->regions[region];
    if (window.size == 0 || treatments[kind.treatment].planes == 0 || kind.treatment == PAR_PRIVATE)
        return;
    char *working = window_plane(job, region, PLANE_WORKING);
    if (treatments[kind.treatment].planes > PLANE_LOGGED)
        log_changes(job, window.low, working, window_plane(job, region, PLANE_LOGGED), window.size);
    else if (kind.treatment == PAR_SUMMED)
        log_sums(job, window.low, working, window.size, kind.width);
    else
        log_add(job, LOG_COPY, window.low, working, window.size);
}

/* Other effects wait for the next mark, which is as soon as they could be committed. */
void window_move(task *job, uint64_t iteration)
{
    for (unsigned r = 0; r < job->run->site->region_count; r++) {
        if (!moves(job->run, r))
            continue;
        log_region(job, r);
        open_over(job, r, iteration, 1);
    }
}

void window_log(task *job)
{
    for (unsigned r = 0; r < job->run->site->region_count; r++) {
        size_t before = job->log.used;
        log_region(job, r);
        job->changes_replicas |= job->log.used != before && treatment_of(job->run, r) == PAR_VALIDATED;
    }
}

/* Moves a window to a backing that holds [low, high), with as much again to grow into. */
static void relocate(task *job, unsigned region, uintptr_t low, uintptr_t high)
{
    backing *store = &job->backings[region];
    par_window old = job->shared.windows[region];
    unsigned planes = treatments[treatment_of(job->run, region)].planes;
    size_t slack = least(low, (high - low) / 2 + CACHE_LINE);
    backing larger = {0};
    lay_out(&larger, planes, low - slack, high - low + 2 * slack);
    if (!larger.memory)
        activation_out_of_room();
    for (plane each = PLANE_WORKING; old.size && each < planes; each++)
        memcpy(in_plane(&larger, each, old.low), in_plane(store, each, old.low), old.size);
    free(store->memory);
    *store = larger;
}

/* The write may leave these bytes as they were copied in, so they are logged with that value first. */
static void note_unread(task *job, uint32_t region, uintptr_t low, uintptr_t high)
{
    if (low >= high)
        return;
    job->changes_replicas = true;
    log_add(job, LOG_COPY, low, in_plane(&job->backings[region], PLANE_WORKING, low), high - low);
    if (!buffer_append(&job->unread, &(span){low, high}, sizeof(span)))
        activation_out_of_room();
}

void window_reach(task *job, uint32_t region, uintptr_t address, size_t size, uint32_t how)
{
    const backing *store = &job->backings[region];
    par_region kind = job->run->site->regions[region];
    par_window old = job->shared.windows[region];
    if (size == 0)
        return;
    if (old.size == 0)
        old.low = address;
    uintptr_t low = least(old.low, address);
    uintptr_t high = most(old.low + old.size, address + size);
    if (!suits(kind, address, size) || !suits(kind, low, high - low))
        activation_out_of_room();
    if (low < store->origin || high > store->origin + store->capacity)
        relocate(job, region, low, high);
    /* Zeroes are never stored, so a sum may take all the room that there is. */
    if (kind.treatment == PAR_SUMMED) {
        low = store->origin;
        high = low + store->capacity;
    }
    fill(job, region, low, old.low - low);
    fill(job, region, old.low + old.size, high - old.low - old.size);
    show(job, region, low, high - low);
    if (kind.treatment == PAR_VALIDATED && how == PAR_WRITE) {
        note_unread(job, region, address, least(address + size, old.low));
        note_unread(job, region, most(address, old.low + old.size), address + size);
    }
}

static void ignore_unread(const task *job, unsigned region)
{
    const backing *store = &job->backings[region];
    par_window window = job->shared.windows[region];
    const span *unread = (const span *)job->unread.bytes;
    for (size_t i = 0; i < job->unread.used / sizeof *unread; i++)
        if (unread[i].low >= window.low && unread[i].high <= window.low + window.size)
            memcpy(in_plane(store, PLANE_LOGGED, unread[i].low),
                   in_plane(store, PLANE_ORIGINAL, unread[i].low), unread[i].high - unread[i].low);
}

int window_find_stale(const task *job)
{
    if (is_current(job, version_of(job->run)))
        return NOTHING_STALE;
    for (unsigned r = 0; r < job->run->site->region_count; r++) {
        par_window window = job->shared.windows[r];
        if (treatment_of(job->run, r) != PAR_VALIDATED)
            continue;
        /* The body has ended, so this plane is free. */
        char *now = window_plane(job, r, PLANE_LOGGED);
        copy_unchecked(now, at_address(window.low), window.size);
        ignore_unread(job, r);
        if (memcmp(now, window_plane(job, r, PLANE_ORIGINAL), window.size) != 0)
            return (int)r;
    }
    return NOTHING_STALE;
}

void window_clear(task *job)
{
    job->unread.used = 0;
    for (unsigned r = 0; r < job->run->site->region_count; r++) {
        if (job->backings[r].allocated > KEPT_BACKING) {
            free(job->backings[r].memory);
            job->backings[r] = (backing){0};
        }
    }
}
