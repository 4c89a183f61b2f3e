/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * Conversions to and from the network's byte order. This does not include
 * <netinet/in.h>, which clashes with vmlinux.h, but can be used beside it.
 */

#include <__bpf_libc.h>

#ifdef __BPF_HOST_LIBC
#include_next <arpa/inet.h>
#elif !defined(__BPF_ARPA_INET_H)
#define __BPF_ARPA_INET_H

typedef __UINT16_TYPE__ uint16_t;
typedef __UINT32_TYPE__ uint32_t;

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define __BPF_SWAP(bits, x) (x)
#else
#define __BPF_SWAP(bits, x) __builtin_bswap##bits(x)
#endif

#ifdef __cplusplus
#define __BPF_LINKAGE extern "C"
#else
#define __BPF_LINKAGE extern
#endif

#define __BPF_CONVERSION(name, bits)                                           \
  __BPF_LINKAGE __inline__                                                     \
      __attribute__((__gnu_inline__, __always_inline__, __nodebug__))          \
      uint##bits##_t(name)(uint##bits##_t __x) __BPF_NOEXCEPT {                \
    return __BPF_SWAP(bits, __x);                                              \
  }

__BPF_CONVERSION(htons, 16)
__BPF_CONVERSION(ntohs, 16)
__BPF_CONVERSION(htonl, 32)
__BPF_CONVERSION(ntohl, 32)

#undef __BPF_CONVERSION
#undef __BPF_LINKAGE
#undef __BPF_SWAP

#endif
