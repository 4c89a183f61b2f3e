// RUN: clang --target=bpf -O2 -g -S -emit-llvm %s -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WARNING --implicit-check-not=warning:
// RUN: FileCheck %s --input-file=%t.ll \
// RUN:   --implicit-check-not='call ptr @llvm.preserve' --implicit-check-not='ptr @"llvm.'
// RUN: llc %t.ll -o - | FileCheck %s --check-prefix=CODE
// RUN: %stock-llc %t.ll -o - | FileCheck %s --check-prefix=CODE
// RUN: clang --target=bpf -O0 -g -w -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=O0 --implicit-check-not='call ptr @llvm.preserve'

#define STATIC __attribute__((preserve_static_offset))

struct pair {
  int x, y;
} STATIC;

struct context {
  int a, b, c;
  int list[4];
  struct pair pair;
  union {
    long word;
    struct pair halves;
  };
} STATIC;

struct both {
  int a, b;
} STATIC __attribute__((preserve_access_index));

void use(int);

// CHECK-LABEL: @first(
// CHECK: load i32, ptr %0
int first(struct context *p) { return p->a; }

// Without the attribute this is one load from a chosen address.
// CHECK-LABEL: @either(
// CHECK-COUNT-2: call {{.*}}@llvm.bpf.getelementptr.and.load.i32(ptr {{.*}}elementtype(%struct.context) %0,
// CODE-LABEL: either:
// CODE-DAG: = *(u32 *)(r1 + 4)
// CODE-DAG: = *(u32 *)(r1 + 8)
// O0-LABEL: @either(
// O0-COUNT-2: call {{.*}}@llvm.bpf.getelementptr.and.load.i32
int either(struct context *p, int which) { return which ? p->b : p->c; }

// CHECK-LABEL: @nested(
// CHECK: @llvm.bpf.getelementptr.and.store.i32(i32 %1, ptr {{.*}}writeonly elementtype(%struct.context) %0, i1 false, i8 0, i8 1, i8 2, i1 true, i32 immarg 0, i32 immarg 4, i32 immarg 1)
// CODE-LABEL: nested:
// CODE: *(u32 *)(r1 + 32) =
void nested(struct context *p, int v) { p->pair.y = v; }

// CHECK-LABEL: @in_union(
// CHECK: @llvm.bpf.getelementptr.and.load.i32(ptr elementtype(i8) %0, i1 true, {{.*}}, i64 immarg 44)
// CODE-LABEL: in_union:
// CODE: = *(u32 *)(r1 + 44)
int in_union(volatile struct context *p) { return p->halves.y; }

// CHECK-LABEL: @unrolled(
// CHECK-COUNT-4: call {{.*}}@llvm.bpf.getelementptr.and.load.i32
void unrolled(struct context *p) {
#pragma unroll
  for (int i = 0; i < 4; i++)
    use(p->list[i]);
}

static int element(struct context *p, int i) { return p->list[i]; }
static int pointee(int *p) { return *p; }

// CHECK-LABEL: @inlined(
// CHECK-COUNT-3: call {{.*}}@llvm.bpf.getelementptr.and.load.i32
int inlined(struct context *p) {
  return element(p, 1) + element(p, 2) + pointee(&p->c);
}

// CHECK-LABEL: @not_relocated(
// CHECK: call {{.*}}@llvm.bpf.getelementptr.and.load.i32
int not_relocated(struct both *p) { return p->b; }

// CHECK-LABEL: @asked_about(
// CHECK: ptr @"llvm.both:2:1$0:1"
int asked_about(struct both *p) {
  return __builtin_preserve_field_info(p->b, 2);
}

// CHECK-LABEL: @escaping(
// CHECK: getelementptr inbounds nuw i8, ptr %0, i64 4
int *escaping(struct both *p) { return &p->b; }

// WARNING: static-offsets.c:[[@LINE+1]]:{{.*}} warning: the offset of this access {{.*}} is not constant
int variable(struct context *p, int i) { return p->list[i]; }
