/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * Gives the C library's headers the target's byte order rather than the
 * host's.
 */

#include <__bpf_libc.h>

#ifdef __BPF_HOST_LIBC
#include_next <bits/endianness.h>
#else
#define __BYTE_ORDER __BYTE_ORDER__
#endif
