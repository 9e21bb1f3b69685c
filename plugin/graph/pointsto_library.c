/* The constraints of calls that library.def describes. */
#include "graph/pointsto_model.h"

#include "graph/pointsto_span.h"

typedef struct {
    pt_model *model;
    pt_context *context;
    const ir_stmt *stmt;
    const library_call *described;
} library_site;

static pt_node *argument(const library_site *site, int position)
{
    return pt_node_of(site->model, site->context, site->stmt->args.at[position]);
}

static pt_node *moved(const library_site *site, pt_node *pointer, int64_t stride)
{
    pt_node *node = pt_node_new(site->model->solver);
    pt_flow(site->model->solver, node, pointer, (pt_span){0, stride, 0});
    return node;
}

/* The address of a new region for what the call allocates. */
static pt_node *pt_allocate(pt_model *model, pt_context *context, const ir_stmt *call)
{
    pt_region *region = pt_region_new(model->solver);
    region->allocation = call;
    region->owner = context;
    return pt_address(model->solver, region);
}

/* A size that varies is a series of elements, which keeps their fields apart. */
pt_span pt_span_of_access(const ir_stmt *call, library_access access)
{
    if (access.extent == EXTENT_FIXED)
        return (pt_span){0, 0, access.bytes};
    if (access.extent != EXTENT_SIZED)
        return PT_ANYWHERE;
    const ir_operand size = call->args.at[access.size];
    const int64_t element = pt_divisor(size);
    const bool is_single = size.kind == IR_INT && size.number == element && access.count < 0;
    return (pt_span){0, is_single ? 0 : element, element};
}

static pt_slot accessed(const library_site *site, library_access access)
{
    return pt_memory_slot(argument(site, access.argument), pt_span_of_access(site->stmt, access));
}

static bool moves_raw_bytes(const library_call *described, library_access access)
{
    return access.extent == EXTENT_SIZED && described->returns_into < 0 &&
           (described->role == LIBRARY_OUTPUT || described->role == LIBRARY_INPUT ||
            described->role == LIBRARY_ORDERED);
}

/* As sprintf and scanf do. They may be a pointer's bits. */
static bool writes_numbers(const library_call *described)
{
    return described->returns_into < 0 && described->copies_from < 0 && described->ends_in < 0 &&
           described->callback < 0 && !described->stores_fresh;
}

static void constrain_write(const library_site *site, library_access access)
{
    const library_call *described = site->described;
    pt_model *model = site->model;
    const pt_slot written = accessed(site, access);
    if (described->ends_in >= 0)
        pt_transfer(model, written, pt_value_slot(moved(site, argument(site, described->ends_in), 1)));
    if (described->stores_fresh)
        pt_transfer(model, written, pt_value_slot(pt_allocate(model, site->context, site->stmt)));
    if (moves_raw_bytes(described, access) || (!model->closed && writes_numbers(described)))
        pt_transfer(model, written, pt_value_slot(pt_outside(model->solver)));
    VEC_EACH(source, described->accesses)
        if (source.reads && (int8_t)source.argument == described->copies_from)
            pt_transfer(model, written, accessed(site, source));
}

static void constrain_callback(const library_site *site)
{
    pt_model *model = site->model;
    pt_node *element = pt_node_new(model->solver);
    VEC_EACH(access, site->described->accesses) {
        const pt_slot slot = accessed(site, access);
        pt_flow(model->solver, element, slot.node,
                (pt_span){0, access.extent == EXTENT_SIZED ? slot.span.stride : 0, 0});
    }
    pt_call *call = pt_call_new(model, site->context, site->stmt);
    VEC_PUSH(model->memory, call->arguments, pt_value_slot(element));
    VEC_PUSH(model->memory, call->arguments, pt_value_slot(element));
    pt_call_through(call, argument(site, site->described->callback));
}

static pt_node *result_of(const library_site *site)
{
    const library_call *described = site->described;
    pt_model *model = site->model;
    if (described->role == LIBRARY_ALLOCATES)
        return pt_allocate(model, site->context, site->stmt);
    if (described->role == LIBRARY_REALLOCATES) {
        /* Leading to the old block too stands for copying its contents. */
        pt_node *either = pt_allocate(model, site->context, site->stmt);
        pt_flow(model->solver, either, argument(site, 0), PT_EXACT);
        return either;
    }
    if (described->role == LIBRARY_ERRNO || described->role == LIBRARY_TABLE)
        return described->role == LIBRARY_ERRNO ? model->errno_address : model->table_address;
    if (described->returns_into >= 0)
        return moved(site, argument(site, described->returns_into), 1);
    if (site->stmt->dest.type.kind == IR_POINTER)
        return pt_outside(model->solver);
    if (described->role != LIBRARY_COMPUTES || described->accesses.count)
        return NULL;
    pt_node *bits = pt_node_new(model->solver); /* as through bswap64 */
    VEC_EACH(operand, site->stmt->args)
        if (operand.type.kind == IR_INTEGER)
            pt_flow(model->solver, bits, argument(site, (int)operand_index), PT_ANYWHERE);
    return bits;
}

void pt_constrain_library(pt_model *model, pt_context *context, const ir_stmt *stmt,
                          const library_call *described)
{
    const library_site site = {model, context, stmt, described};
    VEC_EACH(access, described->accesses) {
        if (access.writes)
            constrain_write(&site, access);
        else if (moves_raw_bytes(described, access))
            pt_transfer(model, pt_value_slot(pt_escaped(model->solver)), accessed(&site, access));
    }
    if (!model->closed && (described->role == LIBRARY_OUTPUT || described->accesses.count))
        VEC_EACH(operand, stmt->args)
            if (operand.type.kind == IR_INTEGER)
                pt_expose(model, context, operand);
    if (described->callback >= 0)
        constrain_callback(&site);
    if (stmt->dest.kind != IR_NONE)
        pt_transfer(model, pt_slot_of(model, context, stmt->dest), pt_value_slot(result_of(&site)));
}
