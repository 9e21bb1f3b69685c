#include "emit/windows.h"

#include "ir/query.h"
#include "plan/buffers.h"

static bool can_grow(const plan *site, uint32_t region)
{
    return site->growing_regions >> region & 1;
}

static bool is_filled(const plan *site, uint32_t region)
{
    return site->filled_regions >> region & 1;
}

static int64_t window_field(uint32_t region, size_t field)
{
    return TASK_FIELD(windows) + (int64_t)(region * sizeof(par_window) + field);
}

void write_empty_windows(writer *out)
{
    for (uint32_t r = 0; r < out->owner->site->regions.count; r++)
        if (is_filled(out->owner->site, r))
            draft_store(out->block, out->task, window_field(r, offsetof(par_window, size)), word(0));
}

bool windows_may_grow(const plan *site)
{
    return site->growing_regions | site->filled_regions;
}

void write_window_loads(writer *out)
{
    for (uint32_t r = 0; r < out->owner->site->regions.count; r++) {
        write_field_load(out, &out->windows[r].low, window_field(r, offsetof(par_window, low)));
        write_field_load(out, &out->windows[r].size, window_field(r, offsetof(par_window, size)));
        write_field_load(out, &out->windows[r].displacement,
                         window_field(r, offsetof(par_window, displacement)));
    }
}

static ir_operand library_size(writer *out, const site_access *made)
{
    const library_access *touch = made->touch;
    const ir_operand *arguments = made->at.stmt->args.at;
    if (touch->extent == EXTENT_FIXED || touch->size >= 0)
        return write_extent(out, touch, arguments);
    ir_operand strlen = draft_external(out->owner->code, "strlen", false), text = arguments[made->position];
    int8_t region = out->owner->site->handlings[made->id].region;
    if (region != NO_REGION)
        text = write_displaced(out, text, ir_use(out->windows[region].displacement));
    return write_word(out, IR_ADD, draft_call(out->block, strlen, word_type(), &text, 1, 0), word(1));
}

static void keep_out(writer *out, window_variables fence, ir_operand address, ir_operand size)
{
    ir_operand spare = write_word(out, IR_SUB, size, word(1));
    ir_operand last = write_word(out, IR_SUB, address, write_word(out, IR_SUB, ir_use(fence.low), spare));
    write_if(out, last, IR_LT, write_word(out, IR_ADD, ir_use(fence.size), spare), DRAFT_UNLIKELY,
             write_bail_label(out));
}

void write_filled_size(writer *out, uint32_t region, ir_operand size)
{
    draft_assign(out->block, out->windows[region].size, size);
    draft_store(out->block, out->task, window_field(region, offsetof(par_window, size)), size);
}

/* A write may extend a filled window, if it leaves no gap. */
static void fill_further(writer *out, uint32_t region, ir_operand address, ir_operand size)
{
    window_variables window = out->windows[region];
    ir_operand offset = write_word(out, IR_SUB, address, ir_use(window.low));
    write_if(out, offset, IR_GT, ir_use(window.size), DRAFT_UNLIKELY, write_bail_label(out));
    write_if(out, size, IR_GT, write_word(out, IR_SUB, word(MOST_FILLED), offset), DRAFT_UNLIKELY,
             write_bail_label(out));
    write_filled_size(out, region, write_word(out, IR_ADD, offset, size));
}

static ir_operand small(uint32_t number)
{
    return ir_int(ir_integer_type(32, false), number);
}

static void keep_in_arrays(writer *out, const ir_ref *ref)
{
    VEC_EACH(index, ref->indices)
        if (index_limit(index))
            write_if(out, write_word(out, IR_SUB, index.index, word(index.first)), IR_GE,
                     word(index_limit(index)), DRAFT_UNLIKELY, write_bail_label(out));
}

static void keep_in(writer *out, uint32_t region, ir_operand address, ir_operand size, uint32_t how)
{
    window_variables window = out->windows[region];
    draft_block *inside = write_label(out);
    write_if_inside(out, address, size, ir_use(window.low), ir_use(window.size), inside);
    if (can_grow(out->owner->site, region)) {
        CALL_RUNTIME(out, reach, NO_TYPE, out->task, small(region), address, size, small(how));
        write_window_loads(out);
        draft_jump(out->block, inside);
    } else if (how == PAR_WRITE && is_filled(out->owner->site, region)) {
        write_if(out, size, IR_EQ, word(0), DRAFT_UNLIKELY, inside);
        fill_further(out, region, address, size);
        draft_jump(out->block, inside);
    } else {
        draft_branch(out->block, size, IR_EQ, word(0), DRAFT_UNLIKELY, inside, write_bail_label(out));
    }
    out->block = inside;
}

void write_filling(writer *out, uint32_t region, ir_operand address, ir_operand size)
{
    keep_in(out, region, address, size, PAR_WRITE);
}

void write_swept_access(writer *out, const site_access *made, const ir_operand ends[static 2],
                        ir_operand steps)
{
    int8_t region = out->owner->site->handlings[made->id].region;
    ir_operand low = write_word(out, IR_MIN, ends[0], ends[1]), size = word(made->ref->size);
    ir_operand reach = write_word(out, IR_SUB, write_word(out, IR_MAX, ends[0], ends[1]), low);
    ir_operand bytes = write_word(out, IR_ADD, reach, size);
    draft_block *done = write_label(out);
    write_if(out, bytes, IR_LT, size, DRAFT_UNLIKELY, write_bail_label(out));
    if (made->writes && is_filled(out->owner->site, region)) {
        draft_block *with_gaps = write_label(out);
        write_if(out, reach, IR_NE, write_word(out, IR_MUL, steps, size), DRAFT_UNLIKELY, with_gaps);
        keep_in(out, region, low, bytes, PAR_WRITE);
        draft_jump(out->block, done);
        out->block = with_gaps;
    }
    keep_in(out, region, low, bytes, PAR_READ);
    write_at(out, done);
}

ir_operand write_access(writer *out, const site_access *made)
{
    const plan *site = out->owner->site;
    handling how = site->handlings[made->id];
    par_treatment treatment = how.region == NO_REGION ? PAR_FENCE : site->regions.at[how.region].treatment;
    /* A head only reads anything else, and its body will read it again, with the checks. */
    if ((out->is_head && treatment != PAR_CARRIED) || (!made->ref && !made->touch))
        return NO_OPERAND;
    /* A library function may leave some bytes as they were, which is as good as reading them. */
    bool reads = made->reads || (made->touch && !made->touch->whole);
    uint32_t use = (reads ? PAR_READ : 0) | (made->writes ? PAR_WRITE : 0);
    if (how.checks_indices && made->ref)
        keep_in_arrays(out, made->ref);
    how.checked &= !how.hoisted;
    if (how.fences || how.checked || treatment == PAR_TRACKED) {
        ir_operand pointer =
            made->ref ? draft_address_of(out->block, made->ref) : made->at.stmt->args.at[made->position];
        ir_operand address = write_word(out, IR_CONVERT, pointer, NO_OPERAND),
                   size = made->ref ? word(made->ref->size) : library_size(out, made);
        for (uint32_t r = 0; r < site->regions.count && !out->is_head; r++)
            if (how.fences >> r & 1)
                keep_out(out, out->windows[r], address, size);
        if (how.checked && !(is_filled(site, how.region) && buffer_is_filled_by(site, made)))
            keep_in(out, how.region, address, size, use);
        if (treatment == PAR_TRACKED)
            return CALL_RUNTIME(out, track, word_type(), out->task, small(how.region), address, size,
                                small(use));
    }
    return how.region == NO_REGION ? NO_OPERAND : ir_use(out->windows[how.region].displacement);
}
