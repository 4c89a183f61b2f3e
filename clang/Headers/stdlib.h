/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * The general utilities that the backend supplies.
 */

#include <__bpf_libc.h>

#ifdef __BPF_HOST_LIBC
#include_next <stdlib.h>
#elif !defined(__BPF_STDLIB_H)
#define __BPF_STDLIB_H

/* The rest of <stddef.h> clashes with vmlinux.h. */
#define __need_size_t
#define __need_NULL
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

int abs(int);
long labs(long);
long long llabs(long long);

/* Stops the program. Each call keeps its own line for the record. */
void abort(void) __asm__("__bpf_abort")
    __attribute__((__noreturn__, __nothrow__, __nomerge__));

#ifdef __cplusplus
}
#endif

#endif
