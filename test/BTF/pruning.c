// A record that only members point to is only declared.
// RUN: %bpf-cc %s | btf-graph dump | FileCheck %s --implicit-check-not=fwd

#define RECORD(name)                                                           \
  struct name {                                                                \
    struct deep *next;                                                         \
  }

struct deep {
  int x;
};
RECORD(pruned);
RECORD(used_later);
RECORD(tagged);
RECORD(parameter);
RECORD(pointee);
RECORD(key);
RECORD(inner_value);
RECORD(wrapped_key);
typedef struct used_later later_t;

struct holder {
  const struct pruned **a;
  later_t *b;
  struct tagged __attribute__((btf_type_tag("kptr"))) * c;
  void (*d)(struct parameter *);
  struct {
    int anonymous;
  } *e;
} holder;
later_t by_value;
struct pointee *variable;

struct inner {
  struct inner_value *value;
};
typedef struct {
  struct key *key;
  struct inner *values[];
} outer_t;
outer_t outer __attribute__((section(".maps")));
struct {
  struct definition {
    struct wrapped_key *key;
  } definition;
} wrapped[2] __attribute__((section(".maps")));

// CHECK: fwd struct deep
// CHECK-NEXT: fwd struct pruned
// CHECK: struct holder {{.*}} e: *struct size=4 {anonymous: int @0}
// CHECK: struct inner_value size=8
// CHECK: struct key size=8
// CHECK: struct parameter size=8
// CHECK: struct pointee size=8
// CHECK: struct tagged size=8
// CHECK: struct used_later size=8
// CHECK: struct wrapped_key size=8
