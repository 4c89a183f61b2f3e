// Which instruction carries each relocation.
// DEFINE: %{check} = -g -c -o - %s | llvm-objdump -dr --no-show-raw-insn - \
// DEFINE:   | FileCheck %s --implicit-check-not=CO-RE --implicit-check-not=llvm.
// RUN: clang --target=bpfel -O2 -mcpu=v2 %{check} --check-prefixes=CHECK,V3
// RUN: clang --target=bpfel -O2 -mcpu=v3 %{check} --check-prefixes=CHECK,V3
// RUN: clang --target=bpfeb -O2 -mcpu=v4 %{check} --check-prefixes=CHECK,V4

#define INFO __builtin_preserve_field_info

struct s {
  struct s *next;
  unsigned long quad;
  unsigned word;
  unsigned short half;
  unsigned char byte;
  signed char tiny;
  int list[4];
  unsigned bits : 5;
  char gap[40000];
  unsigned far;
} __attribute__((preserve_access_index));

void use(long);

// CHECK-LABEL: <widths>:
// CHECK: = *(u8 *)(r1 + 0x16)
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::byte
// CHECK: *(u16 *)(r1 + 0x14) =
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::half
// CHECK: = *(u32 *)(r1 + 0x10)
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::word
// CHECK: *(u64 *)(r1 + 0x8) =
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::quad
// CHECK: = *(u64 *)(r1 + 0x8)
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::quad
// CHECK: *(u32 *)(r1 + 0x10) =
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::word
// CHECK: = *(u16 *)(r1 + 0x14)
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::half
// CHECK: *(u8 *)(r1 + 0x16) =
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::byte
void widths(volatile struct s *p) {
  p->half = p->byte;
  p->quad = p->word;
  p->word = p->quad;
  p->byte = p->half;
}

// CHECK-LABEL: <sign_extending>:
// V3: = *(u8 *)(r1 + 0x17)
// V4: = *(s8 *)(r1 + 0x17)
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::tiny
long sign_extending(struct s *p) { return p->tiny; }

// CHECK-LABEL: <immediate>:
// V3: *(u32 *)(r1 + 0x10) = {{[rw]}}
// V4: *(u32 *)(r1 + 0x10) = 0x7
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::word
void immediate(struct s *p) { p->word = 7; }

// CHECK-LABEL: <chained>:
// CHECK: [[NEXT:r[0-9]]] = *(u64 *)(r1 + 0x0)
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::next
// CHECK: = *(u64 *)([[NEXT]] + 0x8)
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::quad
long chained(struct s *p) { return p->next->quad; }

// The load from the offset itself is real.
// CHECK-LABEL: <known_null>:
// CHECK: CO-RE <byte_off> {{.*}} s::next
// CHECK: [[OFFSET:r[0-9]]] = 0x8
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::quad
// CHECK: = *(u64 *)([[OFFSET]] + 0x0)
void known_null(struct s *p) {
  struct s *q = p->next;
  if (!q)
    use(q->quad);
}

// CHECK-LABEL: <type_id_as_address>:
// CHECK: [[ID:r[0-9]]] = 0x{{[0-9a-f]+}} ll
// CHECK-NEXT: CO-RE <local_type_id> {{.*}} struct s
// CHECK: = *(u64 *)([[ID]] + 0x0)
long type_id_as_address(void) {
  return *(long *)__builtin_btf_type_id(*(struct s *)0, 0);
}

// CHECK-LABEL: <beyond_16_bits>:
// CHECK: {{r[0-9] \+?=}} 0x9c6c
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::far
// CHECK: = *(u32 *)({{r[0-9]}} + 0x0)
unsigned beyond_16_bits(struct s *p) { return p->far; }

// CHECK-LABEL: <address_is_stored>:
// CHECK: {{r[0-9] \+?=}} 0x10
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::word
// CHECK: *(u64 *)(r2 + 0x0) =
void address_is_stored(struct s *p, void **slot) { *slot = &p->word; }

// CHECK-LABEL: <own_displacement>:
// CHECK: {{r[0-9] \+?=}} 0x18
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::list
// CHECK: = *(u32 *)({{r[0-9]}} + 0x4)
int own_displacement(struct s *p) { return *(p->list + 1); }

// CHECK-LABEL: <atomic>:
// CHECK: {{r[0-9] \+?=}} 0x8
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::quad
// CHECK: lock *(u64 *)({{r[0-9]}} + 0x0) +=
void atomic(struct s *p) { __atomic_fetch_add(&p->quad, 1, __ATOMIC_RELAXED); }

// CHECK-LABEL: <shift_count>:
// CHECK: >>= 0x3b
// CHECK-NEXT: CO-RE <rshift_u64> {{.*}} s::bits
long shift_count(struct s *p, unsigned long v) { return v >> INFO(p->bits, 5); }

// CHECK-LABEL: <shifted_operand>:
// CHECK: {{[rw][0-9]}} = 0x3b
// CHECK-NEXT: CO-RE <rshift_u64> {{.*}} s::bits
// CHECK: <<= r2
long shifted_operand(struct s *p, long n) {
  return (long)INFO(p->bits, 5) << n;
}

// CHECK-LABEL: <subtracted>:
// CHECK: -= 0x10
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::word
int subtracted(struct s *p, int n) { return n - INFO(p->word, 0); }

// CHECK-LABEL: <subtracted_from>:
// CHECK: {{[rw][0-9]}} = 0x10
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::word
// CHECK: -= {{[rw]}}2
int subtracted_from(struct s *p, int n) { return INFO(p->word, 0) - n; }

// CHECK-LABEL: <multiplied>:
// CHECK: *= 0x4
// CHECK-NEXT: CO-RE <byte_sz> {{.*}} s::word
int multiplied(struct s *p, int n) { return INFO(p->word, 1) * n; }

// CHECK-LABEL: <several_blocks>:
// CHECK: = *(u32 *)({{r[0-9]}} + 0x10)
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::word
// CHECK: call
// CHECK: *(u32 *)({{r[0-9]}} + 0x10) =
// CHECK-NEXT: CO-RE <byte_off> {{.*}} s::word
void several_blocks(struct s *p) {
  unsigned *word = &p->word;
  if (*word) {
    use(0);
    *word = 1;
  }
}

// The two relocations have the same value, and must still stay apart.
// CHECK-LABEL: <two_arms>:
// CHECK-DAG: CO-RE <byte_sz> {{.*}} s::next
// CHECK-DAG: CO-RE <byte_sz> {{.*}} s::quad
int two_arms(struct s *p, int which) {
  return which ? INFO(p->next, 1) : INFO(p->quad, 1);
}

// CHECK-LABEL: <same_access_again>:
// CHECK: CO-RE <byte_off> {{.*}} s::tiny
long same_access_again(struct s *p) { return p->tiny + 1; }

// CHECK-LABEL: <through_phi>:
// CHECK-DAG: CO-RE <byte_off> {{.*}} s::next
// CHECK-DAG: CO-RE <byte_off> {{.*}} s::quad
void through_phi(struct s *p, int which) {
  void *field = which ? (void *)&p->next : &p->quad;
  use((long)field);
}
