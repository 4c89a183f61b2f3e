/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * The header for x86 takes BPF for a 32-bit processor, and would
 * give F_SETLK and its kin other numbers.
 */

#include <__bpf_libc.h>

#if defined(__BPF_HOST_LIBC) || defined(__x86_64__)
#include_next <bits/fcntl.h>
#else
#define __x86_64__ 1
#include_next <bits/fcntl.h>
#undef __x86_64__
#endif
