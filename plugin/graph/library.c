/* Finds a callee's row in library.def, and fits the row to one call. */
#include "graph/library.h"

#include "graph/declared.h"
#include "graph/library_format.h"
#include "ir/query.h"

#include <glib.h>
#include <string.h>

enum { MOST_ROW_ACCESSES = 3 };

/* Positions here count from 1, so that a field which a row leaves out means none. */
typedef struct {
    const char *names;
    const char *disposer;
    const char *sets_variable; /* a global of the library that it writes */
    library_role role;
    uint32_t cost_ns;
    library_output output;
    library_access accesses[MOST_ROW_ACCESSES];
    uint8_t stream, returns_into, copies_from, ends_in, callback, subject;
    uint8_t prints, scans; /* the format */
    bool each_precision, sets_errno, zeroes, uninterruptible, inlined, stores_fresh;
    bool follows_block; /* it may follow any pointer in the struct that its first argument leads to */
} library_row;

#define ARG(position) ((position) + 1)
#define EACH_PRECISION .each_precision = true
#define ERRNO .sets_errno = true
#define INLINED .inlined = true
#define LOCKS .uninterruptible = true
#define HEAP(release) ERRNO, LOCKS, .disposer = release
#define STDIO ERRNO, LOCKS
#define PARAMETERS STDIO, .follows_block = true
#define STREAM(position) STDIO, .stream = ARG(position)
#define SAYS(how, position) .output = OUTPUT_##how, .subject = ARG(position)

#define BYTES(number) .extent = EXTENT_FIXED, .size = -1, .count = -1, .bytes = (number)
#define LIKE_FIRST BYTES(0) /* as large as the first argument */
#define ARRAY(each, many) .extent = EXTENT_SIZED, .size = (each), .count = (many)
#define SIZED(position) ARRAY(position, -1)
#define STRING_UP_TO(position) .extent = EXTENT_STRING, .size = (position), .count = -1
#define STRING STRING_UP_TO(-1)
#define SOMEWHERE .extent = EXTENT_UNKNOWN, .size = -1, .count = -1

// clang-format off
#define READS(position, ...) {.argument = (position), .reads = true, __VA_ARGS__}
#define READS_ALL(position, ...) {.argument = (position), .reads = true, .whole = true, __VA_ARGS__}
#define WRITES(position, ...) {.argument = (position), .writes = true, __VA_ARGS__}
#define FILLS(position, ...) {.argument = (position), .writes = true, .whole = true, __VA_ARGS__}
#define UPDATES(position, ...) {.argument = (position), .reads = true, .writes = true, __VA_ARGS__}
#define GROWS(position) UPDATES(position, BYTES(8), .grows = true)
// clang-format on

static const library_row rows[] = {
#define LIBRARY(symbols, kind, cost, ...)                                                                    \
    {.names = (symbols), .role = LIBRARY_##kind, .cost_ns = (cost), __VA_ARGS__},
#include "graph/library.def"
#undef LIBRARY
};

static GHashTable *index_rows(void)
{
    static const char *const precisions[] = {"", "f", "l", "f32", "f64", "f128"};
    GHashTable *by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (const library_row *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        g_auto(GStrv) names = g_strsplit(row->names, " ", -1);
        for (char **name = names; *name; name++)
            for (size_t i = 0; i < (row->each_precision ? G_N_ELEMENTS(precisions) : 1); i++)
                g_hash_table_insert(by_name, g_strconcat(*name, precisions[i], NULL), (void *)row);
    }
    return by_name;
}

static const library_row *find_row(const char *symbol)
{
    static GHashTable *by_name;
    if (!by_name)
        by_name = index_rows();
    if (g_str_has_prefix(symbol, "__isoc99_") || g_str_has_prefix(symbol, "__isoc23_"))
        symbol += strlen("__isoc99_");
    if (!g_str_has_suffix(symbol, "_unlocked"))
        return g_hash_table_lookup(by_name, symbol);
    g_autofree char *locked = g_strndup(symbol, strlen(symbol) - strlen("_unlocked"));
    return g_hash_table_lookup(by_name, locked);
}

/* An old-style declaration lets a call pass too few arguments. */
static bool has_arguments(const library_row *row, const ir_stmt *call)
{
    const uint8_t positions[] = {row->stream,   row->returns_into, row->copies_from, row->ends_in,
                                 row->callback, row->subject,      row->prints,      row->scans};
    int needed = row->role == LIBRARY_FREES || row->role == LIBRARY_REALLOCATES;
    for (size_t i = 0; i < G_N_ELEMENTS(positions); i++)
        needed = MAX(needed, positions[i]);
    for (const library_access *access = row->accesses; access < row->accesses + MOST_ROW_ACCESSES; access++)
        if (access->reads || access->writes)
            needed = MAX(needed, ARG(MAX(access->argument, MAX(access->size, access->count))));
    return call->args.count >= (uint32_t)needed && call->args.count <= INT8_MAX;
}

static bool mentions_variable(const ir_unit *unit, const char *symbol)
{
    VEC_EACH(object, unit->objects)
        if (g_strcmp0(object->symbol, symbol) == 0)
            return true;
    return false;
}

static bool is_at(ir_operand pointer, const ir_object *object)
{
    return pointer.kind == IR_ADDRESS && pointer.object == object;
}

/* Fortran's WRITE names its internal unit, IOSTAT= and the like by pointers in a block of its own. */
static bool block_leads_only_to_constants(const ir_stmt *call)
{
    ir_operand block = call->args.at[0];
    if (block.kind != IR_ADDRESS || block.object->storage != IR_LOCAL)
        return false;
    VEC_EACH(stmt, call->block->function->stmts) {
        if (stmt->op != IR_COPY || stmt->dest.kind != IR_MEMORY || !is_at(stmt->dest.ref->base, block.object))
            continue;
        ir_operand stored = stmt->args.at[0];
        if (stored.type.kind != IR_INTEGER && (stored.kind != IR_ADDRESS || !stored.object->is_constant))
            return false;
    }
    return true;
}

static bool is_null(ir_operand pointer)
{
    return pointer.kind == IR_INT && pointer.number == 0;
}

static void add_row_accesses(arena *memory, library_call *described, const library_row *row,
                             const ir_stmt *call)
{
    for (size_t i = 0; i < MOST_ROW_ACCESSES; i++) {
        library_access access = row->accesses[i];
        if (!access.reads && !access.writes)
            break;
        if (access.extent == EXTENT_FIXED && is_null(call->args.at[access.argument]))
            continue;
        if (access.extent == EXTENT_FIXED && access.bytes == 0) {
            access.bytes = call->args.at[0].type.bytes;
            access.whole = access.bytes <= sizeof(double); /* long double has padding */
        }
        VEC_PUSH(memory, described->accesses, access);
    }
}

static int8_t position(uint8_t from_one)
{
    return (int8_t)(from_one - 1);
}

static library_call from_row(const library_row *row)
{
    return (library_call){.role = row->role,
                          .stream = position(row->stream),
                          .returns_into = position(row->returns_into),
                          .copies_from = position(row->copies_from),
                          .ends_in = position(row->ends_in),
                          .callback = position(row->callback),
                          .subject = position(row->subject),
                          .output = row->output,
                          .sets_errno = row->sets_errno,
                          .zeroes = row->zeroes,
                          .uninterruptible = row->uninterruptible,
                          .inlined = row->inlined,
                          .stores_fresh = row->stores_fresh,
                          .disposer = row->disposer,
                          .cost_ns = row->cost_ns};
}

bool library_grows_buffer(const char *symbol)
{
    const library_row *row = find_row(symbol);
    return row && row->accesses[0].grows;
}

bool library_keeps_float_mode(const ir_function *callee)
{
    /* Fortran's data transfers, then members of std::ostream and the operators beside them. */
    static const char *const families[] = {"_gfortran_st_", "_gfortran_transfer_",           "_ZNSo",
                                           "_ZStls",        "_ZSt16__ostream_insert",        "_ZSt4endl",
                                           "_ZSt5flush",    "_ZNKSt5ctypeIcE13_M_widen_init"};
    if (!callee || !callee->symbol || !(callee->traits & IR_FROM_SYSTEM) || strstr(callee->symbol, "derived"))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (g_str_has_prefix(callee->symbol, families[i]))
            return true;
    return false;
}

const library_call *library_describe(arena *memory, const ir_stmt *call)
{
    const ir_function *callee = call->op == IR_CALL ? ir_callee(call) : NULL;
    const library_call *declared = callee ? declared_describe(memory, call) : NULL;
    if (declared)
        return declared;
    if (!callee || callee->blocks.count || !callee->symbol ||
        !(callee->traits & (IR_BUILTIN | IR_FROM_SYSTEM)))
        return NULL;
    const library_row *row = find_row(callee->symbol);
    if (!row || !has_arguments(row, call) || (row->inlined && !(callee->traits & IR_BUILTIN)))
        return NULL;
    if (row->follows_block && !block_leads_only_to_constants(call))
        return NULL;
    if (row->sets_variable && mentions_variable(callee->unit, row->sets_variable))
        return NULL;

    library_call *described = ARENA_NEW(memory, library_call);
    *described = from_row(row);
    described->may_abort = strstr(callee->symbol, "_chk") != NULL;
    /* fflush(NULL) is about every stream. */
    if (row->output == OUTPUT_FLUSH && is_null(call->args.at[described->stream])) {
        described->role = LIBRARY_ORDERED;
        described->stream = -1;
    }
    if (row->ends_in && is_null(call->args.at[1]))
        described->ends_in = -1;
    add_row_accesses(memory, described, row, call);
    if (row->prints && !library_add_printed(memory, described, call, row->prints - 1U))
        return NULL;
    if (row->scans && !library_add_scanned(memory, described, call, row->scans - 1U))
        return NULL;
    return described;
}
