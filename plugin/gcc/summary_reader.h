/* What the files that turn a summary's code back into GIMPLE share. */
#ifndef LIBPAR_GCC_SUMMARY_READER_H
#define LIBPAR_GCC_SUMMARY_READER_H

#include "gcc/summary_format.h"

namespace summaries
{

/* A summary's checksum was verified, so its code is read without checks. */
struct item {
    const json_t *json;

    item operator[](size_t index) const
    {
        return {json_array_get(json, index)};
    }
    item member(const char *key) const
    {
        return {json_object_get(json, key)};
    }
    size_t size() const
    {
        return json_array_size(json);
    }
    json_int_t wide() const
    {
        return json_integer_value(json);
    }
    int number() const
    {
        return static_cast<int>(wide());
    }
    bool exists() const
    {
        return json && !json_is_null(json);
    }
    bool is_true() const
    {
        return json_is_true(json);
    }
    tree identifier() const
    {
        return exists() ? get_identifier(json_string_value(json)) : NULL_TREE;
    }
};

struct unit_reader {
    const summary *source;
    std::map<int, tree> types{}, symbols{};
    std::map<int, tree> copies{};      /* by symbol: what the summary's own direct calls reach */
    std::vector<int> pending_copies{}; /* declared, and still without a body */

    /* The function that is being read. */
    std::vector<tree> values{}, locals{};
    gimple_seq prologue = nullptr;

    item symbol(int number) const
    {
        return {summary_symbol(source, number)};
    }
};

/* summary_read_types.cc */
tree read_type(unit_reader &in, item number);
tree read_field(unit_reader &in, item field);

/* summary_read_operands.cc */
location_t read_location(const unit_reader &in, item place);
tree read_operand(unit_reader &in, item operand);
/* The declaration through which this unit reaches the very symbol that the summary's unit does. */
tree read_symbol(unit_reader &in, int number);
tree declare_table(const summary *source);

/* summary_read.cc */
/* A local function that behaves as the symbol does when another unit calls it. Null if the calls in this unit
   do not fit it. */
tree read_entry(unit_reader &in, int number);

} // namespace summaries

#endif
