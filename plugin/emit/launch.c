#include "emit/launch.h"

#include "emit/library_calls.h"
#include "ir/query.h"
#include "plan/estimate.h"
#include "plan/explain.h"

#include <string.h>

enum { GATE_MAX_TERMS = 24 };

#define SITE_FIELD(name) offsetof(par_site, name)

static ir_type estimate_type(void)
{
    return ir_integer_type(64, true);
}

/* The operands that decide a term's upper bound; false if registers alone cannot give one cheaply. */
static bool is_quick(const term *t, uint32_t *budget)
{
    if (*budget == 0)
        return false;
    switch (t->op) {
    case PAR_CONSTANT:
    case PAR_INPUT:
        return true;
    case PAR_WRAP:
    case PAR_IF_FITS:
    case PAR_AT_LEAST:
        return is_quick(t->a, budget);
    case PAR_BETWEEN:
    case PAR_AT_MOST:
        return is_quick(t->b, budget);
    case PAR_DIV:
    case PAR_STEPS:
        --*budget;
        return t->b->op == PAR_CONSTANT && t->b->number != 0 && t->b->number != -1 && is_quick(t->a, budget);
    case PAR_ADD:
    case PAR_MUL:
    case PAR_MIN:
    case PAR_MAX:
    case PAR_EITHER:
        --*budget;
        return is_quick(t->a, budget) && is_quick(t->b, budget);
    default:
        return false;
    }
}

/* It wraps where it overflows, which can only cost time. */
static ir_operand write_estimate(writer *out, const term *t)
{
    static const ir_op operators[] = {
        [PAR_ADD] = IR_ADD, [PAR_MUL] = IR_MUL, [PAR_DIV] = IR_DIV,   [PAR_STEPS] = IR_DIV,
        [PAR_MIN] = IR_MIN, [PAR_MAX] = IR_MAX, [PAR_EITHER] = IR_MAX};
    if (t->op == PAR_CONSTANT || t->op == PAR_INPUT)
        return t->op == PAR_INPUT ? t->input : ir_int(estimate_type(), t->number);
    if (t->op == PAR_BETWEEN || t->op == PAR_AT_MOST)
        return write_estimate(out, t->b);
    ir_operand a = write_estimate(out, t->a);
    if (t->op == PAR_WRAP || t->op == PAR_IF_FITS || t->op == PAR_AT_LEAST)
        return a;
    ir_operand b = write_estimate(out, t->b);
    bool may_overflow = t->op == PAR_ADD || t->op == PAR_MUL;
    return draft_compute(out->block, operators[t->op], may_overflow ? word_type() : estimate_type(), a, b);
}

static const term *whole_cost(const plan *site)
{
    uint32_t budget = GATE_MAX_TERMS;
    const term *whole = site->trips ? term_binary(site->facts->pool, PAR_MUL, site->trips, site->cost) : NULL;
    return whole && is_quick(whole, &budget) ? whole : NULL;
}

static void attach(site_writer *owner, size_t field, const void *items, size_t size)
{
    if (size)
        draft_relocate(owner->code, owner->description, field,
                       ir_address(draft_data(owner->code, "par_table", items, size), 0));
}

static void name_locations(site_writer *owner)
{
    const plan *site = owner->site;
    const char *lines = "";
    bool validates = false;
    VEC_EACH(region, site->regions)
        validates |= par_is_validated(region.treatment);
    for (uint32_t r = 0; validates && r < site->regions.count; r++)
        lines = arena_printf(site->area->memory, "%s%s\n", lines, explain_region(site, r));
    if (validates)
        draft_relocate(owner->code, owner->description, SITE_FIELD(locations),
                       draft_string(owner->code, lines));
}

static void describe(site_writer *owner)
{
    const plan *site = owner->site;
    draft *code = owner->code;
    par_footprint tables = guard_footprint(site->tables);
    bool insists = site->flags & (PAR_FORCED | PAR_WANTED);
    list_library(owner);
    par_site description;
    memset(&description, 0, sizeof description); /* padding too, so that objects are reproducible */
    description.least_cost = insists ? 0 : (int64_t)site->threshold_ns;
    description.threshold_ns = site->threshold_ns;
    description.longest_iteration_ns = site->longest_iteration_ns;
    description.flags = site->flags | (whole_cost(site) ? PAR_WEIGHED : 0);
    description.due = site->area->end->id;
    description.draws = site->tables->draws;
    description.input_size = owner->input_size;
    description.state_size = site->state_size;
    description.library_count = (uint16_t)owner->library.count;
    description.stream_count = (uint16_t)site->streams.count;
    description.region_count = (uint16_t)site->regions.count;
    description.footprint.term_count = tables.term_count;
    description.footprint.access_count = tables.access_count;
    description.footprint.check_count = tables.check_count;
    description.footprint.trips = tables.trips;
    description.footprint.cost = tables.cost;
    VEC_EACH(region, site->regions)
        description.regions[region_index] = region;
    owner->description = draft_data(code, "par_site", &description, sizeof description);

    draft_relocate(code, owner->description, SITE_FIELD(name), draft_string(code, site->name));
    draft_relocate(code, owner->description, SITE_FIELD(pattern), draft_string(code, site->pattern));
    name_locations(owner);
    draft_relocate(code, owner->description, SITE_FIELD(body), owner->body);
    if (owner->head.kind != IR_NONE)
        draft_relocate(code, owner->description, SITE_FIELD(head), owner->head);
    attach(owner, SITE_FIELD(footprint.terms), tables.terms, tables.term_count * sizeof(par_term));
    attach(owner, SITE_FIELD(footprint.accesses), tables.accesses, tables.access_count * sizeof(par_access));
    attach(owner, SITE_FIELD(footprint.checks), tables.checks, tables.check_count * sizeof(par_check));
    attach(owner, SITE_FIELD(streams), site->streams.at, site->streams.count * sizeof(uint16_t));
    if (!owner->library.count)
        return;
    ir_object *library = draft_data(code, "par_library", NULL, owner->library.count * sizeof(void *));
    VEC_EACH(function, owner->library)
        draft_relocate(code, library, function_index * sizeof(void *), function);
    draft_relocate(code, owner->description, SITE_FIELD(library), ir_address(library, 0));
}

static void write_gate(writer *out, draft_block *declined)
{
    ir_operand site = ir_address(out->owner->description, 0);
    const term *whole = whole_cost(out->owner->site);
    if (whole) {
        ir_operand estimate =
            write_word(out, IR_SHR, write_estimate(out, whole), word(ESTIMATE_FRACTION_BITS));
        write_if(out, estimate, IR_LT, draft_load(out->block, word_type(), site, SITE_FIELD(least_cost)),
                 DRAFT_LIKELY, declined);
    } else {
        write_countdown(out, site, SITE_FIELD(skip), declined);
    }
}

void write_launch(writer *out, draft_block *declined)
{
    site_writer *owner = out->owner;
    const plan *site = owner->site;
    describe(owner);
    draft_assign(out->block, owner->run, null_pointer());
    write_gate(out, declined);
    ir_operand inputs =
        ir_address(draft_local(out->function, "par_inputs", owner->input_size + sizeof(int64_t)), 0);
    VEC_EACH(value, site->carries) {
        if (value.kind == CARRY_COUNTER)
            continue;
        draft_assign(out->block, ir_result(value.phi), ir_phi_argument(value.phi, site->area->loop->entry));
        draft_store(out->block, inputs, value.offset, value.phi->dest);
    }
    VEC_EACH(input, site->tables->inputs)
        draft_store(out->block, inputs, site->state_size + input_index * (int64_t)sizeof(int64_t),
                    write_word(out, IR_CONVERT, input, NO_OPERAND));
    VEC_EACH(input, owner->inputs)
        draft_store(out->block, inputs, input.offset, input.operand);
    draft_assign(out->block, owner->run,
                 runtime_begin(owner->link, out->block, ir_address(owner->description, 0), inputs));
    write_if(out, ir_use(owner->run), IR_EQ, null_pointer(), DRAFT_EVEN, declined);
}
