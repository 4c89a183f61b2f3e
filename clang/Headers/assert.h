/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * A failed assertion stops the program. There is no guard, since each
 * inclusion looks at NDEBUG again.
 */

#include <__bpf_libc.h>

#ifdef __BPF_HOST_LIBC
#include_next <assert.h>
#elif !defined(__cplusplus) && __STDC_VERSION__ >= 201112L &&                  \
    __STDC_VERSION__ < 202311L && !defined(static_assert)
#define static_assert _Static_assert
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Each call keeps its own line for the record. */
void __bpf_assert_fail(void)
    __attribute__((__noreturn__, __nothrow__, __nomerge__));

#ifdef __cplusplus
}
#endif

#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __bpf_assert_fail())
#endif
