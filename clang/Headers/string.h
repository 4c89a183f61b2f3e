/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 * The string routines that the backend supplies.
 */

#include <__bpf_libc.h>

#ifdef __BPF_HOST_LIBC
#include_next <string.h>
#elif !defined(__BPF_STRING_H)
#define __BPF_STRING_H

/* The rest of <stddef.h> clashes with vmlinux.h. */
#define __need_size_t
#define __need_NULL
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void *memcpy(void *__restrict, const void *__restrict, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t);
int bcmp(const void *, const void *, size_t) __BPF_NOEXCEPT;
void *memchr(const void *, int, size_t);
void *memrchr(const void *, int, size_t);

size_t strlen(const char *);
size_t strnlen(const char *, size_t);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
int strcasecmp(const char *, const char *) __BPF_NOEXCEPT;
int strncasecmp(const char *, const char *, size_t) __BPF_NOEXCEPT;
char *strchr(const char *, int);
char *strrchr(const char *, int);
char *strstr(const char *, const char *);
char *strpbrk(const char *, const char *);
size_t strspn(const char *, const char *);
size_t strcspn(const char *, const char *);
char *strcpy(char *__restrict, const char *__restrict);
char *stpcpy(char *__restrict, const char *__restrict);
char *strncpy(char *__restrict, const char *__restrict, size_t);
char *stpncpy(char *__restrict, const char *__restrict, size_t);
char *strcat(char *__restrict, const char *__restrict);

#ifdef __cplusplus
}
#endif

#endif
