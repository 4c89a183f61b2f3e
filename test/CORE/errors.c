// RUN: not clang --target=bpf -O2 -g -S -emit-llvm %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error:

#define INFO __builtin_preserve_field_info

struct record {
  struct {
    long a, b;
  } pair;
  int list[4];
  char c[7];
  unsigned long across : 16;
} __attribute__((packed, preserve_access_index));

int kind(struct record *p) {
  // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: there is no kind 17 of field
  return INFO(p->list, 17);
}

int sign(struct record *p) {
  // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: cannot ask whether this field is signed
  return INFO(p->pair, 3);
}

int shift(struct record *p) {
  // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: {{.*}} larger than 8 bytes
  return INFO(p->pair, 4);
}

int variable(struct record *p, int i) {
  // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: {{.*}} at a constant index
  return INFO(p->list[i], 0);
}

int across(struct record *p) {
  // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: bit-field 'across' cannot be relocated
  return p->across;
}

int far(struct record *p) {
  // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: {{.*}} the limit is 2 GiB
  return p[100000000].list[0];
}

int unnamed(struct record *p) {
  // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: {{.*}} a type without a name
  return __builtin_btf_type_id(p->pair, 1);
}

int flag(struct record *p) {
  // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: {{.*}} a constant from 0 to 2
  return __builtin_preserve_type_info(*p, 3);
}
