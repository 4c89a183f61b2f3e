/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * The C library takes a processor that it does not know for a 32-bit one, and
 * would make uintptr_t too narrow.
 */

#include <__bpf_libc.h>

#ifdef __BPF_HOST_LIBC
#include_next <bits/wordsize.h>
#else
#define __WORDSIZE 64
#define __WORDSIZE_TIME64_COMPAT32 0
#endif
