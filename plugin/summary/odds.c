#include "summary/odds.h"

#include <string.h>

/* From GCC's gcov-io.h. Version 12 added a word to the header, and counts lengths in bytes. */
enum {
    TAG_FUNCTION = 0x01000000,
    TAG_EDGE_COUNTERS = 0x01a10000,
    HEADER_WORDS = __GNUC__ >= 12 ? 4 : 3,
    LENGTH_OF_A_WORD = __GNUC__ >= 12 ? 4 : 1
};
enum { COUNTER, BRANCH, FIRST_SUCCESSOR, UNKNOWN = -1 };

typedef struct {
    const uint32_t *words; /* two each, the low one first */
    size_t count;
} counters;

static counters find_counters(const summary *source, json_int_t id)
{
    const uint32_t *words = source->counts;
    size_t end = source->counts_size / sizeof *words;
    bool is_sought = false;
    for (size_t at = HEADER_WORDS; at + 2 <= end;) {
        /* A negative length stands for zeroes that are left out. */
        size_t length = (size_t)MAX((int32_t)words[at + 1], 0) / LENGTH_OF_A_WORD;
        if (length > end - at - 2)
            break;
        if (words[at] == TAG_FUNCTION)
            is_sought = length && words[at + 2] == id;
        else if (words[at] == TAG_EDGE_COUNTERS && is_sought)
            return (counters){&words[at + 2], length / 2};
        at += 2 + length;
    }
    return (counters){0};
}

typedef VEC(double *) edge_counts;

typedef struct {
    double count;
    edge_counts in, out;
} flow_block;

/* A block runs as often as the edges on one side of it. Returns whether that told anything new. */
static bool balance(flow_block *block, edge_counts side)
{
    double sum = 0, *missing = NULL;
    VEC_EACH(count, side) {
        if (*count == UNKNOWN && missing)
            return false;
        missing = *count == UNKNOWN ? count : missing;
        sum += MAX(*count, 0);
    }
    if (!side.count || !missing == (block->count != UNKNOWN))
        return false;
    if (missing)
        *missing = MAX(block->count - sum, 0);
    else
        block->count = sum;
    return true;
}

static size_t member(const json_t *block, size_t position)
{
    return (size_t)json_integer_value(json_array_get(block, position));
}

static flow_block *read_graph(arena *memory, const json_t *blocks, counters counted)
{
    size_t size = json_array_size(blocks);
    flow_block *graph = ARENA_ARRAY(memory, flow_block, size);
    for (size_t i = 0; i < size; i++) {
        const json_t *block = json_array_get(blocks, i);
        uint64_t count = 0;
        bool is_counted = member(block, COUNTER) < counted.count;
        if (is_counted)
            memcpy(&count, &counted.words[2 * member(block, COUNTER)], sizeof count);
        graph[i].count = is_counted ? (double)count : UNKNOWN;
        for (size_t next = FIRST_SUCCESSOR; next < json_array_size(block); next++) {
            double *edge = ARENA_NEW(memory, double);
            *edge = UNKNOWN;
            VEC_PUSH(memory, graph[i].out, edge);
            if (member(block, next) < size)
                VEC_PUSH(memory, graph[member(block, next)].in, edge);
        }
    }
    return graph;
}

const double *odds_of_branches(const summary *source, int number, size_t block_count)
{
    const json_t *flow = json_array_get(source->flows, (size_t)number),
                 *blocks = json_object_get(flow, "blocks");
    size_t size = json_array_size(blocks);
    flow_block *graph = read_graph(source->memory, blocks,
                                   find_counters(source, json_integer_value(json_object_get(flow, "id"))));
    for (bool learnt = true; learnt;) {
        learnt = false;
        for (size_t step = 0; step < 2 * size; step++) {
            flow_block *block = &graph[step < size ? step : 2 * size - 1 - step];
            learnt |= balance(block, block->in);
            learnt |= balance(block, block->out);
        }
    }
    double *odds = ARENA_ARRAY(source->memory, double, block_count);
    for (size_t i = 0; i < size; i++) {
        size_t branch = member(json_array_get(blocks, i), BRANCH);
        if (branch >= block_count || graph[i].out.count != 2)
            continue;
        double taken = *graph[i].out.at[0], passed = *graph[i].out.at[1];
        /* Never quite certain, since GCC optimises for size what it thinks never runs. */
        if (taken >= 0 && passed >= 0 && taken + passed > 0)
            odds[branch] = CLAMP(taken / (taken + passed), 0.001, 0.999);
    }
    return odds;
}
