/* A scalar that is passed by reference lives in memory, where no analysis can count with it. That is the
   fate of most loop variables in Fortran. So each such call gets a copy, and the scalar becomes a value:

       do i = 1, n                 do i = 1, n
           call work(i)                copy = i; call work(copy)
       end do                      end do                                                                  */
#ifndef LIBPAR_GCC_UNSHARE_H
#define LIBPAR_GCC_UNSHARE_H

#include "gcc/gcc.h"

/* Rewrites the current function. */
void unshare_scalars();

#endif
