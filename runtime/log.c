#include "runtime/log.h"

#include "runtime/activation.h"
#include "runtime/input.h"
#include "runtime/random.h"
#include "runtime/relation.h"

#include <errno.h>
#include <string.h>

enum { WORD = sizeof(uint64_t), KEPT_LOG = 2 << 20 };

typedef struct {
    uint64_t kind : 8, width : 8, size : 48;
    uintptr_t target;
} entry;

char *log_reserve(task *job, size_t size)
{
    if (size > SIZE_MAX / 4 || !buffer_reserve(&job->log, sizeof(entry) + round_up(size, WORD)))
        activation_out_of_room();
    return job->log.bytes + job->log.used + sizeof(entry);
}

static void close_entry(task *job, entry header)
{
    memcpy(job->log.bytes + job->log.used, &header, sizeof header);
    job->log.used += sizeof header + round_up(header.size, WORD);
}

void log_close(task *job, log_kind kind, uintptr_t target, size_t size)
{
    close_entry(job, (entry){.kind = kind, .size = size, .target = target});
}

void log_add(task *job, log_kind kind, uintptr_t target, const void *payload, size_t size)
{
    char *room = log_reserve(job, size);
    if (size)
        memcpy(room, payload, size);
    log_close(job, kind, target, size);
}

/* The word at an offset, with zeroes past the end. */
static inline uint64_t word_at(const char *bytes, size_t offset, size_t size)
{
    uint64_t word = 0;
    if (size - offset >= WORD)
        memcpy(&word, bytes + offset, WORD);
    else
        memcpy(&word, bytes + offset, size - offset);
    return word;
}

/* Bit n is set if byte n is not zero. */
static uint8_t nonzero_bytes(uint64_t word)
{
    const uint64_t low_bits = UINT64_C(0x7f7f7f7f7f7f7f7f);
    uint64_t high_bits = (((word & low_bits) + low_bits) | word) & ~low_bits;
    return (uint8_t)(high_bits * UINT64_C(0x0002040810204081) >> 56);
}

static void log_stretch(task *job, uintptr_t target, const char *now, char *before, size_t size)
{
    size_t words = round_up(size, WORD) / WORD;
    char *room = log_reserve(job, words * (WORD + 1));
    memcpy(room, now, size);
    for (size_t i = 0; i < words; i++)
        room[words * WORD + i] =
            (char)nonzero_bytes(word_at(now, i * WORD, size) ^ word_at(before, i * WORD, size));
    log_close(job, LOG_CHANGES, target, words * (WORD + 1));
    memcpy(before, now, size);
}

void log_changes(task *job, uintptr_t target, const char *now, char *before, size_t size)
{
    enum { BLOCK = 1024 };
    for (size_t offset = 0; offset < size; offset += WORD) {
        while (offset % BLOCK == 0 && offset + BLOCK < size &&
               memcmp(now + offset, before + offset, BLOCK) == 0)
            offset += BLOCK;
        size_t start = offset;
        while (offset < size && word_at(now, offset, size) != word_at(before, offset, size))
            offset += WORD;
        if (offset > start)
            log_stretch(job, target + start, now + start, before + start, least(offset, size) - start);
    }
}

void log_masked_line(task *job, uintptr_t target, const char *line, uint64_t mask)
{
    char *room = log_reserve(job, CACHE_LINE + sizeof mask);
    memcpy(room, line, CACHE_LINE);
    memcpy(room + CACHE_LINE, &mask, sizeof mask);
    log_close(job, LOG_CHANGES, target, CACHE_LINE + sizeof mask);
}

void log_sums(task *job, uintptr_t target, char *sums, size_t size, unsigned width)
{
    for (size_t offset = 0; offset < size; offset += WORD) {
        size_t start = offset;
        while (offset < size && word_at(sums, offset, size) != 0)
            offset += WORD;
        size_t length = least(offset, size) - start;
        if (length == 0)
            continue;
        memcpy(log_reserve(job, length), sums + start, length);
        close_entry(job, (entry){.kind = LOG_SUM, .width = width, .size = length, .target = target + start});
        memset(sums + start, 0, length);
    }
}

static void log_blocks(task *job, log_kind kind, buffer *blocks)
{
    if (blocks->used)
        log_add(job, kind, 0, blocks->bytes, blocks->used);
    blocks->used = 0;
}

void log_heap(task *job)
{
    if (!heap_gather(&job->heap))
        activation_out_of_room();
    log_blocks(job, LOG_ALLOCATED, &job->heap.recent);
    log_blocks(job, LOG_RELEASED, &job->heap.released);
}

void log_mark(task *job)
{
    uint32_t flags = float_flags();
    log_add(job, LOG_MARK, (uintptr_t)flags << 32 | (uint32_t)errno, NULL, 0);
    errno = ERRNO_UNSET;
    if (flags)
        float_load(job->run->float_mode);
}

/* Bytes that did not change may be another thread's, or past the object's end. */
static void store_changes(char *target, const char *payload, size_t words)
{
    for (size_t i = 0; i < words; i++) {
        unsigned mask = (unsigned char)payload[words * WORD + i];
        if (mask == UINT8_MAX) {
            memcpy(target + i * WORD, payload + i * WORD, WORD);
            continue;
        }
        for (; mask; mask &= mask - 1) {
            size_t byte = i * WORD + (size_t)__builtin_ctz(mask);
            target[byte] = payload[byte];
        }
    }
}

static inline void add_integers(char *target, const char *payload, size_t size, size_t width)
{
    for (size_t offset = 0; offset < size; offset += width) {
        uint64_t part = 0;
        uint64_t total = 0;
        memcpy(&part, payload + offset, width);
        if (part == 0)
            continue;
        memcpy(&total, target + offset, width);
        total += part;
        memcpy(target + offset, &total, width);
    }
}

/* A constant width turns the copies into plain loads and stores. */
static void add_sums(char *target, const char *payload, size_t size, size_t width)
{
    if (width == sizeof(uint64_t))
        add_integers(target, payload, size, sizeof(uint64_t));
    else if (width == sizeof(uint32_t))
        add_integers(target, payload, size, sizeof(uint32_t));
    else
        add_integers(target, payload, size, width);
}

static void dispose_blocks(const char *payload, size_t size)
{
    heap_dispose((const block *)payload, size / sizeof(block));
}

static FILE *stream_of(const entry *header)
{
    return header->target ? (FILE *)at_address(header->target) : stdout;
}

static void apply(const task *job, const entry *header)
{
    const char *payload = (const char *)(header + 1);
    char *target = at_address(header->target);
    switch ((log_kind)header->kind) {
    case LOG_MARK:
        float_raise((uint32_t)(header->target >> 32));
        if ((int)header->target != ERRNO_UNSET)
            errno = (int)header->target;
        break;
    case LOG_COPY:
        memcpy(target, payload, header->size);
        break;
    case LOG_CHANGES:
        store_changes(target, payload, header->size / (WORD + 1));
        break;
    case LOG_SUM:
        add_sums(target, payload, header->size, header->width);
        break;
    case LOG_OUTPUT:
        (void)fwrite(payload, 1, header->size, stream_of(header));
        break;
    case LOG_FLUSH:
        (void)fflush(stream_of(header));
        break;
    case LOG_ALLOCATED:
        break;
    case LOG_RELEASED:
        dispose_blocks(payload, header->size);
        break;
    case LOG_RANDOM:
        random_commit((const int32_t *)payload);
        break;
    case LOG_OPERATION:
        relation_commit(job->run, (const par_operation *)payload);
        break;
    case LOG_POSITION:
        input_commit(job->run, (int64_t)(header->target / 2), header->target % 2);
        break;
    }
}

static const entry *take_entry(task *job)
{
    if (job->committed == job->log.used)
        return NULL;
    const entry *header = (const entry *)(job->log.bytes + job->committed);
    job->committed += sizeof *header + round_up(header->size, WORD);
    return header;
}

void log_commit_to_mark(task *job)
{
    for (const entry *header; (header = take_entry(job));) {
        apply(job, header);
        if (header->kind == LOG_MARK)
            return;
    }
}

void log_commit_all(task *job)
{
    while (job->committed < job->log.used)
        log_commit_to_mark(job);
}

void log_discard(task *job)
{
    for (const entry *header; (header = take_entry(job));)
        if (header->kind == LOG_ALLOCATED)
            dispose_blocks((const char *)(header + 1), header->size);
    job->committed = 0;
    buffer_reset(&job->log, KEPT_LOG);
}
