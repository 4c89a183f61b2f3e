/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * The C library's list of missing functions is for one processor, and no use
 * here.
 */

#include <__bpf_libc.h>

#ifdef __BPF_HOST_LIBC
#include_next <gnu/stubs.h>
#endif
