// Optimized IR crosses between this backend and LLVM's own in both directions,
// and the objects have the same relocations.
// RUN: %bpf-cc %s > %t.ours
// RUN: %stock-clang --target=bpf -O2 -g -c %s -o %t.stock
// RUN: btf-graph compare %t.stock %t.ours
// RUN: %bpf-cc -emit-llvm %s | %stock-llc -filetype=obj -o %t.crossed
// RUN: btf-graph compare %t.stock %t.crossed
// RUN: %stock-clang --target=bpf -O2 -g -c -emit-llvm %s -o - \
// RUN:   | llc -filetype=obj -o %t.crossed
// RUN: btf-graph compare %t.stock %t.crossed
// RUN: btf-graph dump %t.crossed | FileCheck %s
// CHECK: reloc byte_offset struct s.list[2]

struct s {
  int a, list[3];
  unsigned bits : 5;
} __attribute__((preserve_access_index));

struct context {
  int a, b;
} __attribute__((preserve_static_offset));

enum e { MINUS = -4 };

void use(long);

void all_kinds(struct s *p, struct context *c, int i) {
  use(p->list[2]);
  use(p->a);
  use(__builtin_preserve_field_info(p->a, 0));
  use(__builtin_preserve_field_info(p->bits, 1));
  use(__builtin_preserve_field_info(p->bits, 2));
  use(__builtin_preserve_field_info(p->bits, 3));
  use(__builtin_preserve_field_info(p->bits, 4));
  use(__builtin_preserve_field_info(p->bits, 5));
  use(__builtin_btf_type_id(*p, 0));
  use(__builtin_btf_type_id(*p, 1));
  use(__builtin_preserve_type_info(*p, 0));
  use(__builtin_preserve_type_info(*p, 1));
  use(__builtin_preserve_type_info(*p, 2));
  use(__builtin_preserve_enum_value(*(enum e *)MINUS, 0));
  use(__builtin_preserve_enum_value(*(enum e *)MINUS, 1));
  c->b = p->list[i];
}
