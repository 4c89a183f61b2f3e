/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * Decides whether our headers stand in for the C library's. Those compile for
 * BPF only if the build has arranged for it. Such a build keeps them, since
 * it may use any of their declarations.
 */

#ifndef __BPF_LIBC_H
#define __BPF_LIBC_H

#if defined(__x86_64__) || __has_include(<gnu/stubs-32.h>)
#define __BPF_HOST_LIBC 1
#endif

/* For a function that one of the C library's headers may declare again. */
#ifdef __cplusplus
#define __BPF_NOEXCEPT throw()
#else
#define __BPF_NOEXCEPT
#endif

#endif
