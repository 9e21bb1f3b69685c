#include "gcc/attributes.h"

extern "C" {
#include "ir/ir.h"
}

namespace
{

tree accept_on_function(tree *node, tree name, tree /*arguments*/, int /*flags*/, bool *ignore)
{
    if (TREE_CODE(*node) != FUNCTION_DECL) {
        warning(OPT_Wattributes, "%qE attribute only applies to functions", name);
        *ignore = true;
    }
    return NULL_TREE;
}

struct attribute {
    attribute(const char *name, ir_trait meaning)
        : spec{name, 0, 0, true, false, false, false, accept_on_function, nullptr}, trait(meaning)
    {
    }
    attribute_spec spec;
    ir_trait trait;
};

const attribute attributes[] = {{"parallelise", IR_PARALLELISE},       {"parallelize", IR_PARALLELISE},
                                {"no_parallelise", IR_NO_PARALLELISE}, {"no_parallelize", IR_NO_PARALLELISE},
                                {"par_independent", IR_INDEPENDENT},   {"libpar operation", IR_OPERATION}};

} // namespace

void attributes_register()
{
    for (const attribute &known : attributes)
        register_attribute(&known.spec);
}

uint32_t attribute_traits(tree function)
{
    uint32_t traits = 0;
    for (const attribute &known : attributes)
        if (decl_has_attribute(function, known.spec.name))
            traits |= known.trait;
    return traits;
}

void attributes_add(tree function, uint32_t traits)
{
    uint32_t missing = traits & ~attribute_traits(function);
    for (const attribute &known : attributes)
        if (missing & known.trait)
            decl_add_attribute(function, known.spec.name);
}

void attributes_inherit(tree caller, tree callee)
{
    attributes_add(caller, attribute_traits(callee) & ~(IR_INDEPENDENT | IR_OPERATION));
}
