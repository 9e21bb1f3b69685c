#ifndef LIBPAR_GCC_PROFILE_PATH_H
#define LIBPAR_GCC_PROFILE_PATH_H

#include "gcc/gcc.h"

/* The unit's file of durations: its .gcda file's path, with our suffix. */
std::string profile_path();

#endif
