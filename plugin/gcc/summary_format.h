/* What the writer and the reader of a summary's code agree on. doc/units.md gives the outline.

   Types and operands are JSON arrays that start with GCC's tree code, or with one of the codes below. The
   numbers are those of one version of GCC, which the summary names. */
#ifndef LIBPAR_GCC_SUMMARY_FORMAT_H
#define LIBPAR_GCC_SUMMARY_FORMAT_H

#include "gcc/gcc.h"

extern "C" {
#include "summary/summary.h"
}

namespace summaries
{

enum own_code { CODE_ALIGNED = MAX_TREE_CODES, CODE_LOCAL, CODE_SYMBOL, CODE_LITERAL_ADDRESS };

struct tree_flag {
    bool (*get)(tree);
    void (*set)(tree);
};

#define SUMMARY_FLAG(NAME)                                                                                   \
    tree_flag                                                                                                \
    {                                                                                                        \
        [](tree node) -> bool { return NAME(node); }, [](tree node) { NAME(node) = 1; }                      \
    }

/* What a clobber ends, and whether calling conventions ignore a field. GCC's versions name these differently.
 */
#define CLOBBER_KIND_BITS(clobber) ((clobber)->base.u.bits.address_space)
#define FIELD_ABI_BIT(field) ((field)->decl_common.decl_flag_0)

using tree_flags = std::vector<tree_flag>;

inline const tree_flags function_flags = {SUMMARY_FLAG(TREE_READONLY),
                                          SUMMARY_FLAG(DECL_PURE_P),
                                          SUMMARY_FLAG(DECL_LOOPING_CONST_OR_PURE_P),
                                          SUMMARY_FLAG(TREE_THIS_VOLATILE),
                                          SUMMARY_FLAG(TREE_NOTHROW),
                                          SUMMARY_FLAG(DECL_IS_MALLOC),
                                          SUMMARY_FLAG(DECL_IS_RETURNS_TWICE),
                                          SUMMARY_FLAG(DECL_DECLARED_INLINE_P)};
inline const tree_flags global_flags = {SUMMARY_FLAG(TREE_READONLY), SUMMARY_FLAG(DECL_ARTIFICIAL)};
inline const tree_flags local_flags = {SUMMARY_FLAG(TREE_ADDRESSABLE), SUMMARY_FLAG(DECL_ARTIFICIAL),
                                       SUMMARY_FLAG(DECL_NOT_GIMPLE_REG_P), SUMMARY_FLAG(DECL_USER_ALIGN),
                                       SUMMARY_FLAG(DECL_BY_REFERENCE)};
inline const tree_flags field_flags = {SUMMARY_FLAG(DECL_BIT_FIELD), SUMMARY_FLAG(DECL_PACKED),
                                       SUMMARY_FLAG(DECL_NONADDRESSABLE_P), SUMMARY_FLAG(DECL_PADDING_P),
                                       SUMMARY_FLAG(FIELD_ABI_BIT)};
inline const tree_flags record_flags = {SUMMARY_FLAG(TREE_ADDRESSABLE), SUMMARY_FLAG(TYPE_PACKED),
                                        SUMMARY_FLAG(TYPE_USER_ALIGN), SUMMARY_FLAG(TYPE_EMPTY_P),
                                        SUMMARY_FLAG(TYPE_TRANSPARENT_AGGR)};

inline int get_flags(tree node, const tree_flags &flags)
{
    int bits = 0;
    for (size_t i = 0; i < flags.size(); i++)
        bits |= flags[i].get(node) << i;
    return bits;
}

inline void set_flags(tree node, const tree_flags &flags, json_int_t bits)
{
    for (size_t i = 0; i < flags.size(); i++)
        if (bits >> i & 1)
            flags[i].set(node);
}

/* These mean the same in every unit, and so do the rules for which accesses of them may overlap. Any other
   access becomes one of the first, which may overlap all. */
inline std::vector<tree> alias_types()
{
    return {char_type_node,         short_integer_type_node,     integer_type_node,
            long_integer_type_node, long_long_integer_type_node, float_type_node,
            double_type_node,       long_double_type_node,       ptr_type_node};
}

inline const char *const kept_attributes[] = {"noinline", "noclone", "noipa"};

inline bool computes_with_reals(tree decl)
{
    bool has_reals = FLOAT_TYPE_P(TREE_TYPE(TREE_TYPE(decl)));
    for (tree next = TYPE_ARG_TYPES(TREE_TYPE(decl)); next; next = TREE_CHAIN(next))
        has_reals |= FLOAT_TYPE_P(TREE_VALUE(next));
    return has_reals;
}

} // namespace summaries

#endif
