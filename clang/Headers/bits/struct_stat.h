/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * The header for x86 takes BPF for a 32-bit processor, and would
 * lay out `struct stat` otherwise.
 */

#include <__bpf_libc.h>

#if defined(__BPF_HOST_LIBC) || defined(__x86_64__)
#include_next <bits/struct_stat.h>
#else
#define __x86_64__ 1
#include_next <bits/struct_stat.h>
#undef __x86_64__
#endif
