// What each kind of relocation yields for the local layout.
// RUN: clang --target=bpfel -O0 -g -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefixes=CHECK,LITTLE --implicit-check-not='private'
// RUN: clang --target=bpfeb -O0 -g -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefixes=CHECK,BIG

#define INFO __builtin_preserve_field_info

enum sign { MINUS = -1, FIVE = 5 };
enum wide { TOP = 0xffffffff };
typedef enum { ALL = ~0ull } huge;

typedef struct record {
  short half;
  unsigned char bytes[2][3];
  enum sign sign;
  unsigned low : 5, middle : 9;
} record;

struct small {
  char c;
  int bits : 3;
};

struct straddling {
  char c;
  unsigned short low : 4, across : 8;
} __attribute__((packed));

struct aligned {
  long word;
  unsigned bits : 7;
} __attribute__((aligned(16)));

union either {
  unsigned short bits : 3;
};

void use(long);

// CHECK-LABEL: @fields(
void fields(record *p) {
  // CHECK: load i32, ptr @"llvm.record:0:8$0:2"
  use(INFO(p->sign, 0));
  // CHECK: load i32, ptr @"llvm.record:1:6$0:1"
  use(INFO(p->bytes, 1));
  // CHECK: load i32, ptr @"llvm.record:1:3$0:1:1"
  use(INFO(p->bytes[1], 1));
  // CHECK: load i32, ptr @"llvm.record:2:1$0:0"
  use(INFO(p->half, 2));
  // CHECK: load i32, ptr @"llvm.record:3:1$0:2"
  use(INFO(p->sign, 3));
  // CHECK: load i32, ptr @"llvm.record:3:0$0:3"
  use(INFO(p->low, 3));
  // CHECK: load i32, ptr @"llvm.record:4:48$0:0"
  use(INFO(p->half, 4));
  // CHECK: load i32, ptr @"llvm.record:5:48$0:0"
  use(INFO(p->half, 5));
}

// CHECK-LABEL: @bit_fields(
void bit_fields(record *p, struct small *s, struct straddling *t,
                struct aligned *a, union either *u) {
  // CHECK: @"llvm.record:0:12$0:4"
  use(INFO(p->middle, 0));
  // CHECK: @"llvm.record:1:4$0:4"
  use(INFO(p->middle, 1));
  // LITTLE: @"llvm.record:4:50$0:4"
  // BIG: @"llvm.record:4:37$0:4"
  use(INFO(p->middle, 4));
  // CHECK: @"llvm.record:5:55$0:4"
  use(INFO(p->middle, 5));
  // CHECK: @"llvm.small:0:1$0:1"
  use(INFO(s->bits, 0));
  // The window grows until it holds the field.
  // CHECK: @"llvm.straddling:1:4$0:2"
  use(INFO(t->across, 1));
  // CHECK: @"llvm.aligned:0:8$0:1"
  use(INFO(a->bits, 0));
  // CHECK: @"llvm.aligned:1:8$0:1"
  use(INFO(a->bits, 1));
  // LITTLE: @"llvm.either:4:61$0:0"
  // BIG: @"llvm.either:4:56$0:0"
  use(INFO(u->bits, 4));
}

// CHECK-LABEL: @types(
void types(void) {
  // CHECK: load i64, ptr @"llvm.btf_type_id.{{[0-9]+}}$6"
  use(__builtin_btf_type_id(*(const record *)0, 0));
  // CHECK: load i64, ptr @"llvm.btf_type_id.{{[0-9]+}}$7"
  use(__builtin_btf_type_id(*(const record *)0, 1));
  // CHECK: load i32, ptr @"llvm.record:8:1$0"
  use(__builtin_preserve_type_info(*(volatile record *)0, 0));
  // CHECK: load i32, ptr @"llvm.record:9:16$0"
  use(__builtin_preserve_type_info(*(record *)0, 1));
  // CHECK: load i32, ptr @"llvm.record:12:1$0"
  use(__builtin_preserve_type_info(*(record *)0, 2));
}

// CHECK-LABEL: @enumerators(
void enumerators(void) {
  // CHECK: load i64, ptr @"llvm.sign:10:1$1"
  use(__builtin_preserve_enum_value(*(enum sign *)FIVE, 0));
  // CHECK: load i64, ptr @"llvm.sign:11:-1$0"
  use(__builtin_preserve_enum_value(*(enum sign *)MINUS, 1));
  // CHECK: load i64, ptr @"llvm.wide:11:4294967295$0"
  use(__builtin_preserve_enum_value(*(enum wide *)TOP, 1));
  // CHECK: load i64, ptr @"llvm.huge:11:-1$0"
  use(__builtin_preserve_enum_value(*(huge *)ALL, 1));
}

// CHECK-LABEL: @unused(
// CHECK-NOT: call {{.*}}@llvm.bpf.preserve
// CHECK: ret void
void unused(record *p) { INFO(p->half, 0); }
