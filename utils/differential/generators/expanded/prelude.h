// What the expanded generator's programs have in common.

typedef unsigned __int128 u128;
typedef __int128 s128;
typedef __SIZE_TYPE__ size_t;
typedef __builtin_va_list va_list;

#define SEE(value) (hash = hash * 33 + (u64)(value))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define HIDE(x) __asm__ volatile("" : "+r"(x))

void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
void *memchr(const void *, int, size_t);
int memcmp(const void *, const void *, size_t);
int bcmp(const void *, const void *, size_t);
size_t strlen(const char *);
size_t strnlen(const char *, size_t);
size_t wcslen(const __WCHAR_TYPE__ *);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
int strcasecmp(const char *, const char *);
int strncasecmp(const char *, const char *, size_t);
char *strchr(const char *, int);
char *strrchr(const char *, int);
char *strstr(const char *, const char *);
char *strpbrk(const char *, const char *);
size_t strspn(const char *, const char *);
size_t strcspn(const char *, const char *);
char *strcpy(char *, const char *);
char *stpcpy(char *, const char *);
char *strcat(char *, const char *);
char *strncpy(char *, const char *, size_t);
char *stpncpy(char *, const char *, size_t);

typedef long (*copier)(void *to, u32 size, const void *from);

#ifdef __bpf__
static const copier probe_read = (void *)113;
// As older headers declare a helper.
static copier writable_probe_read = (void *)113;
static long (*const loop)(u32 count, void *callback, void *context,
                          u64 flags) = (void *)181;
#else
static long probe_read(void *to, u32 size, const void *from) {
  memmove(to, from, size);
  return 0;
}
#define writable_probe_read probe_read

__attribute__((no_sanitize("function"))) static long
loop(u32 count, void *callback, void *context, u64 flags) {
  for (u32 i = 0; i < count; i++)
    if (((long (*)(u64, void *))callback)(i, context))
      return i + 1;
  return count;
}
#endif

static INLINE u64 scramble(u64 x) {
  x = (x ^ x >> 29) * 0x9e3779b97f4a7c15;
  return x ^ x >> 32;
}

// Four letters, so that searches succeed, on both sides of a char's sign.
#define LETTER(seed) (0x7e + ((u64)(seed) * 0x9e3779b97f4a7c15 >> 62))

static NOINLINE void fill_text(void *to, u64 size, u64 seed) {
#pragma nounroll
  for (u64 i = 0; i < size; i++)
    ((u8 *)to)[i] = LETTER(seed + i);
}

static NOINLINE void fill(void *to, u64 size, u64 seed) {
#pragma nounroll
  for (u64 i = 0; i < size; i++)
    ((u8 *)to)[i] = (seed + i) * 0x9e3779b97f4a7c15 >> 56;
}

static NOINLINE u64 digest(const void *from, u64 size) {
  u64 hash = 0;
#pragma nounroll
  for (u64 i = 0; i < size; i++)
    SEE(((const u8 *)from)[i]);
  return hash;
}

static INLINE u64 wide_bits(u128 value) { return value + (value >> 64) * 7; }

// A NaN's sign and payload are not specified.
static INLINE u64 float_bits(float value) {
  u32 bits;
  memcpy(&bits, &value, sizeof bits);
  return bits << 1 > 0xff000000 ? 1 : bits;
}

static INLINE u64 double_bits(double value) {
  u64 bits;
  memcpy(&bits, &value, sizeof bits);
  return bits << 1 > 0xffe0000000000000 ? 1 : bits ^ bits >> 32;
}
