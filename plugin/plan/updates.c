#include "plan/updates.h"

#include "ir/query.h"

static bool same_place(const ir_ref *a, const ir_ref *b)
{
    if (!ir_same_operand(a->base, b->base) || a->offset != b->offset || a->size != b->size ||
        a->indices.count != b->indices.count)
        return false;
    VEC_EACH(index, a->indices) {
        ir_index other = b->indices.at[index_index];
        if (!ir_same_operand(index.index, other.index) || index.scale != other.scale ||
            index.first != other.first || !ir_same_operand(index.scale_by, other.scale_by))
            return false;
    }
    return true;
}

/* The statement behind an integer that has one use, seen through conversions that keep `bits` bits. */
static const ir_stmt *sole_source(ir_operand operand, uint16_t bits)
{
    while (operand.kind == IR_VALUE && operand.type.kind == IR_INTEGER && operand.type.bits >= bits &&
           operand.value->uses.count == 1 && operand.value->definition) {
        const ir_stmt *stmt = operand.value->definition;
        if (stmt->op != IR_CONVERT)
            return stmt;
        operand = stmt->args.at[0];
    }
    return NULL;
}

static bool writes_between(const ir_stmt *first, const ir_stmt *last)
{
    VEC_EACH(stmt, first->block->stmts)
        if (stmt->id > first->id && stmt->id < last->id &&
            (stmt->op == IR_CALL || stmt->op == IR_OPAQUE || stmt->dest.kind == IR_MEMORY))
            return true;
    return false;
}

site_access *load_of_update(const site_facts *facts, const site_access *store)
{
    const ir_stmt *stmt = store->at.stmt;
    if (!store->ref || !store->writes || stmt->op != IR_COPY || store->ref->is_partial ||
        stmt->dest.type.bits != store->ref->size * 8)
        return NULL;
    const ir_stmt *sum = sole_source(stmt->args.at[0], stmt->dest.type.bits);
    for (uint32_t side = 0; sum && side < (sum->op == IR_ADD ? 2U : sum->op == IR_SUB); side++) {
        const ir_stmt *load = sole_source(sum->args.at[side], stmt->dest.type.bits);
        if (!load || load->op != IR_COPY || load->block != stmt->block || writes_between(load, stmt))
            continue;
        VEC_EACH(read, facts_of(facts, store->top == stmt ? load : store->top)->shared)
            if (read->at.context == store->at.context && read->at.stmt == load &&
                read->ref->size == store->ref->size &&
                (same_place(read->ref, store->ref) || read->bytes.address == store->bytes.address))
                return read;
    }
    return NULL;
}

static bool narrows(const ir_stmt *stmt)
{
    return stmt->op == IR_CONVERT && stmt->dest.type.kind == IR_INTEGER &&
           stmt->args.at[0].type.kind == IR_INTEGER && stmt->dest.type.bits <= stmt->args.at[0].type.bits;
}

static bool is_same_counter(accesses members, const site_access *read, ir_operand operand)
{
    const ir_stmt *source = operand.kind == IR_VALUE ? operand.value->definition : NULL;
    if (!source)
        return false;
    if (narrows(source))
        return is_same_counter(members, read, source->args.at[0]);
    VEC_EACH(other, members)
        if (other->at.context == read->at.context && other->at.stmt == source && source->op == IR_COPY &&
            other->bytes.address == read->bytes.address)
            return term_fixed(read->bytes.address);
    return false;
}

static bool only_serves_differences(accesses members, const site_access *read, const ir_value *value)
{
    VEC_EACH(use, value->uses) {
        bool cancels = narrows(use) ? only_serves_differences(members, read, ir_result(use))
                                    : use->op == IR_SUB && is_same_counter(members, read, use->args.at[0]) &&
                                          is_same_counter(members, read, use->args.at[1]);
        if (!cancels)
            return false;
    }
    return true;
}

bool updates_commute(const site_facts *facts, accesses members, bool *has_differences)
{
    uint32_t updates = 0, differences = 0;
    VEC_EACH(member, members) {
        const ir_stmt *stmt = member->at.stmt;
        updates += load_of_update(facts, member) != NULL;
        differences += !member->writes && stmt->op == IR_COPY && ir_result(stmt) &&
                       stmt->dest.type.kind == IR_INTEGER && !member->ref->is_partial &&
                       only_serves_differences(members, member, ir_result(stmt));
    }
    *has_differences = differences > 0;
    return updates > 0 && 2 * updates + differences == members.count;
}
