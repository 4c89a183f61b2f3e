/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * Newer C libraries take every Clang to have __float128, which BPF lacks.
 */

#ifndef _BITS_FLOATN_H
#define _BITS_FLOATN_H
#define __HAVE_FLOAT128 0
#define __HAVE_DISTINCT_FLOAT128 0
#define __HAVE_FLOAT64X 1
#define __HAVE_FLOAT64X_LONG_DOUBLE 1
#include <bits/floatn-common.h>
#endif
