/* GCC's headers, in the order that they need, and the differences between its versions.
   Include this first. Our own C headers go after it, inside extern "C". */
#ifndef LIBPAR_GCC_GCC_H
#define LIBPAR_GCC_GCC_H

/* GCC poisons names that the standard headers use, so they come first. */
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include <dlfcn.h>
#include <glib.h>
#include <jansson.h>
#include <malloc.h>

// clang-format off
#define ir_type gcc_ir_type
#include <gcc-plugin.h>
#include <bversion.h>
#include <backend.h>
#include <target.h>
#include <tree.h>
#include <gimple.h>
#include <cfghooks.h>
#include <tree-pass.h>
#include <ssa.h>
#include <cgraph.h>
#include <context.h>
#include <ipa-utils.h>
#include <pass_manager.h>
#include <diagnostic.h>
#include <dumpfile.h>
#include <fold-const.h>
#include <stor-layout.h>
#include <stringpool.h>
#include <attribs.h>
#include <calls.h>
#include <varasm.h>
#include <except.h>
#include <cfganal.h>
#include <cfgloop.h>
#include <cfgloopmanip.h>
#include <internal-fn.h>
#include <gimple-iterator.h>
#include <gimple-fold.h>
#include <gimple-walk.h>
#include <gimplify.h>
#include <gimplify-me.h>
#include <langhooks.h>
#include <opts.h>
#include <output.h>
#include <toplev.h>
#include <version.h>
#include <sreal.h>
#include <builtins.h>
#include <tree-cfg.h>
#include <tree-cfgcleanup.h>
#include <tree-dfa.h>
#include <tree-eh.h>
#include <tree-inline.h>
#include <tree-into-ssa.h>
#include <tree-pretty-print.h>
#include <gimple-pretty-print.h>
#include <tree-ssa.h>
#include <tree-ssa-loop-manip.h>
#undef ir_type
// clang-format on

#if BUILDING_GCC_MAJOR < 12
#define EAF_NO_DIRECT_CLOBBER EAF_NOCLOBBER
#define EAF_NO_DIRECT_ESCAPE (EAF_NOESCAPE | EAF_NODIRECTESCAPE)
#define EAF_NOT_RETURNED_DIRECTLY 0 /* it does not tell */

inline void suppress_warning(tree node)
{
    TREE_NO_WARNING(node) = 1;
}

inline void suppress_warning(gimple *stmt)
{
    gimple_set_no_warning(stmt, true);
}
#endif

/* Whether a clobber marks the end of its object's storage. GCC 11 does not tell. */
inline bool clobber_ends_storage(const gimple *stmt)
{
#if BUILDING_GCC_MAJOR >= 14
    return gimple_clobber_p(stmt, CLOBBER_STORAGE_END);
#elif BUILDING_GCC_MAJOR >= 12
    return gimple_clobber_p(stmt, CLOBBER_EOL);
#else
    return gimple_clobber_p(stmt) && VAR_P(gimple_assign_lhs(stmt));
#endif
}

inline tree build_storage_end(tree type)
{
#if BUILDING_GCC_MAJOR >= 14
    return build_clobber(type, CLOBBER_STORAGE_END);
#elif BUILDING_GCC_MAJOR >= 12
    return build_clobber(type, CLOBBER_EOL);
#else
    return build_clobber(type);
#endif
}

/* Whether an ARRAY_REF may go past its array's declared end, as a trailing member's may. */
inline bool array_may_be_longer(tree reference)
{
#if BUILDING_GCC_MAJOR >= 13
    return array_ref_flexible_size_p(reference);
#else
    return array_at_struct_end_p(reference);
#endif
}

inline bool decl_has_attribute(tree decl, const char *name)
{
    return lookup_attribute(name, DECL_ATTRIBUTES(decl)) != NULL_TREE;
}

inline void decl_add_attribute(tree decl, const char *name)
{
    DECL_ATTRIBUTES(decl) = tree_cons(get_identifier(name), NULL_TREE, DECL_ATTRIBUTES(decl));
}

/* Makes a function current, with its own options, until the end of the scope. */
class function_scope
{
  public:
    explicit function_scope(tree decl)
    {
        push_cfun(DECL_STRUCT_FUNCTION(decl));
    }
    ~function_scope()
    {
        pop_cfun();
    }
    function_scope(const function_scope &) = delete;
    function_scope &operator=(const function_scope &) = delete;
};

#endif
