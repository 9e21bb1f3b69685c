/* What the files that write a summary's code share. */
#ifndef LIBPAR_GCC_SUMMARY_WRITER_H
#define LIBPAR_GCC_SUMMARY_WRITER_H

#include "gcc/summary_format.h"

namespace summaries
{

/* Numbers things in the order in which they are first met, which -g and profiling do not affect. */
template <typename Key> struct numbering {
    std::vector<Key> keys;
    std::unordered_map<Key, int> numbers;

    int operator()(const Key &key)
    {
        auto found = numbers.emplace(key, static_cast<int>(keys.size()));
        if (found.second)
            keys.push_back(key);
        return found.first->second;
    }
};

/* The block of its body that each test ends. */
using branch_numbers = std::unordered_map<const gimple *, int>;

struct unit_writer {
    branch_numbers branches;
    json_t *types = json_array();
    numbering<std::string> type_texts, files;
    std::unordered_map<tree, int> type_numbers; /* -1 for one that cannot be written */
    numbering<tree> symbols;                    /* functions, variables and string literals */
    bool failed = false;                        /* what is being written has a part that cannot be */

    /* The function that is being written. */
    numbering<tree> values, locals;
    std::set<int> called, named;

    json_t *fail()
    {
        failed = true;
        return json_null();
    }
};

/* summary_write_types.cc */
int write_type(unit_writer &out, tree type);
/* Its record and its position there. */
json_t *write_field(unit_writer &out, tree field);
json_t *write_name(tree decl);

/* summary_write_operands.cc */
json_t *write_operand(unit_writer &out, tree operand);
json_t *write_argument(unit_writer &out, const gcall *call, tree argument);
json_t *write_callee(unit_writer &out, const gcall *call);
/* Whether calls go through GCC's own declaration of it, with no check of what they reach. */
bool is_trusted_builtin(tree decl);

/* summary_write.cc: the code of the unit's public functions and of what they call. */
json_t *write_unit(unit_writer &out);

/* summary_write_flow.cc: a function as GCC has instrumented it, for summary/odds.h. */
json_t *write_flow(tree decl, const branch_numbers &branches);

} // namespace summaries

#endif
