/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * The header for x86 takes BPF for a 32-bit processor, and would
 * make __kernel_size_t too narrow.
 */

#include <__bpf_libc.h>

#if defined(__BPF_HOST_LIBC) || defined(__x86_64__)
#include_next <asm/bitsperlong.h>
#else
#define __x86_64__ 1
#include_next <asm/bitsperlong.h>
#undef __x86_64__
#endif
