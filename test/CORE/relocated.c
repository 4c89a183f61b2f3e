// libbpf relocates each program against another layout, and the kernel runs
// it. A program returns 1 if every value is the one for that layout.
// RUN: %bpf-cc -DTARGET %s > %t.target
// DEFINE: %{run} = kernel-run --target-btf %t.target --returns 1
// RUN: %bpf-cc -mcpu=v2 %s | %{run}
// RUN: %bpf-cc -mcpu=v3 %s | %{run}
// RUN: %bpf-cc -mcpu=v4 %s | %{run} --from 6.6
// RUN: %bpf-cc -mcpu=v2 -O0 %s | %{run}
// RUN: %bpf-cc -mcpu=v3 -O0 %s | %{run}
// Clang's raw intrinsics, and optimized IR, go straight into llc.
// RUN: %bpf-cc -emit-llvm -Xclang -disable-llvm-passes %s | llc -filetype=obj \
// RUN:   | %{run}
// RUN: %bpf-cc -emit-llvm %s | llc -O0 -filetype=obj | %{run}

// A write would need an access of another size.
// RUN: %bpf-cc -DRESIZED %s | kernel-run --target-btf %t.target \
// RUN:   --program resized --rejected 'unknown#11632413'

#ifdef TARGET
struct item {
  char before[12];
  unsigned short y, x;
};
struct record {
  unsigned char added;
  unsigned char flag : 3, mode : 4;
  short delta : 11;
  unsigned count : 20;
  unsigned long long wide : 43;
  struct item items[2];
  unsigned second, first;
  char gap[40000];
  unsigned far;
};
enum state { NEW = 3, BUSY = 70 };
struct record record;
enum state state;
#else

#define RELOCATABLE __attribute__((preserve_access_index))
#define INFO __builtin_preserve_field_info
#define PROGRAM __attribute__((section("xdp"))) int

struct item {
  unsigned short x, y;
} RELOCATABLE;
struct record {
  unsigned first, second, removed;
  unsigned long long wide : 28;
  unsigned count : 20;
  unsigned char mode : 4;
  short delta : 11;
  unsigned flag : 3;
  struct item items[2];
  char gap[50000];
  unsigned far;
} RELOCATABLE;
struct absent {
  int a;
};
enum state { BUSY = 1, GONE = 2 };

// The target's record has its bit-fields at bits 8, 11, 16, 32 and 64, and its
// other members from byte 14.
union {
  unsigned char bytes[40100];
  unsigned short halves[1];
  unsigned words[1];
  unsigned long long quads[1];
} memory;
#define RECORD ((struct record *)&memory)
#define AT(Type, Offset) (*(volatile Type *)(memory.bytes + (Offset)))

PROGRAM members(void *context) {
  AT(unsigned, 52) = 11;
  AT(unsigned, 48) = 22;
  AT(unsigned short, 42) = 33;
  AT(unsigned, 40056) = 44;
  volatile struct record *p = RECORD;
  return p->first == 11 && p->second == 22 && p->items[1].y == 33 &&
         p->far == 44;
}

PROGRAM subscripts(void *context) {
  volatile struct item *p = (void *)&memory.bytes[64];
  p[1].x = 5;
  p[-2].y = 6;
  return AT(unsigned short, 64 + 16 + 14) == 5 &&
         AT(unsigned short, 64 - 32 + 12) == 6 &&
         (int)INFO(p[-2].y, 0) == -32 + 12;
}

PROGRAM read_bit_fields(void *context) {
  AT(unsigned char, 1) = 0x80 | 9 << 3 | 5;
  AT(unsigned short, 2) = 0xf800 | (-300 & 0x7ff);
  AT(unsigned, 4) = 0xfff54321;
  AT(unsigned long long, 8) = ~0ull << 43 | 0x7654321;
  volatile struct record *p = RECORD;
  return p->flag == 5 && p->mode == 9 && p->delta == -300 &&
         p->count == 0x54321 && p->wide == 0x7654321;
}

PROGRAM write_bit_fields(void *context) {
  AT(unsigned long long, 0) = ~0ull;
  AT(unsigned long long, 8) = ~0ull;
  volatile struct record *p = RECORD;
  p->mode = 6;
  p->delta = -2;
  p->count -= 0xff;
  p->wide = 0x123;
  return AT(unsigned long long, 0) == 0xffffff00fffeb7ff &&
         AT(unsigned long long, 8) == (~0ull << 43 | 0x123);
}

#ifdef RESIZED
PROGRAM resized(void *context) {
  RECORD->flag = 1;
  return 1;
}
#endif

PROGRAM guarded(void *context) {
  volatile struct record *p = RECORD;
  p->first = 1;
  return INFO(p->removed, 2) ? p->removed : p->first;
}

PROGRAM fields(void *context) {
  struct record *p = 0;
  return INFO(p->items, 0) == 14 && INFO(p->items, 1) == 32 &&
         INFO(p->delta, 3) == 1 && INFO(p->mode, 4) == 57 &&
         INFO(p->wide, 5) == 21;
}

PROGRAM types(void *context) {
  return __builtin_preserve_type_info(*(struct item *)0, 0) &&
         !__builtin_preserve_type_info(*(struct absent *)0, 0) &&
         __builtin_preserve_type_info(*(struct item *)0, 1) == 16 &&
         __builtin_preserve_type_info(*(struct item *)0, 2) &&
         __builtin_btf_type_id(*(struct absent *)0, 0) &&
         !__builtin_btf_type_id(*(struct absent *)0, 1) &&
         __builtin_btf_type_id(*(struct item *)0, 1) &&
         !__builtin_preserve_enum_value(*(enum state *)GONE, 0) &&
         __builtin_preserve_enum_value(*(enum state *)BUSY, 1) == 70;
}

// Two types with one name, one offset and one path.
PROGRAM namesakes(void *context) {
  AT(unsigned, 48) = 2;
  AT(unsigned, 52) = 1;
  struct record {
    unsigned first;
  } RELOCATABLE volatile *one = (void *)&memory;
  if (one->first == 1) {
    struct record {
      unsigned second;
    } RELOCATABLE volatile *other = (void *)&memory;
    return other->second == 2;
  }
  return 0;
}

char LICENSE[] __attribute__((section("license"))) = "GPL";
#endif
