#include "gcc/profile_path.h"

#include "timers/timers.h"

/* From gcov-io.h, which needs headers that plugins are not given. */
char *mangle_path(const char *base);

/* GCC keeps the name that coverage_init() chose to itself, so this has to arrive at the same one. */
std::string profile_path()
{
    std::string name = aux_base_name;
    /* If no folder was given, coverage_init() has put this very pointer there. */
    bool has_folder = profile_data_prefix && profile_data_prefix != getpwd();
    if (has_folder && !IS_ABSOLUTE_PATH(aux_base_name)) {
        name = std::string(getpwd()) + "/" + name;
        if (profile_prefix_path && name.rfind(profile_prefix_path, 0) == 0)
            name.erase(0, name.find_first_not_of('/', strlen(profile_prefix_path)));
        name = mangle_path(name.c_str());
    }
    return (profile_data_prefix ? std::string(profile_data_prefix) + "/" : "") + name + PAR_PROFILE_SUFFIX;
}
