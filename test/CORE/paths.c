// Chains of accesses become relocations "llvm.ROOT:KIND:VALUE$PATH".
// RUN: clang --target=bpf -O2 -g -S -emit-llvm %s -o - | FileCheck %s \
// RUN:   --implicit-check-not='ptr @"llvm.' --implicit-check-not='call ptr @llvm.preserve'
// RUN: clang --target=bpf -O0 -g -S -emit-llvm %s -o - | FileCheck %s \
// RUN:   --implicit-check-not='ptr @"llvm.' --implicit-check-not='call ptr @llvm.preserve'

#define RELOCATABLE __attribute__((preserve_access_index))
#define RELOCATE __builtin_preserve_access_index

struct inner {
  int x, y;
} RELOCATABLE;

typedef struct {
  int a, b;
  int bits : 3;
} RELOCATABLE unnamed;
typedef const struct inner alias;

struct outer {
  int first;
  int : 32;
  union {
    int word;
    struct inner nested;
  };
  struct inner grid[2][3];
  struct inner list[2];
  struct outer *next;
  int marker[0];
  int tail[];
} RELOCATABLE;

// CHECK-LABEL: @member(
// CHECK: [[OFFSET:%.*]] = load i64, ptr @"llvm.inner:0:4$0:1"
// CHECK: [[ADDRESS:%.*]] = getelementptr i8, ptr {{%.*}}, i64 [[OFFSET]]
// CHECK: [[HIDDEN:%.*]] = {{.*}}call ptr @llvm.bpf.passthrough{{.*}} [[ADDRESS]])
// CHECK: load volatile i32, ptr [[HIDDEN]]
int member(const volatile struct inner *p) { return p->y; }

// An anonymous member is a step, and an unnamed bit-field is no member.
// CHECK-LABEL: @anonymous(
// CHECK: ptr @"llvm.outer:0:12$0:1:1:1"
int anonymous(struct outer *p) { return p->nested.y; }

// CHECK-LABEL: @two_dimensions(
// CHECK: ptr @"llvm.outer:0:60$0:2:1:2:1"
int two_dimensions(struct outer *p) { return RELOCATE(p->grid[1][2].y); }

// CHECK-LABEL: @through_pointer(
// CHECK: ptr @"llvm.outer:0:80$0:4"
// CHECK: ptr @"llvm.outer:0:0$0:0"
int through_pointer(struct outer *p) { return p->next->first; }

// CHECK-LABEL: @variable_index(
// CHECK: ptr @"llvm.outer:0:64$0:3"
// CHECK: ptr @"llvm.inner:0:4$0:1"
int variable_index(struct outer *p, int i) { return p->list[i].y; }

// CHECK-LABEL: @cast(
// CHECK: ptr @"llvm.outer:0:0$0:0"
// CHECK: ptr @"llvm.inner:0:4$0:1"
int cast(struct outer *p) { return ((struct inner *)&p->first)->y; }

// The member's number must not be taken for a subscript of the row.
// CHECK-LABEL: @decayed_row(
// CHECK: ptr @"llvm.outer:0:40$0:2:1"
// CHECK: ptr @"llvm.inner:0:4$0:1"
int decayed_row(struct outer *p) { return p->grid[1]->y; }

// CHECK-LABEL: @flexible(
// CHECK: ptr @"llvm.outer:0:108$0:6:5"
int flexible(struct outer *p) { return p->tail[5]; }

// The loader refuses these two indices, so they are left out of the path.
// CHECK-LABEL: @past_the_end(
// CHECK: ptr @"llvm.outer:0:64$0:3"
void *past_the_end(struct outer *p) { return &p->list[2]; }

// CHECK-LABEL: @empty_array(
// CHECK: ptr @"llvm.outer:0:88$0:5"
void *empty_array(struct outer *p) { return &p->marker[0]; }

// CHECK-LABEL: @typedef_root(
// CHECK: ptr @"llvm.alias:0:4$0:1"
int typedef_root(alias *p) { return p->y; }

// CHECK-LABEL: @subscript_root(
// CHECK: ptr @"llvm.inner:0:20$2:1"
int subscript_root(alias *p) { return p[2].y; }

// The loader finds a type by its name.
// CHECK-LABEL: @subscript_of_unnamed(
// CHECK: ptr @"llvm.unnamed:0:16$1:1"
int subscript_of_unnamed(unnamed *p) { return p[1].b; }

// CHECK-LABEL: @bit_field_of_unnamed(
// CHECK: ptr @"llvm.unnamed:2:1$0:2"
int bit_field_of_unnamed(void *p) {
  return __builtin_preserve_field_info(((unnamed *)p)->bits, 2);
}

// CHECK-LABEL: @leading_dimensions(
// CHECK: ptr @"llvm.inner:0:140$17:1"
int leading_dimensions(struct inner (*p)[5]) { return RELOCATE(p[3][2].y); }

// CHECK-LABEL: @leading_row(
// CHECK: ptr @"llvm.inner:0:120$15"
void *leading_row(struct inner (*p)[5]) { return RELOCATE(&p[3]); }

// CHECK-LABEL: @negative_index(
// CHECK: ptr @"llvm.inner:0:16$2"
// CHECK: sub i64 0,
// CHECK: ptr @"llvm.inner:0:4$0:1"
int negative_index(struct inner *p) { return p[-2].y; }

// CHECK-LABEL: @no_record(
// CHECK: getelementptr inbounds
void *no_record(int *p) { return RELOCATE(&p[3]); }

// CHECK-LABEL: @namesakes(
// CHECK: ptr @"llvm.local{{[.1]*}}:0:0$0:0"
// CHECK: ptr @"llvm.local{{[.1]*}}:0:0$0:0"
int namesakes(void *p) {
  struct local {
    int a;
  } RELOCATABLE *one = p;
  int sum = one->a;
  {
    struct local {
      int b;
    } RELOCATABLE *other = p;
    return sum + other->b;
  }
}
